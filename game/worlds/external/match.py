"""One episode of an outside task, for the window. It is played whole, since it may end early."""

import copy
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ai.brains import Brain, Script
from ai.cancellation import check
from ai.compiled import Array
from ai.graph import signals_of
from ai.settings import Voting
from ai.task import Action, Info
from game.refusal import Refusal
from game.worlds.external.environment import action_from
from game.worlds.external.policy import GymPolicy, RandomPolicy
from game.worlds.external.probe import probe
from game.worlds.external.records import Replay, Rules, Tick
from game.worlds.external.sources import Source
from game.worlds.external.task import GymTask
from game.worlds.programs import Program, open_program


class Activations(NamedTuple):
    """How a network chose at one tick."""

    signals: Array  # by node, in the view of the world as it is
    ballots: Array  # [view, action], in units of a whole vote


class Match:
    def __init__(
        self, name: str, source: Source, rules: Rules, voting: Voting, brain: Brain, key: int
    ) -> None:
        self.world, self.rules, self.brain, self.key = name, rules, brain, int(key)
        self._task, self._findings = GymTask(name, source, rules.ticks, voting), probe(name, source)
        self._task.check(brain)
        self.ticks_a_second = self._findings.frames_a_second
        self._votings = {0: voting}  # from a tick on
        self._play()

    @property
    def voting(self) -> Voting:
        return self.voting_at(self.rules.ticks)

    @property
    def length(self) -> int:
        return len(self.ticks)

    tick = length

    @property
    def score(self) -> float:
        total = 0.0
        for tick in self.ticks:  # one by one, as training adds them
            total += tick.reward
        return total

    def voting_at(self, tick: int) -> Voting:
        return self._votings[max(start for start in self._votings if start <= tick)]

    def play_to(self, tick: int) -> None:
        """It has been."""

    def revise(self, rules: Rules, voting: Voting, tick: int) -> None:
        votings = {start: old for start, old in self._votings.items() if start < tick}
        if not votings or voting != self.voting_at(tick - 1):
            votings[tick] = voting
        if votings != self._votings:
            self._votings = votings
            self._play()

    def replay(self) -> Replay:
        return Replay(
            world=self.world,
            rules=self.rules,
            key=self.key,
            score=self.score,
            ticks_a_second=self.ticks_a_second,
            ticks=self.ticks,
        )

    def recording(self) -> Callable[[], Replay]:
        return copy.copy(self).replay

    def _play(self) -> None:
        environment, actions = self._task.make_environment(), self._findings.interface.actions
        ticks, activations = list[Tick](), list[Activations]()
        policy: Any = None
        with self._task.guarded():
            observation, info = environment.reset_raw(self.key)
            reward, ended = 0.0, False
            while not ended and len(ticks) < self.rules.ticks:
                check()
                if len(ticks) in self._votings:
                    policy = self._policy(self._votings[len(ticks)], policy)
                action = self._checked(policy, observation, {**info, "reward": reward})
                if isinstance(policy, GymPolicy):
                    batch = policy.actors.batch
                    ballots = batch.ballots[:, : actions.outputs] / 2**16
                    activations.append(Activations(signals_of(batch, 0)[0], ballots))
                observation, reward, terminated, truncated, info = environment.step_raw(action)
                ticks.append(Tick(np.ravel(action).astype(float).tolist(), float(reward)))
                ended = terminated or truncated
            environment.close()
        if not all(abs(tick.reward) < 1e100 for tick in ticks):
            raise Refusal(f"in {self.world}, a reward is not a finite number")
        self.ticks, self.activations = ticks, activations

    def _policy(self, voting: Voting, before: Any) -> Any:
        """A learner that changes its voting keeps what it has learned."""
        brain, interface = self.brain, self._findings.interface
        if isinstance(brain, Script) and brain.is_file:
            program = open_program(brain)
            program.reset()
            return program
        policy: GymPolicy | RandomPolicy
        if isinstance(brain, Script):
            policy = RandomPolicy(interface.actions)
        else:
            if before and before.actors.learns:
                brain = before.actors.learned(0, brain)
            nested = interface.observed == "nested"
            policy = GymPolicy(brain, voting, self._findings.observation_space if nested else None)
        policy.reset(self.key)
        return policy

    def _checked(self, policy: Any, observation: Any, info: Info) -> Action:
        action = policy(observation, info)
        if not isinstance(policy, Program):
            return action
        try:
            numbers = np.array(action, float).ravel().tolist()
            return action_from(numbers, self._findings.interface.actions)
        except (ValueError, TypeError) as error:
            raise Refusal(f"{policy.name} chose {action!r:.40}, but {error}") from error
