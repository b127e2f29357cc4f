"""A run: a trainer's steps, the champion among its candidates, and when to save and stop."""

import contextlib
import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec import structs

from ai.brains import Brain, Network, Script
from ai.cancellation import Cancelled, check
from ai.compiled import Array
from game.agent import Agent
from game.options import values_of
from game.refusal import Refusal
from game.storage.migrations import upgraded_state
from game.training import evaluation
from game.training.archive import Archive
from game.training.config import TEST_GAMES, RunConfig
from game.training.evaluator import Evaluator
from game.training.folder import (
    NoFolder,
    RunFolder,
    damaged,
    read_champions,
    read_progress,
    read_state,
)
from game.training.pool import Pool
from game.training.progress import BEFORE_VALIDATION, Change, Origin, Outcome, Progress, Row
from game.training.trainers.generational import GenerationalTrainer
from game.training.trainers.gradient import GradientTrainer
from game.training.trainers.realtime import RealtimeEsTrainer, RealtimeNeatTrainer
from game.training.trainers.trainer import Trainer

SAVE_EVERY_SECONDS = 10.0
_TRAINERS: dict[str, Callable[[RunConfig, Evaluator, Brain | None], Trainer]] = {
    "generational": GenerationalTrainer,
    "realtime": RealtimeNeatTrainer,
    "realtime-es": RealtimeEsTrainer,
    "gradient": GradientTrainer,
}


