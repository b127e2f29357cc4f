"""The learning methods' settings. This file imports no compiler, so `--help` stays quick."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Literal, TypeVar, cast

from msgspec import Meta, Struct

from ai.limits import check_limits

MAX_HIDDEN = 100
MAX_NEURONS = 1_000_000
MAX_AGENTS = 2000
HEAT = 16  # networks that compete in one episode, under truncation selection

Switch = Literal["off", "on"]
_POPULATION = "agents that evolve together; in ESP, neurons in each sub-population"
_MutationChance = Annotated[
    float, Meta(ge=0, le=1, description="chance that each weight of a child mutates")
]
_MutationSize = Annotated[float, Meta(ge=0, le=10, description="typical size of a mutation")]
_HIDDEN = "hidden units in the network"
_Hidden = Annotated[int, Meta(ge=1, le=MAX_HIDDEN, description=_HIDDEN)]
_Trials = Annotated[int, Meta(ge=1, le=100, description="games that each plays in a generation")]
_Gamma = Annotated[float, Meta(ge=0, le=1, description="weight of later rewards")]
_ParentShare = Annotated[
    float, Meta(ge=0, le=1, description="the best share of a species or a heat, which may breed")
]
_Averaged = Annotated[
    float, Meta(ge=0, le=1, description="last share of the steps that make up the champion")
]
_Spread = Annotated[float, Meta(ge=0, le=10, description="spread of the first weights")]


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    """A group of settings. Each field is also a flag, a config key and a control in the window."""

    def __post_init__(self) -> None:
        check_limits(self)

    def inert(self) -> dict[str, str]:
        """The settings that the others leave without effect, each with the reason."""
        return {}

    def fixed(self) -> dict[str, str]:
        """The settings whose values another one dictates, each with that other's name."""
        return {}


Group = TypeVar("Group", bound=Settings)


class SettingGroups:
    """A method's settings, by the class of each group."""

    def __init__(self, groups: Iterable[Settings] = ()) -> None:
        self._groups = {type(group): group for group in groups}

    def __getitem__(self, kind: type[Group]) -> Group:
        return cast(Group, self._groups[kind])

    def __contains__(self, kind: type[Settings]) -> bool:
        return kind in self._groups

    def __iter__(self) -> Iterator[Settings]:
        return iter(self._groups.values())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SettingGroups) and self._groups == other._groups

    def __hash__(self) -> int:
        return hash(tuple(self))

    def get(self, kind: type[Group]) -> Group | None:
        return cast("Group | None", self._groups.get(kind))


class Voting(Settings, frozen=True):
    """How an agent settles on a move."""

    vote: Annotated[
        Literal["none", "dvb", "cvb"],
        Meta(description="virtual bagging: off, one vote a view (dvb), or summed outputs (cvb)"),
    ] = "cvb"
    symmetry: Annotated[
        Literal["full", "mirror"],
        Meta(description="the views that vote: all of them, or the plain one and its mirror image"),
    ] = "full"
    lookahead: Annotated[
        int,
        Meta(
            ge=0, le=1000, description="imagined futures in which moves are tried; not in training"
        ),
    ] = 0

    def inert(self) -> dict[str, str]:
        return {"symmetry": "while vote is none"} if self.vote == "none" else {}

    def __str__(self) -> str:
        words = ["no voting" if self.vote == "none" else self.vote.upper()]
        if self.vote != "none" and self.symmetry == "mirror":
            words.append("mirror")
        if self.lookahead:
            words.append(f"look-ahead {self.lookahead}")
        return ", ".join(words)


class EspSettings(Settings, frozen=True):
    population: Annotated[int, Meta(ge=2, le=100_000, description=_POPULATION)] = 1000
    hidden: _Hidden = 10
    trials: _Trials = 3
    mutation_chance: _MutationChance = 0.1
    mutation_size: _MutationSize = 0.2  # the mean, 1/lambda in the paper
    initial_spread: _Spread = 0.5  # the standard deviation

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, count in (("hidden", self.hidden), ("trials", self.trials)):
            if count * self.population > MAX_NEURONS:
                raise ValueError(f"population times {name} is over {MAX_NEURONS:,}; lower either")


class NeatSettings(Settings, frozen=True):
    population: Annotated[int, Meta(ge=2, le=MAX_AGENTS, description=_POPULATION)] = 20
    species: Annotated[int, Meta(ge=1, le=50, description="number of species to aim for")] = 4
    maturity: Annotated[
        float, Meta(ge=0.01, le=1000, description="episodes or games before an agent is judged")
    ] = 1.0
    parent_share: _ParentShare = 0.3
    crossover: Annotated[float, Meta(ge=0, le=1, description="chance of two parents")] = 0.75
    add_node: Annotated[float, Meta(ge=0, le=1, description="chance of a new unit")] = 0.03
    add_link: Annotated[float, Meta(ge=0, le=1, description="chance of a new link")] = 0.1
    mutation_chance: _MutationChance = 0.8
    mutation_size: _MutationSize = 0.5  # the standard deviation
    initial_spread: _Spread = 1.0  # the first weights are uniform within this, either way


class QSettings(Settings, frozen=True):
    alpha: Annotated[float, Meta(ge=0, le=1, description="learning rate, or its highest")] = 0.5
    gamma: _Gamma = 0.0
    epsilon: Annotated[float, Meta(ge=0, le=1, description="chance of a random action")] = 0.1
    error_discount: Annotated[
        float, Meta(ge=0, le=1, description="share of the error that goes back over each link")
    ] = 0.5
    outputs: Annotated[
        Literal["logistic", "linear"], Meta(description="the units that give Q-values")
    ] = "logistic"
    rehearsals: Annotated[
        int, Meta(ge=0, le=32, description="remembered steps to learn from again at each tick")
    ] = 0


