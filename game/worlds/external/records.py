"""An outside task's one rule, and its replay."""

from typing import Annotated, ClassVar

from msgspec import Meta, Struct

from ai.brains import Graph, Network
from game.worlds import world

MAX_TICKS = 100_000
_Finite = Annotated[float, Meta(ge=-1e100, le=1e100)]


class Rules(world.Rules, frozen=True):
    ticks: Annotated[int, Meta(ge=1, le=MAX_TICKS, description="ticks in an episode")] = 1000

    @property
    def length(self) -> int:
        return self.ticks

    def fits(self, network: Network) -> bool:
        learns = isinstance(network, Graph) and network.q
        return bool(network.interface and not (learns and network.interface.continuous))


class Tick(Struct, frozen=True):
    action: Annotated[list[_Finite], Meta(min_length=1)]  # flattened
    reward: _Finite


class Replay(Struct, frozen=True, kw_only=True):
    """An episode as its seed and actions. Drawing it takes the environment itself."""

    FORMAT: ClassVar[int] = 2

    world: str
    rules: Rules
    key: Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]
    score: float
    ticks_a_second: Annotated[float, Meta(ge=1, le=1000)]
    ticks: Annotated[list[Tick], Meta(min_length=1, max_length=MAX_TICKS)]

    @property
    def length(self) -> int:
        return len(self.ticks)
