"""A game as positions alone, so that it opens the same whatever becomes of the rules' code."""

import functools
from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct, convert

from game.worlds.hexes.grid import Cell, distance
from game.worlds.legion.settings import MAX_TURNS, Rules


class Turn(Struct, frozen=True, omit_defaults=True):
    """The positions at a turn's end: legions in order, warbands oldest first."""

    arrival: Cell | None
    legions: list[Cell]
    barbarians: list[Cell]
    pillage: Annotated[int, Meta(ge=0, le=10**6)]
    later_arrivals: tuple[Cell, ...] = ()  # where more than one warband arrives in a turn

    @property
    def arrivals(self) -> list[Cell]:
        return [self.arrival, *self.later_arrivals] if self.arrival else []


def turn_of(
    arrivals: Sequence[Cell], legions: list[Cell], warbands: list[Cell], pillage: int
) -> Turn:
    return Turn(arrivals[0] if arrivals else None, legions, warbands, pillage, tuple(arrivals[1:]))


def units_at(
    first_legions: list[Cell], turns: list[Turn], turn: int
) -> tuple[list[Cell], list[Cell]]:
    """The legions and the warbands at the start of a turn, before its arrival."""
    return (turns[turn - 1].legions, turns[turn - 1].barbarians) if turn else (first_legions, [])


def replay_of(rules: Rules, cities: list[Cell], legions: list[Cell], turns: list[Turn]) -> "Replay":
    score = rules.score(sum(turn.pillage for turn in turns))
    return Replay(
        radius=rules.radius,
        cities=cities,
        legions=legions,
        mountains=rules.mountains,
        gates=rules.gates,
        arrivals=rules.arrivals,
        city_pillage=rules.city_pillage,
        score=score,
        turns=list(turns),
    )


class Replay(Struct, frozen=True, kw_only=True, dict=True):
    world: str = "legion"
    radius: int
    cities: list[Cell]
    legions: list[Cell]
    mountains: tuple[Cell, ...] = ()
    gates: tuple[Cell, ...] = ()
    arrivals: int = Rules().arrivals
    city_pillage: int = Rules().city_pillage
    score: float
    turns: Annotated[list[Turn], Meta(min_length=1, max_length=MAX_TURNS)]

    def __post_init__(self) -> None:
        rules = self.rules
        on_map = set(rules.land)

        def check(name: str, cells: list[Cell]) -> None:
            if len(on_map.intersection(cells)) != len(cells):
                raise ValueError(f"{name} share a cell, or lie off the map or on a mountain")

        check("the cities", self.cities)
        check("the first legions", self.legions)
        for number, turn in enumerate(self.turns, 1):
            if len(turn.legions) != rules.legions:
                raise ValueError(f"turn {number} does not have all {rules.legions} legions")
            check(f"the units of turn {number}", turn.legions + turn.barbarians)
            check(f"the arrivals of turn {number}", turn.arrivals)

    def check_moves(self) -> None:
        """Raises ValueError unless each unit steps by the rules, and each turn is paid for."""
        cities = set(self.cities)
        for number, turn in enumerate(self.turns):
            legions, warbands = units_at(self.legions, self.turns, number)
            if set(turn.arrivals).intersection(legions + warbands):
                raise ValueError(f"in turn {number + 1} a warband arrives on a unit")
            taken = set(turn.legions)
            survivors = [cell for cell in warbands + turn.arrivals if cell not in taken]
            if len(survivors) != len(turn.barbarians):
                raise ValueError(f"in turn {number + 1} a warband appears or vanishes")
            moves = zip(legions + survivors, turn.legions + turn.barbarians, strict=True)
            if any(distance(start, end) > 1 for start, end in moves):
                raise ValueError(f"in turn {number + 1} a unit jumps")
            for legion, end in enumerate(turn.legions):
                if end in legions[legion + 1 :]:
                    raise ValueError(f"in turn {number + 1} a legion marches through another")
            sacked = len(cities.intersection(turn.barbarians))
            if turn.pillage != len(turn.barbarians) + (self.city_pillage - 1) * sacked:
                raise ValueError(f"the pillage of turn {number + 1} does not fit its warbands")

    @property
    def length(self) -> int:
        return len(self.turns)

    @property
    def FORMAT(self) -> int:
        """One of the paper's game is still as format 1 had it."""
        usual = None, Rules().arrivals, Rules().city_pillage
        return 1 if (self.rules.map, self.arrivals, self.city_pillage) == usual else 2

    @functools.cached_property
    def rules(self) -> Rules:
        """Those that the positions show."""
        counts = {name: len(getattr(self, name)) for name in ("cities", "legions", "turns")}
        values = {name: getattr(self, name) for name in ("radius", "arrivals", "city_pillage")}
        if self.mountains or self.gates:
            values["map"] = {"mountains": self.mountains, "gates": self.gates}
        return convert(values | counts, Rules)
