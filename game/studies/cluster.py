"""A Dask cluster, whose workers must exist and run this version of the program."""

import pkgutil
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from game import __version__
from game.refusal import Refusal

PATIENCE_SECONDS = 30.0  # with no worker


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            raise Refusal("--scheduler needs Dask; install this program's cluster extra") from error
        try:
            self._client = Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise Refusal(f"cannot reach a Dask scheduler at {address}: {error}") from error
        self._address = address
        self._executor = self._client.get_executor(pure=False)
        self._checked: set[str] = set()
        self._empty_since: float | None = None

    def close(self) -> None:
        self._client.close()

    def submit(self, job: Callable[..., Any], *arguments: Any) -> Future[Any]:
        return self._executor.submit(_in_version, __version__, job, *arguments)

    def check_workers(self) -> None:
        """Call it every so often: Dask itself would wait for ever."""
        try:
            workers = set(self._client.nthreads())
        except OSError as error:
            raise Refusal(f"lost the Dask scheduler at {self._address}: {error}") from error
        if workers:
            self._empty_since = None
            self._check_versions(sorted(workers - self._checked))
            self._checked = workers
            return
        cure = f"start one with: dask worker {self._address}"
        if self._empty_since is None:
            self._empty_since = time.monotonic()
            print(f"Waiting for a Dask worker; {cure}", file=sys.stderr)
        elif time.monotonic() - self._empty_since > PATIENCE_SECONDS:
            raise Refusal(f"the Dask scheduler has no workers; {cure}, and run this again")

    def _check_versions(self, workers: list[str]) -> None:
        if not workers:
            return
        answers = self._client.run(
            pkgutil.resolve_name, "game:__version__", workers=workers, on_error="return"
        )
        for worker, version in answers.items():
            if version != __version__ and not isinstance(version, OSError):  # it has just left
                found = f"Legion Lab {version}" if isinstance(version, str) else "no Legion Lab"
                raise Refusal(f"the worker {worker} has {found}; install {__version__} there")


def _in_version(version: str, job: Callable[..., Any], *arguments: Any) -> Any:
    """A worker may join between two checks."""
    if version != __version__:
        raise Refusal(f"its worker has Legion Lab {__version__}; install {version} there")
    return job(*arguments)
