"""Networks of any topology, compiled: running them, voting with them, and backpropagation.

Each view adds its inputs in its own order and its votes are rounded, so symmetry stays exact.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ai.brains import BIAS, MAX_WEIGHT, Graph
from ai.compiled import Array, aligned_zeros, called, inlined, kernel
from ai.symmetry import Symmetry
from ai.voting import BALLOT, NO_ACTION, VOTE_BITS

NOW, SPARE = 0, 1  # a network has two banks of values
_MAX_OUTPUT = 1000.0  # of a linear unit, so that votes fit 32 bits


class Graphs(NamedTuple):
    """Networks with the same inputs and outputs, and their working memory. One thread's."""

    inputs: int
    outputs: int
    recurrent: bool
    linear: bool  # whether outputs are left unsquashed
    voters: int  # how many of the views are asked
    symmetry: Symmetry
    nodes: Array  # by network: how many it has
    ends: Array  # [network, node]: where the links into it end
    sources: Array  # [network, link]
    weights: Array
    values: Array  # [network, bank, view, node]
    errors: Array  # by node
    ballots: Array  # [view, action]


def make_graphs(brains: Sequence[Graph], symmetry: Symmetry, voters: int) -> Graphs:
    """With fewer outputs than actions, each output is a switch and an action is their bits."""
    first, count, views = brains[0], len(brains), len(symmetry.sensors)
    nodes = max(brain.nodes for brain in brains) + 4  # room for children to grow
    links = max(len(brain.links) for brain in brains) + 16
    graphs = Graphs(
        inputs=first.inputs,
        outputs=first.outputs,
        recurrent=first.recurrent,
        linear=first.q is not None and first.q.outputs == "linear",
        voters=voters,
        symmetry=Symmetry(*(np.ascontiguousarray(table, np.uint32) for table in symmetry)),
        nodes=np.zeros(count, np.int64),
        ends=np.zeros((count, nodes), np.uint32),
        sources=np.zeros((count, links), np.uint32),
        weights=np.zeros((count, links)),
        values=aligned_zeros((count, 2, views, nodes), np.float64),
        errors=aligned_zeros(nodes, np.float64),
        ballots=aligned_zeros((views, BALLOT), np.int32),
    )
    graphs.ballots[:] = NO_ACTION
    for network, brain in enumerate(brains):
        load_graph(graphs, network, brain)
    return graphs


def has_room(graphs: Graphs, brain: Graph) -> bool:
    return brain.nodes <= graphs.ends.shape[1] and len(brain.links) <= graphs.sources.shape[1]


def load_graph(graphs: Graphs, network: int, brain: Graph) -> None:
    sources, targets, weights = np.array(brain.links).reshape(-1, 3).T
    graphs.nodes[network] = brain.nodes
    graphs.ends[network, : brain.nodes] = targets.searchsorted(np.arange(brain.nodes), "right")
    graphs.sources[network, : len(sources)] = sources
    graphs.weights[network, : len(weights)] = weights
    graphs.values[network] = 0


class Net:
    """One graph as a function from inputs to outputs, for tasks that are written in Python."""

    def __init__(self, brain: Graph) -> None:
        graphs = make_graphs([brain], Symmetry.plain(brain.inputs, brain.outputs), 1)
        self._arrays = graphs.ends[0, : brain.nodes], graphs.sources[0], graphs.weights[0]
        self._values, self._inputs = graphs.values[0, :, 0], slice(1, 1 + brain.inputs)
        self._outputs = slice(brain.nodes - brain.outputs, brain.nodes)
        self._details = 1 + brain.inputs, brain.nodes, brain.recurrent

    def __call__(self, inputs: Sequence[float]) -> list[float]:
        values = self._values[NOW]
        values[self._inputs] = inputs
        _run(*self._arrays, values, self._values[SPARE], *self._details)
        return values[self._outputs].tolist()


