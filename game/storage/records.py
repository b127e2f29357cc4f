"""Reading agents and replays from their files."""

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, structs

from ai.brains import Brain, Script
from ai.settings import Voting
from game.agent import Agent, Banner
from game.refusal import Refusal
from game.storage import files
from game.storage.migrations import upgraded_agent
from game.worlds.foraging.settings import MAX_TICKS
from game.worlds.hexes.grid import Cell
from game.worlds.hexes.maps import Map
from game.worlds.legion.replay import Turn
from game.worlds.legion.settings import MAX_TURNS
from game.worlds.registry import find_world
from game.worlds.world import Replay, World

MAX_BYTES = 100_000_000
# A key that each turn, tick or scene of a game has, the most of those, and the bytes for each.
_STEPS = (
    (b'"pillage"', MAX_TURNS, 50_000),
    (b'"action"', MAX_TICKS, 400),
    (b'"bushes"', MAX_TICKS + 2, 15_000),
)


class _StoredAgent(Struct, kw_only=True, forbid_unknown_fields=True):
    """The kind of its rules depends on its world."""

    world: str
    method: str | None = None
    seed: int | None = None
    step: int | None = None
    trained_for: int | None = None
    validation_score: float | None = None
    test_score: float | None = None
    drill: dict[str, float] | None = None
    banner: Banner | None = None
    rules: dict[str, Any]
    voting: Voting
    network: Brain


def open_file(path: Path) -> Agent | Replay:
    return open_fields(read_long_fields(path), path)


def read_long_fields(path: Path) -> dict[str, Any]:
    """Parsing takes up to 30 times a file's size, so only a game's steps may make it long."""
    data = files.read_bytes(path, MAX_BYTES)
    room = files.MAX_SHORT_BYTES
    for key, most, size in _STEPS:
        if (steps := data.count(key)) <= most:
            room += size * steps
    if len(data) > room:
        raise Refusal(f"{path} is too large for an agent, or has too many steps for a game")
    is_long = len(data) > files.MAX_SHORT_BYTES
    return files.decode(data, path, is_map, functools.partial(_compact, {}) if is_long else None)


def _compact(cells: dict[Cell, Cell], fields: dict[str, Any]) -> Any:
    """A crowded game lists millions of cells, but has only thousands, so its turns share them."""
    if "barbarians" not in fields:
        return fields
    turn = msgspec.convert(fields, Turn)
    for units in (turn.legions, turn.barbarians):
        units[:] = map(cells.setdefault, units, units)
    return turn


def is_map(fields: Mapping[str, Any]) -> bool:
    return bool(fields) and fields.keys() <= set(Map.__struct_fields__)


def open_fields(fields: Mapping[str, Any], path: Path) -> Agent | Replay:
    if "network" in fields:
        return read_agent(fields, path)
    if isinstance(fields.get("turns", fields.get("ticks")), list):
        return files.checked(fields, world_of(fields, path).replay, path)
    if "played" in fields:
        raise Refusal(f"{path} is a saved game; open it in the Library, or give its replay")
    if is_map(fields):
        raise Refusal(f"{path} is a map; give an agent, and the map with --map")
    raise Refusal(f"{path} holds neither a network nor a replay")


def read_agent(fields: Mapping[str, Any], path: Path) -> Agent:
    world = world_of(fields, path)
    stored = files.checked(upgraded_agent(fields), _StoredAgent, path)
    brain = stored.network
    rules = files.checked(stored.rules, world.rules, path)
    if isinstance(brain, Script):
        fits = brain.is_file or brain.name in world.scripts
    else:
        fits = rules.fits(brain)
    if not fits:
        raise Refusal(f"{path} is damaged: its network does not fit the world {world.name}")
    try:
        world.check_voting(stored.voting, brain)
        world.check_lookahead(stored.voting, brain)
    except Refusal as error:
        raise Refusal(f"{path} is damaged: {error}") from error
    values: dict[str, Any] = structs.asdict(stored) | {"world": world.name, "rules": rules}
    return Agent(**values)


def world_of(fields: Mapping[str, Any], path: Path) -> World[Any]:
    try:
        return find_world(str(fields.get("world")))
    except Refusal as error:
        raise Refusal(f"{path} is for an {error}") from error


def check_replay_target(path: Path) -> None:
    """A replay may take the place of another replay, and of nothing else."""
    with files.refusing("write", path):
        if not path.exists():
            return
    try:
        is_replay = not isinstance(open_file(path), Agent)
    except Refusal:
        is_replay = False
    if not is_replay:
        raise Refusal(f"{path} exists and is not a replay; choose another name")


def save_replay(path: Path, replay: Replay) -> None:
    check_replay_target(path)
    files.write_record(path, replay)
