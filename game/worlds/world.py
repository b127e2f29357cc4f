"""What the program asks of a world. Each imports its compiled code only when that is needed."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    ClassVar,
    Generic,
    NamedTuple,
    Protocol,
    Self,
    TypeVar,
)

from msgspec import Meta, Struct

from ai.brains import Brain, Network, Script, is_file
from ai.settings import Settings, Voting
from game.budget import overlaid
from game.options import as_typed, values_of
from game.refusal import Refusal, unknown
from game.worlds.methods import EVERYWHERE, MethodEntry
from game.worlds.wiring import WorldWiring

if TYPE_CHECKING:
    from ai.compiled import Array
    from ai.task import Policy, Task


class Opponent(Struct, frozen=True, cache_hash=True):
    """In a world with two sides, the value of the rule `versus`. An agent's file reads as one."""

    network: Brain
    voting: Voting = Voting("none")
    name: Annotated[str, Meta(max_length=300)] = "another army"

    def __str__(self) -> str:
        return self.name


class Rules(Settings, frozen=True):
    """The settings of a world."""

    @property
    def length(self) -> int:
        """The most turns or ticks of a game."""
        raise NotImplementedError

    def fits(self, network: Network) -> bool:
        raise NotImplementedError

    @property
    def opponent(self) -> Opponent | None:
        """Whom an agent meets, in a world with two sides."""
        return None

    def unseen(self) -> dict[str, object]:
        """If every game repeats one task, the settings that give one which no agent has seen."""
        return {}

    def repeats(self, other: Self) -> bool:
        """Whether an agent can have memorised these games while it played the other's."""
        return False


OwnRules = TypeVar("OwnRules", bound=Rules)


class Replay(Protocol):
    """A game that has been played, as a record that a file can hold."""

    @property
    def world(self) -> str: ...

    @property
    def score(self) -> float: ...

    @property
    def length(self) -> int: ...


class Match(Protocol[OwnRules]):
    """One game for the window, played only as far as it is shown."""

    rules: OwnRules

    @property
    def voting(self) -> Voting: ...

    @property
    def length(self) -> int: ...

    @property
    def tick(self) -> int:
        """The turns or ticks played so far."""

    def play_to(self, tick: int, /) -> None: ...

    def revise(self, rules: OwnRules, voting: Voting, tick: int, /) -> None:
        """Play on from the start of a tick with other live settings."""

    def replay(self) -> Replay:
        """Of the whole game."""

    def recording(self) -> Callable[[], Replay]:
        """The same as a function, which another thread may call while this game goes on."""


def played_again(start: Callable[[Voting], Match[Any]], votings: Sequence[Voting]) -> Replay:
    """A match from its `start` to its end, with each turn's voting."""
    match = start(votings[0])
    for turn, (before, voting) in enumerate(itertools.pairwise(votings), 1):
        if voting != before:
            match.revise(match.rules, voting, turn)
    return match.replay()


class Measures(NamedTuple):
    """What a study measures on a champion, beside its score."""

    changed_moves: float | None = None  # the share that change when the board is turned
    rewards: Sequence[float] = ()  # over a test episode's time
    rates: Sequence[float] = ()


