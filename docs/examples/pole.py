"""A whole world in one file: keep a pole upright in a gusty wind.

Copy it to `game/pole.py`, and add one line to `WORLDS` in `game/training/catalog.py`:

    "pole": pkgutil.resolve_name("game.pole:WORLD"),

That name is also the replay's `world`, and begins the `showcase`.
"""

import math
import random
from collections.abc import Callable, Sequence
from typing import Annotated, Any, ClassVar

from msgspec import Meta, Struct

from ai.brains import Brain, Graph
from ai.settings import NeatSettings, Settings, Voting
from game.ui import theme
from game.ui.views.view import View
from game.worlds.world import Method, World

FALLEN = math.pi / 2


class Rules(Settings, frozen=True):
    SENSORS: ClassVar[int] = 2  # the angle and its speed
    ACTIONS: ClassVar[int] = 1  # a push

    length: Annotated[int, Meta(ge=1, le=10_000, description="ticks in a game")] = 300
    wind: Annotated[float, Meta(ge=0, le=100, description="strength of the gusts")] = 10.0

    def fits(self, brain: Brain) -> bool:
        return isinstance(brain, Graph) and (brain.inputs, brain.outputs) == (2, 1)


class Replay(Struct, kw_only=True):
    world: str = "pole"
    rules: Rules
    score: float
    ticks: Annotated[list[Annotated[float, Meta(ge=-FALLEN, le=FALLEN)]], Meta(min_length=1)]

    @property
    def length(self) -> int:
        return len(self.ticks)


class Match:
    """A game is so quick that it is played whole."""

    def __init__(self, rules: Rules, voting: Voting, brain: Brain, key: int) -> None:
        from ai.graph import Net  # compiled, and so slow to import

        net = Net(brain) if isinstance(brain, Graph) else lambda _: [0.5]
        self.rules, self.voting, self.length, self.ticks = rules, voting, rules.length, []
        gusts, angle, speed = random.Random(int(key)), 0.0, 0.0
        for _ in range(rules.length):
            push = 20 * (net([angle, speed])[0] - 0.5) + gusts.gauss(0, rules.wind)
            speed += (10 * math.sin(angle) + push) / 30
            angle = angle if abs(angle) == FALLEN else min(max(angle + speed / 30, -FALLEN), FALLEN)
            self.ticks.append(angle)

    def play_to(self, tick: int) -> None:
        """It has been."""

    def revise(self, rules: Rules, voting: Voting, tick: int) -> None:
        """Nothing can change during a game."""

    def replay(self) -> Replay:
        score = sum(map(math.cos, self.ticks)) / self.length
        return Replay(rules=self.rules, score=score, ticks=self.ticks)


def scorer(rules: Rules, voting: Voting, brain: Brain) -> Callable[[Sequence[int]], list[float]]:
    return lambda keys: [Match(rules, voting, brain, key).replay().score for key in keys]


class PoleView(View):
    def draw(self, canvas: Any, area: Any, game: Any, time: float, selected: int | None) -> None:
        angle, size = game.ticks[min(int(time), game.length - 1)], 0.45 * area.w
        foot = area.centerx, area.centery + size / 2
        tip = foot[0] + size * math.sin(angle), foot[1] - size * math.cos(angle)
        canvas.box(area, theme.PANEL)
        canvas.line([foot, tip], theme.GOLD, 6)
        canvas.circle(foot, 10, theme.SKY)


WORLD = World(
    title="Pole",
    rules=Rules,
    replay=Replay,
    scorer=f"{__name__}:scorer",
    match=f"{__name__}:Match",
    view=f"{__name__}:PoleView",
    scripts=("idle",),
    showcase="pole:idle",
    methods={
        "rtneat": Method(
            "rtNEAT",
            "Networks grow from no hidden units, one birth at a time",
            "game.training.rtneat:GameByGame",
            (NeatSettings,),
        )
    },
    defaults={"generations": 50, "maturity": 2, "initial_spread": 3},
)
