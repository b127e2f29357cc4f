"""rtNEAT in Legion II, where newborn teams can be taught from a person's games."""

from collections.abc import Mapping, Sequence

import numpy as np

from ai.compiled import Array
from ai.imitation import imitate
from ai.settings import Teaching
from game.training.config import RunConfig
from game.training.rtneat import GameByGame
from game.worlds.hexes.grid import SENSORS
from game.worlds.legion.demonstrations import examples_of
from game.worlds.legion.replay import Replay
from game.worlds.legion.sensors import VIEWS


class LegionRtNeat(GameByGame):
    def __init__(self, config: RunConfig, workers: int) -> None:
        super().__init__(config, workers)
        self._examples = examples_of([])

    def teach(self, replays: Sequence[Replay]) -> None:
        """Before the first step: every member, and each newborn, studies these games' moves."""
        self._set_teacher(examples_of(replays))
        self._evolution.teach_all()

    def state(self) -> dict[str, Array]:
        return super().state() | {"examples": self._examples}

    def restore(self, state: Mapping[str, Array], step: int) -> None:
        super().restore(state, step)
        examples = np.ascontiguousarray(state["examples"], np.float32)
        if examples.shape[1:] != (SENSORS + 1,) or not np.abs(examples).max(initial=0) < 100:
            raise ValueError("its examples are not sensors and moves")
        self._set_teacher(examples)

    def _set_teacher(self, examples: Array) -> None:
        self._examples, settings = examples, self._config.learning[Teaching]
        if len(examples):
            self._evolution.teacher = lambda brain, key: imitate(
                brain, VIEWS, examples, settings, key
            )

    def _fitness(self, scores: Array) -> Array:
        return 100 - scores  # the share of the pillage that was prevented
