"""Agents and replays: their files, and the names of those that ship with the program."""

import contextlib
import os
from collections.abc import Mapping
from importlib import resources
from pathlib import Path
from typing import Any

from msgspec import Struct, structs

from ai.brains import Brain, Script
from ai.settings import Voting
from game.files import checked, data_folder, read_fields, refusing, write_record
from game.refusal import Refusal, unknown
from game.training.catalog import WORLDS, World
from game.training.options import make_group, refuse_unknown, values_of

CHAMPION_FILE = "champion.json"


class Agent(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """All that it takes to play, and for a champion, where it came from."""

    world: str
    method: str | None = None
    seed: int | None = None
    step: int | None = None  # the generation that found it
    validation_score: float | None = None
    test_score: float | None = None
    rules: Any
    voting: Voting
    network: Brain

    def changed(self, values: Mapping[str, object]) -> "Agent":
        """The same brain under other rules or voting, where its scores no longer hold."""
        rules = WORLDS[self.world].rules
        refuse_unknown(values, (Voting, rules), self.world)
        values = {**values_of(self.rules, self.voting), **values}
        played = {"rules": make_group(rules, values), "voting": make_group(Voting, values)}
        if (self.rules, self.voting) == tuple(played.values()):
            return self
        return structs.replace(self, **played, validation_score=None, test_score=None)

    def beside(self, other: "Agent") -> "Agent":
        """This agent under another's rules, so that both can play the same game."""
        if self.world != other.world:
            raise Refusal(f"a {self.world} agent cannot play in {other.world}; choose another")
        return self.changed(values_of(other.rules))

    def legacy(self, world: str) -> dict[str, Any]:
        """The settings that a run takes over when it starts from this agent."""
        if self.world != world or isinstance(self.network, Script):
            raise Refusal(f"a run in {world} can only start from a champion of {world}")
        return {**values_of(self.rules, self.voting), "hidden": self.network.hidden}


def built_in_names() -> list[str]:
    scripts = [name for world in WORLDS.values() for name in world.scripts]
    return sorted(path.stem for path in _shipped_folder().glob("*.json")) + scripts


def list_agents(world: str) -> dict[str, Agent]:
    """The built-in agents of a world, then the champions of the window's runs, newest first."""
    agents = {name: open_built_in(name) for name in built_in_names()}
    for name in map(str, list_runs()):
        with contextlib.suppress(Refusal):
            agents[name] = open_agent(name)
    return {name: agent for name, agent in agents.items() if agent.world == world}


def runs_folder() -> Path:
    return data_folder() / "runs"


def list_runs() -> list[Path]:
    """Newest first."""
    champions = runs_folder().glob(f"*/{CHAMPION_FILE}")
    return [path.parent for path in sorted(champions, key=os.path.getmtime, reverse=True)]


def open_built_in(name: str) -> Agent:
    if name in WORLDS["legion"].scripts:
        rules = WORLDS["legion"].rules()
        return Agent(world="legion", rules=rules, voting=Voting("none"), network=Script(name))
    path = _shipped_folder() / f"{name}.json"
    return read_agent(read_fields(path), path)


def open_named(name: str) -> Any:
    """The agent or replay that a built-in name, a file or a run folder stands for."""
    path = Path(name).expanduser()
    with refusing("read", path):
        if name in built_in_names():
            if path.is_file() or (path / CHAMPION_FILE).exists():
                raise Refusal(f"{name} is both built in and yours; write ./{name} for yours")
            return open_built_in(name)
        if not path.exists() and path.name == name and not path.suffix:
            raise unknown("agent", name, built_in_names())
        return open_file(path / CHAMPION_FILE if path.is_dir() else path)


def open_agent(name: str) -> Agent:
    opened = open_named(name)
    if not isinstance(opened, Agent):
        raise Refusal(f"{name} is a replay; give a champion file, a run folder or a built-in name")
    return opened


def open_file(path: Path) -> Any:
    fields = read_fields(path)
    if "network" in fields:
        return read_agent(fields, path)
    if isinstance(fields.get("turns"), list):
        return checked(fields, _world_of(fields, path).replay, path)
    raise Refusal(f"{path} holds neither a network nor a replay's turns")


def read_agent(fields: Mapping[str, Any], path: Path) -> Agent:
    world, agent = _world_of(fields, path), checked(fields, Agent, path)
    brain = agent.network
    if isinstance(brain, Script):
        fits = brain.name in world.scripts
    else:
        fits = (brain.inputs, brain.outputs) == (world.inputs, world.outputs)
    if not fits:
        raise Refusal(f"{path} is damaged: its network does not fit the world {agent.world}")
    return structs.replace(agent, rules=checked(agent.rules, world.rules, path))


def check_replay_target(path: Path) -> None:
    """A replay may take the place of another replay, and of nothing else."""
    with refusing("write", path):
        if not path.exists():
            return
    try:
        is_replay = not isinstance(open_file(path), Agent)
    except Refusal:
        is_replay = False
    if not is_replay:
        raise Refusal(f"{path} exists and is not a replay; choose another name")


def save_replay(path: Path, replay: object) -> None:
    check_replay_target(path)
    write_record(path, replay)


def _world_of(fields: Mapping[str, Any], path: Path) -> World:
    name = str(fields.get("world"))
    if name not in WORLDS:
        raise Refusal(f"{path} is for an {unknown('world', name, WORLDS)}")
    return WORLDS[name]


def _shipped_folder() -> Path:
    return Path(str(resources.files("assets") / "agents"))
