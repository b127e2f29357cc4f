"""Finding agents by name: those that ship with the program, and the user's own."""

import contextlib
import functools
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ai.brains import Script
from game.agent import CHAMPION_FILE, Agent, script_agent
from game.refusal import Refusal, unknown
from game.storage import files
from game.storage.records import open_file, read_agent
from game.worlds import programs
from game.worlds.registry import DEFAULT_WORLD, WORLDS, find_world, name_world
from game.worlds.world import Replay, World

_SHIPPED = files.ASSETS / "agents"
_REMEMBERED = 5000  # of the user's agents


def built_in_names() -> list[str]:
    return [
        built_in_name(world, name)
        for world in WORLDS.values()
        for name in (
            *sorted(p.stem for p in (_SHIPPED / world.name).glob("*.json")),
            *world.scripts,
        )
    ]


def built_in_name(world: World[Any], name: str) -> str:
    """Those of the default world are bare, and the others name their world."""
    return name if world.name == DEFAULT_WORLD else f"{world.name}:{name}"


def showcase(world: World[Any]) -> str:
    """The built-in agent to show first."""
    best = built_in_name(world, "best")
    return best if best in built_in_names() else built_in_name(world, world.scripts[0])


def list_agents() -> dict[str, Agent]:
    """The built-in agents, then the user's, newest first."""
    built_in = {name: open_built_in(name) for name in built_in_names()}
    return built_in | _open_all(list_runs()) | list_kept()


def list_kept() -> dict[str, Agent]:
    """Those that the user has saved or taken in, apart from their runs."""
    return _open_all(files.newest_first(saved_agents_folder().glob("*.json")))


def _open_all(paths: list[Path]) -> dict[str, Agent]:
    """The Library shows those that are damaged."""
    agents = {}
    for name in map(str, paths):
        with contextlib.suppress(Refusal):
            agents[name] = _open_once(name, files.stamp_of(file_of(Path(name))))
    return agents


@functools.lru_cache(maxsize=_REMEMBERED)
def _open_once(name: str, stamp: tuple[int, ...]) -> Agent:
    """For the window's lists. A file that changes gets another stamp."""
    return open_agent(name)


def saved_agents_folder() -> Path:
    return files.data_folder() / "agents"


def save_agent(agent: Agent, stem: str) -> Path:
    return files.write_new_record(saved_agents_folder(), f"{stem}-agent", agent)


def runs_folder() -> Path:
    return files.data_folder() / "runs"


def list_runs() -> list[Path]:
    """Newest first."""
    champions = runs_folder().glob(f"*/{CHAMPION_FILE}")
    return [path.parent for path in files.newest_first(champions)]


@functools.cache
def open_built_in(name: str) -> Agent:
    world_name, _, own = name.rpartition(":")
    world = find_world(world_name or DEFAULT_WORLD)
    if own in world.scripts:
        return script_agent(world, Script(own))
    path = _SHIPPED / world.name / f"{own}.json"
    fields = files.read_fields(path)
    if isinstance(lender := fields["network"], str):  # it plays with another's network
        fields["network"] = files.read_fields(path.with_stem(lender))["network"]
    return read_agent(fields, path)


def open_named(name: str, world: World[Any] | None = None) -> Agent | Replay:
    """The agent or replay that the user has named. `world` is where a Python file plays."""
    path = Path(name).expanduser()
    with files.refusing("read", path):
        if name in built_in_names():
            if path.is_file() or (path / CHAMPION_FILE).exists():
                raise Refusal(f"{name} is both built in and yours; write ./{name} for yours")
            return open_built_in(name)
        if (
            name.endswith(":random")
            and (task := name_world(name.removesuffix(":random"))).runs_python
        ):
            return script_agent(task, Script("random"))
        if path.suffix == ".py" and not path.is_dir():
            return script_agent(world or WORLDS[DEFAULT_WORLD], programs.allow(path))
        if not path.exists() and path.name == name and not path.suffix:
            raise unknown("agent", name, built_in_names())
        return open_file(file_of(path))


def file_of(path: Path) -> Path:
    """A run folder stands for its champion."""
    with files.refusing("read", path):
        return path / CHAMPION_FILE if path.is_dir() else path


def open_agent(name: str, world: World[Any] | None = None) -> Agent:
    return must_be_agent(name, open_named(name, world))


def with_opponent(values: Mapping[str, Any], world: World[Any]) -> dict[str, Any]:
    """Settings in which `versus` may be an agent, or any name of one."""
    given = values.get("versus")
    if isinstance(given, Agent):
        return {**values, "versus": given.as_opponent("another army")}
    if world.has_opponents and isinstance(given, str | os.PathLike) and given != "none":
        name = os.fspath(given)
        return {**values, "versus": open_agent(name, world).as_opponent(name)}
    return dict(values)


def must_be_agent(name: str, opened: Agent | Replay) -> Agent:
    if not isinstance(opened, Agent):
        raise Refusal(f"{name} is a replay; give a champion file, a run folder or a built-in name")
    return opened
