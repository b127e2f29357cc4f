"""Round by round: actor-critic learning, from batches of practice games."""

import functools
import math
from collections.abc import Callable, Mapping

import numpy as np

from ai.brains import Brain, Layered, weights_for
from ai.compiled import Array
from ai.critic import LinearCritic
from ai.mlp import as_played
from ai.rng import fold_in, uniform_noise
from ai.settings import GradientSettings
from ai.soap import Soap
from ai.task import Gradients, GradientTask, Hyperparameters, Parameters, RolloutPlayer, Variants
from game.training.config import RunConfig
from game.training.evaluator import Evaluator
from game.training.progress import MAX_SCORE, Outcome
from game.training.trainers.trainer import Trainer
from game.training.workers import share

_UPDATES = 100  # in a round
_FIRST_BIAS = -0.7  # so that most hidden units start silent
# By layer: into the hidden units, then into the outputs, where all the views add up.
_FIRST_SPREADS = (0.3, 0.02)
_RATE_SHARES = (1.0, 0.2)


class GradientTrainer(Trainer):
    def __init__(self, config: RunConfig, evaluator: Evaluator, like: Brain | None) -> None:
        super().__init__(config, evaluator, like)
        assert isinstance(evaluator.task, GradientTask)
        self._task = evaluator.task
        self._settings = config.learning[GradientSettings]
        hidden, batch = self._settings.hidden, self._settings.batch
        self._shape = self._task.spaces.layered(hidden, "rectified")
        self._layers = [(hidden, self._shape.inputs + 1), (self._shape.outputs, hidden + 1)]
        self._actor, self._critic = self._beginners()
        features = self._task.critic_features
        self._gradients = Gradients(
            actor=np.zeros((batch, len(self._shape.weights)), np.float32),
            critic=np.zeros((batch, features), np.float32),
            gram=np.zeros((batch, features, features), np.float32),
        )
        self._scores = np.zeros((_UPDATES, batch))
        self._played = 0  # of this update's games
        self._hire_players()
        # Compile now, so that it is not counted as training.
        self._jobs[0](0, 1)
        self._update(*self._beginners())

    @property
    def moment(self) -> int:
        return self._actor.steps % _UPDATES

    def begin(self, ancestor: Brain | None) -> Brain:
        if ancestor is not None:
            self._actor.weights[:] = self._actor.average[:] = weights_for(self._shape, ancestor)
        return self._brain()

    def advance(self, go_on: Callable[[], bool], limit: int | None) -> Outcome | None:
        batch, end = self._settings.batch, self.moment + (limit or _UPDATES)
        while True:
            self._played = share(self._jobs, self._played, batch, go_on)
            if self._played < batch:
                return None
            self._update(self._actor, self._critic)
            self._played = 0
            self._count_games()
            if self.moment == 0:
                break
            if self.moment == end:
                return None
        played = self._scores.size * self._task.rollout_length
        return Outcome(float(self._scores.mean()), played, self._brain())

    def change(self, config: RunConfig) -> None:
        super().change(config)
        self._hire_players()
        self._played = 0

    def state(self) -> dict[str, Array]:
        batch = {
            f"{name}_gradients": rows[: self._played]
            for name, rows in self._gradients._asdict().items()
        }
        return self._actor.state() | self._critic.state() | batch | {"rollout_scores": self._scores}

    def restore(self, state: Mapping[str, Array], step: int) -> None:
        if "critic" not in state:  # format 1 had another critic and optimiser, so ours start anew
            state = {**self.state(), **state}
        self._actor.restore(state)
        self._critic.restore(state)
        self._scores[:] = state["rollout_scores"]
        self._played = len(state["actor_gradients"])
        for name, rows in self._gradients._asdict().items():
            rows[: self._played] = state[f"{name}_gradients"]
        is_finite = all(np.isfinite(rows).all() for rows in self._gradients)
        if not (is_finite and np.abs(self._scores).max() <= MAX_SCORE):
            raise ValueError("its gradients or scores are not numbers")
        self._count_games()

    @property
    def _youth(self) -> float:
        """From 1 toward 0. It follows the games, not the budget, so a run can be extended."""
        return 1 / (1 + self.games / self._settings.settling)

    def _beginners(self) -> tuple[Soap, LinearCritic]:
        spreads = np.repeat(_FIRST_SPREADS, [rows * columns for rows, columns in self._layers])
        weights = uniform_noise(self.method_key, len(spreads)) * spreads
        rows, columns = self._layers[0]
        weights[columns - 1 : rows * columns : columns] += _FIRST_BIAS
        actor = Soap(weights, self._layers, self._settings.averaged)
        return actor, LinearCritic(self._task.critic_features)

    def _hire_players(self) -> None:
        assert isinstance(self.evaluator.task, GradientTask)
        self._task = self.evaluator.task
        count = min(self.evaluator.workers, self._settings.batch)
        players = [self._task.rollout_player(self._shape) for _ in range(count)]
        self._jobs = [functools.partial(self._play, player) for player in players]

    def _update(self, actor: Soap, critic: LinearCritic) -> None:
        settings = self._settings
        totals = Gradients(*(rows.sum(axis=0) for rows in self._gradients))
        rate = settings.learning_rate * math.sqrt(self._youth)
        actor.step(totals.actor, [rate * part for part in _RATE_SHARES], settings.weight_decay)
        critic.step(totals.critic / settings.batch, totals.gram / settings.batch)

    def _count_games(self) -> None:
        """As whole games, though practice games may be shorter."""
        ticks = self._actor.steps * self._settings.batch * self._task.rollout_length
        self.games = ticks // self._task.length

    def _play(self, player: RolloutPlayer, first: int, last: int) -> None:
        settings, steps = self._settings, self._actor.steps
        parameters = Parameters(self._actor.weights, self._critic.weights)
        entropy = settings.entropy * self._youth
        hyperparameters = Hyperparameters(settings.gamma, settings.trace_decay, entropy)
        for game in range(first, last):
            key = fold_in(fold_in(self.episode_stream, steps), game)
            own = Gradients(*(rows[game] for rows in self._gradients))
            self._scores[steps % _UPDATES, game] = player(parameters, key, hyperparameters, own)

    def _brain(self) -> Layered:
        return Variants(self._shape, as_played(self._actor.average)[None]).network(0)
