"""Battle's armies against each other, and its speed. It writes the ladder's ratings."""

import contextlib
import itertools
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from game import api
from game.play.battles import ARMIES, BattleSave, make_battle
from game.play.fight import Fight
from game.refusal import Refusal
from game.storage import files
from game.studies.statistics import elo
from game.training.evaluation import game_keys
from game.worlds.hexes.grid import distance
from tests.benchmarks.tools import header, result, row

SEED, MAPS = 2027, 500  # each map is two games
SCRIPTS = [f"battle:{name}" for name in ("grab", "sit", "march", "spread")]
LOWEST_RATING = 800


def share(name, rival):
    return api.evaluate(name, MAPS, SEED, versus=rival).mean


def reds_share(name):
    """Between equals both games of a map are the same, so this takes a thousand maps."""
    army = api.load(name)
    army = army.against(name, army)
    maps = 100 if army.voting.lookahead else 2 * MAPS
    with ThreadPoolExecutor(2) as pool:
        scores = pool.map(lambda key: army.match(key).replay().score, game_keys(SEED, maps))
    return np.mean(list(scores)), maps


def share_of_first_orders(maps):
    """Against the lowest rung: each legion that may is sent to a city, and nobody gets more."""
    name, shares = next(iter(ARMIES)), []
    army = api.load(name)
    for seed, side in itertools.product(range(maps), ("red", "blue")):
        fight = Fight(BattleSave.of(make_battle(name, army, seed, {"side": side})))
        cities = list(fight.map.cities)
        while not fight.is_over:
            for legion in fight.ready if fight.is_persons_turn and not fight.board.turn else ():
                city = min(cities, key=lambda cell: distance(cell, fight.own_cells[legion]))
                with contextlib.suppress(Refusal):
                    fight.command(legion, city)
                    cities.remove(city)
            fight.end_turn(None if fight.is_persons_turn else fight.think())
        shares.append(fight.board.share(fight.battle.sides[0]))
    return np.mean(shares)


def ratings_of(shares):
    wins = np.zeros((len(ARMIES), len(ARMIES)))
    for (low, high), won in shares.items():
        wins[high, low], wins[low, high] = 2 * MAPS * won, 2 * MAPS * (1 - won)
    found = elo(wins)
    return [round(rating - found[0] + LOWEST_RATING) for rating in found]


def ladder():
    names = list(ARMIES)
    pairs = itertools.combinations(range(len(names)), 2)
    # Look-ahead is slow, so the top rung meets only the one below it.
    pairs = [(low, high) for low, high in pairs if high < len(names) - 1 or low == high - 1]
    shares = {(low, high): share(names[high], names[low]) for low, high in pairs}
    ratings = dict(zip(names, ratings_of(shares), strict=True))
    files.write_record(files.ASSETS / "agents" / "ratings.json", ratings)
    header("Army", "Rating", "Beats the one below", "Red wins between equals", *SCRIPTS)
    for place, name in enumerate(names):
        below = f"{shares[place - 1, place]:.1%}" if place else ""
        scripts = [] if place == len(names) - 1 else [f"{share(name, s):.1%}" for s in SCRIPTS]
        row(name, str(ratings[name]), below, "{:.1%} of {:,}".format(*reds_share(name)), *scripts)


def blind_spot():
    """The evolved army goes on evolving for 200,000 games, against the frozen best alone."""
    header("Seed", "Its share of the wins against battle:best afterwards")
    for seed in (1, 2, 3):
        with tempfile.TemporaryDirectory() as folder:
            flags = ["--from", "battle:evolved", "--versus", "battle:best", "--seed", seed]
            result("train", *flags, "--generations", 391, "--out", folder)
            row(str(seed), f"{share(folder, 'battle:best'):.1%}")


def speed():
    header("Method", "Seconds on one core until it beats battle:grab, by seed", "Shares then")
    for method in ("es", "esp"):
        seconds, shares = [], []
        for seed in range(11, 16):
            with tempfile.TemporaryDirectory() as folder:
                flags = ["--method", method, "--seed", seed, "--workers", 1, "--out", folder]
                run = result("train", "battle", *flags, "--target", 15, "--seconds", 20)
                seconds.append(f"{run['seconds']:.1f}")
                shares.append(f"{share(folder, 'battle:grab'):.0%}")
        row(method, ", ".join(seconds), ", ".join(shares))
    header("Both armies", "Voting games a second on one core")
    for name in ("battle:evolved", "battle:best"):
        api.evaluate(name, 1, versus=name)
        began = time.process_time()
        api.evaluate(name, 5000, SEED, 1, versus=name)
        row(name, 2 * 5000 / (time.process_time() - began))
    thought = api.evaluate("battle:imperator", 10, SEED, 1, versus="battle:best").seconds
    print(f"battle:imperator thinks for {1000 * thought / (10 * 2 * 24):.0f} ms a turn")


def main():
    ladder()
    print(f"Orders in the first turn alone win {share_of_first_orders(MAPS):.1%}")
    blind_spot()
    speed()
