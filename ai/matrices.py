"""The linear algebra of gradient learning, compiled.

NumPy's own rounds differently by processor and by number of cores, so one seed would train
different champions. These add up in one fixed order.
"""

import math

import numpy as np

from ai.compiled import Array, inlined, kernel
from ai.simd import convert, load, store, zeros

_LANES = 64


def product(left: Array, right: Array) -> Array:
    """The matrix product, in single precision."""
    columns = right.shape[1]
    padded = np.zeros((len(right), -(-columns // _LANES) * _LANES), np.float32)
    padded[:, :columns] = right
    result = np.empty((len(left), padded.shape[1]), np.float32)
    _multiply(np.ascontiguousarray(left, np.float32), padded, result)
    return result[:, :columns]


def orthonormal(rows: Array) -> Array:
    """By modified Gram-Schmidt. The rows must be independent."""
    result = np.array(rows, np.float64, order="C")
    _orthonormalise(result)
    return result.astype(np.float32)


def solve(matrix: Array, targets: Array) -> Array:
    """By Gaussian elimination, for a matrix that is positive definite."""
    system = np.column_stack([matrix, targets]).astype(np.float64, order="C")
    _eliminate(system)
    return system[:, -1] / system.diagonal()


@kernel
def _multiply(left: Array, right: Array, result: Array) -> None:
    columns = right.shape[1]
    for start in range(0, columns, _LANES):
        for row in range(len(left)):
            total = convert(zeros(_LANES), np.float32)
            for inner in range(len(right)):
                total = total + load(right, inner * columns + start, _LANES) * left[row, inner]
            store(result, row * columns + start, total)


@inlined
def _dot(first: Array, second: Array) -> float:
    total = 0.0
    for index in range(len(first)):
        total += first[index] * second[index]
    return total


@inlined
def _subtract(row: Array, other: Array, times: float) -> None:
    for index in range(len(row)):
        row[index] -= times * other[index]


@kernel
def _orthonormalise(rows: Array) -> None:
    for index in range(len(rows)):
        row = rows[index]
        for earlier in range(index):
            _subtract(row, rows[earlier], _dot(row, rows[earlier]))
        size = math.sqrt(_dot(row, row))
        for column in range(len(row)):
            row[column] /= size


@kernel
def _eliminate(system: Array) -> None:
    for pivot in range(len(system)):
        for row in range(len(system)):
            if row != pivot:
                _subtract(system[row], system[pivot], system[row, pivot] / system[pivot, pivot])
