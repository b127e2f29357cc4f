"""Where an outside environment comes from, and whether the user has let the program run it.

Files name a task only by a short name. That finds Gymnasium's registered environments, and the
code that the user has named to this running program, and nothing else.
"""

import functools
import importlib
import importlib.util
import inspect
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from game.refusal import Refusal, unknown
from game.worlds.user_code import blamed_on, load_module, read_code, unique_name

Factory = Callable[..., Any]
_CLASSICS = ("CartPole-v1", "Acrobot-v1", "MountainCar-v0", "Pendulum-v1")
_WITH_BOX2D = ("LunarLander-v3",)
_FILE = re.compile(r"(.+\.py):(\w+)", re.I | re.S)


@dataclass(frozen=True)
class Registered:
    id: str  # with a module before it, if that must be imported first

    def make(self, render_mode: str | None = None) -> Any:
        """Without the wrappers that we replace: the time limit, and the checks of each step."""
        import gymnasium

        modes = {"render_mode": render_mode} if render_mode else {}
        try:
            with warnings.catch_warnings(action="ignore"):
                env = gymnasium.make(
                    self.spec, max_episode_steps=-1, disable_env_checker=True, **modes
                )
        except (ImportError, gymnasium.error.DependencyNotInstalled) as error:
            raise Refusal(f"gym:{self.id} needs another package: {error}") from error
        return env.env if isinstance(env, gymnasium.wrappers.OrderEnforcing) else env

    def make_vector(self, count: int, length: int) -> Any:
        import gymnasium

        return gymnasium.make_vec(self.spec, count, "vector_entry_point", max_episode_steps=length)

    @property
    def spec(self) -> Any:
        import gymnasium

        module, _, name = self.id.rpartition(":")
        if name.startswith("LegionLab/"):
            module = "game.envs"
        if module:
            with blamed_on(module):
                importlib.import_module(module)
        if name not in gymnasium.registry:
            raise unknown("Gymnasium environment", name, gymnasium.registry)
        if gymnasium.registry[name].entry_point is None:
            raise Refusal(f"{name} exists only as a vector; for Legion II, train legion")
        return gymnasium.registry[name]


@dataclass(frozen=True)
class InFile:
    path: Path
    attribute: str
    code: bytes  # as it was when it was named; a worker on another machine lacks the file

    def make(self, render_mode: str | None = None) -> Any:
        return _call(_factory_in(self), render_mode)


@dataclass(frozen=True)
class InMemory:
    factory: Factory

    def make(self, render_mode: str | None = None) -> Any:
        return _call(self.factory, render_mode)

    def __reduce__(self) -> tuple[Any, ...]:
        import cloudpickle  # which can send a lambda, or a notebook's class, to a worker

        return _unpickled, (cloudpickle.dumps(self.factory),)


Source = Registered | InFile | InMemory
_ALLOWED: dict[str, Source] = {}


def name_of(typed: str) -> str:
    """What files call a task. A path would mean nothing on another computer."""
    if typed[:4].lower() == "gym:":
        return f"gym:{typed[4:]}"
    return re.split(r"[/\\]", typed)[-1]


def allow(given: str | Factory) -> str:
    """Let this program run a task that the user has named. Returns what files call it."""
    source: Source
    if callable(given):
        source, name = InMemory(given), f"python:{getattr(given, '__name__', 'factory')}"
    elif not isinstance(given, str):
        raise Refusal(
            "give a function or a class that makes the environment, since many are needed"
        )
    elif given[:4].lower() == "gym:":
        source, name = Registered(given[4:]), name_of(given)
        source.spec  # noqa: B018 (it refuses an unknown one)
    elif parts := _FILE.fullmatch(given):
        path = Path(parts[1]).expanduser().resolve()
        source, name = InFile(path, parts[2], read_code(path)), name_of(given)
    else:
        raise Refusal(f"{given!r} is no task; write gym:ID or FILE.py:NAME")
    name = unique_name(name, _identity(source), {key: _identity(s) for key, s in _ALLOWED.items()})
    _ALLOWED[name] = source
    return name


def admit(name: str, source: Source) -> None:
    """In a worker: take over what the user has allowed in the main program."""
    _ALLOWED[name] = source


def find(name: str) -> Source:
    if name in _ALLOWED:
        return _ALLOWED[name]
    if name.startswith("gym:") and name.count(":") == 1:
        return Registered(name[4:])
    typed = name.replace("python:", "FILE.py:")
    cure = f"add --task {typed}, or in Python pass task="
    raise Refusal(f"this needs the task {name}, whose code runs only if you name it; {cure}")


def offered() -> list[str]:
    ids = _CLASSICS + (_WITH_BOX2D if importlib.util.find_spec("Box2D") else ())
    return list(dict.fromkeys([*_ALLOWED, *(f"gym:{each}" for each in ids)]))


def _identity(source: Source) -> object:
    """A file is the same task after an edit, and so is a class that a notebook defines again."""
    if isinstance(source, InMemory):
        name = getattr(source.factory, "__qualname__", "<")
        return source if "<" in name else (source.factory.__module__, name)
    return (source.path, source.attribute) if isinstance(source, InFile) else source


def _factory_in(source: InFile) -> Factory:
    module = _module_at(source.path, source.code)
    makers = [name for name, value in vars(module).items() if callable(value) and name[0] != "_"]
    if not hasattr(module, source.attribute):
        raise unknown(f"name in {source.path.name}:", source.attribute, makers)
    if not callable(factory := getattr(module, source.attribute)):
        raise Refusal(
            f"{source.attribute} must be a class or a function that makes the environment"
        )
    return factory


@functools.cache
def _module_at(path: Path, code: bytes) -> Any:
    return load_module(path, code)


def _call(factory: Factory, render_mode: str | None) -> Any:
    parameters = inspect.signature(factory).parameters.values()
    takes_mode = any(p.name == "render_mode" or p.kind == p.VAR_KEYWORD for p in parameters)
    return factory(render_mode=render_mode) if render_mode and takes_mode else factory()


def _unpickled(data: bytes) -> InMemory:
    import cloudpickle

    return InMemory(cloudpickle.loads(data))
