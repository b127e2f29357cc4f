"""What studies and tournaments share: a folder of their own, and workers here or on a cluster."""

import contextlib
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path
from typing import Any, Generic, TypeVar

from game.processes import Processes
from game.refusal import Refusal
from game.storage import files
from game.studies.cluster import Cluster

_ATTEMPTS = 3  # at a job whose process dies

Label = TypeVar("Label")


@contextlib.contextmanager
def claimed(out: Path, plan_file: str) -> Iterator[None]:
    """Hold a folder that is empty, or that has a plan of this name."""
    with files.refusing("write", out):
        out.mkdir(parents=True, exist_ok=True)
        if not (out / plan_file).exists() and any(out.glob("[!.]*")):
            raise Refusal(f"{out} has other files in it; choose an empty folder")
        lock = files.locked(out)
    try:
        yield
    finally:
        lock.release()


class Dispatcher(Generic[Label]):
    """Jobs under way, each with a label. Make one with `dispatching`."""

    def __init__(self, workers: Processes | Cluster, capacity: float) -> None:
        self._workers, self._capacity = workers, capacity
        self._running: dict[Future[Any], Label] = {}

    @property
    def is_remote(self) -> bool:
        """If so, the workers may share no disk with the user."""
        return isinstance(self._workers, Cluster)

    @property
    def has_room(self) -> bool:
        return len(self._running) < self._capacity

    @property
    def is_busy(self) -> bool:
        return bool(self._running)

    def start(self, label: Label, job: Callable[..., Any], *arguments: Any) -> None:
        self._running[self._workers.submit(job, *arguments)] = label

    def ended(self) -> list[tuple[Label, Future[Any]]]:
        """It waits only briefly, since on Windows Ctrl-C cannot cut into a wait."""
        if isinstance(self._workers, Cluster):
            self._workers.check_workers()
        done = wait(self._running, 0.5, FIRST_COMPLETED).done
        return [(self._running.pop(future), future) for future in done]


@contextlib.contextmanager
def dispatching(workers: int, scheduler: str | None) -> Iterator[Dispatcher[Any]]:
    if scheduler:
        with contextlib.closing(Cluster(scheduler)) as cluster:
            yield Dispatcher(cluster, float("inf"))
    else:
        with Processes(workers, _ATTEMPTS) as pool:
            yield Dispatcher(pool, workers)
