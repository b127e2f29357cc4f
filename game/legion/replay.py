"""A game as positions alone, so that it opens the same whatever becomes of the rules' code."""

from typing import Annotated

from msgspec import Meta, Struct, convert

from game.legion.grid import Cell, cells_within
from game.legion.settings import MAX_TURNS, Rules


class Turn(Struct, frozen=True):
    """The positions at a turn's end: legions in order, warbands oldest first."""

    arrival: Cell | None
    legions: list[Cell]
    barbarians: list[Cell]
    pillage: Annotated[int, Meta(ge=0, le=10**6)]


def units_at(
    first_legions: list[Cell], turns: list[Turn], turn: int
) -> tuple[list[Cell], list[Cell]]:
    """The legions and the warbands at the start of a turn, before its arrival."""
    return (turns[turn - 1].legions, turns[turn - 1].barbarians) if turn else (first_legions, [])


def replay_of(rules: Rules, cities: list[Cell], legions: list[Cell], turns: list[Turn]) -> "Replay":
    score = rules.score(sum(turn.pillage for turn in turns))
    return Replay(
        radius=rules.radius, cities=cities, legions=legions, score=score, turns=list(turns)
    )


class Replay(Struct, frozen=True, kw_only=True):
    world: str = "legion"
    radius: int
    cities: list[Cell]
    legions: list[Cell]
    score: float
    turns: Annotated[list[Turn], Meta(min_length=1, max_length=MAX_TURNS)]

    def __post_init__(self) -> None:
        rules = self.rules
        on_map = set(cells_within(rules.radius))
        places = {"the cities": self.cities, "the first legions": self.legions}
        for number, turn in enumerate(self.turns, 1):
            if len(turn.legions) != rules.legions:
                raise ValueError(f"turn {number} does not have all {rules.legions} legions")
            places[f"the units of turn {number}"] = turn.legions + turn.barbarians
            places[f"the arrivals of turn {number}"] = [turn.arrival] if turn.arrival else []
        for name, cells in places.items():
            if len(on_map.intersection(cells)) != len(cells):
                raise ValueError(f"{name} share a cell, or lie off the map")

    @property
    def length(self) -> int:
        return len(self.turns)

    @property
    def rules(self) -> Rules:
        """Those that the positions show."""
        counts = {name: len(getattr(self, name)) for name in ("cities", "legions", "turns")}
        return convert({"radius": self.radius, **counts}, Rules)
