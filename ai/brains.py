"""What drives an agent, as plain records that a file can hold."""

from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta, Struct

from ai.limits import check_limits
from ai.settings import MAX_HIDDEN, Adaptation, QSettings

MAX_WEIGHT = 64  # a layered network's sums fit 32 bits while its inputs add up to less than 255
MAX_UNITS, MAX_LINKS = 120, 5000
BIAS = 0  # the node that is always 1

Link = tuple[int, int, float]  # from a node, to a node, with a weight


def neuron_sizes(inputs: int, hidden: int, outputs: int) -> list[int]:
    """How many weights each unit of a layered network has, its bias included."""
    return [inputs + 1] * hidden + [hidden + 1] * outputs


def _check(weights: Iterable[float]) -> None:
    for index, weight in enumerate(weights):
        if not abs(weight) <= MAX_WEIGHT:
            shown = str(weight).replace("nan", "NaN")
            raise ValueError(f"weight {index} is {shown}, not a number within ±{MAX_WEIGHT}")


class Layered(Struct, frozen=True, tag="layered", tag_field="kind", forbid_unknown_fields=True):
    """One hidden layer. `weights` has each hidden unit's inputs and bias, then each output's."""

    inputs: Annotated[int, Meta(ge=1, le=250)]
    hidden: Annotated[int, Meta(ge=1, le=MAX_HIDDEN)]
    outputs: Annotated[int, Meta(ge=1, le=8)]
    weights: tuple[float, ...]
    rectified: bool = False  # whether hidden units are max(x, 0), not logistic

    def __post_init__(self) -> None:
        check_limits(self, "inputs", "hidden", "outputs")
        needed = sum(neuron_sizes(self.inputs, self.hidden, self.outputs))
        if len(self.weights) != needed:
            raise ValueError(f"the network has {len(self.weights)} weights, and needs {needed}")
        _check(self.weights)

    @property
    def links(self) -> tuple[Link, ...]:
        """With nodes numbered as a `Graph` has them."""
        inputs = range(1, 1 + self.inputs)
        hidden = range(inputs.stop, inputs.stop + self.hidden)
        outputs = range(hidden.stop, hidden.stop + self.outputs)
        pairs = [
            (source, target)
            for sources, targets in ((inputs, hidden), (hidden, outputs))
            for target in targets
            for source in (*sources, BIAS)
        ]
        return tuple((*pair, weight) for pair, weight in zip(pairs, self.weights, strict=True))


class Graph(Struct, frozen=True, tag="graph", tag_field="kind", forbid_unknown_fields=True):
    """Any topology. The nodes are the bias, the inputs, the hidden units, then the outputs.

    In a recurrent graph links carry the last tick's signals; in any other they lead to later
    nodes. None starts at an output. With `q`, the weights go on learning during a life.
    """

    inputs: Annotated[int, Meta(ge=1, le=250)]
    hidden: Annotated[int, Meta(ge=0, le=MAX_UNITS)]
    outputs: Annotated[int, Meta(ge=1, le=8)]
    links: Annotated[tuple[Link, ...], Meta(max_length=2 * MAX_LINKS)] = ()
    recurrent: bool = False
    q: QSettings | None = None
    adaptation: Adaptation | None = None
    appraises: bool = False  # whether its inputs are a memory of one option at a time

    def __post_init__(self) -> None:
        check_limits(self, "inputs", "hidden", "outputs")
        if len(self.links) > 2 * MAX_LINKS:
            raise ValueError(f"a graph has at most {2 * MAX_LINKS:,} links")
        first_output, units = self.nodes - self.outputs, range(1 + self.inputs, self.nodes)
        for source, to, _ in self.links:
            if not (to in units and 0 <= source < first_output and (self.recurrent or source < to)):
                raise ValueError(f"the link from node {source} to node {to} is out of place")
        if len({link[:2] for link in self.links}) < len(self.links):
            raise ValueError("two links join the same nodes")
        if self.recurrent and self.q:
            raise ValueError("a recurrent network cannot learn by Q-learning")
        _check(weight for _, _, weight in self.links)

    @property
    def nodes(self) -> int:
        return 1 + self.inputs + self.hidden + self.outputs


class Script(Struct, frozen=True, tag="script", tag_field="kind", forbid_unknown_fields=True):
    """A behaviour that is written, not learned. Each world has its own."""

    name: str


Brain = Layered | Graph | Script


def weights_for(shape: Layered, brain: Brain) -> tuple[float, ...]:
    """A brain's weights. Raises ValueError unless it has that shape."""
    if not (
        isinstance(brain, Layered)
        and (brain.inputs, brain.rectified) == (shape.inputs, shape.rectified)
    ):
        raise ValueError("its network is of another kind")
    if brain.hidden != shape.hidden:
        raise ValueError(f"it has {brain.hidden} hidden units, not {shape.hidden}")
    return brain.weights
