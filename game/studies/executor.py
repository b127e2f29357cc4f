"""Doing a study's unfinished runs, on this machine's cores or on a Dask cluster."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path
from typing import Any

import msgspec

from game.budget import overlaid
from game.processes import Processes
from game.refusal import Refusal
from game.storage import files
from game.studies.cluster import Cluster
from game.studies.job import RESULT_FILE, Job, Result, estimate, work
from game.studies.plan import Arm, Study
from game.training.config import stored_config
from game.training.folder import read_progress
from game.worlds.registry import find_world

_PLAN_FILE = "study.json"
_ATTEMPTS = 3  # at a run whose process dies; each goes on from the last checkpoint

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
        seeds = range(1, self.study.runs + 1)
        return {seed: result for seed in seeds if (result := self.result(arm, seed))}

    def unfinished(self) -> list[Trial]:
        """By seed, so that a study that is cut short still compares all its arms."""
        seeds = range(1, self.study.runs + 1)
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
        with files.refusing("write", self.out):
            self.out.mkdir(parents=True, exist_ok=True)
            if not path.exists() and any(self.out.glob("[!.]*")):
                raise Refusal(f"{self.out} has other files in it; choose an empty folder")
            lock = files.locked(self.out)
        try:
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
        finally:
            lock.release()

    def execute(self, todo: list[Trial], workers: int, scheduler: str | None) -> Iterator[None]:
        """Yields as each run ends. One that fails is noted, and the others go on."""
        world = find_world(self.study.world)
        if scheduler:
            with contextlib.closing(Cluster(scheduler)) as cluster:
                submit = lambda job, _: cluster.submit(world, job)  # noqa: E731
                yield from self._execute(todo, submit, len(todo), cluster.check_workers)
        else:
            with Processes(workers, _ATTEMPTS) as pool:
                yield from self._execute(todo, functools.partial(pool.submit, work, world), workers)

    def job(self, arm: Arm, seed: int, training_ticks: int | None = None) -> Job:
        values = self.study.config(arm, seed).values()
        if training_ticks is not None:
            values = overlaid(values, {"training_ticks": max(training_ticks, 1)})
        return Job(self.study.world, arm.method, values, arm.also_tested)

    def _execute(
        self,
        todo: list[Trial],
        submit: Callable[[Job, Path], Future[Any]],
        capacity: int,
        check_workers: Callable[[], None] = lambda: None,
    ) -> Iterator[None]:
        waiting, running = list(todo), dict[Future[Any], Trial]()
        open_runs = {(arm.label, seed) for arm, seed in todo}
        while open_runs:
            check_workers()
            ready = [task for task in waiting if (task[0].same_work_as, task[1]) not in open_runs]
            for arm, seed in ready[: capacity - len(running)]:
                waiting.remove((arm, seed))
                running[self._start(arm, seed, submit)] = arm, seed
            # In short waits, since on Windows Ctrl-C cannot cut into one.
            for future in wait(running, 0.5, FIRST_COMPLETED).done:
                arm, seed = running.pop(future)
                self._collect(arm, seed, future)
                open_runs.remove((arm.label, seed))
                yield

    def _start(
        self, arm: Arm, seed: int, submit: Callable[[Job, Path], Future[Any]]
    ) -> Future[Any]:
        ticks = None
        if arm.same_work_as:
            if not (reference := self.result(self.study.arm(arm.same_work_as), seed)):
                failed: Future[Any] = Future()
                failed.set_exception(Refusal(f"it needs the run of {arm.same_work_as}"))
                return failed
            ticks = reference.training_ticks
        return submit(self.job(arm, seed, ticks), self.folder(arm, seed))

    def _collect(self, arm: Arm, seed: int, future: Future[Any]) -> None:
        """A worker with no shared disk sends its files. The result is written last."""
        try:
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
