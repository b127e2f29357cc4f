"""For self-play: a few of a run's earlier candidates, which training goes on meeting.

Against the newest alone, a population could go round in circles, as stone, paper and scissors do.
"""

from collections.abc import Mapping

import msgspec
import numpy as np

from ai.brains import Brain, Network, Script
from ai.compiled import Array
from game.training.archive import shortest_reign
from game.worlds.world import Rules

_SIZE = 12


class Pool:
    def __init__(self) -> None:
        self._by_step: dict[int, Network] = {}

    @property
    def rivals(self) -> tuple[Network, ...]:
        """Oldest first."""
        return tuple(self._by_step.values())

    def add(self, step: int, brain: Brain) -> None:
        assert not isinstance(brain, Script)
        self._by_step[step] = brain
        if len(self._by_step) > _SIZE:
            # The oldest gives way once it dates from the run's first tenth.
            oldest = next(iter(self._by_step))
            del self._by_step[oldest if 10 * oldest < step else shortest_reign(self._by_step)]

    def state(self) -> dict[str, Array]:
        if not self._by_step:
            return {}
        return {"rivals": np.frombuffer(msgspec.msgpack.encode(self._by_step), np.uint8)}

    def restore(self, state: Mapping[str, Array], rules: Rules) -> None:
        if "rivals" in state:
            rivals = msgspec.msgpack.decode(state["rivals"].tobytes(), type=dict[int, Network])
            if not all(step > 0 and rules.fits(rival) for step, rival in rivals.items()):
                raise ValueError("an earlier candidate does not fit its world")
            self._by_step = rivals
