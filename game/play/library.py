"""All that a user has, and what can be done with it. Listing reads no file, so it stays quick."""

import contextlib
import re
import shutil
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from game.agent import Agent, short_name
from game.play.battles import BattleSave
from game.play.saves import Save, games_folder, read_save, rename_opponent
from game.refusal import Refusal
from game.storage import agents, files, maps, records
from game.training.folder import CHECKPOINT_FILE, RunFolder
from game.worlds.hexes.maps import Map

KINDS = ("agent", "run", "map", "replay", "game")
_KIND_OF: dict[type, str] = {Agent: "agent", Save: "game", BattleSave: "game", Map: "map"}
MAX_NAME = 80
_UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f]|^\.|\.$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.I)


class Entry(NamedTuple):
    kind: str
    name: str
    path: Path
    shipped: bool = False

    def open(self) -> Any:
        is_built_in = self.shipped and self.kind == "agent"
        return agents.open_built_in(self.name) if is_built_in else open_any(self.path)


def folder_of(kind: str) -> Path:
    folders = (
        agents.saved_agents_folder,
        agents.runs_folder,
        maps.maps_folder,
        replays_folder,
        games_folder,
    )
    return folders[KINDS.index(kind)]()


def replays_folder() -> Path:
    return files.data_folder() / "replays"


def list_entries() -> list[Entry]:
    """The user's own, newest first, and then the shipped agents and maps."""
    own = {
        path: kind
        for kind in KINDS
        for path in folder_of(kind).glob("*/" if kind == "run" else "*.json")
        if kind != "run" or any(path.glob("[!.]*"))  # a run that is starting has no files yet
    }
    return [
        *(Entry(own[p], p.name if own[p] == "run" else p.stem, p) for p in files.newest_first(own)),
        *(Entry("agent", name, Path(), shipped=True) for name in agents.built_in_names()),
        *(Entry("map", p.stem, p, shipped=True) for p in sorted(maps.SHIPPED_MAPS.glob("*.json"))),
    ]


def open_any(path: Path) -> Any:
    """An agent, a map, a replay or a saved game."""
    path = agents.file_of(path)
    fields = records.read_long_fields(path)
    if records.is_map(fields):
        return maps.read_map(path)
    return read_save(fields, path) if "played" in fields else records.open_fields(fields, path)


def take_in(path: Path) -> Path:
    """Copy a file from elsewhere into the library. Of a run, its champion."""
    opened = open_any(path)
    kind = _KIND_OF.get(type(opened), "replay")
    if path.resolve().parent in (folder_of(kind).resolve(), folder_of("run").resolve()):
        return path
    return files.write_new_record(
        folder_of(kind), short_name(str(path)), opened, plain=_has_own_name(opened)
    )


def _has_own_name(opened: object) -> bool:
    """Its owner chose the name, so it gets a number only if it must."""
    return isinstance(opened, Map) or (isinstance(opened, Agent) and opened.banner is not None)


def keep_team(agent: Agent, typed: str) -> Path:
    name = checked_name(typed)
    folder = agents.saved_agents_folder()
    with files.refusing("write", folder):
        if (folder / f"{name}.json").exists():
            raise Refusal(f"Another team is called {name}. Choose another name.")
    return files.write_new_record(folder, name, agent, plain=True)


def checked_name(typed: str) -> str:
    name = typed.strip()
    if not name or len(name) > MAX_NAME or _UNSAFE.search(name):
        raise Refusal(
            f'A name needs 1 to {MAX_NAME} letters, none of < > : " / \\ | ? *, and no outer dot.'
        )
    return name


def rename(entry: Entry, typed: str) -> Path:
    name = checked_name(typed)
    target = entry.path.with_name(name if entry.kind == "run" else f"{name}.json")
    with files.refusing("rename", entry.path):
        if target.exists() and not target.samefile(entry.path):
            raise Refusal(f"Another {entry.kind} is called {name}. Choose another name.")
        _check_idle(entry)
        entry.path.rename(target)
    if entry.kind in ("agent", "run"):
        with contextlib.suppress(Refusal):  # a damaged team has played no game
            rename_opponent(agents.open_agent(str(target)), entry.name, name)
    return target


def export(entry: Entry) -> Path:
    """To the Downloads folder, beside whatever is there."""
    folder = platformdirs.user_downloads_path()
    stem = entry.name.replace(":", "-")
    if entry.kind != "run":
        opened = entry.open()
        return files.write_new_record(folder, stem, opened, plain=_has_own_name(opened))
    target = files.reserve(folder, stem, "", Path.mkdir)
    with files.refusing("write", target):
        shutil.copytree(entry.path, target, ignore=shutil.ignore_patterns(".*"), dirs_exist_ok=True)
    return target


def delete(entry: Entry) -> None:
    with files.refusing("delete", entry.path):
        _check_idle(entry)
        if entry.kind == "run" and not entry.path.is_symlink():
            shutil.rmtree(entry.path)
        else:
            entry.path.unlink()


def _check_idle(entry: Entry) -> None:
    if (entry.path / CHECKPOINT_FILE).exists():
        RunFolder(entry.path, new=False).release()
