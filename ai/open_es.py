"""An antithetic evolution strategy (Salimans and others, 2017), which starts over at times.

Scores are never ranked, since the rare episodes that pay for exploring would count too little.
"""

from collections.abc import Mapping

import numpy as np

from ai.adam import Adam
from ai.brains import MAX_WEIGHT
from ai.compiled import Array
from ai.rng import fold_in, normals
from ai.settings import StrategySettings
from ai.sgd import Sgd

_LEAST_SPREAD = 1e-6  # so that equal scores give no gradient


class OpenEs:
    """`ask` for a generation's weights, then `tell` their scores. Higher is better."""

    def __init__(self, settings: StrategySettings, origin: Array, key: int) -> None:
        """Each search starts from the weights `origin`."""
        self._settings, self._origin, self._key = settings, origin, key
        self._optimiser = self._new_optimiser()
        self.generation = 0
        self.average = self._optimiser.average  # the best guess of the search that was last told
        self.age = 0  # and that search's generations

    def ask(self) -> Array:
        """The second half of the rows have the opposite changes to the first half."""
        rows = self._optimiser.weights + self._settings.mutation_size * self._changes()
        return rows.clip(-MAX_WEIGHT, MAX_WEIGHT)

    def tell(self, scores: Array) -> None:
        settings, advantages = self._settings, scores - scores.mean()
        if settings.standardise == "on":
            # Poor agents differ little, and would otherwise learn slowest.
            advantages /= max(scores.std(), _LEAST_SPREAD)
        gradients = advantages[:, None] * self._changes()
        rates = np.full(len(self._origin), settings.learning_rate)
        self._optimiser.step(gradients.astype(np.float32), rates, settings.weight_decay)
        self.generation += 1
        self.average, self.age = self._optimiser.average, self._optimiser.steps
        if self.age >= settings.restart:
            # A search often settles for a clumsy way to steer. Validation keeps the best.
            self._optimiser = self._new_optimiser()

    def state(self) -> dict[str, Array]:
        return self._optimiser.state() | {"origin": self._origin}

    def restore(self, state: Mapping[str, Array], generation: int) -> None:
        self._optimiser.restore(state)
        self._origin[:] = state["origin"]
        if not np.abs(self._origin).max() <= MAX_WEIGHT:
            raise ValueError("its first weights are out of range")
        self.generation = generation

    def _new_optimiser(self) -> Adam | Sgd:
        return Adam(self._origin) if self._settings.optimiser == "adam" else Sgd(self._origin)

    def _changes(self) -> Array:
        count, size = self._settings.population, len(self._origin)
        half = normals(fold_in(self._key, self.generation), (count + 1) // 2 * size).reshape(
            -1, size
        )
        return np.vstack([half, -half])[:count]
