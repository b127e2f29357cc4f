"""A whole method in one file: keep a random change to the weights if it plays no worse.

Copy it to `game/training/climb.py`, and add one entry to a world's `methods`:

    "climb": Method("Climb", "A hill climber", "game.training.climb:Climb",
                    ("game.training.climb:Stride",)),
"""

from collections.abc import Callable, Mapping
from typing import Annotated

import numpy as np
from msgspec import Meta

from ai.brains import MAX_WEIGHT, Brain, Graph
from ai.compiled import Array
from ai.rng import fold_in, fold_in_each, normals
from ai.settings import Settings
from game.training.config import RunConfig
from game.training.evaluation import METHOD, TRAINING
from game.training.progress import Outcome
from game.worlds.registry import WORLDS, build


class Stride(Settings, frozen=True):
    stride: Annotated[float, Meta(ge=0, le=10, description="size of a change")] = 1.0


class Climb:
    def __init__(self, config: RunConfig, workers: int) -> None:
        self._config, self._world, self._step, self.games = config, WORLDS[config.world], 0, 0
        self._weights = np.zeros((1 + config.rules.SENSORS, config.rules.ACTIONS))

    def begin(self, ancestor: Brain | None) -> Brain:
        if ancestor:
            raise ValueError("it always starts from nothing")
        return _brain(self._weights)

    def advance(self, go_on: Callable[[], bool], ticks: int | None) -> Outcome:
        config, kept, step = self._config, self._weights, self._step
        change = normals(fold_in(fold_in(config.seed, METHOD), step), kept.size).reshape(kept.shape)
        tried = (kept + config.learning[Stride].stride * change).clip(-MAX_WEIGHT, MAX_WEIGHT)
        game = fold_in_each(fold_in(config.seed, TRAINING), step, step + 1)
        old, new = (
            float(build(self._world.scorer, config.rules, config.voting, _brain(weights))(game)[0])
            for weights in (kept, tried)
        )
        self._weights = kept if self._world.is_better(old, new) else tried
        self._step, self.games = step + 1, self.games + 2
        return Outcome(new, 2 * config.rules.length, _brain(self._weights))

    def change(self, config: RunConfig) -> None:
        self._config = config

    def state(self) -> dict[str, Array]:
        return {"weights": self._weights}

    def restore(self, state: Mapping[str, Array], step: int) -> None:
        self._weights[:], self._step = state["weights"], step
        _brain(self._weights)  # which checks them


def _brain(weights: Array) -> Graph:
    sources, outputs = weights.shape
    links = tuple((i, sources + o, float(w)) for (i, o), w in np.ndenumerate(weights))
    return Graph(sources - 1, 0, outputs, links)
