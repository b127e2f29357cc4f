"""A Gymnasium environment as a `Task`. A score is an episode's total reward."""

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from ai.actor import Actors, BadStep
from ai.brains import Activation, Brain, Script
from ai.compiled import Array
from ai.episodes import play_in_lockstep, play_vector
from ai.settings import Voting
from ai.task import Networks, Results, Spaces, Task, Variants, joined, some_of
from game.refusal import Refusal
from game.worlds.external.environment import GymEnvironment
from game.worlds.external.probe import probe
from game.worlds.external.sources import Registered, Source
from game.worlds.user_code import blamed_on

_LANES = 32  # environments that are stepped in turn


class GymTask(Task):
    grain = _LANES

    def __init__(self, name: str, source: Source, length: int, voting: Voting) -> None:
        self._name, self._source = name, source
        self.length, self.voting = length, voting
        self._findings = probe(name, source)
        self.vectorised = self._findings.vectorised
        self.validation_gap = 1 if self.vectorised else 3
        self._environments: list[GymEnvironment] = []
        self._vectors: dict[int, Any] = {}  # by size

    @property
    def spaces(self) -> Spaces:
        interface = self._findings.interface
        output: Activation = "clamped" if interface.continuous else "linear"
        return Spaces(
            len(interface.means), interface.actions.outputs, output, "observation", interface
        )

    def make_environment(self, render_mode: str | None = None) -> GymEnvironment:
        with self.guarded():
            env = self._source.make(render_mode)
            return GymEnvironment(env, seeds_globals=self._findings.seeds_globals)

    @contextlib.contextmanager
    def guarded(self) -> Iterator[None]:
        with blamed_on(self._name):
            try:
                yield
            except BadStep as error:
                raise Refusal(f"in {self._name}, {error}") from error

    def check(self, brain: Brain) -> None:
        """A champion may meet another version of its environment."""
        if isinstance(brain, Script):
            return
        own = self._findings.interface
        if not brain.interface or (brain.inputs, brain.interface.actions) != (
            len(own.means),
            own.actions,
        ):
            raise Refusal(f"that champion has other observations or actions than {self._name}")

    def evaluate(self, networks: Networks, keys: Array) -> Results:
        self.check(networks.shape if isinstance(networks, Variants) else networks[0])
        if not len(keys):
            actors = Actors(some_of(networks, slice(1)), 1, self.voting)  # which compiles
            actors.begin(np.zeros(1, np.int64))
        lanes, parts = 1 if self._findings.seeds_globals else _LANES, []
        while len(self._environments) < min(lanes, len(keys)):
            self._environments.append(self.make_environment())
        for first in range(0, len(keys), lanes):
            some = slice(first, first + lanes)
            actors = Actors(some_of(networks, some), len(keys[some]), self.voting)
            with self.guarded():
                parts.append(play_in_lockstep(self._environments, actors, keys[some], self.length))
        return joined(parts)

    def evaluate_together(self, networks: Networks, keys: Array) -> Results:
        assert isinstance(self._source, Registered)
        count, actors = len(keys), Actors(networks, len(keys), self.voting)
        with self.guarded():
            if count not in self._vectors:
                self._vectors[count] = self._source.make_vector(count, self.length)
            return play_vector(self._vectors[count], actors, keys, self.length)

    def close(self) -> None:
        with self.guarded():
            while self._environments:
                self._environments.pop().close()
