"""A network with one hidden layer in fixed point, run on all views of the world at once.

Its sums are whole numbers, so they are exact in any order and on any processor. That lets the
weights be rearranged once for each view, in place of the sensors at every move. It is the fast
path for the common shape; `ai.graph` runs every other.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ai.bagging import BALLOT, VOTE_BITS
from ai.brains import MAX_WEIGHT, Layered, neuron_sizes
from ai.compiled import Array, aligned_zeros, inlined, kernel
from ai.settings import MAX_HIDDEN
from ai.simd import Vector, at_least, at_most, convert, dot_pairs, load, store
from ai.symmetry import Symmetry

SIGNAL_BITS = 9  # inputs and hidden units count in units of 2**-9
WEIGHT_BITS = 8
SUM_BITS = SIGNAL_BITS + WEIGHT_BITS
MAX_RECTIFIED = 16

_NARROW, _WIDE = 16, 64  # hidden units that are summed together
_FEW_VIEWS = 4  # ballots that are summed together
_MAX_INPUTS = 255
_NO_ACTION = -(2**31)


class Layer(NamedTuple):
    """Weights in the order that they are used, and where in the flat array each comes from."""

    weights: Array  # [pair of inputs, unit, 2]
    weight_sources: Array
    biases: Array
    bias_sources: Array


class Mlp(NamedTuple):
    """One network's weights and working memory. A thread needs its own."""

    rectified: bool  # whether hidden units are max(x, 0), not logistic
    first: Layer
    second: Layer
    rounded: Array  # the flat weights in fixed point, then a 0 for padding to read
    inputs: Array
    pairs: Array  # those of the inputs that are not both 0
    hidden: Array  # [pair of units, view, 2], flat and padded
    ballots: Array  # [view, action]


def can_run(brain: Layered) -> bool:
    shallow = isinstance(brain.hidden, int) and brain.hidden <= MAX_HIDDEN
    small = brain.inputs <= _MAX_INPUTS and brain.outputs <= BALLOT
    plain = brain.activation in ("logistic", "rectified") and brain.output == "logistic"
    return shallow and small and plain


def as_played(weights: Array) -> Array:
    """The weights as the network rounds them."""
    rounded = np.empty(len(weights), np.int16)
    _round_weights(weights.astype(np.float32), rounded)
    return rounded / np.float32(1 << WEIGHT_BITS)


