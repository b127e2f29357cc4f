"""Running a Python file in a process of its own, within its limits."""

import contextlib
import os
import pickle
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import psutil

from game.tournaments.entrants import Code
from game.tournaments.guest import Fault
from game.tournaments.limits import Limits
from game.worlds.programs import Program

_ROOT = Path(__file__).parents[2]
_SERVE = (
    "import sys; sys.path[:0] = sys.argv[1:]; from game.tournaments.guest import serve; serve()"
)
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_OUR_MEGABYTES = 1000  # that the game itself may take in that process, while it compiles
_WATCHING_SECONDS = 0.05
_FRAME = re.compile(r'File "(.*)", line (\d+) in')


class Forfeit(Exception):
    """A file has lost its game by a fault of its own."""

    def __init__(self, host: "Host", fault: Fault) -> None:
        super().__init__(fault.reason)
        self.host, self.fault = host, fault


class Host:
    """The process is started when it is needed, and again after it has died."""

    def __init__(self, code: Code, limits: Limits) -> None:
        self._code, self._limits = code, limits
        self._process: subprocess.Popen[bytes] | None = None
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._stacks = Path(self._folder.name, "stacks.txt")
        self._seconds_left = limits.seconds
        self._is_too_large = False
        self.is_prepared = False  # whether its process has loaded the game

    def open(self, key: int) -> "RemoteProgram":
        """A game begins, with the whole time limit."""
        if not self._process:
            self._start()
        self._seconds_left = self._limits.seconds
        return RemoteProgram(self, self._code.path.name, self.ask_in_time("open", key))

    def ask_in_time(self, request: str, *arguments: Any) -> Any:
        began = time.perf_counter()
        answer = self.ask(request, self._seconds_left, *arguments)
        self._seconds_left -= time.perf_counter() - began
        if self._seconds_left < 0:
            self._stop()
            raise Forfeit(self, Fault(self._too_slow, is_fatal=True))
        return answer

    def ask(self, *request: Any) -> Any:
        try:
            answer = self._exchange(request)
        except (EOFError, OSError, pickle.UnpicklingError):
            self._stop()
            answer = Fault(self._cause_of_death(), is_fatal=True)
        if isinstance(answer, Fault):
            if answer.is_fatal:
                self._stop()
            raise Forfeit(self, answer)
        return answer

    def close(self) -> None:
        self._stop()
        self._folder.cleanup()

    @property
    def _too_slow(self) -> str:
        return f"it took more than its {self._limits.seconds:g} seconds for a game"

    def _start(self) -> None:
        folder = self._code.path.parent
        self._process = subprocess.Popen(
            # With -P, no file of the class can stand in for one of Python's own modules.
            [sys.executable, "-P", "-c", _SERVE, str(_ROOT)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=folder if folder.is_dir() else self._folder.name,
            env=os.environ | _ONE_THREAD | {"PYTHONHASHSEED": "0"},
        )
        self._is_too_large = False
        threading.Thread(target=self._watch, args=[self._process], daemon=True).start()
        assert self._process.stdin
        pickle.dump((*self._code, self._limits.megabytes, str(self._stacks)), self._process.stdin)
        self.ask("is_own", "")  # so that starting is not timed

    def _exchange(self, request: object) -> Any:
        process = self._process
        assert process
        assert process.stdin
        assert process.stdout
        process.stdin.write(pickle.dumps(request))
        process.stdin.flush()
        return pickle.load(process.stdout)

    def _watch(self, process: "subprocess.Popen[bytes]") -> None:
        most = (self._limits.megabytes + _OUR_MEGABYTES) * 10**6
        with contextlib.suppress(psutil.Error):
            watched = psutil.Process(process.pid)
            while process.poll() is None:
                # On Windows, a virtual environment's Python starts the real one as its child.
                family = [watched, *(watched.children() if os.name == "nt" else ())]
                if sum(each.memory_info().rss for each in family) > most:
                    self._is_too_large = True
                    process.kill()
                time.sleep(_WATCHING_SECONDS)

    def _stop(self) -> None:
        process, self._process, self.is_prepared = self._process, None, False
        if process:
            with contextlib.suppress(OSError), process:
                process.kill()

    def _cause_of_death(self) -> str:
        if self._is_too_large:
            return f"it used more than its {self._limits.megabytes:,} MB of memory"
        stacks = self._stacks.read_text(errors="replace") if self._stacks.exists() else ""
        reason = self._too_slow if stacks.startswith("Timeout") else "it crashed Python"
        folder = str(self._code.path.parent).encode("ascii", "backslashreplace").decode()
        for name, line in _FRAME.findall(stacks):  # the innermost first
            own = name.removeprefix(folder + os.sep)
            if own != name and os.sep not in own:
                return f"{own.encode().decode('unicode_escape')}, line {line}: {reason}"
        return reason


class RemoteProgram(Program):
    """For a game that is played here, as a battle between two files must be."""

    def __init__(self, host: Host, name: str, sensors: str) -> None:
        self._host, self.name, self.sensors = host, name, sensors

    def reset(self) -> None:
        self._host.ask_in_time("reset")

    def choose(self, observation: Any, info: Mapping[str, Any], actions: int) -> int:
        action: int = self._host.ask_in_time("choose", observation, info, actions)
        return action
