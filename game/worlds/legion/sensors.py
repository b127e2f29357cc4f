"""A legion's 39 sensors, and the 12 views that rearrange them.

For cities, then warbands, then the other legions: the legion's own cell, the six adjacent cells and
the six slices.
"""

import numpy as np

from ai.compiled import Array, inlined
from ai.mlp import SIGNAL_BITS
from ai.simd import Vector, at_most, halves, load, store, zeros
from ai.symmetry import Symmetry
from game.worlds.hexes.grid import SENSORS, SIDES
from game.worlds.hexes.sights import (
    FAR_BITS,
    NEAR_BIT,
    NOWHERE,
    SIGHT,
    TERM_BITS,
    TURNS,
    VIEW_ACTIONS,
)
from game.worlds.legion.board import Game, Province

MAX_SLICE = 24  # keeps the network's sums in range; the paper's map cannot exceed 15

# Readings are stored as sights come: a pair (far, near) for each direction. Only a city can share
# a legion's cell, so the cities' seventh pair serves all three own-cell sensors: (0, city).
_LEGIONS_AT, _WARBANDS_AT, _CITIES_AT, _NOTHING_AT = 0, 12, 24, 36
_FAR_AT = 2 * np.arange(SIDES)
READING_OF_SENSOR = np.concatenate(
    [
        [own, *(start + _FAR_AT + 1), *(start + _FAR_AT)]
        for own, start in (
            (_NOTHING_AT + 1, _CITIES_AT),
            (_NOTHING_AT, _WARBANDS_AT),
            (_NOTHING_AT, _LEGIONS_AT),
        )
    ]
)


def _all_views() -> Symmetry:
    one_kind = np.array([[0, *(1 + turn), *(1 + SIDES + turn)] for turn in TURNS])
    sensors = np.hstack([one_kind + start for start in range(0, SENSORS, one_kind.shape[1])])
    return Symmetry(sensors, VIEW_ACTIONS)


VIEWS = _all_views()


@inlined
def _glimpse(province: Province, viewer: int, square: int) -> Vector:
    """The sight of one object from the square `viewer`."""
    return load(province.sights, (province.no_offset - viewer + square) * SIGHT, SIGHT)


@inlined
def look(province: Province, viewer: int, squares: Array, count: int) -> Vector:
    """The sight of the first `count` of some objects from the square `viewer`."""
    sight = zeros(SIGHT)
    for index in range(count):
        sight = sight + _glimpse(province, viewer, squares[index])
    return sight


@inlined
def notice(province: Province, game: Game, left: int, entered: int) -> None:
    """Show the watching legions a warband's move. NOWHERE stands for its arrival or its death."""
    for legion in range(len(game.legions)):
        if game.watching[legion]:
            viewer, sight = game.legions[legion], load(game.warband_sight, legion * SIGHT, SIGHT)
            if left != NOWHERE:
                sight = sight - _glimpse(province, viewer, left)
            if entered != NOWHERE:
                sight = sight + _glimpse(province, viewer, entered)
            store(game.warband_sight, legion * SIGHT, sight)


@inlined
def _record(sight: Vector, readings: Array, start: int) -> None:
    dropped = TERM_BITS - SIGNAL_BITS
    far = at_most(((sight & FAR_BITS) + (1 << (dropped - 1))) >> dropped, MAX_SLICE << SIGNAL_BITS)
    store(readings, start, halves(far | ((sight >> NEAR_BIT) << (16 + SIGNAL_BITS))))


@inlined
def sense(province: Province, game: Game, legion: int, readings: Array) -> None:
    """Write what a legion senses. Each sight overwrites the unused end of the one before."""
    here = game.legions[legion]
    _record(look(province, here, game.legions, len(game.legions)), readings, _LEGIONS_AT)
    if not game.watching[legion]:
        sight = look(province, here, game.warbands, game.warband_count[0])
        store(game.warband_sight, legion * SIGHT, sight)
        game.watching[legion] = True
    _record(load(game.warband_sight, legion * SIGHT, SIGHT), readings, _WARBANDS_AT)
    _record(load(game.city_sight, here * SIGHT, SIGHT), readings, _CITIES_AT)
