"""A symmetry as data: how each view of the world rearranges the sensors and the actions."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ai.compiled import Array


class Symmetry(NamedTuple):
    """One row a view. The first view is the world as it is."""

    sensors: Array  # [view, input]: the sensor that the network's input reads
    actions: Array  # [view, output]: the action that the network's output votes for

    @classmethod
    def plain(cls, inputs: int, actions: int) -> "Symmetry":
        """One view, for a world that has no symmetry."""
        return cls(np.arange(inputs)[None], np.arange(actions)[None])

    def only(self, views: Sequence[int]) -> "Symmetry":
        return Symmetry(self.sensors[list(views)], self.actions[list(views)])
