"""The methods that worlds offer. Each is imported when a run needs it, for a quick start."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from ai.settings import (
    Adaptation,
    BaselineSettings,
    CmaSettings,
    EspSettings,
    GradientSettings,
    LearnerSettings,
    NeatSettings,
    QSettings,
    Settings,
    TruncationSettings,
    Voting,
)

if TYPE_CHECKING:
    from ai.method import Method


@dataclass(frozen=True)
class MethodEntry:
    """A method as users meet it. `kind` says how time passes in it, which picks the trainer."""

    title: str
    summary: str
    settings: tuple[type[Settings], ...]
    load: "Callable[[], type[Method]] | None" = None  # for the generational kind
    kind: Literal["generational", "realtime", "realtime-es", "gradient"] = "generational"
    defaults: Mapping[str, object] = field(default_factory=dict)
    validation_games: int | None = None  # if not as many as the world's own
    validation_ticks: int | None = None  # the most that they may take: long games need fewer
    step: str = "generation"  # what a row of the history is called
    players: str = "population"  # whose mean score a row of the history has
    voting: Voting | None = None  # if it can train with no other
    story: str = ""  # how it learns, for someone who has read no paper

    @property
    def is_realtime(self) -> bool:
        return self.kind in ("realtime", "realtime-es")


def _esp() -> "type[Method]":
    from ai.esp import EspMethod

    return EspMethod


def _rtneat() -> "type[Method]":
    from ai.rtneat_method import RtNeatMethod

    return RtNeatMethod


def _lone_learner() -> "type[Method]":
    from ai.lone_learner import LoneLearner

    return LoneLearner


def _cma_es() -> "type[Method]":
    from ai.cma_es import CmaEs

    return CmaEs


def _truncation_es() -> "type[Method]":
    from ai.truncation_es import TruncationEs

    return TruncationEs


def _neat_python() -> "type[Method]":
    from ai.neat_python import NeatPython

    return NeatPython


_BIRTHS = (
    "Again and again, the worst member is removed, and a child of better ones takes its place. "
    "A child may grow a new link or unit. Similar members form a species, and share a colour."
)
ESP = MethodEntry(
    "ESP",
    "Enforced Sub-Populations: each neuron breeds in a population of its own",
    (EspSettings,),
    _esp,
    story="In each generation, neurons are shuffled into networks, which all play. The neurons of "
    "the better networks have children, which mutate a little and replace the rest.",
)
RTNEAT = MethodEntry(
    "rtNEAT",
    "Networks grow from no hidden units, one birth at a time",
    (NeatSettings,),
    _rtneat,
    story=_BIRTHS,
)
RTNEAT_Q = MethodEntry(
    "rtNEAT+Q",
    "Networks evolve one birth at a time, and each learns at a fixed rate",
    (NeatSettings, QSettings),
    _rtneat,
    story=f"{_BIRTHS} Each also learns from its rewards while it lives.",
)
RTNEAT_QWALR = MethodEntry(
    "rtNEAT+QwALR",
    "Networks evolve one birth at a time, and each learns at a rate that rises when rewards fall",
    (NeatSettings, QSettings, Adaptation),
    _rtneat,
    story=f"{_BIRTHS} Each also learns while it lives, and faster after bad rewards.",
)
Q = MethodEntry(
    "Q",
    "A lone Q-learner with a fixed rate",
    (LearnerSettings, QSettings),
    _lone_learner,
    step="round",
    players="learner",
)
QWALR = MethodEntry(
    "QwALR",
    "A lone Q-learner, whose learning rate rises when rewards fall",
    (LearnerSettings, QSettings, Adaptation),
    _lone_learner,
    step="round",
    players="learner",
)
TRUNCATION_ES = MethodEntry(
    "Evolution strategy",
    "Mutated children compete, and the average of the winners is the next parent",
    (TruncationSettings,),
    _truncation_es,
    story="One parent has many children, each with random changes to its weights. They compete in "
    "heats of 16. The average of the winners is the parent of the next generation.",
)
ACTOR_CRITIC = MethodEntry(
    "Gradient learning",
    "A voting network with more sensors learns from its games, by actor and critic",
    (GradientSettings,),
    kind="gradient",
    step="round",
    players="practice games",
    voting=Voting("cvb", "full"),
    story="There is no population. One network tries varied moves in practice games, and is "
    "then nudged toward those that turned out better than it expected.",
)
CMA_ES = MethodEntry(
    "Best",
    "An evolution strategy (CMA-ES) learns how far to mutate each weight",
    (CmaSettings,),
    _cma_es,
)

# Every world offers these, after its own. A new method needs only an entry here.
EVERYWHERE = {
    "esp": ESP,
    "neat-python": MethodEntry(
        "neat-python",
        "The library's own evolution and networks, as a baseline",
        (BaselineSettings,),
        _neat_python,
        defaults={"vote": "none"},
        voting=Voting("none"),
    ),
}
