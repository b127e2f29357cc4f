"""A linear critic, which learns by damped Newton steps toward the least squared error."""

from collections.abc import Mapping

import numpy as np

from ai.compiled import Array
from ai.matrices import solve

_RATE = 0.05  # the share of the way that a step goes
_RIDGE = 0.01  # keeps the weights of rare features from leaping
_MAX_WEIGHT = 1e6


class LinearCritic:
    def __init__(self, features: int) -> None:
        self.weights = np.zeros(features, np.float32)
        self._gram = np.zeros((features, features), np.float32)  # the features' mean products

    def step(self, gradient: Array, gram: Array) -> None:
        """Both are means over a batch of episodes."""
        self._gram += (_RATE if self._gram.any() else 1) * (gram - self._gram)
        # The batch counts in full, since a feature may be large in it for the first time.
        curvature = self._gram + _RATE * gram + _RIDGE * np.eye(len(gram))
        self.weights += _RATE * solve(curvature, gradient)
        self.weights.clip(-_MAX_WEIGHT, _MAX_WEIGHT, out=self.weights)

    def state(self) -> dict[str, Array]:
        return {"critic": self.weights, "critic_gram": self._gram}

    def restore(self, state: Mapping[str, Array]) -> None:
        for name, array in self.state().items():
            if state[name].shape != array.shape or not np.isfinite(state[name]).all():
                raise ValueError("its critic does not fit its world, or is not numbers")
            array[:] = state[name]
