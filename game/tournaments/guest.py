"""The process in which one Python file runs. `host.py` starts it, and sends it requests.

It guards against mistakes, not against malice: the file can do all that its user can.
"""

import contextlib
import faulthandler
import gc
import io
import os
import pickle
import random
import sys
import traceback
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

import numpy as np
import psutil

from game.worlds.programs import Program, WrongAction, stand_in

_LONGEST_REASON = 300
_NEW_OBJECTS = 20_000  # between two collections of garbage


class Fault(NamedTuple):
    reason: str
    is_fatal: bool = False  # whether the process is of no further use


class Printing(RuntimeError):
    """A class's worth of output would bury the tournament's own."""


class Guest:
    """Each public method is a request. Those that run the file's code have `seconds` for it."""

    def __init__(self, path: Path, code: bytes, megabytes: int, stack_file: str) -> None:
        self._path, self._code, self._megabytes = path, code, megabytes
        self._stacks = Path(stack_file).open("w")  # noqa: SIM115 (it serves until the very end)
        self._folder = f"{path.parent}{os.sep}"
        faulthandler.enable(self._stacks)
        sys.stdout = sys.stderr = _Silence(self)
        self._limit_memory()

    def open(self, seconds: float, key: int) -> str:
        """A new instance of the file, for the game of a key. Returns its set of sensors."""
        random.seed(key)
        np.random.seed(key % 2**32)
        with self._timed(seconds):
            self._program = _Located(self._path.name, self._path, self._code)
        return str(self._program.sensors)

    def reset(self, seconds: float) -> None:
        with self._timed(seconds):
            self._program.reset()

    def choose(self, seconds: float, observation: Any, info: Any, actions: int) -> int:
        with self._timed(seconds):
            return self._program.choose(observation, info, actions)

    def prepare(self, world: str, rules: Any) -> None:
        """Load the game's compiled code, with a file that does nothing. That is not its fault."""
        code = f"SENSORS = {self._program.sensors!r}\ndef act(observation, info): return 0"
        self._limit_memory(lifted=True)
        self._match(Program(self._path.name, Path("idle.py"), code.encode()), world, rules, 0)
        self._limit_memory()
        gc.freeze()  # each board is hundreds of new lists, which keep the collector busy
        gc.set_threshold(_NEW_OBJECTS)

    def play(self, seconds: float, world: str, rules: Any, key: int) -> float:
        """A whole game, which is much quicker here than with a request for each move."""
        with self._timed(seconds):
            match = self._match(self._program, world, rules, key)
            match.play_to(match.length)
        self._replay = match.replay()
        return float(self._replay.score)

    def replay(self) -> bytes:
        from game.storage.files import encode

        return encode(self._replay)

    def is_own(self, filename: str) -> bool:
        """Whether it is the file, or a helper beside it."""
        return filename.startswith(self._folder) and os.sep not in filename[len(self._folder) :]

    def fault_of(self, error: BaseException) -> Fault:
        cause = error.__cause__ or error
        frames = traceback.extract_tb(cause.__traceback__)
        places = [(frame.filename, frame.lineno) for frame in frames]
        text = traceback.format_exception_only(cause)[-1].strip()
        if isinstance(cause, SyntaxError):
            places.append((cause.filename or "", cause.lineno))
        elif isinstance(cause, MemoryError):
            text = f"it asked for more than its {self._megabytes:,} MB of memory"
        elif isinstance(cause, SystemExit):
            text = "it tried to exit"
        elif type(cause).__module__.startswith(("game.", __name__)):
            text = str(cause)
            places += getattr(cause, "places", [])
        own = [(Path(name).name, line) for name, line in places if self.is_own(name)]
        where = "{}, line {}: ".format(*own[-1]) if own else ""
        if own and text.startswith(f"{own[-1][0]} "):
            text = "it" + text.removeprefix(own[-1][0])
        reason = (where + text)[:_LONGEST_REASON].encode(errors="replace").decode()
        return Fault(reason, isinstance(cause, MemoryError))

    def _match(self, program: Program, world: str, rules: Any, key: int) -> Any:
        from ai.settings import Voting
        from game.worlds.registry import find_world

        with stand_in(lambda: program) as script:
            return find_world(world).match(rules, Voting("none"), script, key)

    @contextlib.contextmanager
    def _timed(self, seconds: float) -> Iterator[None]:
        """Even a loop in C code is ended, and the host can then read where it was."""
        faulthandler.dump_traceback_later(max(seconds, 0.001), exit=True, file=self._stacks)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()

    def _limit_memory(self, *, lifted: bool = False) -> None:
        """Only Linux refuses the allocation itself. Elsewhere the host watches the process."""
        if sys.platform == "linux":
            import resource

            _, hard = resource.getrlimit(resource.RLIMIT_DATA)
            soft = psutil.Process().memory_info().data + self._megabytes * 10**6
            is_beyond = hard != resource.RLIM_INFINITY and soft > hard
            resource.setrlimit(resource.RLIMIT_DATA, (hard if lifted or is_beyond else soft, hard))


class _Located(Program):
    def choose(self, observation: Any, info: Mapping[str, Any], actions: int) -> int:
        """A wrong action leaves no traceback, so the file is asked again, and watched."""

        def watch(frame: FrameType, event: str, _: object) -> None:
            if event == "return" and frame.f_code.co_name == "act":
                places.append((frame.f_code.co_filename, frame.f_lineno))

        try:
            return super().choose(observation, info, actions)
        except WrongAction as error:
            places: list[tuple[str, int]] = []
            sys.setprofile(watch)
            with contextlib.suppress(Exception):
                self(observation, info)
            sys.setprofile(None)
            vars(error)["places"] = places
            raise


class _Silence(io.TextIOBase):
    """The file itself may not print. What its libraries say is dropped."""

    def __init__(self, guest: Guest) -> None:
        self._guest = guest

    def write(self, text: str) -> int:
        if self._guest.is_own(sys._getframe(1).f_code.co_filename):
            raise Printing("it printed, which a tournament does not allow")
        return len(text)


def serve() -> None:
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1):
        os.dup2(nowhere, stream)
    leave, os._exit = os._exit, sys.exit  # type: ignore[assignment]  # which leaves a line to report
    try:
        guest = Guest(*pickle.load(requests))
        while True:
            name, *arguments = pickle.load(requests)
            try:
                answer = getattr(guest, name)(*arguments)
            except BaseException as error:
                answer = guest.fault_of(error)
            pickle.dump(answer, answers)
            answers.flush()
    finally:
        leave(0)  # the host has gone, and no thread of the file's may keep this process alive
