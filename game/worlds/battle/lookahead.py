"""Look-ahead: before it moves, a legion tries its likeliest moves in imagined futures.

Its own army plays both sides of each future, since it cannot know its enemy's mind. The warbands'
arrivals and all ties are invented.
"""

from typing import NamedTuple

import numpy as np

from ai.bagging import NO_ACTION
from ai.cancellation import check
from ai.compiled import Array, inlined, kernel
from ai.rng import fold_in
from game.worlds.battle.armies import Army
from game.worlds.battle.board import IMAGINED_DRAWS, POINTS, ROUND, SIDE, Field, Game
from game.worlds.battle.games import play_turn
from game.worlds.battle.start import copy
from game.worlds.battle.turn import move
from game.worlds.hexes.futures import clearly_best
from game.worlds.hexes.grid import ACTIONS

HORIZON = 5  # rounds
BREADTH = 4  # moves that are tried
LEFTOVER = 4  # the rounds for which a city is taken to stay with its owner, after a future's end
MARGIN = 1  # standard errors, by which another move must do better
_MISSED_TURN = 0.5  # points
_FUTURES_AT_ONCE = 50  # in one call, which cannot be cancelled
_MAP = ("cities", "city_at", "ground", "paths")


class Planner(NamedTuple):
    army: Army
    futures: int
    scratch: Game
    leads: Array  # by action, at the last move: the mean imagined lead, or NaN if it was not tried


def improve(planner: Planner, field: Field, game: Game, key: int, legion: int, usual: int) -> int:
    """The army's `usual` action, which it has just chosen, unless another does clearly better."""
    totals = planner.army.totals[:ACTIONS]
    ranked = [int(a) for a in np.argsort(-totals, kind="stable") if totals[a] > NO_ACTION]
    tried = np.array(list(dict.fromkeys((usual, *ranked)))[:BREADTH])
    turn = 2 * int(game.clock[ROUND]) + int(game.clock[SIDE])
    dream = fold_in(fold_in(fold_in(key, IMAGINED_DRAWS), turn), legion)
    leads = try_moves(planner, field, game, dream, legion, tried)
    planner.leads[:] = np.nan
    planner.leads[tried] = leads.mean(axis=1)
    return int(tried[clearly_best(-leads, MARGIN)])


def try_moves(
    planner: Planner, field: Field, game: Game, dream: int, legion: int, tried: Array
) -> Array:
    """[action that is tried, future]: the lead. `dream` fixes the futures."""
    scratch = planner.scratch._replace(**{name: getattr(game, name) for name in _MAP})
    leads = np.zeros((len(tried), planner.futures))
    for first in range(0, planner.futures, _FUTURES_AT_ONCE):
        check()
        last = min(first + _FUTURES_AT_ONCE, planner.futures)
        _imagine(field, game, scratch, planner.army, dream, legion, tried, first, last, leads)
    return leads


@kernel
def _imagine(
    field: Field,
    game: Game,
    imagined: Game,
    army: Army,
    key: int,
    legion: int,
    actions: Array,
    first: int,
    last: int,
    leads: Array,
) -> None:
    """`key` fixes the futures. Nothing here can reach the real game's key."""
    end = min(game.clock[ROUND] + HORIZON, field.turns)
    for future in range(first, last):
        for index, action in enumerate(actions):
            _copy_position(game, imagined)
            move(field, imagined, legion, action)
            following = legion + 1
            while imagined.clock[ROUND] < end:
                play_turn(field, imagined, army, fold_in(key, future), following)
                following = 0
            side = game.clock[SIDE]
            leads[index, future] = _worth(field, imagined, side) - _worth(field, imagined, 1 - side)


@inlined
def _worth(field: Field, game: Game, side: int) -> float:
    left = min(field.turns - game.clock[ROUND], LEFTOVER)
    worth: float = game.tally[side, POINTS]
    for owner in game.owners:
        worth += left * (owner == side)
    for away in game.away[side]:
        worth -= _MISSED_TURN * min(away, left)
    return worth


@inlined
def _copy_position(game: Game, imagined: Game) -> None:
    copy(game.clock, imagined.clock)
    copy(game.legions, imagined.legions)
    copy(game.away, imagined.away)
    copy(game.warbands, imagined.warbands)
    copy(game.owners, imagined.owners)
    copy(game.tally, imagined.tally)
    copy(game.occupant, imagined.occupant)
