"""How a team plays, apart from its pillage: the measures that a drill rewards.

Each runs from 0 to 1, as a mean over a game's turns.

    kills      the share of the warbands that were slain
    garrison   the share of the cities that hold a legion, of as many as could
    together   1 over a legion's distance to the nearest other one
    march      the share of the legions that moved
"""

import functools
from typing import NamedTuple

import numpy as np

from ai.compiled import Array, outlined
from game.worlds.legion.board import (
    CLOSENESS,
    HELD,
    MOVES,
    SAFE,
    SLAIN,
    SORTIES,
    SPREAD,
    TALLIES,
    WARBAND,
    Game,
    Province,
)
from game.worlds.legion.settings import Drill, Rules

_ADJACENT = 1 << 16  # closeness is tallied in whole numbers


class Style(NamedTuple):
    """A team's means over some games."""

    pillage: float  # the score
    kills: float
    garrison: float
    together: float
    march: float
    safe: float  # the share of the turns in which no city was sacked
    sorties: float  # steps out of a city, in 100 turns
    spread: float  # cells from a legion to the nearest other one


class Reward(NamedTuple):
    """A drill as a cost from 0 to 1, which is linear in a game's pillage and its tally."""

    base: float
    pillage: float
    tally: Array

    def cost(self, pillage: Array, tallies: Array) -> Array:
        total: Array = self.base + self.pillage * pillage
        for column, weight in enumerate(self.tally):  # in order, so that it always rounds alike
            total = total + weight * tallies[:, column]
        return total.clip(0, 1)


@outlined
def measure_turn(province: Province, game: Game) -> None:
    held = 0
    for here in game.legions:
        held += game.is_city[here]
        nearest = 0
        for other in game.legions:
            steps = province.distances[province.no_offset + here - other]
            if steps and (steps < nearest or not nearest):
                nearest = steps
        game.tally[SPREAD] += nearest
        if nearest:
            game.tally[CLOSENESS] += _ADJACENT // nearest
    game.tally[HELD] += held
    is_safe = True
    for city in game.cities:
        is_safe &= game.occupant[city] != WARBAND
    game.tally[SAFE] += is_safe


@functools.lru_cache(maxsize=128)
def reward_of(drill: Drill, rules: Rules) -> Reward:
    """The cost is what a game falls short of the most that the drill could pay for it."""
    weights = np.zeros(TALLIES)
    weights[SLAIN] = drill.fitness_kills
    weights[HELD] = drill.fitness_garrison
    weights[CLOSENESS] = drill.fitness_together
    weights[MOVES] = drill.fitness_march
    span = abs(drill.fitness_pillage) + float(np.abs(weights).sum()) or 1.0
    base = max(-drill.fitness_pillage, 0) + float(weights.clip(0).sum())
    pillage = drill.fitness_pillage / rules.most_pillage
    return Reward(base / span, pillage / span, -weights / _most(rules) / span)


def style_of(rules: Rules, pillage: Array, tallies: Array) -> Style:
    shares = (tallies.mean(axis=0) / _most(rules)).tolist()
    return Style(
        pillage=float(rules.score(pillage.mean())),
        kills=shares[SLAIN],
        garrison=shares[HELD],
        together=shares[CLOSENESS],
        march=shares[MOVES],
        safe=shares[SAFE],
        sorties=100 * shares[SORTIES],
        spread=shares[SPREAD],
    )


def _most(rules: Rules) -> Array:
    """What each part of a game's tally is divided by."""
    a_turn = np.ones(TALLIES)
    a_turn[SLAIN] = rules.arrivals
    a_turn[HELD] = max(min(rules.cities, rules.legions), 1)
    a_turn[CLOSENESS] = rules.legions * _ADJACENT
    a_turn[[MOVES, SPREAD]] = rules.legions
    return a_turn * rules.turns
