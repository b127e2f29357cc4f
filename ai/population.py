"""A population's members, as the window shows them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ai.brains import Network
from ai.compiled import Array

FIRST_PARENT, SECOND_PARENT, MUTATED, NEW = range(4)  # where a weight came from


class Lineage(NamedTuple):
    story: str  # of its parents and its mutations, in a sentence or two
    sources: Array = np.zeros(0, int)  # by weight


FOUNDER = Lineage("It is one of the first, and has no parents in this run.")
UNRECORDED = Lineage("Its parents are not on record.")


class Individual(NamedTuple):
    """A member as it is at one moment."""

    serial: int  # no other member of the run has it
    network: Network
    number: int  # that it is shown with: its place in its generation, or in the order of births
    species: int | None = None
    age: float | None = None  # in episodes
    fitness: float | None = None
    lineage: Callable[[], Lineage] = lambda: UNRECORDED  # slow, and any thread may call it
