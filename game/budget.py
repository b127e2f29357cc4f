"""When a run ends."""

from collections.abc import Collection, Mapping
from typing import Annotated

from msgspec import Meta

from ai.settings import Settings
from game.options import options_of, values_of

MAX_STEPS = 1_000_000
STEP_NAMES = ("generations", "episodes", "rounds")  # one budget, in each method's own word

_Steps = Annotated[int, Meta(ge=1, le=MAX_STEPS, description="steps of the method to train")]
_Games = Annotated[
    int, Meta(ge=1, le=10**12, description="games or episodes for all agents in all")
]
_Ticks = Annotated[int, Meta(ge=1, le=10**15, description="turns or ticks, without validation")]
_Seconds = Annotated[float, Meta(ge=0, le=10**9, description="time to train for")]
_Score = Annotated[float, Meta(ge=-(10**12), le=10**12, description="a validation score to reach")]


class Budget(Settings, frozen=True):
    """A run ends at the first of these that it reaches."""

    generations: _Steps | None = None
    episodes: _Steps | None = None
    rounds: _Steps | None = None
    games: _Games | None = None
    training_ticks: _Ticks | None = None
    seconds: _Seconds | None = None
    target: _Score | None = None

    @property
    def steps(self) -> int | None:
        return min(filter(None, (self.generations, self.episodes, self.rounds)), default=None)

    def __str__(self) -> str:
        return " or ".join(
            f"a score of {limit:g}"
            if name == "target"
            else f"{limit:,.12g} {name.replace('_', ' ')}"
            for name, limit in values_of(self).items()
        )


def overlaid(base: Mapping[str, object], values: Mapping[str, object]) -> dict[str, object]:
    """A budget of any kind replaces the one before."""
    return overridden(base, values, options_of(Budget))


def overridden(
    base: Mapping[str, object], values: Mapping[str, object], synonyms: Collection[str] = STEP_NAMES
) -> dict[str, object]:
    """Each value replaces the one of its own name, or of a synonym. The others stay."""
    replaced = synonyms if any(name in synonyms for name in values) else ()
    return {name: value for name, value in base.items() if name not in replaced} | dict(values)
