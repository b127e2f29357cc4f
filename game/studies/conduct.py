"""Doing a study's unfinished runs, on this machine's cores or on a Dask cluster."""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, ProcessPoolExecutor, wait
from pathlib import Path
from typing import Any

import msgspec

from game import files
from game.refusal import Refusal
from game.studies.job import RESULT_FILE, Job, Result, expected_seconds, work, work_apart
from game.studies.plan import Arm, Study

_PLAN_FILE = "study.json"


class Conductor:
    def __init__(self, study: Study, out: Path) -> None:
        self.study, self.out = study, out
        self.failures: list[str] = []

    def folder(self, arm: Arm, seed: int) -> Path:
        return self.out / "runs" / f"{arm.slug}-{seed}"

    def results(self, arm: Arm) -> dict[int, Result]:
        """By seed. A damaged result counts as missing, and so is made again."""
        results = {}
        for seed in range(1, self.study.runs + 1):
            path = self.folder(arm, seed) / RESULT_FILE
            with contextlib.suppress(Refusal):
                results[seed] = files.checked(files.read_fields(path), Result, path)
        return results

    def unfinished(self) -> list[tuple[Arm, int]]:
        """By seed, so that a study that is cut short still compares all its arms."""
        done = {arm.label: self.results(arm) for arm in self.study.arms}
        seeds = range(1, self.study.runs + 1)
        return [
            (arm, seed) for seed in seeds for arm in self.study.arms if seed not in done[arm.label]
        ]

    def core_seconds(self, todo: list[tuple[Arm, int]]) -> float:
        arms = {arm.label: arm for arm, _ in todo}
        each = {label: expected_seconds(self.job(arm, 1)) for label, arm in arms.items()}
        return sum(each[arm.label] for arm, _ in todo)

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
            before = files.read_fields(path).get("arms", {}) if path.exists() else {}
            arms = {arm.label: self.job(arm, 1) for arm in self.study.arms}
            for label, job in msgspec.json.decode(msgspec.json.encode(arms)).items():
                if files.checked(before, dict, path).setdefault(label, job) != job:
                    raise Refusal(
                        f"{self.out} has runs of {label!r} with other settings; choose another"
                    )
            files.write_record(path, {"arms": before | arms})
            yield
        finally:
            lock.release()

    def conduct(
        self, todo: list[tuple[Arm, int]], workers: int, scheduler: str | None
    ) -> Iterator[None]:
        """Yields as each run ends. One that fails is noted, and the others go on."""
        with _cluster(scheduler) if scheduler else _processes(workers) as pool:
            futures: dict[Any, tuple[Arm, int]] = {}
            for arm, seed in todo:
                job, folder = self.job(arm, seed), self.folder(arm, seed)
                futures[
                    pool.submit(work_apart, job) if scheduler else pool.submit(work, job, folder)
                ] = arm, seed
            for future in _as_they_end(set(futures)):
                arm, seed = futures.pop(future)
                try:
                    made = future.result() or {}
                    for name in sorted(made, key=RESULT_FILE.__eq__):
                        with files.replacing(self.folder(arm, seed) / Path(name).name) as file:
                            file.write(made[name])
                except Exception as error:
                    self.failures.append(f"{arm.label}, seed {seed}: {str(error) or repr(error)}")
                yield

    def job(self, arm: Arm, seed: int) -> Job:
        return Job(
            self.study.world, arm.method, self.study.recipe(arm, seed).values(), arm.also_tested
        )


def _as_they_end(futures: set[Any]) -> Iterator[Any]:
    """In short waits, since on Windows Ctrl-C cannot cut into one."""
    while futures:
        done, futures = wait(futures, 0.5, FIRST_COMPLETED)
        yield from done


@contextlib.contextmanager
def _processes(workers: int) -> Iterator[Executor]:
    workers = min(workers, 61) if sys.platform == "win32" else workers  # the most it can wait for
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _serve_parent)
    try:
        yield pool
    except BaseException:
        for child in multiprocessing.active_children():
            child.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _serve_parent() -> None:
    """A worker ends with the study, however that ends, so that no run stays locked."""

    def watch() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextlib.contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError as error:
        raise Refusal("--scheduler needs Dask; install this program's cluster extra") from error
    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise Refusal(f"cannot reach a Dask scheduler at {address}: {error}") from error
    with client:
        yield client.get_executor(pure=False)
