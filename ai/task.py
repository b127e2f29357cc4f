"""What stands between methods and worlds. A method sees only a `Task`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple, Protocol

import numpy as np
from msgspec.structs import replace

from ai.brains import MAX_WEIGHT, Activation, Brain, Graph, Layered, Network, neuron_sizes
from ai.compiled import Array
from ai.interface import Interface
from ai.settings import SettingGroups, Voting
from ai.symmetry import Symmetry

Action = int | Array
Info = Mapping[str, Any]


class Policy(Protocol):
    """An agent as a function. A learner reads the last step's reward from `info["reward"]`."""

    def __call__(self, observation: Any, info: Info | None = None) -> Action: ...

    def reset(self) -> None:
        """An episode begins."""


class Environment(Protocol):
    """One episode at a time, stepped as in Gymnasium. An observation is a flat array."""

    def reset(self, key: int) -> tuple[Array, Info]:
        """Begin the episode that a key fixes."""

    def step(self, action: Action, /) -> tuple[Array, float, bool, bool, Info]:
        """Gives the observation, the reward, `terminated`, `truncated` and the info."""


class Spaces(NamedTuple):
    """What a network must be like to act in a task."""

    inputs: int
    outputs: int
    output: Activation = "logistic"
    sensors: str = "paper"
    interface: Interface | None = None

    @property
    def continuous(self) -> bool:
        return bool(self.interface and self.interface.continuous)

    def graph(self) -> Graph:
        """One without links."""
        return Graph(self.inputs, 0, self.outputs, **self._details)

    def layered(
        self, hidden: int | tuple[int, ...], activation: Activation = "logistic"
    ) -> Layered:
        """One whose weights are all 0."""
        weights = (0.0,) * sum(neuron_sizes(self.inputs, hidden, self.outputs))
        return Layered(
            self.inputs, hidden, self.outputs, weights, activation=activation, **self._details
        )

    @property
    def _details(self) -> dict[str, Any]:
        return {"output": self.output, "sensors": self.sensors, "interface": self.interface}


class Variants(NamedTuple):
    """Networks of one shape, as a row of weights each. A record for each would be slow to make."""

    shape: Layered
    rows: Array

    def network(self, index: int) -> Layered:
        weights = self.rows[index].clip(-MAX_WEIGHT, MAX_WEIGHT).tolist()
        return replace(self.shape, weights=tuple(weights))


Networks = Sequence[Brain] | Variants


class Results(NamedTuple):
    """Of some episodes."""

    returns: Array  # each one's total reward
    ticks: Array  # and its length


class Task(ABC):
    """Episodes that networks are judged on, under fixed rules and voting. One thread's."""

    length: int  # the most ticks of an episode
    voting: Voting
    symmetry: Symmetry | None = None
    moves_a_tick = 1  # steps of its `Environment`: a team's members move one by one
    # How many episodes `evaluate` should be given at least, if one at a time is slow.
    grain = 1
    # Whether `evaluate_together` is much faster than `evaluate`.
    vectorised = False
    # How many training episodes must pass for each validation episode, if those cost as much.
    validation_gap = 0

    @property
    @abstractmethod
    def spaces(self) -> Spaces: ...

    @abstractmethod
    def make_environment(self) -> Environment:
        """The task step by step, for a policy that is written in Python."""

    @abstractmethod
    def evaluate(self, networks: Networks, keys: Array) -> Results:
        """Each network plays the episode of its key. A single brain plays all of them."""

    def evaluate_together(self, networks: Networks, keys: Array) -> Results:
        """Not for tests: an episode may then depend on all the keys, not just its own."""
        return self.evaluate(networks, keys)

    def train_with(self, settings: SettingGroups) -> None:
        """Take up a run's settings that are the world's, such as what training rewards."""

    def meet(self, rivals: Sequence[Brain]) -> None:
        """For self-play: the run's earlier candidates, oldest first."""

    def score(self, returns: Array) -> Array:
        """The figure that users see."""
        return returns

    def fitness(self, returns: Array) -> Array:
        """For selection in proportion. Higher is better, and its floor, if any, is 0."""
        return self.score(returns)

    def guarded(self) -> AbstractContextManager[None]:
        """Stepping one of its environments belongs inside, so that its errors are explained."""
        return nullcontext()

    def close(self) -> None:
        """Free what it holds outside Python."""


