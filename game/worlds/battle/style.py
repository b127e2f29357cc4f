"""What an army's games are worth to a drill, and how it plays. Both come from their tallies."""

from typing import NamedTuple

import numpy as np

from ai.compiled import Array
from game.worlds.battle.board import CLOSE, POINTS, ROUTS, TALLIES, TRIBUTE
from game.worlds.battle.settings import Drill, Rules

WIN_POINTS = 10  # that a win adds to the lead, and a loss takes from it
_ROUT_POINTS = 5
_CLOSE_POINTS = 2  # for each turn in which all legions stand beside another


class Reward(NamedTuple):
    """In points."""

    counts: Array  # [the army and then its rival, count]: for each one in the tally
    win: float

    def of(self, tallies: Array) -> Array:
        """The last two axes are as those of `counts`."""
        earned: Array = (tallies * self.counts).sum(axis=(-2, -1))
        return earned + self.win * np.sign(leads(tallies))


class Style(NamedTuple):
    """Means over games."""

    wins: float  # a draw is a half
    lead: float
    cities: float  # that it owns
    routs: float
    routed: float
    together: float  # the share of its legions that end a turn beside another


def reward_of(drill: Drill, rules: Rules) -> Reward:
    counts = np.zeros((2, TALLIES))
    counts[:, POINTS] = drill.fitness_victory, -drill.fitness_victory
    counts[0, TRIBUTE] = drill.fitness_cities
    counts[:, ROUTS] = _ROUT_POINTS * drill.fitness_routs, -_ROUT_POINTS * drill.fitness_safety
    counts[0, CLOSE] = _CLOSE_POINTS * drill.fitness_together / rules.legions
    return Reward(counts, WIN_POINTS * drill.fitness_victory)


def leads(tallies: Array) -> Array:
    return tallies[..., 0, POINTS] - tallies[..., 1, POINTS]


def shares(tallies: Array) -> Array:
    """Of each game's win."""
    return (np.sign(leads(tallies)) + 1) / 2


def style_of(rules: Rules, tallies: Array) -> Style:
    own, rival = tallies.reshape(-1, 2, TALLIES).mean(axis=0)
    return Style(
        wins=float(shares(tallies).mean()),
        lead=float(leads(tallies).mean()),
        cities=own[TRIBUTE] / rules.turns,
        routs=own[ROUTS],
        routed=rival[ROUTS],
        together=own[CLOSE] / rules.turns / rules.legions,
    )
