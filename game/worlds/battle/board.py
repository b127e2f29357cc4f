"""The records that compiled battles work on. `hexes/sights.py` explains squares and sights."""

import functools
from typing import NamedTuple

import numpy as np

from ai.compiled import Array, aligned_zeros, inlined
from ai.mlp import SIGNAL_BITS
from game.worlds.battle.settings import APART, MOUNTAIN_PAIRS, REACHES, Rules, set_up_of, twin
from game.worlds.hexes.grid import DIRECTIONS, SIDES, Cell, cells_within, distance, length
from game.worlds.hexes.maps import Map
from game.worlds.hexes.sights import FAR_BITS, NEAR_BIT, SIGHT, TERM_BITS, Rings, Squares

FREE, WARBAND, BLOCKED = 2, 3, 4  # what a square holds, if not a legion of side 0 or 1
NOBODY = NO_CITY = -1
FAR = 1000  # steps to what cannot be reached
ROUND, SIDE, WARBANDS = range(3)  # in a game's clock; the last is their number
TALLIES = 4
POINTS, TRIBUTE, ROUTS, CLOSE = range(TALLIES)  # the last counts legions beside a friend, by turn
# A game's key opens these streams.
MAP_DRAWS, CELL_DRAWS, TIE_DRAWS, IMAGINED_DRAWS, RIVAL_DRAWS = range(5)

RINGS = Rings(REACHES["wide"])


class Field(NamedTuple):
    """What the rules fix. Threads share it."""

    turns: int
    no_offset: int
    twins: int  # the sum of a square and its twin
    mountain_pairs: int  # that are random
    squares: Array  # of the land
    empty: Array  # by square: FREE or BLOCKED
    steps: Array  # by action
    camps: Array  # by side
    starts: Array  # [side, legion]
    city_choices: Array  # [choice, city]
    mountain_sites: Array
    entries: Array  # where warbands may arrive
    is_entry: Array  # by square
    distances: Array  # [offset, action]: to an object, from where that action leads
    slices: Array  # [offset, side]: 1/distance, as a network reads it
    places: Array  # by offset: among the cells that are sensed


class Game(NamedTuple):
    """A game under way. A thread needs its own."""

    # The map.
    cities: Array
    city_at: Array  # by square: the city's number, or NO_CITY
    ground: Array  # by square: FREE or BLOCKED
    paths: Array  # [each city and then each camp, square]: steps around the mountains
    queue: Array  # room to find paths in

    # The position.
    clock: Array
    legions: Array  # [side, legion]: its square, or NOWHERE while it is routed
    away: Array  # [side, legion]: its side's turns that must begin before it is back
    warbands: Array  # oldest first
    owners: Array  # by city: a side, or NOBODY
    tally: Array  # [side, count]
    occupant: Array  # by square


@inlined
def steps_between(field: Field, start: int, end: int) -> int:
    """As if there were no mountains."""
    steps: int = field.distances[np.uint32(field.no_offset + end - start), SIDES]
    return steps


squares_of = functools.cache(Squares)


def make_field(rules: Rules) -> Field:
    return _field_of(rules.map)._replace(turns=rules.turns)


@functools.lru_cache(maxsize=8)
def _field_of(drawn: Map | None) -> Field:
    radius, land, camps, starts, city_choices = set_up_of(drawn)
    layout = squares_of(radius)
    squares = _squares(layout, land)
    empty = np.full(layout.count, BLOCKED, np.int8)
    empty[squares] = FREE
    border = tuple(cell for cell in land if length(*cell) == radius)
    entries = _squares(layout, (drawn and drawn.gates) or border)
    sites = [cell for cell in land if all(distance(cell, camp) >= APART for camp in camps)]
    q, r = layout.offsets
    leads = [length(q - dq, r - dr) for dq, dr in (*DIRECTIONS, (0, 0))]
    sights = layout.sights()
    slices = (sights & FAR_BITS) + (sights >> NEAR_BIT << TERM_BITS) >> TERM_BITS - SIGNAL_BITS
    return Field(
        turns=0,
        no_offset=layout.no_offset,
        twins=2 * int(layout.of([(0, 0)])[0]),
        mountain_pairs=0 if drawn else MOUNTAIN_PAIRS,
        squares=squares,
        empty=empty,
        steps=layout.steps,
        camps=_squares(layout, camps),
        starts=np.array([_squares(layout, cells) for cells in starts]),
        city_choices=np.array([_squares(layout, cells) for cells in city_choices]),
        mountain_sites=_squares(layout, tuple(cell for cell in sites if cell < twin(cell))),
        entries=entries,
        is_entry=np.isin(np.arange(layout.count), entries),
        distances=np.ascontiguousarray(np.transpose([*leads, np.full(len(q), FAR)]), np.int32),
        slices=np.where(np.arange(SIGHT) < SIDES, slices, 0).astype(np.int16),
        places=RINGS.places(layout),
    )


def make_game(rules: Rules) -> Game:
    size, cells = squares_of(rules.radius).count, len(cells_within(rules.radius))
    return Game(
        cities=aligned_zeros(rules.cities, np.int64),
        city_at=aligned_zeros(size, np.int8),
        ground=aligned_zeros(size, np.int8),
        paths=aligned_zeros((rules.cities + 2, size), np.int16),
        queue=aligned_zeros(cells, np.int64),
        clock=aligned_zeros(3, np.int64),
        legions=aligned_zeros((2, rules.legions), np.int64),
        away=aligned_zeros((2, rules.legions), np.int64),
        warbands=aligned_zeros(cells, np.int64),
        owners=aligned_zeros(rules.cities, np.int64),
        tally=aligned_zeros((2, TALLIES), np.int64),
        occupant=aligned_zeros(size, np.int8),
    )


def _squares(layout: Squares, cells: tuple[Cell, ...]) -> Array:
    return layout.of(cells).astype(np.int64)
