"""An evolution strategy with truncation selection: the (μ/μ, λ)-ES of Rechenberg and Schwefel.

All children are mutations of one parent, in pairs with opposite changes. They compete in heats,
each with an episode of its own. The average of the heats' winners is the next parent.
"""

import math
from collections.abc import Mapping

import numpy as np

from ai.brains import MAX_WEIGHT, Brain, Layered, weights_for
from ai.compiled import Array, kernel
from ai.method import Method
from ai.mlp import as_played
from ai.population import Individual, Lineage
from ai.rng import centred_uniform, fold_in, fold_in_each
from ai.settings import HEAT, SettingGroups, TruncationSettings
from ai.task import Spaces, Task, Variants

_LONGEST_GAP = 64  # generations between two candidates
_LINEAGE = Lineage(
    "Like all of its generation, it is the one parent with a random change to every weight. "
    "That parent is the average of the last generation's winners."
)


class TruncationEs(Method):
    def __init__(self, task: Task, spaces: Spaces, settings: SettingGroups, key: int) -> None:
        super().__init__(task, spaces, settings, key)
        own = self._settings = settings[TruncationSettings]
        self.population, self.trials = own.population, own.trials
        self._shape = spaces.layered(own.hidden, "rectified")
        self._parent = np.zeros(len(self._shape.weights), np.float32)
        self._average = self._parent.copy()  # of the recent parents, in which luck cancels

    def start_from(self, ancestor: Brain) -> None:
        self._parent[:] = self._average[:] = weights_for(self._shape, ancestor)

    def episode_keys(self, stream: int, first: int, last: int) -> Array:
        heats = fold_in_each(fold_in(stream, self.generation), 0, self.size // HEAT)
        return heats[np.arange(first, last) // HEAT]

    def ask(self, first: int, last: int) -> Variants:
        return Variants(self._shape, self._children(np.arange(first, last) % self.population))

    def tell(self, returns: Array) -> None:
        fitness = returns.reshape(self.trials, -1, HEAT).sum(axis=0)
        count = max(round(HEAT * self._settings.parent_share), 1)
        places = np.argsort(-fitness, axis=1, kind="stable")[:, :count]
        winners = places + HEAT * np.arange(len(places))[:, None]
        parent = self._children(winners.ravel()).sum(axis=0) / winners.size
        self._parent = parent.clip(-MAX_WEIGHT, MAX_WEIGHT)
        memory = 1 + self._settings.averaged * self.generation
        self._average += (self._parent - self._average) / memory

    def nominate(self) -> Layered | None:
        """The average moves ever more slowly, so it is validated ever more rarely."""
        if self.generation % min(2 ** (self.generation // 16).bit_length(), _LONGEST_GAP):
            return None
        return Variants(self._shape, as_played(self._average)[None]).network(0)

    def members(self, count: int) -> list[Individual]:
        return [each._replace(lineage=lambda: _LINEAGE) for each in super().members(count)]

    def state(self) -> dict[str, Array]:
        return {"parent": self._parent, "average": self._average}

    def restore(self, state: Mapping[str, Array]) -> None:
        for name, array in self.state().items():
            if state[name].shape != array.shape or not np.abs(state[name]).max() <= MAX_WEIGHT:
                raise ValueError("its weights do not fit its settings, or are not numbers")
            array[:] = state[name]

    def _children(self, members: Array) -> Array:
        own = self._settings
        size = own.mutation_size / math.sqrt(1 + self.generation / own.cooling)
        rows = np.empty((len(members), len(self._parent)), np.float32)
        _mutate(self._parent, members, size, fold_in(self.key, self.generation), rows)
        return rows


@kernel
def _mutate(parent: Array, members: Array, size: float, key: int, rows: Array) -> None:
    for row, member in enumerate(members):
        stream = fold_in(key, member // 2)
        signed = -size if member % 2 else size
        for index in range(len(parent)):
            rows[row, index] = parent[index] + signed * centred_uniform(stream, index)
