"""`best` in either foraging world: an evolution strategy for a network that reads a memory.

In each episode, pairs of agents live with opposite changes to the same weights. Their rewards
count as they are: by rank, the rare episodes that pay for exploring would count too little.
"""

from collections.abc import Callable, Mapping

import numpy as np

from ai.adam import Adam
from ai.brains import MAX_WEIGHT, Brain, Graph
from ai.compiled import Array
from ai.rng import fold_in, normals
from ai.settings import StrategySettings
from game.training.config import RunConfig
from game.training.evaluation import METHOD, TRAINING
from game.training.progress import Outcome
from game.worlds.foraging.bandit_policy import wiring
from game.worlds.foraging.simulation import Simulation


class ForagingBest:
    """A `Habitat`, whose agents all end with each episode."""

    def __init__(self, config: RunConfig, workers: int) -> None:
        self._config, self._settings, self.games = config, config.learning[StrategySettings], 0
        self._ends = wiring(*config.rules.BANDIT_SHAPE)
        self._origin = np.zeros(len(self._ends))  # the weights that each search starts from
        self._adam, self._episode = Adam(self._origin), 0
        self.simulation = Simulation(
            config.rules,
            config.voting,
            [self._brain(self._adam.weights)] * self._settings.population,
        )
        self._begin_episode()
        # Compile now, so that it is not counted as training.
        self.simulation.live_to(0)
        Adam(np.zeros(1)).step(np.zeros((1, 1), np.float32), np.zeros(1))

    def begin(self, ancestor: Brain | None) -> Brain:
        if ancestor is not None:
            links = ancestor.links if isinstance(ancestor, Graph) and ancestor.appraises else ()
            if [link[:2] for link in links] != self._ends:
                raise ValueError("its network is of another kind")
            self._origin = np.array([link[2] for link in links])
            self._adam = Adam(self._origin)
            self._begin_episode()
        return self._brain(self._adam.average)

    def advance(self, go_on: Callable[[], bool], ticks: int | None) -> Outcome | None:
        simulation, adam = self.simulation, self._adam
        simulation.live_while(go_on, simulation.tick + (ticks or simulation.length))
        if simulation.tick < simulation.length:
            return None
        scores = simulation.earned / simulation.length
        gradients = (scores - scores.mean())[:, None] * self._changes
        adam.step(
            gradients.astype(np.float32), np.full(len(self._ends), self._settings.learning_rate)
        )
        self.games += len(scores)
        self._episode += 1
        if adam.steps >= self._settings.restart:
            # A search often settles for a clumsy way to steer. Validation keeps the best.
            self._adam = Adam(self._origin)
        self._begin_episode()
        # Validation costs more than an episode, so candidates thin out as the run grows long.
        gap = 10 if self._episode < 100 else 50
        due = adam.steps % gap == 0 or self._episode.bit_count() == 1
        candidate = self._brain(adam.average) if due else None
        return Outcome(float(scores.mean()), len(scores) * simulation.length, candidate)

    def change(self, config: RunConfig) -> None:
        self.simulation.change(config.rules, config.voting)

    def residents(self) -> list[tuple[int, int, float, float]]:
        return []

    def cull(self, serial: int) -> bool:
        return False

    def news(self) -> str:
        return f"tick {self.simulation.tick:,}"

    def state(self) -> dict[str, Array]:
        return self._adam.state() | self.simulation.state() | {"origin": self._origin}

    def restore(self, state: Mapping[str, Array], step: int) -> None:
        self._adam.restore(state)
        self._origin[:] = state.get("origin", 0)
        if not np.abs(self._origin).max() <= MAX_WEIGHT:
            raise ValueError("its first weights are out of range")
        self._episode = step
        self._begin_episode()
        self.simulation.restore(state)

    def _begin_episode(self) -> None:
        count, seed, episode = self._settings.population, self._config.seed, self._episode
        half = normals(
            fold_in(fold_in(seed, METHOD), episode), -(-count // 2) * len(self._ends)
        ).reshape(-1, len(self._ends))
        self._changes = np.vstack([half, -half])[:count]
        for body, change in enumerate(self._changes):
            self.simulation.adopt(
                body, self._brain(self._adam.weights + self._settings.mutation_size * change)
            )
        self.simulation.begin(fold_in(fold_in(seed, TRAINING), episode))
        starts = self.simulation.trace[:, 0]
        starts[len(half) :] = starts[: count - len(half)]  # so that a pair differs by no luck

    def _brain(self, weights: Array) -> Graph:
        inputs, outputs = self._config.rules.BANDIT_SHAPE
        pairs = zip(self._ends, weights.clip(-MAX_WEIGHT, MAX_WEIGHT).tolist(), strict=True)
        return Graph(
            inputs, 0, outputs, tuple((*ends, weight) for ends, weight in pairs), appraises=True
        )
