"""Doing a study's unfinished runs, on this machine's cores or on a Dask cluster."""

import contextlib
import functools
from collections.abc import Iterator
from concurrent.futures import Future
from pathlib import Path
from typing import Any

import msgspec

from game.budget import overlaid
from game.refusal import Refusal
from game.storage import files
from game.studies.dispatch import Dispatcher, claimed, dispatching
from game.studies.job import RESULT_FILE, Job, Result, estimate, work, work_apart
from game.studies.plan import Arm, Study
from game.training.config import stored_config
from game.training.folder import read_progress
from game.worlds.registry import find_world

_PLAN_FILE = "study.json"

Trial = tuple[Arm, int]  # and a seed


class StudyExecutor:
    def __init__(self, study: Study, out: Path) -> None:
        self.study, self.out = study, out
        self.failures: list[str] = []

    def folder(self, arm: Arm, seed: int) -> Path:
        return self.out / "runs" / f"{arm.slug}-{seed}"

    def result(self, arm: Arm, seed: int) -> Result | None:
        """A damaged result counts as missing, and so is made again."""
        folder = self.folder(arm, seed)
        with contextlib.suppress(Refusal):
            result = files.checked(files.read_fields(folder / RESULT_FILE), Result, folder)
            if result.training_ticks is None:
                result.training_ticks = read_progress(folder).training_ticks
            return result
        return None

    def results(self, arm: Arm) -> dict[int, Result]:
        """By seed."""
        seeds = self.study.seeds
        return {seed: result for seed in seeds if (result := self.result(arm, seed))}

    def unfinished(self) -> list[Trial]:
        """By seed, so that a study that is cut short still compares all its arms."""
        seeds = self.study.seeds
        tasks = [(arm, seed) for seed in seeds for arm in self.study.arms]
        return [task for task in tasks if not self.result(*task)]

    def core_seconds(self, todo: list[Trial]) -> float:
        @functools.cache
        def estimate_for(label: str) -> tuple[float, int]:
            arm = self.study.arm(label)
            ticks = estimate_for(arm.same_work_as)[1] if arm.same_work_as else None
            return estimate(self.job(arm, 1, ticks))

        return sum(estimate_for(arm.label)[0] for arm, _ in todo)

    @contextlib.contextmanager
    def claimed(self) -> Iterator[None]:
        """Hold the folder. Runs and arms may be added to it, but no arm may change."""
        path = self.out / _PLAN_FILE
        with claimed(self.out, _PLAN_FILE):
            stored = files.read_fields(path).get("arms", {}) if path.exists() else {}
            jobs = files.checked(stored, dict[str, Job], path)
            for arm in self.study.arms:
                job = self.job(arm, 1)
                if not _are_alike(jobs.setdefault(arm.key, job), job):
                    raise Refusal(
                        f"{self.out} has runs of {arm.label!r} with other settings; choose another"
                    )
            files.write_record(path, {"arms": jobs})
            yield

    def execute(self, todo: list[Trial], workers: int, scheduler: str | None) -> Iterator[None]:
        """Yields as each run ends. One that fails is noted, and the others go on."""
        waiting, open_runs = list(todo), {(arm.label, seed) for arm, seed in todo}
        with dispatching(workers, scheduler) as jobs:
            while open_runs:
                ended: list[tuple[Trial, Future[Any] | None]] = []
                for arm, seed in [t for t in waiting if (t[0].same_work_as, t[1]) not in open_runs]:
                    if jobs.has_room:
                        waiting.remove((arm, seed))
                        if not self._start(arm, seed, jobs):
                            ended.append(((arm, seed), None))
                for (arm, seed), future in [*ended, *jobs.ended()]:
                    self._collect(arm, seed, future)
                    open_runs.remove((arm.label, seed))
                    yield

    def job(self, arm: Arm, seed: int, training_ticks: int | None = None) -> Job:
        values = self.study.config(arm, seed).values()
        if training_ticks is not None:
            values = overlaid(values, {"training_ticks": max(training_ticks, 1)})
        return Job(arm.world, arm.method, values, arm.also_tested)

    def _start(self, arm: Arm, seed: int, jobs: Dispatcher[Trial]) -> bool:
        """Returns False if the run whose work it is to match has failed."""
        ticks = None
        if arm.same_work_as:
            if not (reference := self.result(self.study.arm(arm.same_work_as), seed)):
                return False
            ticks = reference.training_ticks
        world, job = find_world(arm.world), self.job(arm, seed, ticks)
        if jobs.is_remote:
            jobs.start((arm, seed), work_apart, world, job)
        else:
            jobs.start((arm, seed), work, world, job, self.folder(arm, seed))
        return True

    def _collect(self, arm: Arm, seed: int, future: Future[Any] | None) -> None:
        """A worker with no shared disk sends its files. The result is written last."""
        try:
            if not future:
                raise Refusal(f"it needs the run of {arm.same_work_as}")
            sent = future.result() or {}
            for name in sorted(sent, key=lambda name: name == RESULT_FILE):
                with files.replacing(self.folder(arm, seed) / Path(name).name) as file:
                    file.write(sent[name])
        except Exception as error:
            self.failures.append(f"{arm.label}, seed {seed}: {str(error) or repr(error)}")


def _are_alike(stored: Job, job: Job) -> bool:
    """By their recipes, since an earlier release stored fewer settings."""
    configs = [stored_config(each.world, each.method, each.values) for each in (stored, job)]
    tests = [msgspec.json.encode(each.also_tested, order="sorted") for each in (stored, job)]
    return configs[0] == configs[1] and tests[0] == tests[1]
