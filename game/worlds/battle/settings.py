"""The rules that can be set, and the set-ups that they allow."""

import functools
import itertools
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta

from ai.brains import Graph, Network, Script
from ai.settings import Settings
from game.worlds import world
from game.worlds.hexes.grid import ACTIONS, Cell, distance, length, ring_names, ring_sizes
from game.worlds.hexes.maps import Map, open_cells
from game.worlds.legion.settings import reward_weight
from game.worlds.world import Opponent

RED, BLUE = 0, 1
SIDE_NAMES = ("Red", "Blue")
SCRIPTS = ("grab", "sit", "march", "spread", "idle")
GRABBER = Opponent(Script("grab"), name="battle:grab")
RADIUS, MAX_RADIUS, MAX_LEGIONS, MAX_CITIES, MAX_TURNS = 5, 10, 10, 16, 200
APART = 3  # the least distance of a random city or mountain from a camp, and between cities
MOUNTAIN_PAIRS = 4

# Each kind has a sensor for each of the seven actions. In the wide set, some have cells too.
KINDS_SENSED = (
    # By slice, as in Legion II.
    "enemies",
    "friends that have moved",
    "friends yet to move",
    "warbands",
    "our cities",
    "their cities",
    "free cities",
    # What each step would meet.
    "it is not allowed",
    "it routs an enemy",
    "it slays a warband",
    "it takes a city",
    "two enemies could rout it there",
    "enemies beside it",
    "friends beside it",
    "it lets a friend rout an enemy",
    "it leads to the nearest city to take",
    "it leads to such a city that no friend is nearer to",
    "it leads to a city of ours in danger",
)
_CELLS = (3, 2, 2, 2, 2, 2)
REACHES = {
    "near": (0,) * len(KINDS_SENSED),
    "wide": _CELLS + (0,) * (len(KINDS_SENSED) - len(_CELLS)),
}
SENSOR_COUNTS = {name: sum(ring_sizes(reaches)) for name, reaches in REACHES.items()}


# Most kinds of object never share a legion's cell, so that sensor tells of the whole game.
_IN_OWN_CELL = {
    "enemies: here": "turns that routed enemies must wait",
    "friends that have moved: here": "turns that routed friends must wait",
    "friends yet to move: here": "rounds left",
    "warbands: here": "our lead",
    "their cities: here": "their lead",
    "free cities: here": "nearness of the end",
}


@functools.cache
def sensor_names(sensors: str) -> tuple[str, ...]:
    return tuple(
        _IN_OWN_CELL.get(name, name) for name in ring_names(KINDS_SENSED, REACHES[sensors])
    )


def twin(cell: Cell) -> Cell:
    return -cell[0], -cell[1]


class SetUp(NamedTuple):
    radius: int
    land: tuple[Cell, ...]  # before any random mountains
    camps: tuple[Cell, Cell]
    starts: tuple[tuple[Cell, ...], tuple[Cell, ...]]  # by side
    city_choices: tuple[tuple[Cell, ...], ...]  # a game has one of these, at random


@functools.lru_cache(maxsize=16)
def set_up_of(drawn: Map | None) -> SetUp:
    """Raises ValueError if the map does not suit Battle."""
    drawn = drawn or Map()
    radius = drawn.radius or RADIUS
    if radius > MAX_RADIUS:
        raise ValueError(f"a map for battle has a radius of at most {MAX_RADIUS}")
    drawn.check(radius)
    camps = drawn.camps or ((-radius, 0), (radius, 0))
    edge = -radius
    usual = ((edge + 2, 0), (edge + 1, 0), (edge + 1, -1), (edge, 1), (edge, 0))
    red = drawn.legions or tuple(map(twin, drawn.enemies or ())) or usual
    blue = tuple(map(twin, red)) if drawn.enemies is None else drawn.enemies
    if not len(red) == len(blue) <= MAX_LEGIONS:
        raise ValueError(f"both armies need equally many legions, and at most {MAX_LEGIONS}")
    if shared := set(red).intersection(blue):
        raise ValueError(f"both armies start on {list(min(shared))}; move the map's legions")
    Map(radius, drawn.cities, red, drawn.gates, drawn.mountains, camps, blue)  # which checks it
    land = open_cells(radius, drawn.mountains)
    if drawn.cities is None:
        choices = _random_cities(set(land).difference(drawn.gates, red, blue), camps)
    else:
        choices = (drawn.cities,)
    if not choices:
        raise ValueError("the map has no room for five random cities; list its cities")
    if not 1 <= len(choices[0]) <= MAX_CITIES:
        raise ValueError(f"a map for battle has from 1 to {MAX_CITIES} cities")
    return SetUp(radius, land, camps, (red, blue), choices)