def make_mlp(symmetry: Symmetry, hidden: int, *, rectified: bool = False) -> Mlp:
    """A network without weights. Inputs that share a sensor must find it always 0."""
    views, inputs = symmetry.sensors.shape
    outputs = symmetry.actions.shape[1]
    count = sum(neuron_sizes(inputs, hidden, outputs))
    into_hidden, into_outputs = np.split(np.arange(count), [hidden * (inputs + 1)])
    into_hidden, into_outputs = into_hidden.reshape(hidden, -1), into_outputs.reshape(outputs, -1)
    sensor_pairs, hidden_pairs = int(symmetry.sensors.max()) // 2 + 1, (hidden + 1) // 2
    lanes = -(-2 * hidden_pairs * views // _NARROW) * _NARROW

    first = np.full((2 * sensor_pairs + 1, lanes), count)  # [input or bias, unit]
    second = np.full((2 * hidden_pairs + 1, views * BALLOT), count)
    units = np.arange(hidden)
    for view, (sensors, actions) in enumerate(zip(symmetry.sensors, symmetry.actions, strict=True)):
        places = (units // 2 * views + view) * 2 + units % 2
        first[np.ix_([*sensors, -1], places)] = into_hidden.T
        second[np.ix_([*units, -1], view * BALLOT + actions)] = into_outputs.T
    return Mlp(
        rectified=rectified,
        first=_make_layer(first),
        second=_make_layer(second),
        rounded=aligned_zeros(count + 1, np.int16),
        inputs=aligned_zeros(2 * sensor_pairs + 2 * BALLOT, np.int16),  # room for a whole vector
        pairs=aligned_zeros(sensor_pairs + 1, np.uint32),
        hidden=aligned_zeros(lanes, np.int16),
        ballots=aligned_zeros((views, BALLOT), np.int32),
    )


def hidden_activations(network: Mlp, hidden: int) -> Array:
    """[view, unit]: the hidden layer at the last activation, from 0 to 1."""
    pairs, views = len(network.second.weights), len(network.ballots)
    by_pair = network.hidden[: pairs * views * 2].reshape(pairs, views, 2)
    return by_pair.transpose(1, 0, 2).reshape(views, -1)[:, :hidden] / (1 << SIGNAL_BITS)


def output_activations(network: Mlp, squashed: bool) -> Array:
    """[view, action]: the ballots of the last activation, from 0 to 1."""
    if squashed:
        return network.ballots / (1 << VOTE_BITS)
    shown: Array = 0.5 + 0.5 * np.tanh(network.ballots / (2 << SUM_BITS))
    return shown


def _make_layer(sources: Array) -> Layer:
    units = sources.shape[1]
    paired = sources[:-1].reshape(-1, 2, units).transpose(0, 2, 1)
    return Layer(
        weights=aligned_zeros(paired.shape, np.int16),
        weight_sources=paired.astype(np.uint16).ravel(),
        biases=aligned_zeros(units, np.int32),
        bias_sources=sources[-1].astype(np.uint16),
    )


@kernel
def _round_weights(weights: Array, rounded: Array) -> None:
    for index in range(len(weights)):
        weight = min(max(weights[index], -MAX_WEIGHT), MAX_WEIGHT)
        rounded[index] = np.rint(weight * (1 << WEIGHT_BITS))


@inlined
def _fill(layer: Layer, rounded: Array) -> None:
    for index in range(len(layer.weight_sources)):
        layer.weights.flat[index] = rounded[layer.weight_sources[index]]
    for unit in range(len(layer.biases)):
        layer.biases[unit] = rounded[layer.bias_sources[unit]] << SIGNAL_BITS


@kernel
def set_weights(network: Mlp, weights: Array) -> None:
    _round_weights(weights, network.rounded)
    _fill(network.first, network.rounded)
    _fill(network.second, network.rounded)
    for place in range(len(network.second.biases)):
        if network.second.bias_sources[place] == len(weights):
            network.second.biases[place] = _NO_ACTION


@inlined
def _logistic(sums: Vector, bits: int) -> Vector:
    """1 / (1 + e**-x) within 0.002, from e**x = ((16 + x) / (16 - x))**8, in units of 2**-bits."""
    limit = 12 << SUM_BITS
    x = convert(at_most(at_least(sums, -limit), limit), np.float32) * 2.0**-SUM_BITS
    rise, fall = x + 16, x - 16
    rise, fall = rise * rise, fall * fall
    rise, fall = rise * rise, fall * fall
    rise, fall = rise * rise, fall * fall
    return convert(rise * (1 << bits) / (rise + fall) + 0.5, np.int32)


@inlined
def _fire(sums: Vector, rectified: bool) -> Vector:
    if rectified:
        return at_most(at_least(sums >> WEIGHT_BITS, 0), MAX_RECTIFIED << SIGNAL_BITS)
    return _logistic(sums, SIGNAL_BITS)


def _weighted_sums(width: int, pairs_at_once: int) -> Callable[..., Vector]:
    """Compile the sums of `width` units, whose equal runs each read their own pair of signals."""
    weights_wide, signals_wide = 2 * width, 2 * pairs_at_once

    @inlined
    def sums(
        layer: Layer, unit: int, signals: Array, start: int, stride: int, pairs: Any
    ) -> Vector:
        units, total = layer.weights.shape[1], load(layer.biases, unit, width)
        for pair in pairs:
            weights = load(layer.weights, 2 * (pair * units + unit), weights_wide)
            total = total + dot_pairs(weights, load(signals, start + pair * stride, signals_wide))
        return total

    return sums


_wide_sums, _narrow_sums = _weighted_sums(_WIDE, 1), _weighted_sums(_NARROW, 1)
_few_ballots = _weighted_sums(_FEW_VIEWS * BALLOT, _FEW_VIEWS)
_one_ballot = _weighted_sums(BALLOT, 1)


@inlined
def activate(network: Mlp, squash: bool) -> None:
    """Fill each view's ballot from `inputs`. Unsquashed outputs rank the same, and cost less."""
    rectified, first, second, _, inputs, pairs, hidden, ballots = network
    units, views, count = len(first.biases), len(ballots), np.uint32(0)
    for pair in range(len(first.weights)):
        pairs[count] = pair
        count = np.uint32(count + (inputs[2 * pair] | inputs[2 * pair + 1] != 0))
    nonzero, every = pairs[:count], range(len(second.weights))
    for unit in range(0, units - _WIDE + 1, _WIDE):
        store(hidden, unit, _fire(_wide_sums(first, unit, inputs, 0, 2, nonzero), rectified))
    for unit in range(units - units % _WIDE, units, _NARROW):
        store(hidden, unit, _fire(_narrow_sums(first, unit, inputs, 0, 2, nonzero), rectified))
    for view in range(0, views - _FEW_VIEWS + 1, _FEW_VIEWS):
        few = _few_ballots(second, view * BALLOT, hidden, 2 * view, 2 * views, every)
        store(ballots, view * BALLOT, _logistic(few, VOTE_BITS) if squash else few)
    for view in range(views - views % _FEW_VIEWS, views):
        one = _one_ballot(second, view * BALLOT, hidden, 2 * view, 2 * views, every)
        store(ballots, view * BALLOT, _logistic(one, VOTE_BITS) if squash else one)
