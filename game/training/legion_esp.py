"""ESP in Legion II: in each trial, all the networks play the same game."""

import functools
from collections.abc import Callable, Mapping

import numpy as np

from ai.brains import Brain, Layered, neuron_sizes, weights_for
from ai.cancellation import in_stretches
from ai.compiled import Array
from ai.esp import Esp
from ai.mlp import as_played
from ai.rng import fold_in, fold_in_each
from ai.settings import EspSettings
from game.training.config import RunConfig
from game.training.evaluation import METHOD, TRAINING
from game.training.progress import Outcome
from game.training.workers import share
from game.worlds.hexes.grid import ACTIONS, SENSORS
from game.worlds.legion.board import Game, make_game, make_province
from game.worlds.legion.teams import NetworkTeam, make_network_team
from game.worlds.legion.turn import STRETCH, play_networks


class LegionEsp:
    def __init__(self, config: RunConfig, workers: int) -> None:
        settings = config.learning[EspSettings]
        self._workers, self._hidden = workers, settings.hidden
        sizes = neuron_sizes(SENSORS, self._hidden, ACTIONS)
        self._esp = Esp(settings, sizes, fold_in(config.seed, METHOD))
        self._pillage = np.zeros(self._esp.size, np.int64)
        self._done = self.games = 0
        self.change(config)
        # Compile now, so that it is not counted as training.
        self._jobs[0](0, 0)
        Esp(EspSettings(population=2, trials=1), [2], 0).tell(self._pillage[:2])

    def begin(self, ancestor: Brain | None) -> Brain:
        if ancestor is not None:
            weights = weights_for(self._brain(self._esp.pool[0]), ancestor)
            self._esp.centre_on(np.array(weights, np.float32))
        return self._brain(self._esp.pool[0])

    def advance(self, go_on: Callable[[], bool], ticks: int | None) -> Outcome | None:
        reached = share(self._jobs, self._done, self._esp.size, go_on)
        self.games += reached - self._done
        self._done = reached % self._esp.size
        if reached < self._esp.size:
            return None
        population_score = self._config.rules.score(float(self._pillage.mean()))
        ticks = self._esp.size * self._config.rules.turns
        return Outcome(population_score, ticks, self._brain(self._esp.tell(self._pillage)))

    def change(self, config: RunConfig) -> None:
        """Scores under two kinds of voting do not compare, so the generation starts over."""
        self._config, self._done = config, 0
        shape = self._brain(self._esp.pool[0])
        self._jobs = [
            functools.partial(
                self._play,
                make_game(config.rules),
                make_network_team(config.rules, shape, config.voting),
            )
            for _ in range(self._workers)
        ]

    def state(self) -> dict[str, Array]:
        return {"pool": self._esp.pool, "pillage": self._pillage[: self._done]}

    def restore(self, state: Mapping[str, Array], step: int) -> None:
        pool, pillage = state["pool"], state["pillage"]
        if (pool.shape, pool.dtype) != (self._esp.pool.shape, self._esp.pool.dtype):
            raise ValueError("its population does not fit its settings")
        if not np.isfinite(pool).all():
            raise ValueError("its population has a NaN or infinite weight")
        if pillage.ndim != 1 or len(pillage) >= self._esp.size:
            raise ValueError("its scores do not fit its settings")
        self._esp.restore(np.ascontiguousarray(pool), step)
        self._done = len(pillage)
        self._pillage[: self._done] = pillage

    def _play(self, game: Game, team: NetworkTeam, first: int, last: int) -> None:
        esp, config = self._esp, self._config
        trials = fold_in_each(
            fold_in(fold_in(config.seed, TRAINING), esp.generation), 0, esp.settings.trials
        )
        keys = trials[np.arange(first, last) // esp.settings.population]
        weights, pillage = esp.networks(first, last), self._pillage[first:last]
        province = make_province(config.rules)
        for some, start, end in in_stretches(len(keys), config.rules.turns, STRETCH):
            play_networks(
                province, game, team, weights[some], keys[some], start, end, pillage[some]
            )

    def _brain(self, weights: Array) -> Layered:
        return Layered(SENSORS, self._hidden, ACTIONS, tuple(as_played(weights).tolist()))
