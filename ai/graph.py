"""Networks of any topology, compiled: running them, and voting with them.

Units are summed eight at a time, so the weights are a matrix with 0 for each absent link:

    weights[block, source node, unit]    blocks:  | outputs … | hidden units … |
    values                               places:  | outputs … | bias, inputs, hidden units |

The outputs are padded to whole blocks, and take `places` places in all. Each view adds its inputs
in its own order and its votes are rounded, so symmetry stays exact.
"""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple, get_args

import numpy as np
from msgspec.structs import replace

from ai.bagging import NO_ACTION, VOTE_BITS, places_for
from ai.brains import BIAS, Activation, Graph, Layered, Network, layered_ends
from ai.compiled import Array, aligned_zeros, inlined, kernel
from ai.simd import Vector, at_least, at_most, convert, load, store, zeros
from ai.symmetry import Symmetry

NOW, SPARE = 0, 1  # a network has two banks of values
BLOCK = 8
LOGISTIC, RECTIFIED, CLAMPED, LINEAR = range(4)  # in the order of `Activation`
MAX_OUTPUT = 1000  # of an unbounded unit, so that votes fit 32 bits


class Layout(NamedTuple):
    """What all the networks of a batch have in common."""

    inputs: int
    outputs: int
    places: int
    recurrent: bool
    activation: int
    output: int


class GraphBatch(NamedTuple):
    """Networks with the same layout, and their working memory. A thread needs its own."""

    layout: Layout
    voters: int  # how many of the views are asked
    scales: bool  # whether the gains and offsets change anything
    signed: bool  # whether a vote is a continuous action from -1 to 1, and not a score
    mask_at: int  # where the sensors end with a 0 for each action that is ruled out, if above 0
    sensors: Array  # [view, input]: the sensor that it reads
    gains: Array  # the same: what that is multiplied by
    offsets: Array  # by input: what is then added
    actions: Array  # [view, output]: the action that it votes for
    action_signs: Array
    hidden: Array  # by network: how many units
    weights: Array  # [network, block, source node, unit]
    linked: Array  # the same: 1 where there is a link
    values: Array  # [network, bank, view, place]
    deltas: Array  # by column of the weights
    ballots: Array  # [view, action]


def make_batch(brains: Sequence[Network], symmetry: Symmetry, voters: int) -> GraphBatch:
    """With fewer outputs than actions, each output is a switch and an action is their bits."""
    batch = empty_batch(brains[0], len(brains), max(b.units for b in brains), symmetry, voters)
    for network, brain in enumerate(brains):
        load_graph(batch, network, brain)
    return batch


