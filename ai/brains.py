"""What drives an agent, as plain records that a file can hold."""

from typing import Annotated

from msgspec import Meta, Struct

MAX_WEIGHT = 64  # a layered network's sums fit 32 bits while its inputs add up to less than 255
MAX_HIDDEN = 100


def neuron_sizes(inputs: int, hidden: int, outputs: int) -> list[int]:
    """How many weights each unit of a layered network has, its bias included."""
    return [inputs + 1] * hidden + [hidden + 1] * outputs


class Layered(Struct, frozen=True, tag="layered", tag_field="kind", forbid_unknown_fields=True):
    """One hidden layer. `weights` has each hidden unit's inputs and bias, then each output's."""

    inputs: Annotated[int, Meta(ge=1, le=250)]
    hidden: Annotated[int, Meta(ge=1, le=MAX_HIDDEN)]
    outputs: Annotated[int, Meta(ge=1, le=8)]
    weights: tuple[float, ...]

    def __post_init__(self) -> None:
        needed = sum(neuron_sizes(self.inputs, self.hidden, self.outputs))
        if len(self.weights) != needed:
            raise ValueError(f"the network has {len(self.weights)} weights, and needs {needed}")
        for index, weight in enumerate(self.weights):
            if not abs(weight) <= MAX_WEIGHT:
                shown = str(weight).replace("nan", "NaN")
                raise ValueError(f"weight {index} is {shown}, not a number within ±{MAX_WEIGHT}")


class Script(Struct, frozen=True, tag="script", tag_field="kind", forbid_unknown_fields=True):
    """A behaviour that is written, not learned. Each world has its own."""

    name: str


Brain = Layered | Script