def each_brain(networks: Networks, count: int) -> list[Brain]:
    """One for each of so many episodes."""
    if isinstance(networks, Variants):
        return [networks.network(index) for index in range(count)]
    return [networks[0]] * count if len(networks) == 1 else list(networks)


def some_of(networks: Networks, part: slice) -> Networks:
    """Those that play a part of the episodes."""
    if isinstance(networks, Variants):
        return Variants(networks.shape, networks.rows[part])
    return networks if len(networks) == 1 else networks[part]


def joined(parts: Sequence[Results]) -> Results:
    returns = [np.zeros(0), *(part.returns for part in parts)]
    ticks = [np.zeros(0, np.int64), *(part.ticks for part in parts)]
    return Results(np.concatenate(returns), np.concatenate(ticks))


def full_length(returns: Array, length: int) -> Results:
    """For a task whose episodes never end early."""
    return Results(returns, np.full(len(returns), length))


class Simulation(Protocol):
    """A population that lives in one episode at a time, each agent in a numbered body."""

    tick: int
    length: int
    brains: list[Any]
    earned: Array  # by body, since it was last cleared
    born_at: Array  # by body: the tick, or 0 if before this episode

    def begin(self, key: int) -> None: ...

    def live_to(self, tick: int) -> None: ...

    def live_while(self, go_on: Callable[[], bool], tick: int) -> None:
        """Up to a tick, unless `go_on` says no first."""

    def adopt(self, body: int, brain: Graph, /) -> None:
        """A new life begins in a body."""

    def learned(self, body: int, /) -> Graph:
        """An agent's network, with its weights as they are now."""

    def heir(self, body: int, /) -> Network:
        """The network that an agent would begin its next episode with."""

    def mean_reward(self) -> float:
        """A tick, of all agents in the whole episode."""

    def experience(self) -> Array:
        """The steps of the present Q-learners in this episode, if it records them."""

    def pair_up(self) -> None:
        """At tick 0: start the second half of the bodies where the first half start."""

    def follow(self, task: "RealtimeTask") -> None:
        """Take up other rewards or voting from this tick on."""

    def state(self) -> dict[str, Array]: ...

    def restore(self, state: Mapping[str, Array]) -> None: ...


class RealtimeTask(Task):
    """A task in which a whole population can live at once, and be changed between two ticks."""

    switches: int | None = None  # outputs that serve a network that needs none for each action

    @abstractmethod
    def simulate(
        self, brains: Sequence[Graph], keeps_weights: bool, records: bool = False
    ) -> Simulation: ...

    @abstractmethod
    def bandit_shape(self) -> Graph:
        """The links of a network that chooses by a memory of what each option paid."""


class Hyperparameters(NamedTuple):
    """Of one actor-critic update."""

    gamma: float
    trace_decay: float
    entropy: float


class Parameters(NamedTuple):
    """The flat weights of a network, and of its linear critic."""

    actor: Array
    critic: Array


class Gradients(NamedTuple):
    """What an episode teaches. `gram` holds the mean products of the critic's features."""

    actor: Array
    critic: Array
    gram: Array


class RolloutPlayer(Protocol):
    def __call__(
        self, parameters: Parameters, key: int, hyperparameters: Hyperparameters, out: Gradients
    ) -> float:
        """Fills in the gradients, and gives the episode's score."""


class GradientTask(Task):
    """A task that can play an episode with sampled actions, and give the policy gradient."""

    rollout_length: int
    critic_features: int

    @abstractmethod
    def rollout_player(self, shape: Layered) -> RolloutPlayer:
        """A thread needs its own."""
