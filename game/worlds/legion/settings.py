"""The rules that can be set."""

from typing import Annotated, Any, ClassVar

from msgspec import Meta

from ai.brains import Graph, Network
from game.worlds import world
from game.worlds.hexes.grid import ACTIONS, SENSORS, WIDE_SIZES

MAX_RADIUS = 64
MAX_CITIES = MAX_LEGIONS = 100
MAX_TURNS = 4000
FEAR_STEPS = 100  # warbands rank directions in whole numbers
CITY_PILLAGE = 100
SENSOR_COUNTS = {"paper": SENSORS, "wide": sum(WIDE_SIZES)}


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

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, count in (("cities", self.cities), ("legions", self.legions)):
            if count > self.cells:
                raise ValueError(
                    f"{count} {name} do not fit the {self.cells} cells of radius {self.radius}; "
                    f"use fewer {name} or a larger radius"
                )
        if round(self.fear * FEAR_STEPS) / FEAR_STEPS != self.fear:
            raise ValueError(f"fear goes in steps of {1 / FEAR_STEPS}; round {self.fear} to one")

    @property
    def length(self) -> int:
        return self.turns

    @property
    def cells(self) -> int:
        return 3 * self.radius * (self.radius + 1) + 1

    @property
    def most_pillage(self) -> int:
        """What the warbands would take if none died and the first ones arrived in the cities."""
        in_cities = sum(min(turn, self.cities) for turn in range(1, self.turns + 1))
        return (CITY_PILLAGE - 1) * in_cities + self.turns * (self.turns + 1) // 2

    def fits(self, network: Network) -> bool:
        has_memory = isinstance(network, Graph) and (network.recurrent or network.q)
        shape = SENSOR_COUNTS.get(network.sensors), ACTIONS
        return (network.inputs, network.outputs) == shape and not (has_memory or network.interface)

    def score(self, pillage: Any) -> Any:
        """A percentage of the most pillage, for a number or an array. Lower is better."""
        return 100 * pillage / self.most_pillage
