"""Networks of any topology, compiled: running them, voting with them, and backpropagation.

Units are summed eight at a time, so the weights are a matrix with 0 for each absent link. Its first
block of eight columns is the outputs, and the others are the hidden units. Each view adds its
inputs in its own order and its votes are rounded, so symmetry stays exact.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ai.brains import BIAS, MAX_WEIGHT, Graph
from ai.compiled import Array, aligned_zeros, inlined, kernel
from ai.simd import Vector, at_least, at_most, convert, load, store, sum_across, zeros
from ai.symmetry import Symmetry
from ai.voting import BALLOT, NO_ACTION, VOTE_BITS

NOW, SPARE = 0, 1  # a network has two banks of values
BLOCK = 8
_MAX_OUTPUT = 1000  # of a linear unit, so that votes fit 32 bits
_ONLY = np.eye(BLOCK, dtype=np.float32)


class GraphBatch(NamedTuple):
    """Networks with the same inputs and outputs, and their working memory. One thread's."""

    inputs: int
    outputs: int
    recurrent: bool
    linear: bool  # whether outputs are left unsquashed
    voters: int  # how many of the views are asked
    symmetry: Symmetry
    hidden: Array  # by network: how many units
    weights: Array  # [network, block, source node, unit]
    linked: Array  # the same: 1 where there is a link
    values: Array  # [network, bank, view]: a block of outputs, then the other nodes in order
    deltas: Array  # by column of the weights
    ballots: Array  # [view, action]


def make_batch(brains: Sequence[Graph], symmetry: Symmetry, voters: int) -> GraphBatch:
    """With fewer outputs than actions, each output is a switch and an action is their bits."""
    first, count, views = brains[0], len(brains), len(symmetry.sensors)
    blocks = 2 + max(brain.hidden for brain in brains) // BLOCK
    sources = 1 + first.inputs + (blocks - 1) * BLOCK
    graphs = GraphBatch(
        inputs=first.inputs,
        outputs=first.outputs,
        recurrent=first.recurrent,
        linear=first.q is not None and first.q.outputs == "linear",
        voters=voters,
        symmetry=Symmetry(*(np.ascontiguousarray(table, np.uint32) for table in symmetry)),
        hidden=np.zeros(count, np.int64),
        weights=aligned_zeros((count, blocks, sources, BLOCK), np.float32),
        linked=aligned_zeros((count, blocks, sources, BLOCK), np.float32),
        values=aligned_zeros((count, 2, views, BLOCK + sources), np.float32),
        deltas=aligned_zeros(blocks * BLOCK, np.float32),
        ballots=aligned_zeros((views, BALLOT), np.int32),
    )
    graphs.ballots[:] = NO_ACTION
    for network, brain in enumerate(brains):
        load_graph(graphs, network, brain)
    return graphs


def has_room(graphs: GraphBatch, brain: Graph) -> bool:
    return BLOCK + brain.hidden <= len(graphs.deltas)


def load_graph(graphs: GraphBatch, network: int, brain: Graph) -> None:
    places = _places(brain)
    graphs.hidden[network] = brain.hidden
    graphs.weights[network] = graphs.linked[network] = graphs.values[network] = 0
    graphs.weights[network][places] = [weight for _, _, weight in brain.links]
    graphs.linked[network][places] = 1


def learned_graph(graphs: GraphBatch, network: int, brain: Graph) -> Graph:
    """A loaded graph, with its weights as they are now."""
    pairs = zip(brain.links, graphs.weights[network][_places(brain)].tolist(), strict=True)
    return replace(brain, links=tuple((source, to, weight) for (source, to, _), weight in pairs))


def signals_of(graphs: GraphBatch, network: int, brain: Graph) -> Array:
    """[view, node]: the values at the last poll."""
    values = graphs.values[network, NOW, : graphs.voters]
    others = values[:, BLOCK : BLOCK + brain.nodes - brain.outputs]
    return np.hstack([others, values[:, : brain.outputs]])


def _places(brain: Graph) -> tuple[Array, Array, Array]:
    sources, targets = (np.array([link[end] for link in brain.links], int) for end in (0, 1))
    unit = targets - 1 - brain.inputs
    column = np.where(unit < brain.hidden, BLOCK + unit, unit - brain.hidden)
    return column // BLOCK, sources, column % BLOCK


class Net:
    """One graph as a function from inputs to outputs, for tasks that are written in Python."""

    def __init__(self, brain: Graph) -> None:
        if brain.q:
            raise ValueError("a Net gets no rewards, so it cannot learn; give it a graph without q")
        graphs = make_batch([brain], Symmetry.plain(brain.inputs, brain.outputs), 1)
        self._brain = brain
        self._weights = graphs.weights[0]
        self._values, self._spare = graphs.values[0, :, 0]

    def __call__(self, inputs: Sequence[float] | Array) -> list[float]:
        brain, values = self._brain, self._values
        given = np.asarray(inputs, np.float32)
        if given.shape != (brain.inputs,):
            raise ValueError(f"this network takes {brain.inputs} inputs, not shape {given.shape}")
        values[BLOCK + 1 : BLOCK + 1 + brain.inputs] = given
        _propagate(
            self._weights, values, self._spare, brain.inputs, brain.hidden, brain.recurrent, False
        )
        return values[: brain.outputs].tolist()


