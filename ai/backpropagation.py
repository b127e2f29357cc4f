"""Backpropagation in a batch of graphs, compiled."""

import numpy as np

from ai.brains import MAX_WEIGHT
from ai.compiled import Array, inlined, outlined
from ai.graph import BLOCK, LOGISTIC, NOW, GraphBatch
from ai.simd import Vector, at_least, at_most, convert, load, store, sum_across, zeros

_ONLY = np.eye(BLOCK, dtype=np.float32)


@inlined
def _slope(values: Vector) -> Vector:
    """Of logistic units, from their values."""
    return values - values * values


@inlined
def backpropagate(
    batch: GraphBatch, network: int, action: int, target: float, rate: float, discount: float
) -> None:
    """Move each view's present output for an action toward a target, by squared error.

    The hidden units must be logistic, and the outputs logistic or linear.
    """
    weights, linked, deltas = batch.weights[network], batch.linked[network], batch.deltas
    hidden, rows, layout = batch.hidden[network], weights.shape[1], batch.layout
    blocks, first_hidden = (layout.places + hidden + BLOCK - 1) // BLOCK, 1 + layout.inputs
    nothing = convert(zeros(BLOCK), np.float32)
    for view in range(batch.voters):
        values, chosen = batch.values[network, NOW, view], 0
        for output in range(layout.outputs):
            chosen = output if batch.actions[view, output] == action else chosen
        own = chosen & -BLOCK
        error = load(_ONLY, (chosen - own) * BLOCK, BLOCK) * (target - values[chosen])
        if layout.output == LOGISTIC:
            error = error * _slope(load(values, own, BLOCK))
        for block in range(blocks):
            store(deltas, block * BLOCK, error if block * BLOCK == own else nothing)
        if hidden:
            _pass_back(weights, values, deltas, layout.places, first_hidden, hidden, discount)
        for block in range(blocks):
            step = load(deltas, block * BLOCK, BLOCK) * rate
            for source in range(first_hidden + hidden):
                at = (block * rows + source) * BLOCK
                change = step * values[np.uint32(layout.places + source)] * load(linked, at, BLOCK)
                moved = load(weights, at, BLOCK) + change
                store(weights, at, at_most(at_least(moved, -MAX_WEIGHT), MAX_WEIGHT))


@outlined
def _pass_back(
    weights: Array,
    values: Array,
    deltas: Array,
    places: int,
    first: int,
    hidden: int,
    discount: float,
) -> None:
    """Fill in the hidden units' deltas from the outputs'. `first` is the first one's node."""
    for unit in range(hidden - 1, -1, -1):
        passed, own = convert(zeros(BLOCK), np.float32), places + unit - unit % BLOCK
        for column in range(0, places + hidden, BLOCK):
            row = load(weights, column * weights.shape[1] + (first + unit) * BLOCK, BLOCK)
            passed = passed + row * load(deltas, column, BLOCK)
        share = load(_ONLY, unit % BLOCK * BLOCK, BLOCK) * discount
        share = share * _slope(load(values, first + own, BLOCK))
        store(deltas, own, load(deltas, own, BLOCK) + sum_across(passed) * share)
