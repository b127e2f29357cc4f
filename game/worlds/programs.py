"""Agents that are Python files. An agent holds only the file's name, so it can never run code that
the user has not named to this program."""

import contextlib
import operator
import uuid
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ai.brains import Script
from game.refusal import Refusal
from game.worlds.user_code import blamed_on, load_module, read_code, unique_name

SENSOR_SETS = ("paper", "near", "wide", "keen")
_ALLOWED: dict[str, Path] = {}
_STAND_INS: dict[str, Callable[[], "Program"]] = {}


class WrongAction(Refusal):
    """A file has chosen something that is no action."""


def allow(path: Path) -> Script:
    path = path.resolve()
    name = unique_name(path.name, path, _ALLOWED)
    _ALLOWED[name] = path
    open_program(Script(name))  # so that its mistakes show at once
    return Script(name)


@contextlib.contextmanager
def stand_in(opener: Callable[[], "Program"]) -> Iterator[Script]:
    """For a tournament, which holds a file's code itself, or runs it in another process."""
    name = f"{uuid.uuid4()}.py"
    _STAND_INS[name] = opener
    try:
        yield Script(name)
    finally:
        del _STAND_INS[name]


def open_program(script: Script) -> "Program":
    if script.name in _STAND_INS:
        return _STAND_INS[script.name]()
    if script.name not in _ALLOWED:
        raise Refusal(
            f"this needs the agent {script.name}, which runs only if you name it; "
            f"start with: play duel --opponent {script.name}, or for an army, play battle"
        )
    path = _ALLOWED[script.name]
    return Program(script.name, path, read_code(path))


class Program:
    """A file's `act` and `reset` as a `Policy`. Each has an instance of the file to itself."""

    def __init__(self, name: str, path: Path, code: bytes) -> None:
        self._path, self.name = path, name
        self._module = load_module(path, code)
        self.sensors = getattr(self._module, "SENSORS", SENSOR_SETS[0])
        if not callable(getattr(self._module, "act", None)):
            raise Refusal(f"{self.name} is no agent; give it a function act(observation, info)")
        if self.sensors not in SENSOR_SETS:
            raise Refusal(f"{self.name} must set SENSORS to one of {SENSOR_SETS}, or leave it out")

    def __reduce__(self) -> tuple[Any, ...]:
        return _program_at, (self._path,)

    def __call__(self, observation: Any, info: Mapping[str, Any] | None = None) -> Any:
        try:
            return self._module.act(observation, {} if info is None else info)
        except (Exception, SystemExit):
            with blamed_on(self.name):  # only now, since entering it takes longer than many an act
                raise

    def reset(self) -> None:
        with blamed_on(self.name):
            getattr(self._module, "reset", lambda: None)()

    def choose(self, observation: Any, info: Mapping[str, Any], actions: int) -> int:
        """The action, checked before it reaches a kernel."""
        action = self(observation, info)
        try:
            if 0 <= operator.index(action) < actions:
                return operator.index(action)
        except TypeError:
            pass
        raise WrongAction(
            f"{self.name} chose {action!r:.40}; "
            f"act must return a whole number from 0 to {actions - 1}"
        )


def _program_at(path: Path) -> Program:
    return open_program(allow(path))
