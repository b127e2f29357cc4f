"""The rules that can be set."""

import functools
from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta, structs

from ai.brains import Graph, Network
from ai.settings import Settings, Switch
from game.worlds import world
from game.worlds.hexes.grid import (
    ACTION_NAMES,
    ACTIONS,
    KINDS,
    SENSORS,
    SIDES,
    Cell,
    ring_names,
    ring_sizes,
)
from game.worlds.hexes.maps import MAX_RADIUS, Map, open_cells

MAX_CITIES = MAX_LEGIONS = 100
MAX_TURNS = 4000
FEAR_STEPS = 100  # warbands rank directions in whole numbers
MAX_ARRIVALS = 10
MAX_CITY_PILLAGE = 1000
HUNTERS = 2  # legions that a team needs beside its garrisons
MIXED_RULES = ("radius", "cities", "legions", "map", "turns")

# Our own sets of sensors have six slices of each kind, and its cells out to a distance.
KINDS_SENSED = (
    "warbands",
    "legions that have moved",
    "legions yet to move",
    "open cities",
    "guarded cities",
    "sacked cities",
    "cities nearest to it",
    "the edge",
    "where warbands are heading",
    "those places to which it is nearest",
    "those to which it is second nearest",
)
_IN_OWN_CELL = {
    "the edge: here": "the number of warbands",
    "where warbands are heading: here": "the number of legions that are lacking",
}
REACHES = {
    "near": (2, 0, 0, 1, 0, 0, 0, 0),
    "wide": (3, 2, 2, 3, 2, 1, 0, 0),
    "keen": (3, 2, 2, 3, 2, 1, 0, 0, 2, 2, 1),
}
SENSOR_COUNTS = {"paper": SENSORS} | {name: sum(ring_sizes(each)) for name, each in REACHES.items()}


@functools.cache
def sensor_names(sensors: str) -> tuple[str, ...]:
    if sensors == "paper":
        sides = ACTION_NAMES[:SIDES]
        places = ("here", *(f"next {side}" for side in sides), *(f"far {side}" for side in sides))
        return tuple(f"{kind}: {place}" for kind in KINDS for place in places)
    return tuple(
        _IN_OWN_CELL.get(name, name) for name in ring_names(KINDS_SENSED, REACHES[sensors])
    )


class Rules(world.Rules, frozen=True):
    SENSORS: ClassVar[int] = SENSORS
    ACTIONS: ClassVar[int] = ACTIONS

    radius: Annotated[
        int, Meta(ge=1, le=MAX_RADIUS, description="cells from the map's centre to its edge")
    ] = 8
    cities: Annotated[int, Meta(ge=0, le=MAX_CITIES, description="cities in the province")] = 3
    legions: Annotated[int, Meta(ge=1, le=MAX_LEGIONS, description="legions in the team")] = 5
    turns: Annotated[int, Meta(ge=1, le=MAX_TURNS, description="turns in a game")] = 200
    fear: Annotated[
        float,
        Meta(ge=0, le=10, description="how hard legions repel warbands, where cities attract by 1"),
    ] = 0.9
    arrivals: Annotated[
        int, Meta(ge=1, le=MAX_ARRIVALS, description="warbands that arrive in each turn")
    ] = 1
    city_pillage: Annotated[
        int, Meta(ge=1, le=MAX_CITY_PILLAGE, description="what a warband in a city takes a turn")
    ] = 100
    map: (
        Annotated[Map, Meta(description="a province with its cities, gates and mountains")] | None
    ) = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.map and self.map.is_for_battle:
            raise ValueError("that map has camps or enemies, so it is for battle")
        if self.map:
            for name, value in _set_by(self.map).items():
                structs.force_setattr(self, name, value)
            if max(self.cities, self.legions) > MAX_LEGIONS:
                raise ValueError(f"a map has at most {MAX_CITIES} cities and {MAX_LEGIONS} legions")
            self.map.check(self.radius)
        for name, count in (("cities", self.cities), ("legions", self.legions)):
            if self.mountains and count >= self.cells:
                raise ValueError(
                    f"the mountains leave no room for {count} {name}; remove some of either"
                )
            if count > self.cells:
                raise ValueError(
                    f"{count} {name} do not fit the {self.cells} cells of radius {self.radius}; "
                    f"use fewer {name} or a larger radius"
                )
        if self.cities + len(self.gates) > self.cells:
            raise ValueError(f"the gates leave no room for {self.cities} cities; remove some")
        if round(self.fear * FEAR_STEPS) / FEAR_STEPS != self.fear:
            raise ValueError(f"fear goes in steps of {1 / FEAR_STEPS}; round {self.fear} to one")

    @property
    def length(self) -> int:
        return self.turns

    @property
    def mountains(self) -> tuple[Cell, ...]:
        return self.map.mountains if self.map else ()

    @property
    def gates(self) -> tuple[Cell, ...]:
        return self.map.gates if self.map else ()

    @property
    def land(self) -> tuple[Cell, ...]:
        """The cells on which a unit can stand."""
        return open_cells(self.radius, self.mountains)

    @property
    def cells(self) -> int:
        return len(self.land)

    @property
    def most_pillage(self) -> int:
        """What the warbands would take if none died and the first ones arrived in the cities."""
        unfilled = range(self.arrivals, self.cities, self.arrivals)[: self.turns]
        in_cities = sum(unfilled) + self.cities * (self.turns - len(unfilled))
        in_all = self.arrivals * self.turns * (self.turns + 1) // 2
        return (self.city_pillage - 1) * in_cities + in_all

    def fixed(self) -> dict[str, str]:
        return dict.fromkeys(_set_by(self.map), "the map") if self.map else {}

    def inert(self) -> dict[str, str]:
        reasons: dict[str, str] = {}
        if not self.cities:
            reasons |= dict.fromkeys(("city_pillage", "fitness_garrison"), "without cities")
        if self.legions == 1:
            reasons["fitness_together"] = "on a lone legion"
        return reasons

    def fits(self, network: Network) -> bool:
        has_memory = isinstance(network, Graph) and (network.recurrent or network.q)
        shape = SENSOR_COUNTS.get(network.sensors), ACTIONS
        return (network.inputs, network.outputs) == shape and not (has_memory or network.interface)

    def score(self, pillage: Any) -> Any:
        """A percentage of the most pillage, for a number or an array. Lower is better."""
        return 100 * pillage / self.most_pillage

    def pillage(self, score: float) -> float:
        return score * self.most_pillage / 100


