"""Generation by generation: any `Method`, on any `Task`."""

import sys
from collections.abc import Callable, Mapping

import numpy as np
from msgspec.structs import replace

from ai.brains import Brain, Network, Script
from ai.compiled import Array
from ai.population import Individual
from ai.priority import give_way
from ai.task import Networks, Results
from game.training.config import RunConfig
from game.training.evaluator import Evaluator, empty_results
from game.training.progress import MAX_SCORE, Outcome
from game.training.trainers.trainer import Trainer
from game.training.workers import share

_LONGEST_GAP = 10  # generations between two candidates


class GenerationalTrainer(Trainer):
    def __init__(self, config: RunConfig, evaluator: Evaluator, like: Brain | None) -> None:
        super().__init__(config, evaluator, like)
        task, load = evaluator.task, config.entry.load
        assert load
        spaces = task.spaces
        if like and not isinstance(like, Script) and like.interface:
            evaluator.prepare(like)  # which refuses one that no longer fits the task
            # Its weights expect its own scaling, but the task may have gained a symmetry.
            assert spaces.interface
            views = spaces.interface.views or like.interface.views
            spaces = spaces._replace(interface=replace(like.interface, views=views))
        self.method = load()(task, spaces, config.learning, self.method_key)
        self._results = empty_results(self.method.size)
        self._played = 0  # of this generation's episodes; once all are, the method has been told
        self._bred = 0  # pieces of breeding since then
        self.is_editable = self.method.is_editable
        task.evaluate(self.method.ask(0, 1), np.zeros(0, np.int64))

    @property
    def moment(self) -> int:
        return self._played + self._bred

    def begin(self, ancestor: Brain | None) -> Brain:
        if ancestor is not None:
            self.method.start_from(ancestor)
        first = self.method.nominate()
        assert first
        return first

    def advance(self, go_on: Callable[[], bool], limit: int | None) -> Outcome | None:
        method, (returns, lengths) = self.method, self._results
        end = self.moment + limit if limit else sys.maxsize
        if self._played < method.size:
            self._note_played(self._play(go_on, min(end, method.size)))
            if self._played < method.size:
                return None
            method.tell(returns)
        while method.breed():
            self._bred += 1
            give_way()
            if not go_on() or self.moment >= end:
                return None
        method.generation += 1
        self._played = self._bred = 0
        return Outcome(
            population_score=float(method.task.score(returns.mean())),
            ticks=int(lengths.sum()),
            candidate=method.nominate() if self._validation_is_due() else None,
            unopposed=method.always_promotes,
            species=method.census(),
        )

    def change(self, config: RunConfig) -> None:
        super().change(config)
        self.method.task = self.evaluator.task
        self.method.task_changed()
        self._start_over()

    def members(self, count: int) -> list[Individual]:
        return self.method.members(count) if self.method.population > 1 else []

    def cull(self, serial: int) -> bool:
        if lived := self.method.cull(serial):
            self._start_over()
        return lived

    def breed_from(self, parent: Network, serial: int) -> None:
        self.method.breed_from(parent, serial)
        self._start_over()

    def teach(self, examples: Array) -> None:
        self.method.teach(examples)

    def state(self) -> dict[str, Array]:
        returns, ticks = (column[: self._played] for column in self._results)
        return self.method.state() | {
            "returns": returns,
            "ticks": ticks,
            "bred": np.array([self._bred]),
        }

    def restore(self, state: Mapping[str, Array], step: int) -> None:
        self.method.generation = step
        self._played = len(state["returns"])
        self.method.restore(state)
        self._bred = max(int(state["bred"][0]), 0)
        returns, ticks = self._results
        returns[: self._played], ticks[: self._played] = state["returns"], state["ticks"]
        lengths_fit = 0 <= ticks.min() <= ticks.max() <= self.method.task.length
        if self._played > len(returns) or not (lengths_fit and np.abs(returns).max() <= MAX_SCORE):
            raise ValueError("its scores do not fit its settings")

    def _start_over(self) -> None:
        """Scores from before and after a change do not compare, so they are played again."""
        if self._played < self.method.size:
            self._played = 0

    def _play(self, go_on: Callable[[], bool], last: int) -> int:
        method = self.method
        if not method.plays_alone:
            wanted = Results(*(column[:last] for column in self._results))
            return self.evaluator.fill(wanted, self._played, self._ask, go_on, together=True)
        with method.task.guarded():
            return share([self._play_alone], self._played, last, go_on, fixed=True)

    def _ask(self, first: int, last: int) -> tuple[Networks, Array]:
        return self.method.ask(first, last), self.method.episode_keys(
            self.episode_stream, first, last
        )

    def _play_alone(self, first: int, last: int) -> None:
        key = int(self.method.episode_keys(self.episode_stream, first, last)[0])
        returns, ticks = self._results
        returns[first:last], ticks[first:last] = self.method.play(first, key)
        self._note_played(last)  # at once: it may have learned, and the next episode may fail

    def _note_played(self, count: int) -> None:
        self.games += count - self._played
        self._played = count

    def _validation_is_due(self) -> bool:
        """Where validation costs as much as training, it comes only every few generations."""
        method = self.method
        episodes = method.task.validation_gap * self.config.validation_games
        gap = min(max(episodes // method.size, 1), _LONGEST_GAP)
        return method.generation == 1 or method.generation % gap == 0
