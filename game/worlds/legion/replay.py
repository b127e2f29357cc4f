"""A game as positions alone, so that it opens the same whatever becomes of the rules' code."""

from typing import Annotated, ClassVar

from msgspec import Meta, Struct, convert

from game.worlds.hexes.grid import Cell, cells_within, distance
from game.worlds.legion.settings import CITY_PILLAGE, MAX_TURNS, Rules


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
    FORMAT: ClassVar[int] = 1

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

    def check_moves(self) -> None:
        """Raises ValueError unless each unit steps by the rules, and each turn is paid for."""
        cities = set(self.cities)
        for number, turn in enumerate(self.turns):
            legions, warbands = units_at(self.legions, self.turns, number)
            if turn.arrival in (*legions, *warbands):
                raise ValueError(f"in turn {number + 1} a warband arrives on a unit")
            taken = set(turn.legions)
            survivors = [cell for cell in (*warbands, turn.arrival) if cell and cell not in taken]
            if len(survivors) != len(turn.barbarians):
                raise ValueError(f"in turn {number + 1} a warband appears or vanishes")
            moves = zip(legions + survivors, turn.legions + turn.barbarians, strict=True)
            if any(distance(start, end) > 1 for start, end in moves):
                raise ValueError(f"in turn {number + 1} a unit jumps")
            for legion, end in enumerate(turn.legions):
                if end in legions[legion + 1 :]:
                    raise ValueError(f"in turn {number + 1} a legion marches through another")
            sacked = len(cities.intersection(turn.barbarians))
            if turn.pillage != len(turn.barbarians) + (CITY_PILLAGE - 1) * sacked:
                raise ValueError(f"the pillage of turn {number + 1} does not fit its warbands")

    @property
    def length(self) -> int:
        return len(self.turns)

    @property
    def rules(self) -> Rules:
        """Those that the positions show."""
        counts = {name: len(getattr(self, name)) for name in ("cities", "legions", "turns")}
        return convert({"radius": self.radius, **counts}, Rules)