@inlined
def logistic(x: float) -> float:
    """1 / (1 + e**-x) within 1e-5. Unlike the C library's exp, it is the same everywhere."""
    x = min(max(x, -24.0), 24.0)
    even = 768 + x * x  # e**(x / 8) by its second Pade approximant
    rise, fall = even + 48 * x, even - 48 * x
    for _ in range(3):
        rise, fall = rise * rise, fall * fall
    return rise / (rise + fall)


@inlined
def _propagate(
    ends: Array,
    sources: Array,
    weights: Array,
    values: Array,
    spare: Array,
    first_unit: int,
    first_linear: int,
    recurrent: bool,
) -> None:
    values[BIAS] = 1
    signals = spare if recurrent else values
    for node in range(len(ends) if recurrent else 0):
        spare[node] = values[node]
    for node in range(first_unit, len(ends)):
        total = 0.0
        for link in range(ends[node - 1], ends[node]):
            total += weights[link] * signals[sources[link]]
        squashed = node < first_linear
        values[node] = logistic(total) if squashed else min(max(total, -_MAX_OUTPUT), _MAX_OUTPUT)


@kernel
def _run(*arguments: Array) -> None:
    _propagate(*arguments)  # type: ignore[arg-type]


@called
def poll(graphs: Graphs, network: int, sensors: Array, bank: int) -> None:
    """Run a network on each voting view of the sensors, and fill in the ballots."""
    nodes = graphs.nodes[network]
    first_output = nodes - graphs.outputs
    for view in range(graphs.voters):
        values = graphs.values[network, bank, view]
        for index in range(graphs.inputs):
            values[1 + index] = sensors[graphs.symmetry.sensors[view, index]]
        _propagate(
            graphs.ends[network, :nodes],
            graphs.sources[network],
            graphs.weights[network],
            values,
            graphs.values[network, SPARE, view],
            1 + graphs.inputs,
            first_output if graphs.linear else nodes,
            graphs.recurrent,
        )
        _fill_ballot(graphs, view, values[first_output:nodes])


@inlined
def _fill_ballot(graphs: Graphs, view: int, outputs: Array) -> None:
    actions = graphs.symmetry.actions[view]
    for choice in range(len(actions)):
        if len(outputs) == len(actions):
            vote = int(outputs[choice] * (1 << VOTE_BITS))
        else:
            # Summed over views, the best combination has each switch set by its mean.
            vote = 0
            for switch in range(len(outputs)):
                on = int(outputs[switch] * (1 << VOTE_BITS))
                vote += on if choice >> switch & 1 else (1 << VOTE_BITS) - on
        graphs.ballots[view, actions[choice]] = vote


@called
def backpropagate(
    graphs: Graphs, network: int, action: int, target: float, rate: float, discount: float
) -> None:
    """Move each view's present output for an action toward a target, by squared error."""
    nodes, errors = graphs.nodes[network], graphs.errors
    ends, sources, weights = graphs.ends[network], graphs.sources[network], graphs.weights[network]
    first_output = nodes - graphs.outputs
    for view in range(graphs.voters):
        values = graphs.values[network, NOW, view]
        for node in range(1 + graphs.inputs, first_output):
            errors[node] = 0
        for output in range(graphs.outputs):
            chosen = graphs.symmetry.actions[view, output] == action
            errors[first_output + output] = chosen * (target - values[first_output + output])
        for node in range(nodes - 1, graphs.inputs, -1):
            if errors[node]:
                linear = graphs.linear and node >= first_output
                blame = errors[node] * (1.0 if linear else values[node] * (1 - values[node]))
                for link in range(ends[node - 1], ends[node]):
                    source = sources[link]
                    if source > graphs.inputs:
                        errors[source] += discount * blame * weights[link]
                    moved = weights[link] + rate * blame * values[source]
                    weights[link] = min(max(moved, -MAX_WEIGHT), MAX_WEIGHT)
