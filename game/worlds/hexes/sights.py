"""Tables for compiled games on the grid: squares, what a unit sees of them, and the 12 views.

A cell is stored as its square: an index into a padded rectangle, so that a step is an addition and
needs no test for the edge. The difference of two squares identifies the offset between them.
With radius 1, where a square is (r + 2) * 5 + q + 2:

     0  .  .  .  .
     .  .  7  8  .        r = -1
     . 11 12 13  .        r = 0
     . 16 17  .  .        r = 1
"""

from collections.abc import Iterable, Sequence

import numpy as np

from ai.compiled import Array, aligned_zeros
from ai.symmetry import Symmetry
from game.worlds.hexes.grid import (
    DIRECTIONS,
    SIDES,
    STAY,
    Cell,
    alignments,
    cells_within,
    length,
    spiral,
    turned,
)

NOWHERE = 0  # a square in the padding

# A sight is a vector with a lane for each direction, then one for the viewer's own cell. A lane's
# low bits sum 1/distance over far objects; an adjacent object, or one in that cell, sets NEAR_BIT.
SIGHT = 8
TERM_BITS = 16
NEAR_BIT = 24
FAR_BITS = (1 << NEAR_BIT) - 1

# [view, side]: six rotations, then the same six mirrored, starting with the north-south flip.
TURNS = np.array(
    [(turn + sign * np.arange(SIDES)) % SIDES for sign in (1, -1) for turn in range(SIDES)]
)
VIEW_ACTIONS = np.array([[*turn, STAY] for turn in TURNS])


class Squares:
    """The padded rectangle around a board of some radius."""

    def __init__(self, radius: int) -> None:
        self.radius, self.width = radius, 4 * radius + 1
        self.count = (2 * radius + 3) * self.width
        self.no_offset = self.width**2 // 2  # an offset is this, plus one square, minus another
        self.steps = np.array([q + r * self.width for q, r in DIRECTIONS] + [0], np.int64)
        rows, columns = np.divmod(np.arange(self.width**2), self.width)
        self.offsets = columns - self.width // 2, rows - self.width // 2  # q and r of each

    def of(self, cells: Iterable[Cell]) -> Array:
        radius, width = self.radius, self.width
        return np.array([(r + radius + 1) * width + q + radius + 1 for q, r in cells], np.uint32)

    def sights(self) -> Array:
        """[offset, lane]: of one object."""
        distance = length(*self.offsets)[:, None]
        reach = np.stack(alignments(*self.offsets), axis=1)
        inside = (reach == reach.max(axis=1, keepdims=True)) & (distance > 0)
        shares = inside.sum(axis=1, keepdims=True)  # a cell on a border gives half to each slice
        term = np.rint((1 << TERM_BITS) / np.maximum(distance * shares, 1))
        sights = aligned_zeros((len(distance), SIGHT), np.int32)
        sights[:, :SIDES] = inside * np.where(distance == 1, 1 << NEAR_BIT, term)
        sights[self.no_offset, STAY] = 1 << NEAR_BIT
        return sights


class Rings:
    """Where readings lie when each kind of object has a sight, and then its cells, nearest first.

    `reaches` says how far each kind's cells go.
    """

    def __init__(self, reaches: Sequence[int]) -> None:
        self._spiral = spiral(max(reaches))
        self.counts = np.array([len(cells_within(reach)) for reach in reaches])
        self.sight_at = np.cumsum([0, *(SIGHT + self.counts + self.counts % 2)])
        self.cells_at = self.sight_at + SIGHT

    def views(self, reaches: Sequence[int]) -> Symmetry:
        """Of the readings of a set of sensors, whose reaches may be shorter or fewer."""
        return Symmetry(np.array([self._readings(reaches, turn) for turn in TURNS]), VIEW_ACTIONS)

    def places(self, squares: Squares) -> Array:
        """By offset: its place among a kind's cells, or one past all of them."""
        places = np.full(squares.width**2, len(self._spiral), np.uint32)
        for place, (q, r) in enumerate(self._spiral):
            if length(q, r) <= 2 * squares.radius:
                places[squares.no_offset + q + r * squares.width] = place
        return places

    def _readings(self, reaches: Sequence[int], sides: Array) -> list[int]:
        places = np.array([self._spiral.index(turned(cell, sides)) for cell in self._spiral])
        readings: list[int] = []
        for kind, reach in enumerate(reaches):
            readings.extend(self.sight_at[kind] + sides)
            readings.extend(self.cells_at[kind] + places[: len(cells_within(reach))])
        return readings


def in_own_order(readings: Symmetry) -> Symmetry:
    """The same views, for an observation that lists the plain view's readings."""
    sensor_of = np.zeros(readings.sensors.max() + 1, int)
    sensor_of[readings.sensors[0]] = range(readings.sensors.shape[1])
    return Symmetry(sensor_of[readings.sensors], readings.actions)