def _set_by(drawn: Map) -> dict[str, int]:
    counts = {
        "radius": drawn.radius,
        "cities": None if drawn.cities is None else len(drawn.cities),
        "legions": None if drawn.legions is None else len(drawn.legions),
    }
    return {name: count for name, count in counts.items() if count is not None}


class Senses(Settings, frozen=True):
    sensors: Annotated[
        Literal["paper", "near", "wide", "keen"],
        Meta(description="the set of sensors, from few to many"),
    ] = "paper"


def reward_weight(measure: str) -> Meta:
    return Meta(ge=-1, le=1, description=f"reward for {measure}; below 0 it is punished")


class Drill(Settings, frozen=True):
    """What training rewards. Each weighs a measure from 0 to 1, which `style.py` defines."""

    fitness_pillage: Annotated[float, reward_weight("less pillage")] = 1.0
    fitness_kills: Annotated[float, reward_weight("slaying warbands")] = 0.0
    fitness_garrison: Annotated[float, reward_weight("standing in cities")] = 0.0
    fitness_together: Annotated[float, reward_weight("keeping close to another legion")] = 0.0
    fitness_march: Annotated[float, reward_weight("marching")] = 0.0


DRILLS = {
    "Garrison": Drill(fitness_kills=0.3, fitness_garrison=1, fitness_march=-0.3),
    "Hunter": Drill(fitness_pillage=0.1, fitness_kills=1, fitness_garrison=-0.3, fitness_march=0.2),
    "Balanced": Drill(),
}


def _varies(what: str) -> Meta:
    return Meta(description=f"whether mixed provinces differ in {what}; not if that is given")


class Provinces(Settings, frozen=True):
    """Where training and validation are played. Test games keep the run's own rules."""

    provinces: Annotated[
        Literal["same", "mixed"],
        Meta(description="train on the run's rules, or on many others too"),
    ] = "same"
    mix_radius: Annotated[Switch, _varies("their radius")] = "on"
    mix_cities: Annotated[Switch, _varies("their number of cities")] = "on"
    mix_legions: Annotated[Switch, _varies("their number of legions")] = "on"
    mix_map: Annotated[Switch, _varies("their mountains")] = "on"
    mix_turns: Annotated[Switch, _varies("the length of their games")] = "on"

    def mixes(self, rule: str) -> bool:
        return self.provinces == "mixed" and getattr(self, f"mix_{rule}") == "on"

    def inert(self) -> dict[str, str]:
        if self.provinces == "mixed":
            return {}
        return {f"mix_{rule}": "unless provinces is mixed" for rule in MIXED_RULES}
