"""Beam search for the best moves of a short game whose arrivals are known, as in a mission.

A position is a row of squares. Only the most promising are kept after each legion's move.

    | legion 1 | legion 2 | … | how many warbands | warband 1 | warband 2 | … | 0 | 0
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ai.cancellation import check
from ai.compiled import Array, inlined, kernel
from ai.priority import give_way
from ai.rng import fold_in
from game.worlds.hexes.grid import ACTIONS, STAY
from game.worlds.legion.board import LEGION, OFF_MAP, WARBAND, Game, Province, distance
from game.worlds.legion.teams import GivenAction
from game.worlds.legion.turn import play_turn
from game.worlds.legion.warbands import arrive

WIDTH = 1500  # positions that are kept
HORIZON = 12  # turns, which cover any mission
_ACTIONS = np.array([STAY, *range(STAY)])  # of equal lines, the one that stands still is kept


class Line(NamedTuple):
    pillage: int
    actions: list[list[int]]  # by turn and legion


class _Children(NamedTuple):
    rows: Array
    parents: Array
    actions: Array
    totals: Array  # the pillage so far
    promises: Array  # that, with a guess at what is to come
    hashes: Array


def best_line(
    province: Province, game: Game, key: int, turn: int, given: Sequence[int], width: int
) -> Line:
    """From after a turn's arrival, with the first actions `given`. It leaves `game` in disorder."""
    legions, count = len(game.legions), int(game.warband_count[0])
    end = min(turn + HORIZON, province.turns)
    rows = np.zeros((1, legions + 1 + count + province.arrivals * (end - turn)), np.uint32)
    rows[0, : legions + 1 + count] = [*game.legions, count, *game.warbands[:count]]
    totals, trail = np.zeros(1, np.int64), []
    for move in range((end - turn) * legions):
        check()
        give_way()
        actions = np.array([given[move]]) if move < len(given) else _ACTIONS
        room = len(rows) * ACTIONS
        born = _Children(np.zeros((room, rows.shape[1]), np.uint32), *np.zeros((5, room), np.int64))
        moment = turn + move // legions, move % legions, end
        count = _expand(province, game, key, moment, rows, totals, actions, born)
        ranked = np.argsort(born.promises[:count], kind="stable")
        _, firsts = np.unique(born.hashes[ranked], return_index=True)
        kept = ranked[np.sort(firsts)[:width]]
        rows, totals = born.rows[kept], born.totals[kept]
        trail.append((born.parents[kept], born.actions[kept]))

    place, backwards = int(totals.argmin()), []
    for parents, actions in reversed(trail):
        backwards.append(actions[place])
        place = parents[place]
    return Line(int(totals.min()), np.reshape(backwards[::-1], (-1, legions)).tolist())


@kernel
def _expand(
    province: Province,
    game: Game,
    key: int,
    moment: tuple[int, int, int],
    rows: Array,
    totals: Array,
    actions: Array,
    born: _Children,
) -> int:
    """Each position after each action of one legion. Returns how many there are."""
    (turn, legion, end), count = moment, 0
    ends_turn = legion + 1 == len(game.legions)
    for parent in range(len(rows)):
        for action in actions:
            _load(province, game, rows[parent])
            target = game.occupant[game.legions[legion] + province.steps[action]]
            if action != STAY and len(actions) > 1 and target in (LEGION, OFF_MAP):
                continue
            pillage = play_turn(province, game, GivenAction(action), key, turn, legion, legion + 1)
            if ends_turn and turn + 1 < end:
                arrive(province, game, key, turn + 1)
            born.hashes[count] = _store(game, born.rows[count])
            born.parents[count] = parent
            born.actions[count] = action
            born.totals[count] = totals[parent] + pillage
            guess = _guess(province, game, end - turn - ends_turn)
            born.promises[count] = born.totals[count] + guess
            count += 1
    return count


@inlined
def _load(province: Province, game: Game, row: Array) -> None:
    legions = len(game.legions)
    for square in range(len(province.empty)):
        game.occupant[square] = province.empty[square]
    for legion in range(legions):
        game.legions[legion] = row[legion]
        game.occupant[row[legion]] = LEGION
        game.watching[legion] = False
    game.warband_count[0] = row[legions]
    for index in range(game.warband_count[0]):
        game.warbands[index] = row[legions + 1 + index]
        game.occupant[game.warbands[index]] = WARBAND
    game.formation[0] += 1


@inlined
def _store(game: Game, row: Array) -> int:
    """Returns the row's hash."""
    legions, digest = len(game.legions), 0
    for legion in range(legions):
        row[legion] = game.legions[legion]
    row[legions] = game.warband_count[0]
    for index in range(game.warband_count[0]):
        row[legions + 1 + index] = game.warbands[index]
    for square in row:
        digest = fold_in(digest, square)
    return digest


@inlined
def _guess(province: Province, game: Game, turns: int) -> int:
    """At the pillage of the turns that are left: a warband takes until a legion can reach it."""
    guess = 0
    for warband in game.warbands[: game.warband_count[0]]:
        steps = turns + 1
        for legion in game.legions:
            steps = min(steps, distance(province, legion, warband))
        guess += min(steps + 1, turns)
        guess += game.is_city[warband] * (province.city_pillage - 1) * (steps - 1)
    return guess
