"""rtNEAT in Legion II, where newborn teams can be taught from a person's games."""

from collections.abc import Mapping, Sequence

import numpy as np

from ai.compiled import Array
from ai.settings import Teaching
from ai.teaching import taught
from game.legion.examples import examples_of
from game.legion.grid import SENSORS
from game.legion.replay import Replay
from game.legion.sensors import VIEWS
from game.training.recipe import Recipe
from game.training.rtneat import GameByGame


class LegionRtNeat(GameByGame):
    def __init__(self, recipe: Recipe, workers: int) -> None:
        super().__init__(recipe, workers)
        self._examples = examples_of([])

    def teach(self, replays: Sequence[Replay]) -> None:
        """Before the first step: every member, and each newborn, studies these games' moves."""
        self._hire_tutor(examples_of(replays))
        self._evolution.school()

    def state(self) -> dict[str, Array]:
        return super().state() | {"examples": self._examples}

    def restore(self, state: Mapping[str, Array], step: int) -> None:
        super().restore(state, step)
        examples = np.ascontiguousarray(state["examples"], np.float32)
        if examples.shape[1:] != (SENSORS + 1,) or not np.abs(examples).max(initial=0) < 100:
            raise ValueError("its examples are not sensors and moves")
        self._hire_tutor(examples)

    def _hire_tutor(self, examples: Array) -> None:
        self._examples, settings = examples, self._recipe.learning[Teaching]
        if len(examples):
            self._evolution.tutor = lambda brain, key: taught(brain, VIEWS, examples, settings, key)

    def _fitness(self, scores: Array) -> Array:
        return 100 - scores  # the share of the pillage that was prevented
