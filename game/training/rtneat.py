"""rtNEAT in any world whose rules give `SENSORS` and `ACTIONS`, and whose agents play alone.

In a generation all members play one game, and some are then replaced.
"""

from collections.abc import Callable, Mapping

import numpy as np

from ai.brains import Brain, Graph
from ai.compiled import Array
from ai.rng import fold_in, fold_in_each
from ai.rtneat import RtNeat
from ai.settings import NeatSettings
from game.training.config import RunConfig
from game.training.evaluation import METHOD, TRAINING
from game.training.progress import MAX_SCORE, Outcome
from game.training.workers import share
from game.worlds.registry import WORLDS, build


class GameByGame:
    def __init__(self, config: RunConfig, workers: int) -> None:
        settings, shape = (
            config.learning[NeatSettings],
            Graph(config.rules.SENSORS, 0, config.rules.ACTIONS),
        )
        key = fold_in(config.seed, METHOD)
        self._evolution = RtNeat(settings, shape, key, maturity=settings.maturity)
        self._config, self._world, self._workers = config, WORLDS[config.world], workers
        self._scores = np.zeros(settings.population)
        self._generation = self._played = self._replaced = self.games = 0
        brain = self._evolution.members[0].brain
        # Compile now, so that it is not counted as training.
        build(self._world.scorer, config.rules, config.voting, brain)(fold_in_each(0, 0, 0))

    def begin(self, ancestor: Brain | None) -> Brain:
        if ancestor is not None:
            self._evolution.centre_on(ancestor)
        return self._evolution.members[0].brain

    def advance(self, go_on: Callable[[], bool], ticks: int | None) -> Outcome | None:
        evolution, size = self._evolution, len(self._scores)
        if self._played < size:
            reached = share([self._play] * self._workers, self._played, size, go_on)
            self.games, self._played = self.games + reached - self._played, reached
            if reached < size:
                return None
            evolution.credit(slice(None), self._fitness(self._scores))
        before, after = map(evolution.replacements_by, (self._generation, self._generation + 1))
        while self._replaced < after - before:
            if not go_on():
                return None
            evolution.replace()
            self._replaced += 1
        self._generation, self._played, self._replaced = self._generation + 1, 0, 0
        body = evolution.nominate()
        candidate = None if body is None else evolution.members[body].brain
        played = size * self._config.rules.length
        return Outcome(float(self._scores.mean()), played, candidate, species=evolution.census())

    def change(self, config: RunConfig) -> None:
        self._config = config
        self._evolution.reopen()

    def state(self) -> dict[str, Array]:
        counts = np.array([self._played, self._replaced])
        return {"evolution": self._evolution.state(), "scores": self._scores, "counts": counts}

    def restore(self, state: Mapping[str, Array], step: int) -> None:
        self._evolution.restore(state["evolution"])
        self._generation, (self._played, self._replaced) = step, map(int, state["counts"])
        self._scores[:] = state["scores"]
        in_range = 0 <= self._played <= len(self._scores) and self._replaced >= 0
        if not (in_range and np.abs(self._scores).max() <= MAX_SCORE):
            raise ValueError("its scores do not fit its settings")

    def _fitness(self, scores: Array) -> Array:
        return -scores if self._world.lower_is_better else scores

    def _play(self, first: int, last: int) -> None:
        config = self._config
        keys = fold_in_each(fold_in(config.seed, TRAINING), self._generation, self._generation + 1)
        for body in range(first, last):
            brain = self._evolution.members[body].brain
            self._scores[body] = build(self._world.scorer, config.rules, config.voting, brain)(
                keys
            )[0]