def _random_cities(free: set[Cell], camps: tuple[Cell, Cell]) -> tuple[tuple[Cell, ...], ...]:
    """The centre, and each two pairs of twins that keep their distance."""
    sites = [
        cell
        for cell in sorted(free)
        if cell < twin(cell)
        and {(0, 0), twin(cell)} <= free
        and length(*cell) >= APART
        and all(distance(each, camp) >= APART for each in (cell, twin(cell)) for camp in camps)
    ]
    return tuple(
        ((0, 0), first, twin(first), second, twin(second))
        for first, second in itertools.combinations(sites, 2)
        if min(distance(first, second), distance(first, twin(second))) >= APART
    )


class Rules(world.Rules, frozen=True):
    turns: Annotated[int, Meta(ge=1, le=MAX_TURNS, description="rounds in a game")] = 24
    map: (
        Annotated[Map, Meta(description="a province with its cities, camps and mountains")] | None
    ) = None
    versus: (
        Annotated[Opponent, Meta(description="the other army; in training, the only one")] | None
    ) = None

    def __post_init__(self) -> None:
        super().__post_init__()
        set_up_of(self.map)
        brain = self.opponent.network
        if isinstance(brain, Script):
            fits = brain.name in SCRIPTS or (brain.is_file and not self.opponent.voting.lookahead)
        else:
            fits = self.fits(brain)
        if not fits:
            raise ValueError("versus is no army of battle")

    @property
    def length(self) -> int:
        return self.turns

    @property
    def opponent(self) -> Opponent:
        return self.versus or GRABBER

    @property
    def set_up(self) -> SetUp:
        return set_up_of(self.map)

    @property
    def radius(self) -> int:
        return self.set_up.radius

    @property
    def legions(self) -> int:
        """Of each army."""
        return len(self.set_up.starts[RED])

    @property
    def cities(self) -> int:
        return len(self.set_up.city_choices[0])

    def inert(self) -> dict[str, str]:
        if self.legions > 1:
            return {}
        names = "fitness_routs", "fitness_safety", "fitness_together"
        return dict.fromkeys(names, "on a lone legion")

    def fits(self, network: Network) -> bool:
        has_memory = isinstance(network, Graph) and (network.recurrent or network.q)
        shape = SENSOR_COUNTS.get(network.sensors), ACTIONS
        return (network.inputs, network.outputs) == shape and not (has_memory or network.interface)


class Senses(Settings, frozen=True):
    sensors: Annotated[
        Literal["near", "wide"], Meta(description="the set of sensors, from few to many")
    ] = "near"


class Drill(Settings, frozen=True):
    """What training rewards. `style.py` defines the measures."""

    fitness_victory: Annotated[float, reward_weight("a lead in points, and winning")] = 1.0
    fitness_cities: Annotated[float, reward_weight("owning cities")] = 0.0
    fitness_routs: Annotated[float, reward_weight("routing enemies")] = 0.0
    fitness_safety: Annotated[float, reward_weight("not being routed")] = 0.0
    fitness_together: Annotated[float, reward_weight("keeping close to another legion")] = 0.0


DRILLS = {
    "Settler": Drill(fitness_victory=0.3, fitness_cities=1, fitness_safety=0.5),
    "Brawler": Drill(fitness_victory=0.2, fitness_routs=1, fitness_together=0.3),
    "Balanced": Drill(),
}
