"""A battle as positions alone, so that it opens the same whatever becomes of the rules' code."""

import functools
from typing import Annotated, Literal

from msgspec import Meta, Struct

from game.worlds.battle.settings import MAX_TURNS, RED, Rules
from game.worlds.hexes.grid import Cell
from game.worlds.hexes.maps import Map

Side = Literal[0, 1]
Cells = tuple[Cell | None, ...]  # by legion; a routed one has none
_Count = Annotated[int, Meta(ge=0, le=10**6)]
_Name = Annotated[str, Meta(max_length=300)]


class Board(Struct, frozen=True):
    """A position. Pairs are Red's and Blue's."""

    turn: _Count  # rounds that are over
    side: Side  # to move
    legions: tuple[Cells, Cells]
    away: tuple[tuple[_Count, ...], tuple[_Count, ...]]
    warbands: tuple[Cell, ...]  # oldest first
    owners: tuple[Side | None, ...]  # by city
    points: tuple[_Count, _Count]

    def lead(self, side: int) -> int:
        return self.points[side] - self.points[1 - side]

    def share(self, side: int) -> float:
        """Of the win, if the game ended here."""
        return 0.5 if self.lead(side) == 0 else float(self.lead(side) > 0)


class Replay(Struct, frozen=True, kw_only=True, dict=True):
    world: str = "battle"
    map: Map  # with all that was random filled in
    names: tuple[_Name, _Name]
    start: Board
    # By round: the position after each step, and after the end of each side's turn.
    turns: Annotated[
        list[Annotated[list[Board], Meta(min_length=2, max_length=30)]],
        Meta(min_length=1, max_length=MAX_TURNS),
    ]

    def __post_init__(self) -> None:
        if None in (self.map.radius, self.map.cities, self.map.camps):
            raise ValueError("its map lacks a radius, cities or camps")
        rules = self.rules
        land = set(rules.set_up.land)
        for number, boards in enumerate(self.turns, 1):
            for board in (self.start, *boards):
                units = [
                    cell for cells in (*board.legions, board.warbands) for cell in cells if cell
                ]
                if len(land.intersection(units)) < len(units):
                    raise ValueError(f"units of round {number} share a cell, or lie off the map")
                sizes = {len(each) for each in (*board.legions, *board.away)}
                if sizes != {rules.legions} or len(board.owners) != rules.cities:
                    raise ValueError(f"round {number} does not have all legions and cities")

    @property
    def length(self) -> int:
        return len(self.turns)

    @property
    def score(self) -> float:
        return self.turns[-1][-1].share(RED)

    @functools.cached_property
    def rules(self) -> Rules:
        return Rules(len(self.turns), self.map)
