"""Evolving a network for a fitness function, with no run folder and no validation."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from time import perf_counter

from ai.graph import Net
from ai.rng import fold_in
from ai.settings import SettingGroups
from game.budget import MAX_STEPS, Budget
from game.options import make_group, refuse_unknown
from game.refusal import Refusal, unknown
from game.training.config import Seed, random_seed
from game.training.evaluation import METHOD, game_keys
from game.worlds import methods
from game.worlds.external.function import FunctionTask

_GENERATIONS = 300  # if no other limit is given; a target alone may never be reached
_WIDE_SEARCH = {"initial_spread": 5, "mutation_size": 2.5}
_METHODS = {
    "rtneat": replace(
        methods.RTNEAT,
        defaults=_WIDE_SEARCH
        | {"population": 150, "species": 20, "add_node": 0.1, "add_link": 0.5},
    ),
    "esp": replace(methods.ESP, defaults=_WIDE_SEARCH | {"population": 40, "hidden": 5}),
    "best": replace(methods.CMA_ES, defaults={"start": "full", "hidden": 8}),
}


class Evolved(Net):
    """The fittest network that was found. Call it with inputs; `brain` has its links."""

    fitness: float
    evaluations: int
    seed: int


def evolve_for(
    fitness: Callable[[Net], float],
    inputs: int,
    outputs: int,
    name: str,
    values: Mapping[str, object],
) -> Evolved:
    offered = methods.EVERYWHERE | _METHODS
    if name not in offered:
        raise unknown("method for a fitness function:", name, offered)
    entry = offered[name]
    refuse_unknown(values, (Seed, Budget, *entry.settings), f"evolve with {name}")
    seed, budget = make_group(Seed, values).seed, make_group(Budget, values)
    seed = random_seed() if seed is None else seed
    settings = SettingGroups(make_group(g, {**entry.defaults, **values}) for g in entry.settings)
    task, keys = FunctionTask(fitness, inputs, outputs), game_keys(seed, 1)
    assert entry.load
    try:
        method = entry.load()(task, task.spaces, settings, fold_in(seed, METHOD))
    except ValueError as error:
        raise Refusal(f"{name} cannot evolve that network: {error}") from error
    evaluations = min(budget.games or math.inf, budget.training_ticks or math.inf)
    open_ended = evaluations < math.inf or budget.seconds is not None
    deadline = perf_counter() + (math.inf if budget.seconds is None else budget.seconds)
    target = math.inf if budget.target is None else budget.target
    for _ in range(budget.steps or (MAX_STEPS if open_ended else _GENERATIONS)):
        method.tell(task.evaluate(method.ask(0, method.size), keys.repeat(method.size)).returns)
        if (
            task.best_fitness >= target
            or task.evaluations >= evaluations
            or perf_counter() > deadline
        ):
            break
        while method.breed():
            pass
        method.generation += 1
    assert task.best
    best = Evolved(task.best.brain)
    best.fitness, best.evaluations, best.seed = task.best_fitness, task.evaluations, seed
    return best