class Run:
    """Knows no thread: a `Runner` drives it. Make one with `start` or `resume`, and `close` it."""

    progress: Progress

    def __init__(
        self, folder: RunFolder, config: RunConfig, workers: int, like: Brain | None, apart: bool
    ) -> None:
        self.folder, self._world, entry = folder, config.home, config.entry
        if entry.is_realtime:
            workers = 1  # births come in turn, and scoring takes less time than starting threads
        game = self._world, config.rules, config.voting, workers
        self._evaluator = Evaluator(*game, training=config.learning, apart=apart)
        # Test games give the world's own score, in its own rules, whatever training does.
        self._examiner = Evaluator(*game) if self._world.reward else self._evaluator
        self._validator = self._evaluator
        if self._world.has_opponents:  # validation meets fixed opponents only
            self._validator = Evaluator(*game, training=config.learning)
        self.champions, self._pool = Archive(), Pool()
        try:
            self.trainer = _TRAINERS[entry.kind](config, self._evaluator, like)
        except ValueError as error:
            raise Refusal(f"{config.method} cannot train in {config.world}: {error}") from error
        count = config.validation_games
        self._validation_keys = evaluation.game_keys(config.seed, count, evaluation.VALIDATION)
        self._test_keys = evaluation.game_keys(None, TEST_GAMES)
        self._saved_at = time.perf_counter()

    @classmethod
    def start(
        cls,
        path: Path | None,
        config: RunConfig,
        workers: int,
        ancestor: Brain | None = None,
        examples: Array | None = None,
        *,
        planned: Sequence[Change] = (),
        apart: bool = False,
    ) -> "Run":
        """`examples` are as a world gives them, and `apart` is as for an `Evaluator`.

        A run with no path is never saved.
        """
        with _claim(path, new=True) if path else contextlib.nullcontext(NoFolder()) as folder:
            run = cls(folder, config, workers, ancestor, apart)
            try:
                first = run.trainer.begin(ancestor)
            except ValueError as error:
                raise Refusal(
                    f"{config.method} cannot start from that champion: {error}; "
                    "give --from alone, to go on by its own method and settings"
                ) from error
            if examples is not None and len(examples):
                run.trainer.teach(examples)
            is_rival = ancestor is not None or config.home.scores_first_guess
            champion = _candidate(config, first, 0 if is_rival else None)
            assert not isinstance(ancestor, Script)
            origin = Origin(config.values(), ancestor)
            run.progress = Progress(config=config, champion=champion, origin=origin)
            run.progress.planned += planned
            run._ready()
            return run

    @classmethod
    def resume(
        cls,
        path: Path,
        workers: int,
        budget: Mapping[str, object] | None = None,
        *,
        apart: bool = False,
    ) -> "Run":
        with _claim(path, new=False) as folder:
            progress = read_progress(path).with_budget(budget or {})
            run = cls(folder, progress.config, workers, progress.champion.network, apart)
            try:
                state = upgraded_state(read_state(path), progress.config.rules)
                run._pool.restore(state, progress.config.rules)
                run._evaluator.meet(run._pool.rivals)
                run.trainer.restore(state, progress.step + bool(progress.pending))
            except (KeyError, ValueError, TypeError, IndexError) as error:
                raise damaged(path, error) from error
            run.progress = progress
            run.champions = read_champions(path)
            run.trainer.games = progress.training_games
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
            self._follow_plan()
            self._score_champion()
            if not progress.pending and progress.fraction_done < 1:
                progress.pending = self._train(go_on, ticks, began)
                self._follow_plan()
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
        progress, champion = self.progress, self.progress.champion
        config = progress.config.changed(values)
        before = progress.config.values()
        after = config.values()
        changed = {key: after.get(key) for key in values if after.get(key) != before.get(key)}
        for name in changed.keys() - set(self._world.live):
            raise Refusal(f"{name} cannot change during a run; start a new one")
        if changed:
            self._world.check_voting(config.voting, champion.network)
            progress.config = config
            self._note(changed, {key: before.get(key) for key in changed})
            self._examiner.change(config.rules, config.voting)
            for evaluator in {self._evaluator, self._validator}:
                evaluator.change(config.rules, config.voting, config.learning)
            self.trainer.change(config)
            progress.champion = _candidate(config, champion.network, champion.step)
            with contextlib.suppress(Cancelled):
                self._score_champion()

    def cull(self, serial: int) -> None:
        """Replace a member with a child at once, if it still lives."""
        moment = self._moment
        if self.trainer.is_editable and self.trainer.cull(serial):
            self.progress.changes.append(Change(self.progress.step, {"cull": serial}, None, moment))

    def breed_from(self, parent: Network, serial: int) -> None:
        """Replace some members with children of this one."""
        if self.trainer.is_editable:
            self._note({"breed": serial}, parent=parent)
            self.trainer.breed_from(parent, serial)

    def scored(self, brain: Brain) -> Agent:
        """Any brain as an agent of this run, with its test score. Another thread may ask."""
        agent = _candidate(self.progress.config, brain, self.progress.step)
        return structs.replace(agent, test_score=evaluation.test_score(agent))

    def save(self) -> None:
        self.folder.save(self.progress, self.trainer.state() | self._pool.state(), self.champions)
        self._saved_at = time.perf_counter()

    def close(self) -> None:
        """Without saving."""
        self.folder.release()
        for evaluator in {self._evaluator, self._validator, self._examiner}:
            evaluator.close()

    @property
    def _moment(self) -> int:
        return BEFORE_VALIDATION if self.progress.pending else self.trainer.moment

    def _note(
        self,
        values: dict[str, Any],
        before: dict[str, Any] | None = None,
        parent: Network | None = None,
    ) -> None:
        change = Change(self.progress.step, values, before, self._moment, parent)
        self.progress.changes.append(change)

    def _follow_plan(self) -> None:
        """In a repeated run, make the changes whose moment has come."""
        progress = self.progress
        while progress.planned:
            step, values, _, moment, parent = progress.planned[0]
            is_over = progress.fraction_done >= 1 and not progress.pending
            if (step, moment) != (progress.step, self._moment) and not is_over:
                return
            if parent:
                self.breed_from(parent, values["breed"])
            elif "cull" in values:
                self.cull(values["cull"])
            else:
                self.change(values)
            del progress.planned[0]

    def _limit(self, ticks: int | None) -> int | None:
        """Training stops at the moment of a planned change."""
        for change in self.progress.planned[:1]:
            ahead = (change.moment or 0) - self.trainer.moment
            if change.step == self.progress.step and ahead > 0:
                return min(ahead, ticks or ahead)
        return ticks

    def _ready(self) -> None:
        champion = self.progress.champion
        if champion.step is not None:
            self.champions.add(champion.step, champion.network)
        self._evaluator.prepare(self.progress.champion.network)  # so that compiling is not timed
        self.save()

    def _train(self, go_on: Callable[[], bool], ticks: int | None, began: float) -> Outcome | None:
        progress = self.progress
        deadline = max(self._saved_at + SAVE_EVERY_SECONDS, time.perf_counter() + 0.001)
        if (seconds := progress.config.budget.seconds) is not None:
            deadline = min(deadline, began + seconds - progress.seconds)
        try:
            return self.trainer.advance(
                lambda: go_on() and time.perf_counter() < deadline, self._limit(ticks)
            )
        finally:
            progress.training_games = self.trainer.games

    def _end_step(self, outcome: Outcome) -> None:
        progress = self.progress
        if outcome.candidate:
            candidate = _candidate(progress.config, outcome.candidate, progress.step + 1)
            self._consider(candidate, unopposed=outcome.unopposed)
        if progress.champion.validation_score is None:
            self._consider(progress.champion)
        validation, test = progress.champion.validation_score, progress.champion.test_score
        assert validation is not None
        assert test is not None
        if outcome.candidate and self._world.has_opponents:
            self._pool.add(progress.step + 1, outcome.candidate)
            self._evaluator.meet(self._pool.rivals)
        row = Row(progress.games, outcome.population_score, validation, test, outcome.species)
        progress.history.append(row)
        progress.training_ticks += outcome.ticks
        progress.pending = None

    def _score_champion(self) -> None:
        """One with no step only holds the place, and plays only if the run ends before another."""
        champion = self.progress.champion
        counts = champion.step is not None or self.progress.fraction_done >= 1
        if counts and champion.validation_score is None:
            self._consider(champion)

    def _consider(self, candidate: Agent, *, unopposed: bool = False) -> None:
        """Validation games choose the champion. Test games only measure it."""
        progress = self.progress
        score, ticks = _mean_score(self._validator, candidate, self._validation_keys, together=True)
        games = len(self._validation_keys)
        if unopposed or self._wins(candidate, score):
            test, test_ticks = _mean_score(self._examiner, candidate, self._test_keys)
            games += len(self._test_keys)
            ticks += test_ticks
            progress.champion = structs.replace(
                candidate, step=candidate.step or 0, validation_score=score, test_score=test
            )
            self.champions.add(candidate.step or 0, candidate.network)
        progress.scoring_games += games
        progress.scoring_ticks += ticks

    def _wins(self, candidate: Agent, score: float) -> bool:
        champion = self.progress.champion
        record = champion.validation_score
        if record is None:
            return True
        if score == record and self._world.scores_saturate:
            # A lucky early champion must not stay for ever, but each new one costs a test.
            return (candidate.step or 0) >= 2 * (champion.step or 0)
        return self._world.is_better(score, record)


def _mean_score(
    evaluator: Evaluator, agent: Agent, keys: Array, together: bool = False
) -> tuple[float, int]:
    """And the ticks that it took."""
    returns, ticks = evaluator.play(agent.network, keys, together=together)
    return math.fsum(evaluator.task.score(returns)) / len(keys), int(ticks.sum())


def _candidate(config: RunConfig, brain: Brain, step: int | None) -> Agent:
    return Agent(
        world=config.world,
        method=config.method,
        seed=config.seed,
        step=step,
        drill=values_of(config.reward) if config.reward else None,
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
