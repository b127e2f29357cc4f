"""Small things that many tests need."""

from pathlib import Path

import numpy as np

from ai.brains import Layered, neuron_sizes
from game.options import options_of
from game.training.config import groups_of, make_config
from game.worlds.legion.board import make_game, make_province, to_squares
from game.worlds.legion.settings import Rules
from game.worlds.legion.start import arrange
from game.worlds.registry import WORLDS

ROOT = Path(__file__).parents[1]
EVERY_METHOD = [(name, method) for name, world in WORLDS.items() for method in world.methods]
TINY = {"seed": 5, "population": 12, "radius": 4, "turns": 30, "generations": 6}
TINY_FLAGS = [word for name, value in TINY.items() for word in (f"--{name}", str(value))]


def random_brain(seed, hidden=10, spread=1.0):
    count = sum(neuron_sizes(39, hidden, 7))
    weights = np.random.default_rng(seed).normal(0, spread, count).clip(-64, 64)
    return Layered(39, hidden, 7, tuple(weights.tolist()))


def position(radius, cities, legions, warbands, **settings):
    """A compiled province and game with these cells taken."""
    rules = Rules(radius=radius, cities=len(cities), legions=len(legions), **settings)
    province, game = make_province(rules), make_game(rules)
    game.cities[:] = to_squares(province, cities)
    game.legions[:] = to_squares(province, legions)
    game.warbands[: len(warbands)] = to_squares(province, warbands)
    game.warband_count[0] = len(warbands)
    arrange(province, game)
    return rules, province, game


def tiny_config(world, method, **values):
    known = options_of(*groups_of(world, method))
    small = TINY | {"ticks": 60, "changes": "20,45", "table_ticks": 20, "maturity": 1.5}
    small |= {"noise": 0.1, "add_node": 0.5, "add_link": 0.5, "restart": 4}
    small |= (
        {"hidden": 4, "batch": 2, "turns": 4, "generations": 1}
        if WORLDS[world].method(method).kind == "gradient"
        else {}
    )
    small |= {"population": 16} if method == "es" else {}
    small |= {"validation_games": 4} if world == "battle" or method == "es" else {}
    small |= {"turns": 4} if world == "battle" else {}
    return make_config(world, method, {key: small[key] for key in small if key in known} | values)


def finish(run):
    run.finish()
    run.close()
    return run


def scores(rules, voting, brain, keys):
    """Of one brain in each key's game of a built-in world."""
    world = next(world for world in WORLDS.values() if type(rules) is world.rules)
    task = world.task(rules, voting)
    return task.score(task.evaluate([brain], keys).returns)
