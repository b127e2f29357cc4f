"""The records that compiled games work on. `hexes/sights.py` explains squares and sights."""

import functools
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ai.compiled import Array, aligned_zeros, inlined
from ai.simd import Vector
from game.worlds.hexes.grid import Cell, length
from game.worlds.hexes.maps import Map
from game.worlds.hexes.sights import FAR_BITS, NEAR_BIT, SIGHT, TERM_BITS, Squares
from game.worlds.legion.settings import FEAR_STEPS, Rules

FREE, LEGION, WARBAND, OFF_MAP = range(4)  # a mountain counts as off the map

# A game's tally. Moves keep the first three, and `style.measure_turn` adds to the others.
TALLIES = 7
SLAIN, MOVES, SORTIES, HELD, SAFE, CLOSENESS, SPREAD = range(TALLIES)


@inlined
def slice_sums(sight: Vector) -> Vector:
    """The sum of 1/distance in each slice, adjacent cells included."""
    return (sight & FAR_BITS) + ((sight >> NEAR_BIT) << TERM_BITS)


class Province(NamedTuple):
    """What the rules fix. Threads share it."""

    radius: int
    turns: int
    fear: int  # in steps
    arrivals: int
    city_pillage: int
    mountainous: bool
    squares: Array  # of all open cells
    cities: Array  # where the map puts them, or none if they are random
    legions: Array
    gates: Array
    steps: Array  # by action
    empty: Array  # by square: FREE or OFF_MAP
    sights: Array  # [no_offset + an object's square - the viewer's, lane]
    distances: Array  # by the same offset
    no_offset: int


@inlined
def distance(province: Province, start: int, end: int) -> int:
    """In steps between two squares, as if there were no mountains."""
    steps: int = province.distances[np.uint32(province.no_offset + start - end)]
    return steps


class Game(NamedTuple):
    """A game under way. A thread needs its own."""

    # The position, as squares.
    cities: Array
    legions: Array
    warbands: Array  # oldest first
    warband_count: Array  # one number
    orders: Array  # [order]: a warband's square, then its first and second choice
    order_count: Array
    tally: Array

    # The rest follows from the position: `start.arrange` works it out, and each move keeps it so.
    occupant: Array  # by square
    is_city: Array  # by square
    city_sight: Array  # [square, lane]
    city_pull: Array  # [square, lane]: the cities' part of a warband's ranking
    # Legions often stand still, and what was worked out from their squares then still holds.
    formation: Array  # one number, which changes whenever a legion moves
    first_choices: Array  # by square: where a warband there would go
    second_choices: Array
    ranked_for: Array  # by square: the formation for which its choices hold
    unranked: Array  # the squares that are being ranked
    warband_sight: Array  # [legion, lane]
    watching: Array  # by legion: whether that sight is up to date
    # Room to find paths in.
    paths: Array  # by square: steps from the last flood's start
    flooded: Array  # squares, nearest first


_layout = functools.cache(Squares)


@functools.lru_cache(maxsize=8)
def make_province(rules: Rules) -> Province:
    layout, drawn = _layout(rules.radius), rules.map or Map()
    squares = layout.of(rules.land)
    empty = np.full(layout.count, OFF_MAP, np.uint8)
    empty[squares] = FREE
    return Province(
        radius=rules.radius,
        turns=rules.turns,
        fear=round(rules.fear * FEAR_STEPS),
        arrivals=rules.arrivals,
        city_pillage=rules.city_pillage,
        mountainous=bool(rules.mountains),
        squares=squares,
        cities=layout.of(drawn.cities or ()),
        legions=layout.of(drawn.legions or ()),
        gates=layout.of(drawn.gates),
        steps=layout.steps,
        empty=empty,
        sights=layout.sights(),
        distances=length(*layout.offsets),
        no_offset=layout.no_offset,
    )


def make_game(rules: Rules) -> Game:
    size = len(make_province(rules).empty)
    return Game(
        occupant=aligned_zeros(size, np.uint8),
        is_city=aligned_zeros(size, np.uint8),
        city_sight=aligned_zeros((size, SIGHT), np.int32),
        city_pull=aligned_zeros((size, SIGHT), np.int32),
        cities=aligned_zeros(rules.cities, np.uint32),
        legions=aligned_zeros(rules.legions, np.uint32),
        warbands=aligned_zeros(rules.cells, np.uint32),
        warband_count=aligned_zeros(1, np.int64),
        orders=aligned_zeros((rules.cells, 3), np.uint32),
        order_count=aligned_zeros(1, np.int64),
        tally=aligned_zeros(TALLIES, np.int64),
        paths=aligned_zeros(size, np.int32),
        flooded=aligned_zeros(rules.cells, np.uint32),
        formation=aligned_zeros(1, np.int64),
        first_choices=aligned_zeros(size, np.uint32),
        second_choices=aligned_zeros(size, np.uint32),
        ranked_for=aligned_zeros(size, np.int64),
        unranked=aligned_zeros(rules.cells + SIGHT, np.uint32),
        warband_sight=aligned_zeros((rules.legions, SIGHT), np.int32),
        watching=aligned_zeros(rules.legions, np.bool_),
    )


def to_squares(province: Province, cells: Iterable[Cell]) -> Array:
    return _layout(province.radius).of(cells)


@functools.lru_cache(maxsize=8)
def cells_by_square(rules: Rules) -> Array:
    """[square]: q and r."""
    province = make_province(rules)
    cells = np.zeros((len(province.empty), 2), np.int64)
    cells[province.squares] = rules.land
    return cells
