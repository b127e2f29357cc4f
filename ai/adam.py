"""Adam (Kingma and Ba, 2015), with a running average of the weights to play with."""

import math
from collections.abc import Mapping

import numpy as np

from ai.brains import MAX_WEIGHT
from ai.compiled import Array, kernel


class Adam:
    """Single steps are noisy. Their average is as good as a rate that falls to 0, at any time."""

    def __init__(self, weights: Array, averaged: float = 0.1) -> None:
        """The average is of about that last share of the steps."""
        self._averaged = averaged
        self._memory = np.zeros((4, len(weights)), np.float32)
        self._memory[:2] = weights
        self.steps = 0

    @property
    def weights(self) -> Array:
        return self._memory[0]

    @property
    def average(self) -> Array:
        return self._memory[1]

    def step(self, gradients: Array, rates: Array, decay: float = 0) -> None:
        """One step up the sum of the gradients' rows, with a rate for each weight."""
        if not gradients.shape[1:] == rates.shape == self.weights.shape:
            raise ValueError(f"each gradient, and the rates, need {len(self.weights)} numbers")
        self.steps += 1
        _step(
            self._memory,
            gradients,
            rates,
            float(decay),
            self.steps,
            1 / (1 + self._averaged * self.steps),
        )

    def state(self) -> dict[str, Array]:
        return {"adam": self._memory, "adam_steps": np.array([self.steps])}

    def restore(self, state: Mapping[str, Array]) -> None:
        memory, self.steps = state["adam"], int(state["adam_steps"][0])
        sound = memory.shape == self._memory.shape and np.isfinite(memory).all() and self.steps >= 0
        if not (sound and np.abs(memory[:2]).max() <= MAX_WEIGHT and memory[3].min() >= 0):
            raise ValueError("its weights do not fit its settings, or are not numbers")
        self._memory[:] = memory


@kernel
def _step(
    memory: Array, gradients: Array, rates: Array, decay: float, step: int, newness: float
) -> None:
    weights, average, means, squares = memory[0], memory[1], memory[2], memory[3]
    unbias = math.sqrt(1 - 0.999**step) / (1 - 0.9**step)
    for index in range(len(weights)):
        slope = 0.0
        for row in range(len(gradients)):
            slope += gradients[row, index]
        means[index] += 0.1 * (slope - means[index])
        squares[index] += 0.001 * (slope * slope - squares[index])
        pull = unbias * means[index] / (math.sqrt(squares[index]) + 1e-6) - decay * weights[index]
        weights[index] = min(max(weights[index] + rates[index] * pull, -MAX_WEIGHT), MAX_WEIGHT)
        average[index] += newness * (weights[index] - average[index])
