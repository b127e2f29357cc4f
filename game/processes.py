"""Work in other processes, where the death of one costs only the job that it had."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from game.refusal import Refusal

Result = TypeVar("Result")


class Processes(ThreadPoolExecutor):
    """Each thread has a process of its own. One shared pool would fail every job with the first."""

    def __init__(self, count: int, attempts: int = 1) -> None:
        """A job whose process dies is given to a new one, up to `attempts` times in all."""
        super().__init__(count, "process")
        self._attempts = attempts
        self._pools: dict[int, ProcessPoolExecutor] = {}  # by thread
        self._pids: dict[int, int] = {}
        self._killed = False

    def submit(self, job: Callable[..., Result], /, *arguments: Any) -> Future[Result]:  # type: ignore[override]
        return super().submit(self._run, job, *arguments)

    def __exit__(self, kind: object, *details: object) -> None:
        """After an error, or Ctrl-C, no job is waited for."""
        if kind is not None:
            self.kill()
        self._end()

    def kill(self) -> None:
        self.shutdown(wait=False, cancel_futures=True)
        self._killed = True
        for child in multiprocessing.active_children():
            if child.pid in self._pids.values():
                child.terminate()
        self._end()

    def _end(self) -> None:
        self.shutdown()
        for pool in self._pools.values():
            pool.shutdown()

    def _run(self, job: Callable[..., Result], *arguments: Any) -> Result:
        thread = threading.get_ident()
        for _ in range(self._attempts):
            try:
                if thread not in self._pools and not self._killed:
                    spawn = multiprocessing.get_context("spawn")
                    self._pools[thread] = ProcessPoolExecutor(1, spawn, _serve_parent)
                    self._pids[thread] = self._pools[thread].submit(os.getpid).result()
                if self._killed:
                    break
                return self._pools[thread].submit(job, *arguments).result()
            except BrokenProcessPool:
                self._pools.pop(thread).shutdown()
        raise Refusal("its process died; the computer may have run out of memory")


def _serve_parent() -> None:
    """A worker ends with its parent, however that ends, so that no run stays locked."""

    def watch() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
