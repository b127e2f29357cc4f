"""Fruit and robots as a `Task`. A score is the mean reward a tick."""

from collections.abc import Sequence

import numpy as np

from ai.brains import Brain, Graph
from ai.cancellation import in_stretches
from ai.compiled import Array
from ai.settings import Voting
from ai.task import Networks, RealtimeTask, Results, Spaces, Variants, each_brain, full_length
from game.worlds.foraging.bandit_policy import wiring
from game.worlds.foraging.episode import live, make_episode, module_of
from game.worlds.foraging.episodes import SteppedEpisode
from game.worlds.foraging.settings import RobotRules, Rules
from game.worlds.foraging.simulation import STRETCH, Simulation, make_policy


class ForagingTask(RealtimeTask):
    def __init__(self, rules: Rules, voting: Voting) -> None:
        self.rules, self.voting, self.length = rules, voting, rules.length
        self.symmetry = module_of(rules).SYMMETRY
        self.switches = rules.WHEELS if isinstance(rules, RobotRules) else None
        self._episode = make_episode(rules, 1)
        self._policy: tuple[Brain, tuple[object, ...]] | None = None

    @property
    def spaces(self) -> Spaces:
        return Spaces(self.rules.SENSORS, self.rules.ACTIONS)

    def make_environment(self) -> SteppedEpisode:
        return SteppedEpisode(self.rules)

    def simulate(
        self, brains: Sequence[Graph], keeps_weights: bool, records: bool = False
    ) -> Simulation:
        return Simulation(self.rules, self.voting, brains, keeps_weights, records)

    def bandit_shape(self) -> Graph:
        inputs, outputs = self.rules.BANDIT_SHAPE
        links = tuple((source, target, 0.0) for source, target in wiring(inputs, outputs))
        return Graph(inputs, 0, outputs, links, sensors="memory")

    def evaluate(self, networks: Networks, keys: Array) -> Results:
        """Each episode starts from the weights at birth."""
        earned = np.zeros((len(keys), 1))
        if not isinstance(networks, Variants) and len(networks) == 1:
            self._play(networks[0], keys, earned)
        else:
            for index, brain in enumerate(each_brain(networks, len(keys))):
                self._play(brain, keys[index : index + 1], earned[index : index + 1])
        return full_length(earned[:, 0], self.length)

    def score(self, returns: Array) -> Array:
        return returns / self.length

    def _play(self, brain: Brain, keys: Array, earned: Array) -> None:
        if not self._policy or self._policy[0] is not brain:
            self._policy = brain, make_policy(self.rules, self.voting, [brain], keeps_weights=False)
        for some, first, last in in_stretches(len(keys), self.length, STRETCH):
            live(self._episode, self._policy[1], keys[some], first, last, first == 0, earned[some])