@inlined
def logistic(x: Vector) -> Vector:
    """1 / (1 + e**-x) within 1e-5. Unlike the C library's exp, it is the same everywhere."""
    x = at_most(at_least(x, -24), 24)
    even = x * x + 768  # e**(x / 8) by its second Pade approximant
    rise, fall = even + x * 48, even - x * 48
    for _ in range(3):
        rise, fall = rise * rise, fall * fall
    return rise / (rise + fall)


@inlined
def _sums(weights: Array, block: int, values: Array, sources: int) -> Vector:
    total = convert(zeros(BLOCK), np.float32)
    for source in range(sources):
        row = load(weights, (block * weights.shape[1] + source) * BLOCK, BLOCK)
        total = total + row * values[np.uint32(BLOCK + source)]
    return total


@kernel
def _propagate(
    weights: Array,
    values: Array,
    spare: Array,
    inputs: int,
    hidden: int,
    recurrent: bool,
    linear: bool,
) -> None:
    values[BLOCK + BIAS] = 1
    sources, signals = 1 + inputs + hidden, spare if recurrent else values
    for index in range(BLOCK + sources if recurrent else 0):
        spare[index] = values[index]
    for first in range(1 + inputs, sources, BLOCK):
        block = 1 + (first - 1 - inputs) // BLOCK
        total = _sums(weights, block, signals, sources if recurrent else first)
        store(values, BLOCK + first, logistic(total))
        # A hidden unit may feed later ones of its own block.
        for source in range(first, first if recurrent else min(first + BLOCK, sources) - 1):
            row = load(weights, (block * weights.shape[1] + source) * BLOCK, BLOCK)
            total = total + row * values[BLOCK + source]
            store(values, BLOCK + first, logistic(total))
    total = _sums(weights, 0, signals, sources)
    store(
        values,
        0,
        at_most(at_least(total, -_MAX_OUTPUT), _MAX_OUTPUT) if linear else logistic(total),
    )


@inlined
def forward(graphs: GraphBatch, network: int, sensors: Array, bank: int) -> None:
    """Run a network on each voting view of the sensors, and fill in the ballots."""
    weights, hidden = graphs.weights[network], graphs.hidden[network]
    for view in range(graphs.voters):
        values, spare = graphs.values[network, bank, view], graphs.values[network, SPARE, view]
        for index in range(graphs.inputs):
            values[np.uint32(BLOCK + 1 + index)] = sensors[graphs.symmetry.sensors[view, index]]
        _propagate(weights, values, spare, graphs.inputs, hidden, graphs.recurrent, graphs.linear)
        _fill_ballot(graphs, view, values)


@inlined
def _fill_ballot(graphs: GraphBatch, view: int, outputs: Array) -> None:
    actions = graphs.symmetry.actions[view]
    for choice in range(len(actions)):
        if graphs.outputs == len(actions):
            vote = int(outputs[choice] * (1 << VOTE_BITS))
        else:
            # Summed over views, the best combination has each switch set by its mean.
            vote = 0
            for switch in range(graphs.outputs):
                on = int(outputs[switch] * (1 << VOTE_BITS))
                vote += on if choice >> switch & 1 else (1 << VOTE_BITS) - on
        graphs.ballots[view, actions[choice]] = vote


@inlined
def _slope(values: Vector) -> Vector:
    return values - values * values


@inlined
def backpropagate(
    graphs: GraphBatch, network: int, action: int, target: float, rate: float, discount: float
) -> None:
    """Move each view's present output for an action toward a target, by squared error."""
    weights, linked, deltas = graphs.weights[network], graphs.linked[network], graphs.deltas
    hidden, rows = graphs.hidden[network], weights.shape[1]
    blocks, first_hidden = 1 + (hidden + BLOCK - 1) // BLOCK, 1 + graphs.inputs
    nothing = convert(zeros(BLOCK), np.float32)
    for view in range(graphs.voters):
        values, chosen = graphs.values[network, NOW, view], 0
        for output in range(graphs.outputs):
            chosen = output if graphs.symmetry.actions[view, output] == action else chosen
        error = load(_ONLY, chosen * BLOCK, BLOCK) * (target - values[chosen])
        store(deltas, 0, error if graphs.linear else error * _slope(load(values, 0, BLOCK)))
        for block in range(1, blocks):
            store(deltas, block * BLOCK, nothing)
        for unit in range(hidden - 1, -1, -1):
            passed, own = nothing, BLOCK + unit - unit % BLOCK
            for block in range(blocks):
                row = load(weights, (block * rows + first_hidden + unit) * BLOCK, BLOCK)
                passed = passed + row * load(deltas, block * BLOCK, BLOCK)
            share = load(_ONLY, unit % BLOCK * BLOCK, BLOCK) * discount
            share = share * _slope(load(values, first_hidden + own, BLOCK))
            store(deltas, own, load(deltas, own, BLOCK) + sum_across(passed) * share)
        for block in range(blocks):
            step = load(deltas, block * BLOCK, BLOCK) * rate
            for source in range(first_hidden + hidden):
                at = (block * rows + source) * BLOCK
                change = step * values[np.uint32(BLOCK + source)] * load(linked, at, BLOCK)
                moved = load(weights, at, BLOCK) + change
                store(weights, at, at_most(at_least(moved, -MAX_WEIGHT), MAX_WEIGHT))
