"""Stochastic gradient ascent without momentum, and a running average of the weights."""

from collections.abc import Mapping

import numpy as np

from ai.brains import MAX_WEIGHT
from ai.compiled import Array

_AVERAGED = 0.1  # the average is of about this last share of the steps


class Sgd:
    """It can stand in for `Adam`."""

    def __init__(self, weights: Array) -> None:
        self._memory = np.array([weights, weights], float)
        self.weights, self.average = self._memory
        self.steps = 0

    def step(self, gradients: Array, rates: Array, decay: float = 0) -> None:
        """One step up the mean of the gradients' rows, with a rate for each weight."""
        self.steps += 1
        pull = gradients.mean(axis=0) - decay * self.weights
        self.weights[:] = (self.weights + rates * pull).clip(-MAX_WEIGHT, MAX_WEIGHT)
        self.average += (self.weights - self.average) / (1 + _AVERAGED * self.steps)

    def state(self) -> dict[str, Array]:
        return {"sgd": self._memory, "sgd_steps": np.array([self.steps])}

    def restore(self, state: Mapping[str, Array]) -> None:
        memory, self.steps = state["sgd"], int(state["sgd_steps"][0])
        fits = memory.shape == self._memory.shape and self.steps >= 0
        if not (fits and np.abs(memory).max() <= MAX_WEIGHT):
            raise ValueError("its weights do not fit its settings, or are not numbers")
        self._memory[:] = memory
