"""Sharing numbered pieces of work among threads. The work is compiled, and holds no lock."""

import os
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated

from msgspec import Meta

from ai.settings import Settings

Job = Callable[[int, int], None]  # does the pieces from the first up to the last
_CHUNK_SECONDS = 0.02  # long enough to hide Python's cost, short enough to stop at once


class Machine(Settings, frozen=True):
    workers: (
        Annotated[int, Meta(ge=1, le=256, description="threads to use; results are the same")]
        | None
    ) = None


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def share(jobs: Sequence[Job], first: int, last: int, go_on: Callable[[], bool]) -> int:
    """Run a thread for each job, while `go_on` says so. Every piece before the result is done."""
    lock, failed = threading.Lock(), threading.Event()

    def claim(wanted: int) -> tuple[int, int]:
        nonlocal first
        with lock:
            # Chunks shrink toward the end, so that all threads finish together.
            start, first = first, first + min(wanted, -(-(last - first) // (2 * len(jobs))))
            return start, first

    def work(job: Job) -> None:
        wanted = 1
        while not failed.is_set() and go_on():
            start, stop = claim(wanted)
            if start == stop:
                return
            began = time.perf_counter()
            job(start, stop)
            pace = (stop - start) / max(time.perf_counter() - began, 1e-6)
            wanted = max(1, min(4 * wanted, int(pace * _CHUNK_SECONDS)))

    with ThreadPoolExecutor(len(jobs), "worker") as pool:
        try:
            others = [pool.submit(work, job) for job in jobs[1:]]
            work(jobs[0])
            for future in others:
                future.result()
        finally:
            failed.set()
    return first