class Adaptation(Settings, frozen=True):
    """What makes Q-learning QwALR."""

    capriciousness: Annotated[
        float, Meta(ge=0, le=1, description="how fast the learning rate follows the rewards")
    ] = 0.9
    reward_model: Annotated[
        Literal["linear", "learned"],
        Meta(description="P(r): the scaled reward itself, or its rank among those seen"),
    ] = "linear"


class Inheritance(Settings, frozen=True):
    inheritance: Annotated[
        Literal["darwinian", "lamarckian"],
        Meta(description="children get a parent's weights at birth, or those that it learned"),
    ] = "darwinian"


class OfflineTraining(Settings, frozen=True):
    """Sample-efficient NEAT+Q: newborns learn from stored experience before they live."""

    offline_episodes: Annotated[
        int, Meta(ge=0, le=100, description="episodes of stored experience for each newborn")
    ] = 0


class Wiring(Settings, frozen=True):
    bias: Annotated[Switch, Meta(description="whether units have a bias")] = "on"
    reward_sensor: Annotated[Switch, Meta(description="an input for the last reward")] = "off"


class Recurrence(Settings, frozen=True):
    recurrent: Annotated[
        Literal["auto", "off", "on"],
        Meta(description="whether loops may evolve; auto allows them unless views vote"),
    ] = "auto"


class Teaching(Settings, frozen=True):
    lessons: Annotated[
        int,
        Meta(ge=0, le=10_000, description="recorded moves that each newborn studies, if taught"),
    ] = 200
    lesson_rate: Annotated[float, Meta(ge=0, le=1, description="learning rate in a lesson")] = 0.1


_LearningRate = Annotated[float, Meta(ge=0, le=1, description="size of Adam's steps")]


class StrategySettings(Settings, frozen=True):
    population: Annotated[int, Meta(ge=2, le=MAX_AGENTS, description=_POPULATION)] = 40
    mutation_size: _MutationSize = 0.5
    optimiser: Annotated[
        Literal["adam", "sgd"], Meta(description="Adam, or plain steps without momentum")
    ] = "adam"
    learning_rate: Annotated[float, Meta(ge=0, le=1, description="size of the steps")] = 0.1
    weight_decay: Annotated[float, Meta(ge=0, le=1, description="pull of weights to 0")] = 0.0
    standardise: Annotated[
        Switch, Meta(description="whether an episode's scores are divided by their spread")
    ] = "off"
    restart: Annotated[
        int, Meta(ge=1, le=10**6, description="episodes after which the search starts over")
    ] = 300


class CmaSettings(Settings, frozen=True):
    population: Annotated[int, Meta(ge=4, le=MAX_AGENTS, description=_POPULATION)] = 32
    trials: _Trials = 1
    hidden: Annotated[int, Meta(ge=0, le=MAX_HIDDEN, description=_HIDDEN)] = 16
    layers: Annotated[int, Meta(ge=1, le=8, description="hidden layers, each of that size")] = 1
    mutation_size: _MutationSize = 5.0  # at first, and at most
    patience: Annotated[
        int, Meta(ge=1, le=10**6, description="generations without gain before it starts over")
    ] = 30
    start: Annotated[
        Literal["small", "full"],
        Meta(description="small: the first search, and every other one, has no hidden units"),
    ] = "small"

    def inert(self) -> dict[str, str]:
        return {} if self.hidden else dict.fromkeys(("layers", "start"), "while hidden is 0")


class LearnerSettings(Settings, frozen=True):
    """Of a lone Q-learner in an outside task."""

    hidden: Annotated[int, Meta(ge=0, le=MAX_HIDDEN, description=_HIDDEN)] = 32
    trials: _Trials = 50


class BaselineSettings(Settings, frozen=True):
    example: Annotated[
        Literal["pole", "lander"],
        Meta(description="which of neat-python's own examples gives its other settings"),
    ] = "lander"
    population: Annotated[int, Meta(ge=10, le=MAX_AGENTS, description=_POPULATION)] = 150
    trials: _Trials = 1


class TruncationSettings(Settings, frozen=True):
    population: Annotated[int, Meta(ge=HEAT, le=MAX_AGENTS, description=_POPULATION)] = 256
    hidden: _Hidden = 8
    trials: _Trials = 1
    parent_share: _ParentShare = 0.25
    mutation_size: _MutationSize = 0.2  # the standard deviation, at first
    cooling: Annotated[
        int, Meta(ge=1, le=10**9, description="generations until mutations have half the variance")
    ] = 2000
    averaged: _Averaged = 0.15

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.population % HEAT:
            raise ValueError(f"population must be a multiple of {HEAT} in this method")
        if round(HEAT * self.parent_share) == HEAT:
            raise ValueError("with that parent_share all children win, so none evolve; lower it")


class GradientSettings(Settings, frozen=True):
    hidden: _Hidden = 48
    averaged: _Averaged = 0.1
    batch: Annotated[int, Meta(ge=1, le=256, description="practice games for each update")] = 16
    learning_rate: _LearningRate = 0.015
    weight_decay: Annotated[float, Meta(ge=0, le=1, description="pull of weights to 0")] = 0.005
    gamma: _Gamma = 0.97
    trace_decay: Annotated[
        float, Meta(ge=0, le=1, description="trust in real rewards over the critic (lambda)")
    ] = 0.85
    entropy: Annotated[float, Meta(ge=0, le=1, description="bonus for varied moves")] = 0.02
    settling: Annotated[
        int, Meta(ge=1, le=10**9, description="games after which that bonus has halved")
    ] = 30_000

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.hidden % 4:
            raise ValueError(f"hidden must be a multiple of 4 in this method, not {self.hidden}")
