"""How a network meets an outside task: what it must know to act there without the task's code."""

import math
from typing import TYPE_CHECKING, Annotated, Any, Literal

from msgspec import Meta, Struct

if TYPE_CHECKING:
    from ai.symmetry import Symmetry

MAX_VIEWS = 16  # so that the views' votes add up within 32 bits
_Finite = Annotated[float, Meta(ge=-1e30, le=1e30)]
_Size = Annotated[int, Meta(ge=1, le=2**20)]
_Whole = Annotated[int, Meta(ge=-(2**40), le=2**40)]
_Shape = Annotated[tuple[_Size, ...], Meta(max_length=8)]
Table = tuple[tuple[int, ...], ...]


class Choices(Struct, frozen=True, tag="discrete", tag_field="kind", forbid_unknown_fields=True):
    """An action is one whole number, or an array of them. Each combination has an output."""

    counts: tuple[_Size, ...]
    starts: tuple[_Whole, ...]
    shape: _Shape = ()
    dtype: Annotated[str, Meta(pattern=r"^(u?int(8|16|32|64)|bool)\Z")] = "int64"  # of an array

    def __post_init__(self) -> None:
        if not len(self.counts) == len(self.starts) == math.prod(self.shape):
            raise ValueError("the actions do not fit their shape")

    @property
    def outputs(self) -> int:
        return math.prod(self.counts)

    def action(self, choice: Any) -> Any:
        """What an output's number stands for, or an array of them."""
        if not self.shape:
            return choice + self.starts[0]
        import numpy as np

        parts = np.transpose(np.unravel_index(choice, self.counts)) + self.starts
        return parts.astype(self.dtype).reshape(*np.shape(choice), *self.shape)


class Ranges(Struct, frozen=True, tag="continuous", tag_field="kind", forbid_unknown_fields=True):
    """An action is an array of numbers between bounds. Each number has an output."""

    lows: tuple[_Finite, ...]
    highs: tuple[_Finite, ...]
    shape: _Shape
    dtype: Literal["float16", "float32", "float64"] = "float32"

    def __post_init__(self) -> None:
        if not len(self.lows) == len(self.highs) == math.prod(self.shape):
            raise ValueError("the actions do not fit their shape")

    @property
    def outputs(self) -> int:
        return len(self.lows)


class Interface(Struct, frozen=True, forbid_unknown_fields=True):
    """An input is its observation less the mean, over the spread."""

    means: tuple[_Finite, ...]
    spreads: tuple[Annotated[float, Meta(ge=1e-30, le=1e30)], ...]
    actions: Choices | Ranges
    rewards: tuple[_Finite, _Finite] = (0.0, 1.0)  # what a Q-learner counts as 0 and as 1
    observed: Literal["array", "number", "nested"] = "array"  # a number is made one-hot
    first_observation: _Whole = 0  # if it is a number
    views: tuple[Table, Table, Table, Table] | None = None  # the tables of a `Symmetry`

    def __post_init__(self) -> None:
        if len(self.means) != len(self.spreads) or not self.rewards[0] < self.rewards[1]:
            raise ValueError("its scaling is wrong")
        if self.views:
            self.symmetry.check_fit(len(self.means), self.actions.outputs, self.continuous)

    @property
    def continuous(self) -> bool:
        return isinstance(self.actions, Ranges)

    @property
    def symmetry(self) -> "Symmetry":
        from ai.symmetry import Symmetry  # NumPy is slow to import

        if self.views:
            return Symmetry(*self.views)
        return Symmetry.plain(len(self.means), self.actions.outputs)
