"""Round by round: actor-critic learning, from batches of practice games."""

import functools
from collections.abc import Callable, Mapping

import numpy as np

from ai.adam import Adam
from ai.brains import Brain, Layered, weights_for
from ai.compiled import Array
from ai.mlp import as_played
from ai.rng import fold_in, normals
from ai.settings import GradientSettings
from ai.task import GradientTask, Hyperparameters, RolloutPlayer, Variants
from game.training.config import RunConfig
from game.training.evaluator import Evaluator
from game.training.progress import MAX_SCORE, Outcome
from game.training.trainers.trainer import Trainer
from game.training.workers import share

_UPDATES = 100  # in a round
# Some starts stop trying other moves before they have learned any. They then start over.
_FROZEN = 0.98
_FIRST_BIAS = -0.7  # so that most hidden units start silent
# By part of the flat weights: into the hidden units, into the outputs, a spare 0, into the critic.
_FIRST_SPREADS = (0.3, 0.02, 0, 0)
_RATE_SHARES = (1.0, 0.2, 0, 0.07)  # later layers sum all the views


class GradientTrainer(Trainer):
    _adam: Adam

    def __init__(self, config: RunConfig, evaluator: Evaluator, like: Brain | None) -> None:
        super().__init__(config, evaluator, like)
        assert isinstance(evaluator.task, GradientTask)
        self._task = evaluator.task
        self._settings = config.learning[GradientSettings]
        hidden, batch = self._settings.hidden, self._settings.batch
        self._shape = self._task.spaces_with(self._settings.sensors).layered(hidden, "rectified")
        self._size = len(self._shape.weights)
        into_hidden = hidden * (self._shape.inputs + 1)
        self._parts = [into_hidden, self._size - into_hidden, 1, hidden + 2]
        self._begin_attempt(0)
        self._inherited = False  # an ancestor has already learned, so it is never started over
        self._gradients = np.zeros((batch, sum(self._parts)), np.float32)
        self._scores = np.zeros((_UPDATES, batch))
        self._certainty = np.zeros(batch)  # the mean chance of the likeliest move
        self._played = 0  # of this update's games
        self._hire_players()
        # Compile now, so that it is not counted as training.
        self._jobs[0](0, 1)
        Adam(self._adam.weights).step(self._gradients, self._rates())

    @property
    def moment(self) -> int:
        return self._adam.steps % _UPDATES

    def begin(self, ancestor: Brain | None) -> Brain:
        if ancestor is not None:
            weights = weights_for(self._shape, ancestor)
            self._adam.weights[: self._size] = self._adam.average[: self._size] = weights
            self._inherited = True
        return self._brain()

    def advance(self, go_on: Callable[[], bool], limit: int | None) -> Outcome | None:
        settings, adam = self._settings, self._adam
        end = self.moment + (limit or _UPDATES)
        while True:
            self._played = share(self._jobs, self._played, settings.batch, go_on)
            if self._played < settings.batch:
                return None
            adam.step(self._gradients, self._rates(), settings.weight_decay)
            self._played = 0
            self._count_games()
            if self.moment == 0:
                break
            if self.moment == end:
                return None
        if adam.steps == _UPDATES and self._certainty.min() > _FROZEN and not self._inherited:
            self._begin_attempt(self._attempt + 1)
        played = self._scores.size * self._task.rollout_length
        return Outcome(float(self._scores.mean()), played, self._brain())

    def change(self, config: RunConfig) -> None:
        super().change(config)
        self._hire_players()
        self._played = 0

    def state(self) -> dict[str, Array]:
        return self._adam.state() | {
            "attempt": np.array([self._attempt]),
            "inherited": np.array([self._inherited]),
            "certainty": self._certainty,
            "rollout_scores": self._scores,
            "gradients": self._gradients[: self._played],
        }

    def restore(self, state: Mapping[str, Array], step: int) -> None:
        self._adam.restore(state)
        self._attempt = int(state["attempt"][0])
        if not 0 <= self._attempt <= step:
            raise ValueError("it has started over more often than it could have")
        self._inherited = bool(state["inherited"][0])
        self._certainty[:] = state["certainty"]
        self._scores[:] = state["rollout_scores"]
        self._played = len(state["gradients"])
        self._gradients[: self._played] = state["gradients"]
        if not (np.isfinite(self._gradients).all() and np.abs(self._scores).max() <= MAX_SCORE):
            raise ValueError("its gradients or scores are not numbers")
        self._count_games()

    @property
    def _youth(self) -> float:
        """From 1 toward 0. It follows the games, not the budget, so a run can be extended."""
        return 1 / (1 + self.games / self._settings.settling)

    @property
    def _updates(self) -> int:
        return self._attempt * _UPDATES + self._adam.steps

    def _hire_players(self) -> None:
        assert isinstance(self.evaluator.task, GradientTask)
        self._task = self.evaluator.task
        count = min(self.evaluator.workers, self._settings.batch)
        players = [self._task.rollout_player(self._shape) for _ in range(count)]
        self._jobs = [functools.partial(self._play, player) for player in players]

    def _rates(self) -> Array:
        return (
            np.repeat(_RATE_SHARES, self._parts) * self._settings.learning_rate * self._youth**0.5
        )

    def _begin_attempt(self, attempt: int) -> None:
        spreads = np.repeat(_FIRST_SPREADS, self._parts)
        row = self._shape.inputs + 1
        weights = normals(self.method_key ^ attempt, len(spreads)) * spreads
        weights[row - 1 : self._parts[0] : row] += _FIRST_BIAS
        self._attempt = attempt
        self._adam = Adam(weights, self._settings.averaged)

    def _count_games(self) -> None:
        """As whole games, though practice games may be shorter."""
        ticks = self._updates * self._settings.batch * self._task.rollout_length
        self.games = ticks // self._task.length

    def _play(self, player: RolloutPlayer, first: int, last: int) -> None:
        settings, adam = self._settings, self._adam
        entropy = settings.entropy * self._youth
        hyperparameters = Hyperparameters(settings.gamma, settings.trace_decay, entropy)
        for game in range(first, last):
            key = fold_in(fold_in(self.episode_stream, self._updates), game)
            score, certainty = player(adam.weights, key, hyperparameters, self._gradients[game])
            self._scores[adam.steps % _UPDATES, game] = score
            self._certainty[game] = certainty

    def _brain(self) -> Layered:
        return Variants(self._shape, as_played(self._adam.average[: self._size])[None]).network(0)
