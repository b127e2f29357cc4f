"""A province as a person has drawn it. What a map leaves out is random in each game."""

import functools
import hashlib
from collections.abc import Set
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from game.worlds.hexes.grid import Cell, cells_within, length, neighbours

MAX_RADIUS = 64
_Cells = Annotated[tuple[Cell, ...], Meta(max_length=len(cells_within(MAX_RADIUS)))]
_SINGULAR = {
    "cities": "city",
    "legions": "legion",
    "gates": "gate",
    "camps": "camp",
    "enemies": "enemy",
    "mountains": "mountain",
}


class Map(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, cache_hash=True):
    radius: Annotated[int, Meta(ge=1, le=MAX_RADIUS)] | None = None
    cities: _Cells | None = None
    legions: _Cells | None = None  # where they start
    gates: _Cells = ()  # where warbands arrive; with none, anywhere
    mountains: _Cells = ()
    camps: tuple[Cell, Cell] | None = None  # in Battle: Red's and Blue's
    enemies: _Cells | None = None  # in Battle: where Blue's legions start

    def __post_init__(self) -> None:
        if self.radius:
            self.check(self.radius)

    def __str__(self) -> str:
        """A short fingerprint."""
        return hashlib.sha256(msgspec.json.encode(self)).hexdigest()[:6]

    @property
    def is_for_battle(self) -> bool:
        return self.camps is not None or self.enemies is not None

    def check(self, radius: int) -> None:
        """Raises ValueError unless a game can be played on it."""
        for kind, name in _SINGULAR.items():
            seen = set()
            for cell in getattr(self, kind) or ():
                if length(*cell) > radius:
                    raise ValueError(
                        f"the {name} at {list(cell)} is off the board, whose radius is {radius}"
                    )
                if cell in seen:
                    raise ValueError(f"the {name} at {list(cell)} is listed twice")
                seen.add(cell)
        if self.legions == ():
            raise ValueError("the list of legions is empty; add a cell, or leave the list out")
        land, mountains = set(open_cells(radius, self.mountains)), set(self.mountains)
        if len(land) < 2:
            raise ValueError("the mountains leave no room; remove some")
        for kind in ("cities", "legions", "gates", "camps", "enemies"):
            for cell in getattr(self, kind) or ():
                if cell not in land:
                    fault = "is on a mountain" if cell in mountains else "is walled in by mountains"
                    raise ValueError(f"the {_SINGULAR[kind]} at {list(cell)} {fault}")
        for cell in set(self.gates).intersection(self.cities or ()):
            raise ValueError(f"the gate at {list(cell)} is in a city")


@functools.lru_cache(maxsize=16)
def open_cells(radius: int, mountains: tuple[Cell, ...]) -> tuple[Cell, ...]:
    """The largest region that can be walked, row by row. Nothing is ever placed outside it."""
    cells = cells_within(radius)
    if not mountains:
        return tuple(cells)
    unvisited = set(cells).difference(mountains)
    largest: set[Cell] = set()
    for start in cells:
        if start in unvisited:
            region = set(steps_to(start, unvisited))
            unvisited -= region
            largest = max(largest, region, key=len)
    return tuple(cell for cell in cells if cell in largest)


def steps_to(goal: Cell, land: Set[Cell]) -> dict[Cell, int]:
    """By each cell of the land from which it can be reached."""
    steps, queue = {goal: 0}, [goal]
    for cell in queue:  # it grows as cells are reached
        for beside in neighbours(cell):
            if beside in land and beside not in steps:
                steps[beside] = steps[cell] + 1
                queue.append(beside)
    return steps
