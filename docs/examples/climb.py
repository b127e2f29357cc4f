"""A whole method in one file: keep a random change to the weights if it plays no worse.

To offer it in every world, add its entry to `EVERYWHERE` in `game/worlds/methods.py`.
"""

from collections.abc import Mapping
from typing import Annotated

import numpy as np
from msgspec import Meta

from ai.brains import Layered
from ai.compiled import Array
from ai.method import Method
from ai.rng import fold_in, normals
from ai.settings import SettingGroups, Settings
from ai.task import Spaces, Task, Variants
from game.worlds.methods import MethodEntry


class Stride(Settings, frozen=True):
    stride: Annotated[float, Meta(ge=0, le=10, description="size of a change")] = 1.0


class Climb(Method):
    population = 2  # the network that is kept, and a changed copy

    def __init__(self, task: Task, spaces: Spaces, settings: SettingGroups, key: int) -> None:
        super().__init__(task, spaces, settings, key)
        self.stride = settings[Stride].stride
        self.shape = spaces.layered(hidden=4)
        self.kept = np.zeros(len(self.shape.weights))

    def changed(self) -> Array:
        change = normals(fold_in(self.key, self.generation), len(self.kept))
        return self.kept + self.stride * change

    def ask(self, first: int, last: int) -> Variants:
        return Variants(self.shape, np.array([self.kept, self.changed()])[first:last])

    def tell(self, returns: Array) -> None:
        if returns[1] >= returns[0]:
            self.kept = self.changed()

    def nominate(self) -> Layered:
        return self.ask(0, 1).network(0)

    def state(self) -> dict[str, Array]:
        return {"kept": self.kept}

    def restore(self, state: Mapping[str, Array]) -> None:
        self.kept[:] = state["kept"]


ENTRY = MethodEntry("Climb", "A hill climber", (Stride,), lambda: Climb)