class World(ABC, Generic[OwnRules]):
    name: str
    title: str
    kind = ""  # a word beside its title, for one that is not built in
    rules: type[OwnRules]
    replay: type[Replay]
    reward: type[Settings] | None = None  # with which users choose what training rewards
    view: ClassVar[str]  # which of the window's views draws it
    scripts: ClassVar[tuple[str, ...]]  # agents that need no file; the first previews the world
    sensor_sets: ClassVar[tuple[str, ...]] = ("paper",)  # a Python file gets the first by default
    action_names: ClassVar[tuple[str, ...]] = ()
    live: tuple[str, ...] = ()  # settings that can change during a run; `vote`, to vote at all
    step: ClassVar[str] = "generation"  # how a budget of steps is stored and printed as JSON
    game: ClassVar[str] = "episode"
    rewards: ClassVar[Mapping[str, Settings]] = {}  # ready-made ones, by name
    score_name: ClassVar[str] = "reward"
    score_unit: ClassVar[str] = ""
    view_count: ClassVar[str] = "all"  # how many views vote, in a caption
    lower_is_better: ClassVar[bool] = False
    logarithmic: ClassVar[bool] = False  # whether charts have a log axis
    looks_ahead: ClassVar[bool] = False  # whether its agents can
    # Whether its rules have `versus`. Without one, a run meets its own earlier candidates.
    has_opponents: ClassVar[bool] = False
    rating_name: ClassVar[str] = ""  # if validation has a unit of its own, which curves then show
    reviewer: ClassVar[str] = ""  # the built-in agent with which its replays are inspected
    has_milestones: ClassVar[bool] = False
    validation_games: ClassVar[int] = 10
    scores_first_guess: ClassVar[bool] = True  # whether the untrained network is a candidate
    scores_saturate: ClassVar[bool] = False  # whether a flawed agent may validate perfectly
    runs_python: ClassVar[bool] = False  # if so, workers must be processes to be of any use

    @abstractmethod
    def own_methods(self) -> dict[str, MethodEntry]:
        """By name. The first is the default."""

    @abstractmethod
    def defaults(self) -> dict[str, object]:
        """A budget, and whatever else differs from the settings' declarations."""

    @abstractmethod
    def task(self, rules: OwnRules, voting: Voting) -> "Task": ...

    @abstractmethod
    def match(self, rules: OwnRules, voting: Voting, brain: Brain, key: int) -> Match[OwnRules]: ...

    @abstractmethod
    def policy(self, rules: OwnRules, voting: Voting, brain: Brain) -> "Policy":
        """For the observations and infos of the world's standard environment."""

    @property
    def methods(self) -> dict[str, MethodEntry]:
        own = self.own_methods()
        return own | {name: entry for name, entry in EVERYWHERE.items() if name not in own}

    @property
    def task_flag(self) -> str:
        """What a later command must give as --task, if anything."""
        return ""

    def can_vote(self, brain: Brain | None = None) -> bool:
        """A new run's networks, or one agent."""
        return "vote" in self.live and not isinstance(brain, Script)

    def plays_in_python(self, brain: Brain) -> bool:
        """If so, a `Task` cannot evaluate it, and its games are played as matches."""
        return is_file(brain)

    def conditions(self, rules: OwnRules) -> list[str]:
        """The rules that differ from the world's usual ones, such as "radius 4"."""
        usual, unsaid = values_of(self.usual_rules()), {"cycle_seed", "schedule", *rules.inert()}
        parts = [
            f"{name.replace('_', ' ')} {as_typed(value) if name in usual else 'pinned'}"
            for name, value in values_of(rules).items()
            if name not in unsaid and value != usual.get(name)
        ]
        return [*parts, "tables that repeat"] if rules.unseen() else parts

    def method(self, name: str) -> MethodEntry:
        if name not in self.methods:
            raise unknown(f"{self.name} method", name, self.methods)
        return self.methods[name]

    def step_word(self, method: str | None) -> str:
        """What a step of a method is called: only evolution has generations."""
        entry = self.methods.get(method or "")
        return entry.step if entry else self.step

    def defaults_for(self, method: str) -> dict[str, object]:
        """Of a new run."""
        return overlaid(self.defaults(), self.method(method).defaults)

    def implied_by(self, given: Mapping[str, object]) -> dict[str, object]:
        """Defaults of a new run that depend on which settings its user has given."""
        return {}

    def usual_rules(self) -> OwnRules:
        return self.rules()

    def is_better(self, score: float, other: float) -> bool:
        return score < other if self.lower_is_better else score > other

    def check_voting(self, voting: Voting, brain: Brain | None = None) -> None:
        """For a new run, or with a brain, for that agent."""
        if voting.vote != "none" and not self.can_vote():
            raise Refusal(f"{self.title} has no symmetry to vote on; set vote to none")

    def check_lookahead(self, voting: Voting, brain: Brain | None = None) -> None:
        if voting.lookahead and not self.looks_ahead:
            raise Refusal(f"agents of {self.title} cannot look ahead; leave lookahead out")
        if voting.lookahead and brain and is_file(brain):
            raise Refusal("a Python file would take imagined games for real; leave lookahead out")

    def check_run(self, method: str, rules: OwnRules, values: Mapping[str, Any]) -> None:
        """Refuse settings that are each within their limits, but too much together."""

    def settings_of(self, network: Network) -> dict[str, object]:
        """Those that a run must have to go on from this network."""
        return {"hidden": network.units}

    def review(self, replay: Any, voting: Voting, brain: Network) -> Match[OwnRules]:
        """A replay as a match, in which this network can be asked. For a world with a reviewer."""
        raise NotImplementedError

    @abstractmethod
    def wiring(self, network: Network) -> WorldWiring: ...

    def sensor_names(self, sensors: str) -> tuple[str, ...]:
        """Of one of its `sensor_sets`, if they have names."""
        return ()

    def names_in(self, network: Network) -> tuple[Sequence[str], Sequence[str]]:
        """Of a network's inputs and of its outputs, as far as they are known."""
        inputs = self.sensor_names(network.sensors) if network.sensors in self.sensor_sets else ()
        return inputs, self.action_names if len(self.action_names) == network.outputs else ()

    def examples(self, replays: Sequence[Replay]) -> "Array":
        """Moves to imitate: each is a row of sensors, then the action."""
        raise Refusal(f"agents of {self.title} cannot be taught from replays")

    def milestones(self, rules: OwnRules, voting: Voting, brain: Brain, keys: "Array") -> list[str]:
        """What an agent has mastered, found by playing these games, from the least to the most."""
        return []

    def measure(self, rules: OwnRules, voting: Voting, brain: Brain, keys: "Array") -> Measures:
        return Measures()
