"""Sharing numbered pieces of work among threads. The work is compiled, and holds no lock."""

import os
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Annotated

from msgspec import Meta

from ai.cancellation import Cancelled, cancelled_by, check
from ai.settings import Settings

Job = Callable[[int, int], None]  # does the pieces from the first up to the last
_CHUNK_SECONDS = 0.02  # long enough to hide Python's cost, short enough to stop at once


class WorkerCount(Settings, frozen=True):
    workers: (
        Annotated[int, Meta(ge=1, le=256, description="threads to use; results are the same")]
        | None
    ) = None


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def share(
    jobs: Sequence[Job],
    first: int,
    last: int,
    go_on: Callable[[], bool],
    grain: int = 1,
    *,
    fixed: bool = False,
) -> int:
    """Run a thread for each job, while `go_on` says so and the work is not cancelled.

    Every piece before the result is done.
    A job gets at least `grain` pieces, or if `fixed`, just so many.
    """
    lock, failed = threading.Lock(), threading.Event()
    abandoned: list[int] = []

    def claim(wanted: int) -> tuple[int, int]:
        nonlocal first
        with lock:
            # Chunks shrink toward the end, so that all threads finish together.
            size = max(min(wanted, -(-(last - first) // (2 * len(jobs)))), grain)
            start, first = first, min(first + (grain if fixed else size), last)
            return start, first

    def work(job: Job) -> None:
        wanted = 1
        while go_on():
            start, stop = claim(wanted)
            if start == stop:
                return
            began = time.perf_counter()
            try:
                check()
                job(start, stop)
            except Cancelled:
                abandoned.append(start)
                return
            pace = (stop - start) / max(time.perf_counter() - began, 1e-6)
            wanted = max(1, min(4 * wanted, int(pace * _CHUNK_SECONDS)))

    with cancelled_by(failed), ThreadPoolExecutor(len(jobs), "worker") as pool:
        try:
            others = [pool.submit(copy_context().run, work, job) for job in jobs[1:]]
            work(jobs[0])
            for future in others:
                future.result()
        finally:
            failed.set()
    return min([first, *abandoned])
