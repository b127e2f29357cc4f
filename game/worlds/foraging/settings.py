"""The rules that can be set. In both worlds three payoffs are dealt out anew at hidden times."""

import itertools
from typing import Annotated, ClassVar, Literal, Self

from msgspec import Meta

from ai.brains import Graph, Network
from game.worlds import world

TYPES = 3  # of fruit and of bush
MAX_TICKS = 100_000
MAX_BUSHES = 300

Bush = tuple[float, float, int]  # x, y and type
_Noise = Annotated[
    float, Meta(ge=0, le=10, description="standard deviation of the noise on each reward")
]
_PAYOFFS = Meta(min_length=TYPES, max_length=TYPES, description="the rewards that are dealt out")
_PINNED = "rewards that stay as they are: one a bush type, or three a fruit"
_WHILE_PINNED = "while rewards are pinned"
_Unit = Annotated[float, Meta(ge=-1, le=1)]
_Two = Annotated[float, Meta(ge=-2, le=2)]


_Schedule = Annotated[
    Literal["cycle", "fresh"],
    Meta(description="the same reward tables in every episode, or new ones"),
]


class _Scheduled(world.Rules, frozen=True):
    schedule: _Schedule = "cycle"
    cycle_seed: Annotated[
        int, Meta(ge=0, le=2**53 - 1, description="fixes the cycle's tables; by default the seed")
    ] = 0

    @property
    def is_pinned(self) -> bool:
        raise NotImplementedError

    def inert(self) -> dict[str, str]:
        if self.is_pinned:
            return dict.fromkeys(("schedule", "cycle_seed", "payoffs"), _WHILE_PINNED)
        if self.schedule == "fresh":
            return {"cycle_seed": "while schedule is fresh, not cycle"}
        return {}

    def unseen(self) -> dict[str, object]:
        return {"schedule": "fresh"} if self.schedule == "cycle" and not self.is_pinned else {}

    def repeats(self, other: Self) -> bool:
        return bool(self.unseen() and other.unseen()) and self.cycle_seed == other.cycle_seed


class FruitRules(_Scheduled, frozen=True):
    SENSORS: ClassVar[int] = TYPES
    NAMES: ClassVar[tuple[str, ...]] = tuple(f"fruit {kind}" for kind in range(TYPES))
    ACTIONS: ClassVar[int] = 3
    REWARDS: ClassVar[int] = TYPES * ACTIONS  # in a table
    MOST_REWARD: ClassVar[float] = 1.0
    BANDIT_SHAPE: ClassVar[tuple[int, int]] = (5, 1)  # the inputs and outputs of `best`

    order: Annotated[Literal["random", "regular"], Meta(description="of the fruits")] = "random"
    tables: Annotated[int, Meta(ge=1, le=100, description="reward tables in an episode")] = 3
    table_ticks: Annotated[int, Meta(ge=1, le=1000, description="fruits that a table lasts")] = 180
    payoffs: Annotated[tuple[_Unit, ...], _PAYOFFS] = (-1.0, 0.0, 1.0)
    noise: _Noise = 0.0
    rewards: (
        Annotated[tuple[_Unit, ...], Meta(min_length=9, max_length=9, description=_PINNED)] | None
    ) = None

    @property
    def length(self) -> int:
        return self.tables * self.table_ticks

    @property
    def changes(self) -> tuple[int, ...]:
        return tuple(range(self.table_ticks, self.length, self.table_ticks))

    @property
    def is_pinned(self) -> bool:
        return self.rewards is not None

    def fits(self, network: Network) -> bool:
        return _fits(self, network, switches=0)


class RobotRules(_Scheduled, frozen=True):
    SENSORS: ClassVar[int] = 4 * TYPES
    NAMES: ClassVar[tuple[str, ...]] = tuple(
        f"bush {kind}: {place}"
        for kind, place in itertools.product(range(TYPES), ("left", "ahead", "right", "here"))
    )
    ACTIONS: ClassVar[int] = 4
    REWARDS: ClassVar[int] = TYPES
    MOST_REWARD: ClassVar[float] = 2.0
    WHEELS: ClassVar[int] = 2
    BANDIT_SHAPE: ClassVar[tuple[int, int]] = (10, 5)

    schedule: _Schedule = "fresh"
    ticks: Annotated[int, Meta(ge=1, le=MAX_TICKS, description="ticks in an episode")] = 1000
    changes: Annotated[
        tuple[Annotated[int, Meta(ge=1, le=MAX_TICKS)], ...],
        Meta(max_length=100, description="the ticks at which the rewards change"),
    ] = (400, 700)
    size: Annotated[float, Meta(ge=10, le=1000, description="length of the field's side")] = 100.0
    bushes: Annotated[
        int, Meta(ge=0, le=MAX_BUSHES // TYPES, description="bushes of each type")
    ] = 2
    reach: Annotated[float, Meta(ge=1, le=100, description="how near a bush pays")] = 8.0
    payoffs: Annotated[tuple[_Two, ...], _PAYOFFS] = (-2.0, 1.0, 2.0)
    noise: _Noise = 0.0
    rewards: (
        Annotated[tuple[_Two, ...], Meta(min_length=3, max_length=3, description=_PINNED)] | None
    ) = None
    layout: (
        Annotated[
            tuple[Annotated[float, Meta(ge=0, le=1000)], ...],
            Meta(max_length=3 * MAX_BUSHES, description="bushes that stay: x, y and type of each"),
        ]
        | None
    ) = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if any(before >= after for before, after in itertools.pairwise(self.changes)):
            raise ValueError("changes must be in rising order")
        # Discs dropped at random jam at about 0.7 of this measure.
        if TYPES * self.bushes * (2 * self.reach) ** 2 > 0.5 * self.size**2:
            raise ValueError(
                f"{self.bushes} bushes of each type with reach {self.reach:g} do not fit a field "
                f"of size {self.size:g}; use fewer bushes, less reach or a larger size"
            )
        layout = self.layout or ()
        if len(layout) % 3 or not set(layout[2::3]) <= set(range(TYPES)):
            raise ValueError("layout needs x, y and a type of 0, 1 or 2 for each bush")
        if max(layout, default=0) > self.size:
            raise ValueError(f"layout has a bush outside the field of size {self.size:g}")

    @property
    def length(self) -> int:
        return self.ticks

    @property
    def is_pinned(self) -> bool:
        return self.rewards is not None

    def fits(self, network: Network) -> bool:
        return _fits(self, network, switches=self.WHEELS)

    def inert(self) -> dict[str, str]:
        reasons = super().inert()
        if self.changes and self.changes[0] >= self.ticks:
            reasons["changes"] = f"after the episode's {self.ticks:,} ticks"
        if self.rewards:
            reasons["changes"] = _WHILE_PINNED
        if self.layout is not None:
            reasons["bushes"] = "while layout pins the bushes"
        return reasons


Rules = FruitRules | RobotRules


def _fits(rules: Rules, network: Network, switches: int) -> bool:
    """A last input may sense the reward."""
    learns = isinstance(network, Graph) and network.q
    if network.interface or network.sensors not in ("paper", "memory"):
        return False
    if network.sensors == "memory":
        return (network.inputs, network.outputs) == rules.BANDIT_SHAPE and not learns
    outputs = (rules.ACTIONS,) if learns else (rules.ACTIONS, switches)
    return network.inputs in (rules.SENSORS, rules.SENSORS + 1) and network.outputs in outputs
