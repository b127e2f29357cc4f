"""Where the difference between two sides came from."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from game.worlds.battle.replay import Board
from game.worlds.hexes.grid import Cell
from game.worlds.legion.replay import Turn


class Account(NamedTuple):
    name: str
    figures: tuple[int, int]  # the person's, and the rival's
    more_is_better: bool  # for the person


def legion_accounts(
    own: Sequence[Turn], rival: Sequence[Turn], cities: Sequence[Cell], *, raid: bool
) -> list[Account]:
    sacks, fields, kills = zip(
        *(_legion_figures(turns, cities) for turns in (own, rival)), strict=True
    )
    return [
        Account("Taken from cities" if raid else "Lost in sacks", sacks, raid),
        Account("Taken from the land" if raid else "Lost in the countryside", fields, raid),
        Account("Warbands lost" if raid else "Warbands slain", kills, not raid),
    ]


def battle_accounts(boards: Sequence[Board], side: int) -> list[Account]:
    kills, routs = [0, 0], [0, 0]
    for before, after in itertools.pairwise(boards):
        if before.side == after.side:
            enemy = 1 - before.side
            kills[before.side] += len(after.warbands) < len(before.warbands)
            routs[before.side] += before.legions[enemy] != after.legions[enemy]
    cities = [points - slain for points, slain in zip(boards[-1].points, kills, strict=True)]
    counts = {"Points from cities": cities, "Warbands slain": kills, "Enemies routed": routs}
    return [Account(name, (pair[side], pair[1 - side]), True) for name, pair in counts.items()]


def _legion_figures(turns: Sequence[Turn], cities: Sequence[Cell]) -> tuple[int, int, int]:
    fields = sum(len(set(turn.barbarians).difference(cities)) for turn in turns)
    slain = sum(len(turn.arrivals) for turn in turns) - len(turns[-1].barbarians)
    return sum(turn.pillage for turn in turns) - fields, fields, slain
