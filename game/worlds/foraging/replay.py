"""An episode as positions and rewards alone, and the table in which living agents record one."""

import bisect
import functools
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

from msgspec import Meta, Struct, convert

from game.worlds.foraging.settings import (
    MAX_BUSHES,
    MAX_TICKS,
    TYPES,
    FruitRules,
    RobotRules,
    Rules,
)

if TYPE_CHECKING:
    from ai.compiled import Array

# A trace is [agent, ticks so far, column]: where the agent then is, and what it last did and got.
X, Y, HEADING, ACTION, REWARD, RATE = range(6)
FRUIT = X  # the one that is shown next
COLUMNS = 6
HEADINGS = 32  # anticlockwise from east; y runs north

_Number = Annotated[float, Meta(ge=-1000, le=1000)]
_Position = tuple[_Number, _Number, _Number]
_Type = Annotated[int, Meta(ge=0, lt=TYPES)]


class Scene(Struct, frozen=True):
    """The hidden rewards and the bushes, from a tick on."""

    tick: Annotated[int, Meta(ge=0, le=MAX_TICKS)]
    rewards: list[_Number]
    bushes: Annotated[list[tuple[_Number, _Number, _Type]], Meta(max_length=MAX_BUSHES)]


class Tick(Struct, frozen=True):
    position: _Position
    action: Annotated[int, Meta(ge=0, le=3)]
    reward: _Number
    learning_rate: Annotated[float, Meta(ge=0, le=1)]


def scene_at(scenes: list[Scene], tick: int) -> Scene:
    return scenes[bisect.bisect(scenes, tick, key=lambda scene: scene.tick) - 1]


def check_trace(rules: Rules, trace: "Array") -> None:
    """Raises ValueError for a record that no episode could have made."""
    fruits = trace[..., FRUIT] if isinstance(rules, FruitRules) else trace[..., :0]
    known = set(fruits.flat) <= set(range(TYPES)) and set(trace[..., ACTION].flat) <= set(
        range(rules.ACTIONS)
    )
    if not known or abs(trace).max() > 1000:
        raise ValueError("it has an unknown fruit, action or place")


class Replay(Struct, kw_only=True, dict=True):
    FORMAT: ClassVar[int] = 1

    world: str
    rules: Any
    score: float
    scenes: Annotated[list[Scene], Meta(min_length=1)]
    start: _Position
    ticks: Annotated[list[Tick], Meta(min_length=1, max_length=MAX_TICKS)]

    def __post_init__(self) -> None:
        self.rules = convert(self.rules, FruitRules if self.world == "fruit" else RobotRules)
        starts = [scene.tick for scene in self.scenes]
        if starts[0] or starts != sorted(starts) or len(self.ticks) != self.rules.length:
            raise ValueError("its ticks do not fit its rules and scenes")
        if any(len(scene.rewards) != self.rules.REWARDS for scene in self.scenes):
            raise ValueError("a scene has the wrong number of rewards")
        check_trace(self.rules, self.trace)

    @property
    def length(self) -> int:
        return len(self.ticks)

    tick = length

    @functools.cached_property
    def trace(self) -> "Array":
        import numpy as np

        rows = [
            (*tick.position, tick.action, tick.reward, tick.learning_rate) for tick in self.ticks
        ]
        return np.array([[(*self.start, 0, 0, 0), *rows]], float)
