"""A symmetry as data: how each view of the world rearranges the sensors and the actions."""

import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ai.interface import MAX_VIEWS, Table

if TYPE_CHECKING:
    from ai.settings import Voting


class Symmetry:
    """One row a view. The first view is the world as it is.

    In view v, input i is sensor `sensors[v, i]` times `sensor_signs[v, i]`, and output o votes for
    action `actions[v, o]`, times `action_signs[v, o]` if actions are continuous.
    """

    def __init__(
        self,
        sensors: ArrayLike,
        actions: ArrayLike,
        sensor_signs: ArrayLike | None = None,
        action_signs: ArrayLike | None = None,
    ) -> None:
        self.sensors = _table("sensors", sensors)
        self.actions = _table("actions", actions)
        if len(self.sensors) != len(self.actions):
            raise ValueError("sensors and actions need a permutation of 0, 1, 2 … for each view")
        self.sensor_signs = _signs("sensor_signs", sensor_signs, self.sensors)
        self.action_signs = _signs("action_signs", action_signs, self.actions)

    def __len__(self) -> int:
        return len(self.sensors)

    def __repr__(self) -> str:
        return f"<Symmetry of {len(self)} views>"

    @classmethod
    def plain(cls, inputs: int, actions: int) -> "Symmetry":
        """One view, for a world that has no symmetry."""
        return cls(np.arange(inputs)[None], np.arange(actions)[None])

    @property
    def tables(self) -> tuple[Table, Table, Table, Table]:
        """As plain data, in the constructor's order."""
        sensors, actions, sensor_signs, action_signs = (
            tuple(map(tuple, table.tolist())) for table in self._arrays
        )
        return sensors, actions, sensor_signs, action_signs

    def only(self, views: Sequence[int]) -> "Symmetry":
        return Symmetry(*(table[list(views)] for table in self._arrays))

    def voters(self, voting: "Voting") -> list[int]:
        """The views that vote. Mirror images make up the second half of a symmetry's views."""
        if voting.vote == "none":
            return [0]
        return [0, len(self) // 2] if voting.symmetry == "mirror" else list(range(len(self)))

    def check_permutations(self) -> None:
        for name, table in (("sensors", self.sensors), ("actions", self.actions)):
            if (np.sort(table) != np.arange(table.shape[1])).any():
                raise ValueError(f"{name} needs a permutation of 0, 1, 2 … for each view")

    def check_fit(self, inputs: int, outputs: int, continuous: bool) -> None:
        """Raises ValueError unless voting by these views makes such a network exactly symmetric."""
        sizes = self.sensors.shape[1], self.actions.shape[1]
        if sizes != (inputs, outputs):
            raise ValueError(
                f"the symmetry is for {sizes[0]} sensors and {sizes[1]} actions, "
                f"not {inputs} and {outputs}"
            )
        if len(self) > MAX_VIEWS:
            raise ValueError(f"a symmetry has at most {MAX_VIEWS} views")
        if not continuous and self.action_signs.min() < 0:
            raise ValueError("discrete actions can swap places, but cannot change their sign")
        self.check_permutations()
        # Both tables as one permutation, in which -n stands for item n with its sign changed.
        places = 1 + np.hstack([self.sensors, inputs + self.actions])
        views = places * np.hstack([self.sensor_signs, self.action_signs])
        known = {view.tobytes() for view in views}
        if (views[0] != np.sort(places[0])).any() or len(known) < len(views):
            raise ValueError("the first view must be the world as it is, and no view may repeat")
        for first, second in itertools.product(views, repeat=2):
            if (first[abs(second) - 1] * np.sign(second)).tobytes() not in known:
                raise ValueError("the views are no group: one after another must give a third")

    @property
    def _arrays(self) -> tuple[NDArray[Any], ...]:
        return self.sensors, self.actions, self.sensor_signs, self.action_signs


def _table(name: str, rows: Any) -> NDArray[Any]:
    try:
        table = np.array(rows)
    except ValueError:  # rows of different lengths
        table = np.array([])
    if table.ndim != 2 or not table.size or table.dtype.kind not in "iu":
        raise ValueError(f"{name} needs a permutation of 0, 1, 2 … for each view")
    return table.astype(np.int64)


def _signs(name: str, rows: ArrayLike | None, table: NDArray[Any]) -> NDArray[Any]:
    signs = np.ones_like(table) if rows is None else np.array(rows)
    if signs.shape != table.shape or (abs(signs) != 1).any():
        raise ValueError(f"{name} needs a 1 or a -1 for each entry of its table")
    return signs.astype(np.int64)
