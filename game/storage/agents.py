"""Agents and replays: their files, and the names of those that ship with the program."""

import contextlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct, structs

from ai.brains import BIAS, Brain, Graph, Layered, Script
from ai.settings import Voting
from game.options import (
    as_typed,
    options_of,
    refuse_inert,
    refuse_unknown,
    revised,
    values_of,
)
from game.refusal import Refusal, unknown
from game.storage.files import (
    ASSETS,
    MAX_SHORT_BYTES,
    checked,
    data_folder,
    decode,
    newest_first,
    read_bytes,
    read_fields,
    refusing,
    write_new_record,
    write_record,
)
from game.worlds.foraging.settings import MAX_TICKS
from game.worlds.legion.settings import MAX_TURNS
from game.worlds.registry import WORLDS
from game.worlds.world import World

CHAMPION_FILE = "champion.json"
MAX_BYTES = 100_000_000
# A key that each turn, tick or scene of a game has, the most of those, and the bytes for each.
_STEPS = (
    (b'"pillage"', MAX_TURNS, 50_000),
    (b'"action"', MAX_TICKS, 400),
    (b'"bushes"', MAX_TICKS + 2, 15_000),
)


class Agent(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """All that it takes to play, and for a champion, where it came from."""

    world: str
    method: str | None = None
    seed: int | None = None
    step: int | None = None  # the generation or episode that found it
    trained_for: int | None = None  # the steps of its run, of which it was the best
    validation_score: float | None = None
    test_score: float | None = None
    rules: Any
    voting: Voting
    network: Brain

    def changed(self, values: Mapping[str, object]) -> "Agent":
        """The same brain under other rules or voting, where its scores no longer hold."""
        refuse_unknown(values, (Voting, type(self.rules)), self.world)
        rules, voting = revised(self.rules, self.voting, values)
        WORLDS[self.world].check_voting(voting)
        if (rules, voting) == (self.rules, self.voting):
            return self
        return structs.replace(
            self, rules=rules, voting=voting, validation_score=None, test_score=None
        )

    def as_asked(self, values: Mapping[str, object]) -> "Agent":
        """As `changed`, for settings that a user gave: one without effect is refused."""
        changed = self.changed(values)
        reasons = changed.voting.inert() | changed.rules.inert()
        if isinstance(self.network, Script):
            reasons |= dict.fromkeys(options_of(Voting), "on a script, which has no network")
        before, after = (values_of(agent.rules, agent.voting) for agent in (self, changed))
        refuse_inert(values, reasons, after, before)
        return changed

    def has_seen(self, rules: Any) -> bool:
        """Whether games under these rules repeat the task that it was trained on."""
        world = WORLDS[self.world]
        repeats = self.method and world.unseen(self.rules) and world.unseen(rules)
        return bool(repeats) and rules.cycle_seed == self.rules.cycle_seed

    def on_unseen(self) -> "Agent":
        """This agent on a task that no agent can have memorised."""
        return self.changed(WORLDS[self.world].unseen(self.rules))

    @property
    def conditions(self) -> str:
        """How its games differ from the world's usual ones, to be said beside its score."""
        return conditions_of(self.world, self.rules)

    def beside(self, other: "Agent") -> "Agent":
        """This agent under another's rules, so that both can play the same game."""
        if self.world != other.world:
            raise Refusal(f"a {self.world} agent cannot play in {other.world}; choose another")
        return self.changed(structs.asdict(other.rules))

    def legacy(self, world: str) -> dict[str, Any]:
        """The settings that a run takes over, if it has them, when it starts from this agent."""
        brain = self.network
        if self.world != world or isinstance(brain, Script):
            raise Refusal(f"a run in {world} can only start from a champion of {world}")
        values = values_of(self.rules, self.voting) | {"hidden": brain.hidden}
        if isinstance(brain, Layered):
            values["sensors"] = "paper" if brain.inputs == self.rules.SENSORS else "wide"
        if isinstance(brain, Graph) and WORLDS[world].foraging:
            values["recurrent"] = brain.recurrent
            values["reward_sensor"] = brain.inputs > self.rules.SENSORS
            values["bias"] = any(source == BIAS for source, _, _ in brain.links)
            values |= values_of(*filter(None, (brain.q, brain.adaptation)))
        return values


def conditions_of(world: str, rules: Any) -> str:
    """The rules that differ from the world's own, such as "radius 4, turns 30"."""
    usual = values_of(type(rules)())
    unsaid = {"cycle_seed", "schedule", *rules.inert()}
    parts = [
        f"{name} pinned" if name not in usual else f"{name.replace('_', ' ')} {as_typed(value)}"
        for name, value in values_of(rules).items()
        if name not in unsaid and value != usual.get(name)
    ]
    if WORLDS[world].unseen(rules):
        parts.append("tables that repeat")
    return ", ".join(parts)


def short_name(name: str) -> str:
    """What every screen calls the agent of a built-in name, a file or a run folder."""
    path = Path(name)
    if path.name == CHAMPION_FILE:
        return path.parent.name or name
    return path.name.removesuffix(".json") or name


def built_in_names() -> list[str]:
    """Legion's are bare, and the others name their world."""
    return [
        name if world == "legion" else f"{world}:{name}"
        for world in WORLDS
        for name in (
            *sorted(path.stem for path in (_shipped_folder() / world).glob("*.json")),
            *WORLDS[world].scripts,
        )
    ]


def list_agents() -> dict[str, Agent]:
    """The built-in agents, then the user's, newest first."""
    agents = {name: open_built_in(name) for name in built_in_names()}
    for name in map(str, [*list_runs(), *saved_agents_folder().glob("*.json")]):
        with contextlib.suppress(Refusal):
            agents[name] = open_agent(name)
    return agents


def saved_agents_folder() -> Path:
    return data_folder() / "agents"


def save_agent(agent: Agent, stem: str) -> Path:
    return write_new_record(saved_agents_folder(), f"{stem}-agent", agent)


def runs_folder() -> Path:
    return data_folder() / "runs"


def list_runs() -> list[Path]:
    """Newest first."""
    champions = runs_folder().glob(f"*/{CHAMPION_FILE}")
    return [path.parent for path in newest_first(champions)]


def open_built_in(name: str) -> Agent:
    world, _, own = name.rpartition(":")
    world = world or "legion"
    if own in WORLDS[world].scripts:
        rules = WORLDS[world].rules()
        return Agent(world=world, rules=rules, voting=Voting("none"), network=Script(own))
    path = _shipped_folder() / world / f"{own}.json"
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
        return open_file(file_of(path))


def file_of(path: Path) -> Path:
    """A run folder stands for its champion."""
    with refusing("read", path):
        return path / CHAMPION_FILE if path.is_dir() else path


def open_agent(name: str) -> Agent:
    opened = open_named(name)
    if not isinstance(opened, Agent):
        raise Refusal(f"{name} is a replay; give a champion file, a run folder or a built-in name")
    return opened


def open_file(path: Path) -> Any:
    return open_fields(read_long_fields(path), path)


def read_long_fields(path: Path) -> dict[str, Any]:
    """Parsing takes up to 30 times a file's size, so only a game's steps may make it long."""
    data, room = read_bytes(path, MAX_BYTES), MAX_SHORT_BYTES
    for key, most, size in _STEPS:
        steps = data.count(key)
        room += size * steps * (steps <= most)
    if len(data) > room:
        raise Refusal(f"{path} is too large for an agent, or has too many steps for a game")
    return decode(data, path)


def open_fields(fields: Mapping[str, Any], path: Path) -> Any:
    if "network" in fields:
        return read_agent(fields, path)
    if isinstance(fields.get("turns", fields.get("ticks")), list):
        return checked(fields, _world_of(fields, path).replay, path)
    if "played" in fields:
        raise Refusal(f"{path} is a saved game; open it in the Library, or give its replay")
    raise Refusal(f"{path} holds neither a network nor a replay")


def read_agent(fields: Mapping[str, Any], path: Path) -> Agent:
    world, agent = _world_of(fields, path), checked(fields, Agent, path)
    brain, rules = agent.network, checked(agent.rules, world.rules, path)
    if not (brain.name in world.scripts if isinstance(brain, Script) else rules.fits(brain)):
        raise Refusal(f"{path} is damaged: its network does not fit the world {agent.world}")
    return structs.replace(agent, rules=rules)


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
    return ASSETS / "agents"
