"""Every world by its name."""

import re
from typing import Any

from game.refusal import Refusal, unknown
from game.worlds.battle.world import BattleWorld
from game.worlds.external import sources
from game.worlds.external.world import ExternalWorld
from game.worlds.foraging.world import FruitWorld, RobotsWorld
from game.worlds.legion.world import LegionWorld
from game.worlds.methods import MethodEntry
from game.worlds.world import World

DEFAULT_WORLD = "legion"
WORLDS: dict[str, World[Any]] = {
    world.name: world for world in (LegionWorld(), BattleWorld(), RobotsWorld(), FruitWorld())
}


def find_world(name: str) -> World[Any]:
    """By a name from a file. An outside task's code runs only if the user has named it."""
    if name.lower() in WORLDS:
        return WORLDS[name.lower()]
    if ":" not in name:
        raise unknown("world", name, [*WORLDS, "gym:ID", "FILE.py:NAME"])
    return ExternalWorld(sources.name_of(name))


def name_world(given: str | sources.Factory) -> World[Any]:
    """By what the user typed or passed, which lets the program run that code from now on."""
    if isinstance(given, str) and ":" not in given:
        if given.lower().endswith(".py"):
            raise Refusal(f"name the environment's class or function too, as in {given}:NAME")
        if not re.search(r"-v\d+$", given):
            return find_world(given)
        given = f"gym:{given}"
    return ExternalWorld(sources.allow(given))


def name_task(given: str | sources.Factory) -> ExternalWorld:
    """As `name_world`, where only an outside task will do."""
    world = name_world(given)
    if not isinstance(world, ExternalWorld):
        raise Refusal(f"{world.name} is built in; a task is gym:ID or FILE.py:NAME")
    return world


def offered_worlds() -> list[World[Any]]:
    """The built-in ones, the tasks that the user has named, and Gymnasium's classics."""
    return [*WORLDS.values(), *map(ExternalWorld, sources.offered())]


def every_method() -> list[MethodEntry]:
    worlds = [*WORLDS.values(), ExternalWorld("")]
    return [entry for world in worlds for entry in world.methods.values()]
