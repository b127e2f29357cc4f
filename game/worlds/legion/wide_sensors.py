"""Our own sensors: the cells around a legion, and slices, for finer kinds than the paper's."""

import functools
from typing import NamedTuple

import numpy as np

from ai.bagging import leaders
from ai.compiled import Array, aligned_zeros, inlined
from ai.mlp import SIGNAL_BITS
from ai.simd import Vector, at_most, highest, load, lowest_bit, matches, store, zeros
from ai.symmetry import Symmetry
from game.worlds.hexes.grid import SIDES, STAY
from game.worlds.hexes.sights import SIGHT, TERM_BITS, Rings, Squares
from game.worlds.legion.board import (
    FREE,
    LEGION,
    OFF_MAP,
    WARBAND,
    Game,
    Province,
    distance,
    slice_sums,
)
from game.worlds.legion.settings import HUNTERS, REACHES
from game.worlds.legion.start import RULED_OUT
from game.worlds.legion.warbands import urges_of

_ONE, _MAX_SLICE = 1 << SIGNAL_BITS, 4 << SIGNAL_BITS
_WIDEST = REACHES["keen"]  # every other set is a part of it
_RINGS = Rings(_WIDEST)
_COUNTS, _SIGHT_AT, _CELLS_AT = _RINGS.counts, _RINGS.sight_at, _RINGS.cells_at
_WARBANDS, _MOVED, _WAITING, _OPEN, _GUARDED, _SACKED, _NEAREST, _EDGE = range(8)
_HEADINGS, _OWN_HEADINGS, _NEXT_HEADINGS = range(_EDGE + 1, len(_WIDEST))


@functools.cache
def wide_views(name: str) -> Symmetry:
    """Of one set's readings."""
    return _RINGS.views(REACHES[name])


class Chart(NamedTuple):
    kinds: int  # that are sensed
    spiral: Array  # by offset: the cell's place in the spiral, or past its end
    edges: Array  # [square, side]: 1 over the steps that lead off the map, or onto a mountain


def make_chart(province: Province, name: str) -> Chart:
    edges = aligned_zeros((len(province.empty), SIGHT), np.int32)
    is_open = province.empty == FREE
    for side in range(SIDES):
        ends, steps = province.squares.astype(int), np.zeros(len(province.squares), int)
        while (inside := is_open[ends]).any():
            ends += inside * province.steps[side]
            steps += inside
        edges[province.squares, side] = _ONE // steps
    return Chart(len(REACHES[name]), _RINGS.places(Squares(province.radius)), edges)


@inlined
def _note(province: Province, chart: Chart, readings: Array, kind: int, offset: int) -> Vector:
    place = chart.spiral[offset]
    if place < _COUNTS[kind]:
        readings[_CELLS_AT[kind] + place] = _ONE
    return load(province.sights, offset * SIGHT, SIGHT)


@inlined
def _record(readings: Array, kind: int, sight: Vector) -> None:
    sums = slice_sums(sight) >> (TERM_BITS - SIGNAL_BITS)
    store(readings, _SIGHT_AT[kind], at_most(sums, _MAX_SLICE))


@inlined
def _is_nearest(province: Province, game: Game, legion: int, city: int) -> bool:
    """Whether no legion that is free to go, being in no city, is nearer to a city."""
    own, nearest = distance(province, game.legions[legion], city), True
    for square in game.legions:
        nearest &= game.is_city[square] > 0 or distance(province, square, city) >= own
    return nearest


@inlined
def sense_wide(province: Province, chart: Chart, game: Game, legion: int, readings: Array) -> None:
    for start in range(0, _SIGHT_AT[chart.kinds], SIGHT):
        store(readings, start, zeros(SIGHT))
    here = game.legions[legion]
    origin = province.no_offset - here
    for kind, squares, first, last in (
        (_WARBANDS, game.warbands, 0, game.warband_count[0]),
        (_MOVED, game.legions, 0, legion),
        (_WAITING, game.legions, legion + 1, len(game.legions)),
    ):
        sight = zeros(SIGHT)
        for index in range(first, last):
            sight = sight + _note(province, chart, readings, kind, origin + squares[index])
        _record(readings, kind, sight)
    for kind in range(_OPEN, _EDGE):
        sight = zeros(SIGHT)
        for city in game.cities:
            holder = game.occupant[city]
            state = _GUARDED if holder == LEGION else _SACKED if holder == WARBAND else _OPEN
            own = (
                kind == _NEAREST and state != _GUARDED and _is_nearest(province, game, legion, city)
            )
            if kind == state or own:
                sight = sight + _note(province, chart, readings, kind, origin + city)
        _record(readings, kind, sight)
    store(readings, _SIGHT_AT[_EDGE], load(chart.edges, here * SIGHT, SIGHT))
    readings[_CELLS_AT[_EDGE]] = min(game.warband_count[0] * _ONE // (4 * SIDES), _MAX_SLICE)
    if chart.kinds > _HEADINGS:
        _sense_headings(province, chart, game, here, readings)


@inlined
def _sense_headings(
    province: Province, chart: Chart, game: Game, here: int, readings: Array
) -> None:
    """Where warbands would step if no legion moved, as a player's arrows show it."""
    every = own = second = zeros(SIGHT)
    for index in range(game.warband_count[0]):
        actions = _heading(province, game, index)
        while actions:
            there = game.warbands[index] + province.steps[lowest_bit(actions)]
            actions &= actions - 1
            offset, steps = province.no_offset - here + there, distance(province, here, there)
            nearer = 0
            for square in game.legions:
                nearer += distance(province, square, there) < steps
            every = every + _note(province, chart, readings, _HEADINGS, offset)
            if nearer == 0:
                own = own + _note(province, chart, readings, _OWN_HEADINGS, offset)
            elif nearer == 1:
                second = second + _note(province, chart, readings, _NEXT_HEADINGS, offset)
    _record(readings, _HEADINGS, every)
    _record(readings, _OWN_HEADINGS, own)
    _record(readings, _NEXT_HEADINGS, second)
    lacking = max(len(game.cities) + HUNTERS - len(game.legions), 0)
    readings[_CELLS_AT[_HEADINGS]] = min(lacking * _ONE, _MAX_SLICE)


@inlined
def _heading(province: Province, game: Game, warband: int) -> int:
    """A bit for each of a warband's likeliest actions. Ties all count, or symmetry would break."""
    here = game.warbands[warband]
    if game.is_city[here]:
        return 1 << STAY
    urges = urges_of(province, game, load(game.warbands, warband, 1))
    best = _unblocked(province, game, here, leaders(urges))
    if not best:
        others = urges | matches(urges, highest(urges)) * RULED_OUT
        best = _unblocked(province, game, here, leaders(others) & (1 << SIDES) - 1)
    return best or 1 << STAY


@inlined
def _unblocked(province: Province, game: Game, here: int, actions: int) -> int:
    left = actions
    while left:
        action = lowest_bit(left)
        left &= left - 1
        if game.occupant[np.uint32(here + province.steps[action])] in (LEGION, OFF_MAP):
            actions ^= 1 << action
    return actions
