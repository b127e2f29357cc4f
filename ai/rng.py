"""Random numbers without state: the n-th number of a stream is a hash of its key and n.

Any number is also the key of a further stream, so a run's seed opens a tree of them. Work can then
be split among workers, or stopped and resumed, and still draw the same numbers.
"""

import math

import numpy as np

from ai.compiled import Array, inlined, kernel

# The constants of SplitMix64 (Steele, Lea and Flood, 2014; Stafford's variant 13).
_GAP = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MIX = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MIX = np.uint64(0x94D049BB133111EB)


@kernel
def fold_in(key: int, n: int) -> int:
    """The n-th 64 random bits of the stream `key`, as a signed number."""
    bits = np.uint64(key) + np.uint64(n + 1) * _GAP
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST_MIX
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND_MIX
    return np.int64(bits ^ (bits >> np.uint64(31)))  # type: ignore[return-value]


@inlined
def randint(key: int, n: int, limit: int) -> int:
    """A whole number from 0 to `limit` - 1."""
    return ((fold_in(key, n) >> 32) & 0xFFFFFFFF) * limit >> 32


@inlined
def uniform(key: int, n: int) -> float:
    """A number above 0, and at most 1."""
    return (((fold_in(key, n) >> 11) & (2**53 - 1)) + 1) / 2.0**53


@inlined
def centred_uniform(key: int, n: int) -> float:
    """With a mean of 0 and a variance of 1. Unlike `normal`, it is the same on every system."""
    return (uniform(key, n) - 0.5) * math.sqrt(12)


@inlined
def normal(key: int, n: int) -> float:
    radius = math.sqrt(-2 * math.log(uniform(key, 2 * n)))
    return radius * math.cos(math.tau * uniform(key, 2 * n + 1))


@kernel
def _fill(key: int, first: int, numbers: Array) -> None:
    for index in range(len(numbers)):
        numbers[index] = fold_in(key, first + index)


@kernel
def _fill_normally(key: int, numbers: Array) -> None:
    for index in range(len(numbers)):
        numbers[index] = normal(key, index)


@kernel
def _fill_uniformly(key: int, numbers: Array) -> None:
    for index in range(len(numbers)):
        numbers[index] = centred_uniform(key, index)


def uniform_noise(key: int, count: int) -> Array:
    numbers = np.empty(count)
    _fill_uniformly(key, numbers)
    return numbers


def normals(key: int, count: int) -> Array:
    numbers = np.empty(count)
    _fill_normally(key, numbers)
    return numbers


def fold_in_each(key: int, first: int, last: int) -> Array:
    """A stretch of the stream `key`."""
    numbers = np.empty(last - first, np.int64)
    _fill(key, first, numbers)
    return numbers
