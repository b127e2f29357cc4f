"""A wider set of sensors, for `best`: the cells around a legion, and slices, for finer kinds."""

from typing import NamedTuple

import numpy as np

from ai.compiled import Array, aligned_zeros, inlined
from ai.mlp import SIGNAL_BITS
from ai.simd import Vector, at_most, load, store, zeros
from ai.symmetry import Symmetry
from game.worlds.hexes.grid import SIDES, STAY, WIDE_KINDS, cells_within, length, turned
from game.worlds.legion.board import (
    FREE,
    LEGION,
    SIGHT,
    TERM_BITS,
    WARBAND,
    Game,
    Province,
    slice_sums,
)
from game.worlds.legion.sensors import VIEWS

_ONE, _MAX_SLICE = 1 << SIGNAL_BITS, 4 << SIGNAL_BITS
_SPIRAL = sorted(cells_within(max(WIDE_KINDS.values())), key=lambda cell: length(*cell))
# Readings are a sight for each kind, then each kind's cells, nearest first.
_COUNTS = np.array([len(cells_within(reach)) for reach in WIDE_KINDS.values()])
_CELLS_AT = SIGHT * len(WIDE_KINDS) + np.cumsum([0, *_COUNTS])
_WARBANDS, _MOVED, _WAITING, _OPEN, _GUARDED, _SACKED, _NEAREST, _EDGE = range(len(WIDE_KINDS))


def _readings(sides: Array) -> list[int]:
    spiral = [_SPIRAL.index(turned(cell, sides)) for cell in _SPIRAL]
    return [
        reading
        for kind, count in enumerate(_COUNTS)
        for reading in (*(kind * SIGHT + sides), *(_CELLS_AT[kind] + spiral[:count]))
    ]


WIDE_VIEWS = Symmetry(np.array([_readings(view[:STAY]) for view in VIEWS.actions]), VIEWS.actions)


class Chart(NamedTuple):
    spiral: Array  # by offset: the cell's place in the spiral, or past its end
    edges: Array  # [square, side]: 1 over the steps that lead off the map, or onto a mountain


def make_chart(province: Province) -> Chart:
    spiral = np.full(len(province.distances), len(_SPIRAL), np.uint32)
    for place, (q, r) in enumerate(_SPIRAL):
        if length(q, r) <= 2 * province.radius:
            spiral[province.no_offset + q + r * province.width] = place
    edges = aligned_zeros((len(province.empty), SIGHT), np.int32)
    is_open = province.empty == FREE
    for side in range(SIDES):
        ends, steps = province.squares.astype(int), np.zeros(len(province.squares), int)
        while (inside := is_open[ends]).any():
            ends += inside * province.steps[side]
            steps += inside
        edges[province.squares, side] = _ONE // steps
    return Chart(spiral, edges)


@inlined
def _note(province: Province, chart: Chart, readings: Array, kind: int, offset: int) -> Vector:
    place = chart.spiral[offset]
    if place < _COUNTS[kind]:
        readings[_CELLS_AT[kind] + place] = _ONE
    return load(province.sights, offset * SIGHT, SIGHT)


@inlined
def _record(readings: Array, kind: int, sight: Vector) -> None:
    sums = slice_sums(sight) >> (TERM_BITS - SIGNAL_BITS)
    store(readings, kind * SIGHT, at_most(sums, _MAX_SLICE))


@inlined
def _is_nearest(province: Province, game: Game, legion: int, city: int) -> bool:
    """Whether no legion that is free to go, being in no city, is nearer to a city."""
    origin, nearest = province.no_offset + city, True
    own = province.distances[origin - game.legions[legion]]
    for square in game.legions:
        nearest &= game.is_city[square] > 0 or province.distances[origin - square] >= own
    return nearest


@inlined
def sense_wide(province: Province, chart: Chart, game: Game, legion: int, readings: Array) -> None:
    for start in range(0, _CELLS_AT[-1], SIGHT):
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
    store(readings, _EDGE * SIGHT, load(chart.edges, here * SIGHT, SIGHT))
    readings[_CELLS_AT[_EDGE]] = min(game.warband_count[0] * _ONE // (4 * SIDES), _MAX_SLICE)
