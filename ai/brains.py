"""What drives an agent, as plain records that a file can hold."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct

from ai.interface import Interface
from ai.limits import check_limits
from ai.settings import Adaptation, QSettings

MAX_WEIGHT = 64  # that learning reaches; a fixed-point network's sums then fit 32 bits
MAX_GRAPH_WEIGHT = 1000  # leaves room for a converted network's steeper units
MAX_INPUTS, MAX_OUTPUTS = 4096, 1024
MAX_UNITS, MAX_LINKS = 120, 5000  # that an evolving graph grows to
MAX_WEIGHTS = 200_000
BIAS = 0  # the node that is always 1

Link = tuple[int, int, float]  # from a node, to a node, with a weight
Activation = Literal["logistic", "rectified", "clamped", "linear"]  # clamped is from -1 to 1
_Inputs = Annotated[int, Meta(ge=1, le=MAX_INPUTS)]
_Outputs = Annotated[int, Meta(ge=1, le=MAX_OUTPUTS)]
_Width = Annotated[int, Meta(ge=1, le=1024)]


def neuron_sizes(inputs: int, hidden: int | Sequence[int], outputs: int) -> list[int]:
    """How many weights each unit of a layered network has, its bias included."""
    widths = [inputs, *(hidden if isinstance(hidden, Sequence) else [hidden]), outputs]
    return [before + 1 for before, width in itertools.pairwise(widths) for _ in range(width)]


class _Network(Struct, frozen=True, kw_only=True, tag_field="kind", forbid_unknown_fields=True):
    """Nodes are numbered: the bias, the inputs, the hidden units, then the outputs."""

    activation: Activation = "logistic"  # of the hidden units
    output: Activation = "logistic"
    sensors: Annotated[str, Meta(max_length=40)] = "paper"  # which of its world's sets it reads
    interface: Interface | None = None  # for an outside task

    def _check(self, inputs: int, outputs: int, weights: Iterable[float], limit: int) -> None:
        check_limits(self, "inputs", "hidden", "outputs", "activation", "output")
        interface = self.interface
        if interface and (len(interface.means), interface.actions.outputs) != (inputs, outputs):
            raise ValueError("the network does not fit its observations and actions")
        for index, weight in enumerate(weights):
            if not abs(weight) <= limit:
                shown = str(weight).replace("nan", "NaN")
                raise ValueError(f"weight {index} is {shown}, not a number within ±{limit}")


class Layered(_Network, frozen=True, tag="layered"):
    """A multilayer perceptron. `weights` has each unit's inputs and then its bias, unit by unit."""

    inputs: _Inputs
    hidden: _Width | Annotated[tuple[_Width, ...], Meta(max_length=16)]  # one layer, or any number
    outputs: _Outputs
    weights: tuple[float, ...]

    def __post_init__(self) -> None:
        self._check(self.inputs, self.outputs, self.weights, MAX_WEIGHT)
        needed = sum(neuron_sizes(self.inputs, self.hidden, self.outputs))
        if needed > MAX_WEIGHTS:
            raise ValueError(f"the network has {needed:,} weights, of at most {MAX_WEIGHTS:,}")
        if len(self.weights) != needed:
            raise ValueError(f"the network has {len(self.weights)} weights, and needs {needed}")

    @property
    def layers(self) -> tuple[int, ...]:
        """The widths of the hidden layers."""
        return self.hidden if isinstance(self.hidden, tuple) else (self.hidden,)

    @property
    def units(self) -> int:
        return sum(self.layers)

    @property
    def links(self) -> tuple[Link, ...]:
        """The same network, as a `Graph` has it."""
        pairs = layered_ends(self.inputs, self.layers, self.outputs)
        return tuple((*pair, weight) for pair, weight in zip(pairs, self.weights, strict=True))


def layered_ends(inputs: int, layers: tuple[int, ...], outputs: int) -> list[tuple[int, int]]:
    """The source and the target of each weight of a layered network."""
    edges = itertools.accumulate((inputs, *layers, outputs), initial=1)
    nodes = [range(*pair) for pair in itertools.pairwise(edges)]
    return [
        (source, target)
        for sources, targets in itertools.pairwise(nodes)
        for target in targets
        for source in (*sources, BIAS)
    ]


class Graph(_Network, frozen=True, tag="graph"):
    """Any topology.

    In a recurrent graph links carry the last tick's signals; in any other they lead to later
    nodes. None starts at an output. With `q`, the weights go on learning during a life.
    """

    inputs: _Inputs
    hidden: Annotated[int, Meta(ge=0, le=1024)]
    outputs: _Outputs
    links: tuple[Link, ...] = ()
    recurrent: bool = False
    q: QSettings | None = None
    adaptation: Adaptation | None = None

    def __post_init__(self) -> None:
        self._check(self.inputs, self.outputs, self.weights, MAX_GRAPH_WEIGHT)
        if len(self.links) > MAX_WEIGHTS:
            raise ValueError(f"a graph has at most {MAX_WEIGHTS:,} links")
        first_output = 1 + self.inputs + self.hidden
        targets = range(1 + self.inputs, first_output + self.outputs)
        for source, to, _ in self.links:
            forward = self.recurrent or source < to
            if not (to in targets and 0 <= source < first_output and forward):
                raise ValueError(f"the link from node {source} to node {to} is out of place")
        if len({link[:2] for link in self.links}) < len(self.links):
            raise ValueError("two links join the same nodes")
        if self.recurrent and self.q:
            raise ValueError("a recurrent network cannot learn by Q-learning")

    @property
    def units(self) -> int:
        return self.hidden

    @property
    def weights(self) -> tuple[float, ...]:
        return tuple(weight for _, _, weight in self.links)


class Script(Struct, frozen=True, tag="script", tag_field="kind", forbid_unknown_fields=True):
    """A behaviour that is written, not learned: one of its world's own, or a user's Python file."""

    name: Annotated[str, Meta(max_length=300)]

    @property
    def is_file(self) -> bool:
        return ".py" in self.name


Network = Layered | Graph
Brain = Layered | Graph | Script


def is_file(brain: Brain) -> bool:
    """Whether it is a user's Python file."""
    return isinstance(brain, Script) and brain.is_file


def weights_for(shape: Layered, brain: Brain) -> tuple[float, ...]:
    """A brain's weights. Raises ValueError unless it has that shape."""
    if not isinstance(brain, Layered) or _kind_of(brain) != _kind_of(shape):
        raise ValueError("its network is of another kind")
    if brain.layers != shape.layers:
        raise ValueError(f"it has {brain.hidden or 0} hidden units, not {shape.hidden or 0}")
    return brain.weights


def _kind_of(network: Layered) -> tuple[object, ...]:
    return network.inputs, network.outputs, network.activation, network.output, network.sensors
