"""SOAP (Vyas and others, 2024): Adam, along the axes on which a layer's gradients vary apart.

Sensors overlap, and so do hidden units. Adam, which treats each weight alone, then needs about
twice the games.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from ai.brains import MAX_WEIGHT
from ai.compiled import Array
from ai.matrices import orthonormal, product

_MEAN_RATE, _SQUARE_RATE = 0.1, 0.01  # at which running means forget
_EARLY_STEPS, _STEPS_BETWEEN_TURNS = 4, 25  # the axes are turned at each early step, then rarely
_RIDGE = 1e-4  # of the mean variance; it keeps the axes of unused sensors independent
_LEAST_SIZE = 1e-3  # smaller gradients are not scaled up


class _Layer:
    """The moments of one matrix of weights. Each row of `left` and of `right` is an axis."""

    def __init__(self, rows: int, columns: int) -> None:
        self.left, self.right = (np.eye(size, dtype=np.float32) for size in (rows, columns))
        self.left_spread, self.right_spread = np.zeros_like(self.left), np.zeros_like(self.right)
        self.mean, self.square = np.zeros((2, rows, columns), np.float32)  # along the axes
        self.shares = np.zeros(3)  # how full those two running means are, and the steps so far

    def direction(self, gradient: Array) -> Array:
        self.left_spread += _SQUARE_RATE * (product(gradient, gradient.T) - self.left_spread)
        self.right_spread += _SQUARE_RATE * (product(gradient.T, gradient) - self.right_spread)
        mean_share, square_share, steps = self.shares.tolist()
        if steps < _EARLY_STEPS or steps % _STEPS_BETWEEN_TURNS == 0:
            self._turn_axes()
        mean_share += _MEAN_RATE * (1 - mean_share)
        square_share += _SQUARE_RATE * (1 - square_share)
        self.shares[:] = mean_share, square_share, steps + 1

        turned = self._along_axes(gradient)
        self.mean += _MEAN_RATE * (turned - self.mean)
        self.square += _SQUARE_RATE * (turned * turned - self.square)
        sizes = np.sqrt(self.square / square_share) + _LEAST_SIZE
        return self._by_weight(self.mean / mean_share / sizes)

    def _along_axes(self, matrix: Array) -> Array:
        return product(product(self.left, matrix), self.right.T)

    def _by_weight(self, matrix: Array) -> Array:
        return product(product(self.left.T, matrix), self.right)

    def _turn_axes(self) -> None:
        mean = self._by_weight(self.mean)
        self.left, rows = _better_axes(self.left, self.left_spread)
        self.right, columns = _better_axes(self.right, self.right_spread)
        self.square = self.square[np.ix_(rows, columns)]
        self.mean = self._along_axes(mean)


def _better_axes(axes: Array, spread: Array) -> tuple[Array, Array]:
    """One step of power iteration toward the eigenvectors. Also gives the old axes' new order."""
    mean_variance = math.fsum(spread.diagonal().tolist()) / len(spread)
    stretched = product(axes, spread / (mean_variance + _LEAST_SIZE)) + _RIDGE * axes
    order = np.argsort(-product(stretched, axes.T).diagonal(), kind="stable")
    return orthonormal(stretched[order]), order


class Soap:
    """Single steps are noisy, so it also keeps a running average of the weights, to play with."""

    def __init__(self, weights: Array, shapes: Sequence[tuple[int, int]], averaged: float) -> None:
        """The flat weights are matrices of these shapes. About that last share is averaged."""
        self.weights = np.array(weights, np.float32)
        self.average = self.weights.copy()
        self.steps = 0
        self._averaged = averaged
        self._layers = [_Layer(*shape) for shape in shapes]

    def step(self, gradient: Array, rates: Sequence[float], decay: float) -> None:
        """One step uphill, with a rate for each layer."""
        start = 0
        for layer, rate in zip(self._layers, rates, strict=True):
            own = slice(start, start + layer.mean.size)
            direction = layer.direction(gradient[own].reshape(layer.mean.shape)).ravel()
            self.weights[own] += rate * (direction - decay * self.weights[own])
            start = own.stop
        self.weights.clip(-MAX_WEIGHT, MAX_WEIGHT, out=self.weights)
        self.steps += 1
        self.average += (self.weights - self.average) / (1 + self._averaged * self.steps)

    def state(self) -> dict[str, Array]:
        arrays = {"weights": self.weights, "average": self.average}
        for index, layer in enumerate(self._layers):
            arrays |= {f"layer{index}_{name}": array for name, array in vars(layer).items()}
        return arrays | {"steps": np.array([self.steps])}

    def restore(self, state: Mapping[str, Array]) -> None:
        for name, array in self.state().items():
            if state[name].shape != array.shape or not np.isfinite(state[name]).all():
                raise ValueError("its weights do not fit its settings, or are not numbers")
            array[:] = state[name]
        self.steps = int(state["steps"][0])
        lowest = min(min(layer.square.min(), layer.shares.min()) for layer in self._layers)
        if min(self.steps, lowest) < 0 or np.abs([self.weights, self.average]).max() > MAX_WEIGHT:
            raise ValueError("its weights or their moments are out of range")
