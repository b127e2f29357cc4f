"""Some agents in one world, with all that can happen to them between two ticks."""

import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from ai.brains import MAX_WEIGHT, Brain, Graph, Network, Script
from ai.compiled import Array
from ai.graph import has_room, learned_graph, load_graph, signals_of
from ai.policies import GivenActions
from ai.q_learning import make_learners
from ai.settings import Voting
from game.worlds.foraging.bandit_policy import make_bandit_policy
from game.worlds.foraging.episode import (
    live,
    make_episode,
    module_of,
    reset_agents,
    scenes_of,
    set_up,
)
from game.worlds.foraging.replay import REWARD, Scene, check_trace
from game.worlds.foraging.settings import Rules

STRETCH = 5000  # ticks that take well under a second for the largest learner
_TICKS_AT_ONCE = 50_000  # of all agents together: about a hundredth of a second


def make_policy(
    rules: Rules, voting: Voting, brains: Sequence[Any], keeps_weights: bool, records: bool = False
) -> Any:
    """A compiled policy for agents that all have the same kind of brain."""
    arena, first = module_of(rules), brains[0]
    if isinstance(first, Script):
        return GivenActions.of(len(brains)) if first.is_file else arena.make_script(len(brains))
    if first.sensors == "memory":
        return make_bandit_policy(brains).voting_by(voting)
    recorded = rules.length if records else 1
    return make_learners(brains, arena.SYMMETRY, keeps_weights, recorded).voting_by(voting)


class Simulation:
    """Another thread may draw it: `trace` is final up to `tick`, until the next episode begins."""

    def __init__(
        self,
        rules: Rules,
        voting: Voting,
        brains: Sequence[Brain],
        keeps_weights: bool = False,
        records: bool = False,
    ) -> None:
        self.rules, self.voting, self.keeps_weights = rules, voting, keeps_weights
        self._records = records
        self.brains: list[Any] = list(brains)
        self.world, self.length = module_of(rules).NAME, rules.length
        self._episode = make_episode(rules, len(brains))
        self._policy = self._make_policy()
        self.trace, self.earned = self._episode.trace, np.zeros(len(brains))
        self.tick = self.key = 0
        self.scenes: list[Scene] = []
        self.born_at = np.zeros(len(brains), np.int64)  # the tick, or 0 if before this episode
        self._adopting = threading.Lock()

    def begin(self, key: int) -> None:
        self.tick, self.key, self.earned[:] = 0, key, 0
        self.born_at[:] = 0
        self._lay_out()
        reset_agents(self._policy, 0, len(self.brains))

    def live_to(self, tick: int) -> None:
        keys, tick = np.array([self.key]), min(tick, self.length)
        live(self._episode, self._policy, keys, self.tick, tick, False, self.earned[None])
        self.tick = tick

    def live_while(self, go_on: Callable[[], bool], tick: int) -> None:
        while self.tick < min(tick, self.length) and go_on():
            self.live_to(
                min(tick, self.tick + 1 + min(_TICKS_AT_ONCE // len(self.brains), STRETCH))
            )

    def change(self, rules: Rules, voting: Voting) -> None:
        """From this tick on. Only the rewards, the bushes and the voting may differ."""
        if rules != self.rules:
            self.rules, sensors = rules, self._episode.sensors
            self._episode = make_episode(rules, 0)._replace(trace=self.trace, sensors=sensors)
            starts = self.trace[:, 0].copy()
            self._lay_out()
            self.trace[:, 0] = starts
        if voting != self.voting:
            self.voting, self._policy = voting, self._policy.voting_by(voting)

    def follow(self, task: Any) -> None:
        self.change(task.rules, task.voting)

    def mean_reward(self) -> float:
        return float(self.trace[:, 1:, REWARD].mean())

    def experience(self) -> Array:
        steps: Array = self._policy.experience()
        return steps

    def pair_up(self) -> None:
        starts, half = self.trace[:, 0], (len(self.brains) + 1) // 2
        starts[half:] = starts[: len(starts) - half]

    def adopt(self, agent: int, brain: Graph) -> None:
        """A new life begins in a body."""
        with self._adopting:
            self.brains[agent] = brain
            self.born_at[agent] = self.tick
            if not has_room(self._policy.graphs, brain):
                memory = self._policy.memory()
                self._policy = self._make_policy()
                _overwrite(self._policy.memory(), memory)
            load_graph(self._policy.graphs, agent, brain)
        self._policy.born(agent)
        reset_agents(self._policy, agent, agent + 1)

    def learned(self, agent: int) -> Graph:
        """An agent's network, with its weights as they are now."""
        return learned_graph(self._policy.graphs, agent, self.brains[agent])

    def heir(self, agent: int) -> Network:
        """The brain that an agent would begin its next episode with. Another thread may ask."""
        return self.look_inside(agent)[0] if self.keeps_weights else self.brains[agent]

    def copy(self, key: int) -> "Simulation":
        """The same agents as they now are, in another episode that can be wound back."""
        from game.worlds.foraging.match import Match  # which builds on this class

        return Match(self.rules, self.voting, [*map(self.heir, range(len(self.brains)))], key)

    def look_inside(self, agent: int) -> tuple[Network, list[float]]:
        """An agent's network as it is now, and its nodes' values. Another thread may ask."""
        with self._adopting:
            brain = self.brains[agent]
            signals = signals_of(self._policy.graphs, agent)[self._policy.shown_view(agent)]
            return self.learned(agent) if isinstance(brain, Graph) else brain, signals.tolist()

    def state(self) -> dict[str, Array]:
        record = {"trace": self.trace[:, : self.tick + 1], "earned": self.earned}
        return self._policy.memory() | record

    def restore(self, state: Mapping[str, Array]) -> None:
        """Go on with the episode that has begun."""
        self.tick = min(state["trace"].shape[1] - 1, self.length)
        if self.tick < 0 or np.abs(state["weights"]).max() > MAX_WEIGHT:
            raise ValueError("its agents' memory is out of range")
        _overwrite(self.state(), state)
        check_trace(self.rules, self.trace)

    def _make_policy(self) -> Any:
        return make_policy(self.rules, self.voting, self.brains, self.keeps_weights, self._records)

    def _lay_out(self) -> None:
        set_up(self._episode, self.key)
        past = [scene for scene in self.scenes if scene.tick < self.tick]
        self.scenes = past + scenes_of(self._episode, self.rules, self.tick)


def _overwrite(arrays: Mapping[str, Array], sources: Mapping[str, Array]) -> None:
    """Only the first axis must be equally long. Others have spare room for networks to grow."""
    for name, array in arrays.items():
        source = sources[name]
        fits = (source.dtype, source.ndim, len(source)) == (array.dtype, array.ndim, len(array))
        if not (fits and np.abs(source).max(initial=0) < 1e12):
            raise ValueError(f"its {name} do not fit its settings, or are not numbers")
        shared = tuple(map(slice, np.minimum(array.shape, source.shape)))
        array[shared] = source[shared]
