"""A run: a trainer's steps, the champion among its candidates, and when to save and stop."""

import contextlib
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import cast

from msgspec import structs

from ai.brains import Brain
from ai.cancellation import Cancelled, check
from game.refusal import Refusal
from game.storage.agents import Agent
from game.training import evaluation
from game.training.config import RunConfig
from game.training.folder import (
    RunFolder,
    damaged,
    read_progress,
    read_state,
)
from game.training.progress import Change, Outcome, Progress, Row
from game.training.trainer import Habitat, Teachable, Trainer
from game.worlds.registry import TEST_GAMES, WORLDS, build, find_method

SAVE_EVERY_SECONDS = 10.0


class Run:
    """Knows no thread: a `Runner` drives it. Make one with `start` or `resume`."""

    progress: Progress

    def __init__(self, folder: RunFolder, config: RunConfig, workers: int) -> None:
        self.folder, self._world = folder, WORLDS[config.world]
        # Scoring a forager takes less time than starting threads would.
        self._workers = 1 if self._world.foraging else workers
        method = find_method(config.world, config.method)
        self.trainer: Trainer = build(method.trainer, config, workers)
        count = method.validation_games
        if method.validation_ticks:
            count = min(count, method.validation_ticks // config.rules.length)
        self._validation_keys = evaluation.game_keys(config.seed, count, evaluation.VALIDATION)
        self._test_keys = evaluation.game_keys(None, TEST_GAMES)
        self._saved_at = time.perf_counter()

    @classmethod
    def start(
        cls,
        path: Path,
        config: RunConfig,
        workers: int,
        ancestor: Brain | None = None,
        examples: Sequence[object] = (),
    ) -> "Run":
        with _claim(path, new=True) as folder:
            run = cls(folder, config, workers)
            try:
                first = _candidate(config, run.trainer.begin(ancestor), 0)
            except ValueError as error:
                raise Refusal(
                    f"{config.method} cannot start from that champion: {error}; "
                    "give --from alone, to go on by its own method and settings"
                ) from error
            if examples:
                cast(Teachable, run.trainer).teach(examples)
            run.progress = Progress(config=config, champion=first)
            run._ready()
            return run

    @classmethod
    def resume(cls, path: Path, workers: int, budget: Mapping[str, object] | None = None) -> "Run":
        with _claim(path, new=False) as folder:
            progress = read_progress(path).with_budget(budget or {})
            run = cls(folder, progress.config, workers)
            try:
                run.trainer.restore(read_state(path), progress.step + bool(progress.pending))
            except (KeyError, ValueError, TypeError, IndexError) as error:
                raise damaged(path, error) from error
            run.progress, run.trainer.games = progress, progress.training_games
            run._ready()
            return run

    @property
    def finished(self) -> bool:
        return self.progress.finished

    def advance(self, go_on: Callable[[], bool] = lambda: True, ticks: int | None = None) -> bool:
        """Work until the step ends, a save is due, or `go_on` says no. True if the step ended.

        Cancelling it loses only the games that are being played.
        """
        progress, step = self.progress, self.progress.step
        began = time.perf_counter()
        with contextlib.suppress(Cancelled):
            self._score_champion()
            began = time.perf_counter()
            if not (progress.pending or progress.finished):
                progress.pending = self._train(go_on, ticks)
            if progress.pending:
                self._end_step(progress.pending)
        if time.perf_counter() >= self._saved_at + SAVE_EVERY_SECONDS:
            self.save()
        progress.seconds += time.perf_counter() - began
        return progress.step > step

    def finish(self) -> None:
        while not self.finished:
            check()
            self.advance()
        self.save()

    def change(self, values: Mapping[str, object]) -> None:
        """Change some of the world's live settings from here on. The champion is scored anew."""
        progress = self.progress
        config = progress.config.changed(values)
        before, after = progress.config.values(), config.values()
        changed = {key: after.get(key) for key in values if after.get(key) != before.get(key)}
        for name in changed.keys() - set(self._world.live):
            raise Refusal(f"{name} cannot change during a run; start a new one")
        if changed:
            progress.config = config
            progress.note(changed, {key: before.get(key) for key in changed})
            self.trainer.change(config)
            champion = progress.champion
            progress.champion = _candidate(config, champion.network, champion.step)
            with contextlib.suppress(Cancelled):
                self._score_champion()

    def cull(self, serial: int) -> None:
        """Replace a living forager with a child at once."""
        if cast(Habitat, self.trainer).cull(serial):
            self.progress.changes.append(Change(self.progress.step, {"cull": serial}))

    def scored(self, brain: Brain) -> Agent:
        """Any brain as an agent of this run, with its test score. Another thread may ask."""
        agent = _candidate(self.progress.config, brain, self.progress.step)
        return structs.replace(agent, test_score=evaluation.test_score(agent))

    def save(self) -> None:
        self.folder.save(self.progress, self.trainer.state())
        self._saved_at = time.perf_counter()

    def _ready(self) -> None:
        evaluation.compile_for(self.progress.champion)  # so that compiling is not timed
        self.save()

    def _train(self, go_on: Callable[[], bool], ticks: int | None) -> Outcome | None:
        progress = self.progress
        deadline = self._saved_at + SAVE_EVERY_SECONDS
        if (seconds := progress.config.budget.seconds) is not None:
            deadline = min(deadline, time.perf_counter() + seconds - progress.seconds)
        outcome = self.trainer.advance(lambda: go_on() and time.perf_counter() < deadline, ticks)
        progress.training_games = self.trainer.games
        return outcome

    def _end_step(self, outcome: Outcome) -> None:
        progress = self.progress
        if outcome.candidate:
            candidate = _candidate(progress.config, outcome.candidate, progress.step + 1)
            self._consider(candidate, unopposed=outcome.unopposed)
        validation, test = progress.champion.validation_score, progress.champion.test_score
        assert validation is not None
        assert test is not None
        row = Row(progress.games, outcome.population_score, validation, test, outcome.species)
        progress.history.append(row)
        progress.training_ticks += outcome.ticks
        progress.pending = None

    def _score_champion(self) -> None:
        if self.progress.champion.validation_score is None:
            self._consider(self.progress.champion, unopposed=True)

    def _consider(self, candidate: Agent, *, unopposed: bool = False) -> None:
        """Validation games choose the champion. Test games only measure it."""
        progress = self.progress
        score = evaluation.evaluate(candidate, self._validation_keys, self._workers).mean
        if unopposed or self._world.is_better(score, progress.champion.validation_score or 0):
            test = evaluation.evaluate(candidate, self._test_keys, self._workers).mean
            progress.scoring_games += len(self._test_keys)
            progress.champion = structs.replace(candidate, validation_score=score, test_score=test)
        progress.scoring_games += len(self._validation_keys)


def _candidate(config: RunConfig, brain: Brain, step: int | None) -> Agent:
    return Agent(
        world=config.world,
        method=config.method,
        seed=config.seed,
        step=step,
        rules=config.rules,
        voting=config.voting,
        network=brain,
    )


@contextlib.contextmanager
def _claim(path: Path, *, new: bool) -> Iterator[RunFolder]:
    folder = RunFolder(path, new=new)
    try:
        yield folder
    except BaseException:
        folder.discard_if_empty()
        raise