def empty_batch(
    like: Network, count: int, units: int, symmetry: Symmetry, voters: int
) -> GraphBatch:
    """With room for `count` networks of up to `units` hidden units."""
    layout, views, interface = _layout_of(like), len(symmetry), like.interface
    room = BLOCK * (1 + units // BLOCK)
    blocks, sources = (layout.places + room) // BLOCK, 1 + like.inputs + room
    sensors = symmetry.sensors[:, : like.inputs]
    gains, offsets = symmetry.sensor_signs[:, : like.inputs], np.zeros(like.inputs)
    if interface:
        gains = gains / interface.spreads
        offsets = -np.divide(interface.means, interface.spreads)
    ballots = aligned_zeros((views, places_for(symmetry.actions.shape[1])), np.int32)
    ballots[:] = NO_ACTION
    return GraphBatch(
        layout=layout,
        voters=voters,
        scales=bool((gains != 1).any() or offsets.any()),
        signed=bool(interface and interface.continuous),
        mask_at=like.inputs if interface and not interface.continuous else 0,
        sensors=np.ascontiguousarray(sensors, np.uint32),
        gains=np.ascontiguousarray(gains, np.float32),
        offsets=offsets.astype(np.float32),
        actions=np.ascontiguousarray(symmetry.actions, np.uint32),
        action_signs=np.ascontiguousarray(symmetry.action_signs, np.int32),
        hidden=np.zeros(count, np.int64),
        weights=aligned_zeros((count, blocks, sources, BLOCK), np.float32),
        linked=aligned_zeros((count, blocks, sources, BLOCK), np.float32),
        values=aligned_zeros((count, 2, views, layout.places + sources), np.float32),
        deltas=aligned_zeros(blocks * BLOCK, np.float32),
        ballots=ballots,
    )


def has_room(batch: GraphBatch, brain: Network) -> bool:
    return batch.layout.places + brain.units <= len(batch.deltas)


def load_graph(batch: GraphBatch, network: int, brain: Network) -> None:
    places = _places(brain)
    batch.hidden[network] = brain.units
    batch.weights[network] = batch.linked[network] = batch.values[network] = 0
    batch.weights[network][places] = brain.weights
    batch.linked[network][places] = 1


def load_rows(batch: GraphBatch, shape: Network, rows: Array) -> None:
    """Into an empty batch: networks of one shape, each with a row of weights. None can learn."""
    batch.hidden[:] = shape.units
    batch.weights[:, *_places(shape)] = rows


def learned_graph(batch: GraphBatch, network: int, brain: Graph) -> Graph:
    """A loaded graph, with its weights as they are now."""
    pairs = zip(brain.links, batch.weights[network][_places(brain)].tolist(), strict=True)
    return replace(brain, links=tuple((source, to, weight) for (source, to, _), weight in pairs))


def signals_of(batch: GraphBatch, network: int) -> Array:
    """[view, node]: the values after the last `forward`."""
    layout, values = batch.layout, batch.values[network, NOW, : batch.voters]
    end = layout.places + 1 + layout.inputs + batch.hidden[network]
    return np.hstack([values[:, layout.places : end], values[:, : layout.outputs]])


def _layout_of(brain: Network) -> Layout:
    q = brain.q if isinstance(brain, Graph) else None
    return Layout(
        inputs=brain.inputs,
        outputs=brain.outputs,
        places=places_for(brain.outputs),
        recurrent=isinstance(brain, Graph) and brain.recurrent,
        activation=get_args(Activation).index(brain.activation),
        output=get_args(Activation).index(q.outputs if q else brain.output),
    )


def _places(brain: Network) -> tuple[Array, Array, Array]:
    """Where each link's weight lies in the matrix."""
    if isinstance(brain, Layered):
        sources, targets = _layered_ends(brain.inputs, brain.layers, brain.outputs)
    else:
        sources, targets = (np.array([link[end] for link in brain.links], int) for end in (0, 1))
    unit = targets - 1 - brain.inputs
    column = np.where(unit < brain.units, places_for(brain.outputs) + unit, unit - brain.units)
    return column // BLOCK, sources, column % BLOCK


@functools.lru_cache(maxsize=8)
def _layered_ends(inputs: int, layers: tuple[int, ...], outputs: int) -> Array:
    return np.transpose(layered_ends(inputs, layers, outputs))


class Net:
    """One network as a function from inputs to outputs, for tasks that are written in Python."""

    def __init__(self, brain: Network) -> None:
        if isinstance(brain, Graph) and brain.q:
            raise ValueError("a Net gets no rewards, so it cannot learn; give it a graph without q")
        batch = make_batch([brain], Symmetry.plain(brain.inputs, brain.outputs), 1)
        self.brain = brain
        self._layout = batch.layout
        self._scaling = batch.gains[0], batch.offsets
        self._values, spare = batch.values[0, :, 0]
        layout: Any = tuple(batch.layout)  # numba is slow to check a named tuple's type
        self._arguments = layout, brain.units, batch.weights[0], self._values, spare

    def __call__(self, inputs: Sequence[float] | Array) -> list[float]:
        layout, values = self._layout, self._values
        given = np.asarray(inputs, np.float32)
        if given.shape != (layout.inputs,):
            raise ValueError(f"this network takes {layout.inputs} inputs, not shape {given.shape}")
        if self.brain.interface:
            given = given * self._scaling[0] + self._scaling[1]
        values[layout.places + 1 : layout.places + 1 + layout.inputs] = given
        _propagate(*self._arguments)
        return values[: layout.outputs].tolist()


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
def _activated(sums: Vector, activation: int) -> Vector:
    if activation == LOGISTIC:
        return logistic(sums)
    high = 1 if activation == CLAMPED else MAX_OUTPUT
    low = 0 if activation == RECTIFIED else -high
    return at_most(at_least(sums, low), high)


@inlined
def _sums(weights: Array, block: int, values: Array, start: int, sources: int) -> Vector:
    total = convert(zeros(BLOCK), np.float32)
    for source in range(sources):
        row = load(weights, (block * weights.shape[1] + source) * BLOCK, BLOCK)
        total = total + row * values[np.uint32(start + source)]
    return total


@kernel
def _propagate(layout: Layout, hidden: int, weights: Array, values: Array, spare: Array) -> None:
    inputs, outputs, places, recurrent, activation, output = layout
    values[places + BIAS] = 1
    sources, signals = 1 + inputs + hidden, values
    if recurrent:
        signals = spare
        for index in range(places + sources):
            spare[index] = values[index]
    block = places // BLOCK
    for first in range(1 + inputs, sources, BLOCK):
        total = _sums(weights, block, signals, places, sources if recurrent else first)
        store(values, places + first, _activated(total, activation))
        if not recurrent:
            # A hidden unit may feed later ones of its own block.
            for source in range(first, min(first + BLOCK, sources) - 1):
                row = load(weights, (block * weights.shape[1] + source) * BLOCK, BLOCK)
                total = total + row * values[places + source]
                store(values, places + first, _activated(total, activation))
        block += 1
    for first in range(0, outputs, BLOCK):
        total = _sums(weights, first // BLOCK, signals, places, sources)
        store(values, first, _activated(total, output))


@inlined
def forward(batch: GraphBatch, network: int, sensors: Array, bank: int) -> None:
    """Run a network on each voting view of the sensors, and fill in the ballots."""
    weights, hidden, layout = batch.weights[network], batch.hidden[network], batch.layout
    for view in range(batch.voters):
        values, spare = batch.values[network, bank, view], batch.values[network, SPARE, view]
        inputs = values[layout.places + 1 :]
        for index in range(np.uint32(layout.inputs)):
            inputs[index] = sensors[batch.sensors[view, index]]
        if batch.scales:
            _scale(inputs, batch.gains[view], batch.offsets)
        _propagate(layout, hidden, weights, values, spare)
        if batch.signed:
            _fill_signed_ballot(batch, view, values)
        else:
            _fill_ballot(batch, view, values)
        if batch.mask_at:
            _rule_out(batch.ballots[view], sensors[batch.mask_at :])


@inlined
def _scale(inputs: Array, gains: Array, offsets: Array) -> None:
    for index in range(len(gains)):
        inputs[index] = inputs[index] * gains[index] + offsets[index]


@inlined
def _rule_out(ballot: Array, mask: Array) -> None:
    for action in range(len(mask)):
        if not mask[action]:
            ballot[action] = NO_ACTION


@inlined
def _fill_ballot(batch: GraphBatch, view: int, outputs: Array) -> None:
    actions, one = batch.actions[view], 1 << VOTE_BITS
    for choice in range(len(actions)):
        if batch.layout.outputs == len(actions):
            vote = int(outputs[choice] * one)
        else:
            # Summed over views, the best combination has each switch set by its mean.
            vote = 0
            for switch in range(batch.layout.outputs):
                on = int(outputs[switch] * one)
                vote += on if choice >> switch & 1 else one - on
        batch.ballots[view, actions[choice]] = vote


@inlined
def _fill_signed_ballot(batch: GraphBatch, view: int, outputs: Array) -> None:
    one = 1 << VOTE_BITS
    for output in range(batch.layout.outputs):
        vote = int(outputs[output] * one)
        vote = 2 * vote - one if batch.layout.output == LOGISTIC else min(max(vote, -one), one)
        batch.ballots[view, batch.actions[view, output]] = vote * batch.action_signs[view, output]
