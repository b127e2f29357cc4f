"""`best` in Legion II: actor-critic learning, with wider sensors and all 12 views voting."""

import functools
from collections.abc import Callable, Mapping

import numpy as np
from msgspec.structs import replace

from ai.actor_critic import Hyperparameters, make_rollout
from ai.adam import Adam
from ai.brains import Brain, Layered, neuron_sizes, weights_for
from ai.compiled import Array
from ai.mlp import as_played
from ai.rng import fold_in, normals
from ai.settings import GradientSettings
from game.training.config import RunConfig
from game.training.evaluation import METHOD, TRAINING
from game.training.progress import Outcome
from game.training.workers import share
from game.worlds.hexes.grid import ACTIONS, SENSORS, WIDE_SIZES
from game.worlds.legion.board import make_game, make_province
from game.worlds.legion.rollouts import play_rollout
from game.worlds.legion.teams import make_network_team

_UPDATES = 100  # in a round
# Some starts stop trying other moves before they have learned any. They then start over.
_FROZEN = 0.98
_PRACTICE_TURNS = 100  # short games have more openings, where garrisons are learned
_FIRST_SPREADS = (0.3, 0.02)  # into the hidden units, and into the outputs
_FIRST_BIAS = -0.7  # so that most hidden units start silent
_RATE_SHARES = (1.0, 0.2, 0.07)  # the same, and into the critic; later layers sum 12 views


class LegionBest:
    _adam: Adam

    def __init__(self, config: RunConfig, workers: int) -> None:
        self._config, self._settings = config, config.learning[GradientSettings]
        self._inputs = sum(WIDE_SIZES) if self._settings.sensors == "wide" else SENSORS
        hidden, self._turns = self._settings.hidden, min(config.rules.turns, _PRACTICE_TURNS)
        self._size, first = (
            sum(neuron_sizes(self._inputs, hidden, ACTIONS)),
            hidden * (self._inputs + 1),
        )
        self._parts = parts = [first, self._size - first, 1, hidden + 2]  # as a `Rollout` has them
        self._begin_attempt(0)
        weights = self._adam.weights
        self._shares = np.repeat([*_RATE_SHARES[:2], 0, _RATE_SHARES[2]], parts)
        self._gradients = np.zeros((self._settings.batch, len(weights)), np.float32)
        self._pillage = np.zeros((_UPDATES, self._settings.batch), np.int64)
        self._certainty = np.zeros(self._settings.batch)  # the mean chance of the likeliest move
        self._done = self.games = 0
        self._inherited = False  # an ancestor has already learned, so it is never started over
        self._jobs = [self._make_job() for _ in range(min(workers, self._settings.batch))]
        # Compile now, so that it is not counted as training.
        self._jobs[0](0, 1)
        Adam(weights).step(self._gradients, self._shares)

    def begin(self, ancestor: Brain | None) -> Brain:
        if ancestor is not None:
            weights = weights_for(self._brain(), ancestor)
            self._adam.weights[: self._size] = self._adam.average[: self._size] = weights
            self._inherited = True
        return self._brain()

    def advance(self, go_on: Callable[[], bool], ticks: int | None) -> Outcome | None:
        settings, adam = self._settings, self._adam
        while (done := share(self._jobs, self._done, settings.batch, go_on)) == settings.batch:
            rates = self._shares * settings.learning_rate * self._youth**0.5
            adam.step(self._gradients, rates, settings.weight_decay)
            self._done = 0
            self._count_games()
            if adam.steps % _UPDATES == 0:
                frozen = adam.steps == _UPDATES and self._certainty.min() > _FROZEN
                if frozen and not self._inherited:
                    self._begin_attempt(self._attempt + 1)
                short = replace(self._config.rules, turns=self._turns)
                score = short.score(float(self._pillage.mean()))
                return Outcome(score, self._pillage.size * self._turns, self._brain())
        self._done = done
        return None

    def change(self, config: RunConfig) -> None:
        """Its voting is fixed, so nothing can change."""

    def state(self) -> dict[str, Array]:
        return {
            **self._adam.state(),
            "attempt": np.array([self._attempt]),
            "inherited": np.array([self._inherited]),
            "certainty": self._certainty,
            "pillage": self._pillage,
            "gradients": self._gradients[: self._done],
        }

    def restore(self, state: Mapping[str, Array], step: int) -> None:
        self._adam.restore(state)
        self._attempt, self._certainty[:] = int(state["attempt"][0]), state["certainty"]
        self._inherited = bool(state.get("inherited", [False])[0])
        if not 0 <= self._attempt <= step:
            raise ValueError("it has started over more often than it could have")
        self._count_games()
        self._pillage[:], self._done = state["pillage"], len(state["gradients"])
        self._gradients[: self._done] = state["gradients"]
        if not np.isfinite(self._gradients).all():
            raise ValueError("its gradients are not numbers")

    @property
    def _youth(self) -> float:
        """From 1 toward 0. It follows the games, not the budget, so a run can be extended."""
        return 1 / (1 + self.games / self._settings.settling)

    @property
    def _updates(self) -> int:
        return self._attempt * _UPDATES + self._adam.steps

    def _begin_attempt(self, attempt: int) -> None:
        key = fold_in(self._config.seed, METHOD) ^ attempt
        weights = normals(key, sum(self._parts)) * np.repeat([*_FIRST_SPREADS, 0, 0], self._parts)
        weights[self._inputs : self._parts[0] : self._inputs + 1] += _FIRST_BIAS
        self._attempt, self._adam = attempt, Adam(weights, self._settings.averaged)

    def _count_games(self) -> None:
        turns = self._updates * self._settings.batch * self._turns
        self.games = turns // self._config.rules.turns

    def _make_job(self) -> Callable[[int, int], None]:
        rules, settings = self._config.rules, self._settings
        team = make_network_team(rules, self._brain(), self._config.voting)
        rollout, rewards = (
            make_rollout(team.network, self._turns * rules.legions),
            np.zeros(self._turns),
        )
        play = functools.partial(
            play_rollout, make_province(rules), make_game(rules), team, rollout
        )

        def job(first: int, last: int) -> None:
            adam, entropy = self._adam, settings.entropy * self._youth
            hyperparameters = Hyperparameters(
                float(settings.gamma), float(settings.trace_decay), entropy
            )
            for game in range(first, last):
                key, gradient = (
                    fold_in(fold_in(fold_in(self._config.seed, TRAINING), self._updates), game),
                    self._gradients[game],
                )
                self._pillage[adam.steps % _UPDATES, game] = play(
                    hyperparameters, adam.weights, key, rewards, gradient
                )
                self._certainty[game] = rollout.probabilities.max(axis=1).mean()

        return job

    def _brain(self) -> Layered:
        weights = as_played(self._adam.average[: self._size]).tolist()
        return Layered(self._inputs, self._settings.hidden, ACTIONS, tuple(weights), rectified=True)
