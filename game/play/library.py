"""All that a user has, and what can be done with it. Listing reads no file, so it stays quick."""

import contextlib
import re
import shutil
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from game.agent import Agent, short_name
from game.play.saves import Save, games_folder, read_save, rename_opponent
from game.refusal import Refusal
from game.storage import agents, files, records
from game.training.folder import CHECKPOINT_FILE, RunFolder

KINDS = ("agent", "run", "replay", "game")
MAX_NAME = 80
_UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f]|^\.|\.$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.I)


class Entry(NamedTuple):
    kind: str
    name: str
    path: Path
    shipped: bool = False

    def open(self) -> Any:
        return agents.open_built_in(self.name) if self.shipped else open_any(self.path)


def folder_of(kind: str) -> Path:
    folders = (agents.saved_agents_folder, agents.runs_folder, replays_folder, games_folder)
    return folders[KINDS.index(kind)]()


def replays_folder() -> Path:
    return files.data_folder() / "replays"


def list_entries() -> list[Entry]:
    """The user's own, newest first, and then the shipped agents."""
    own = {
        path: kind
        for kind in KINDS
        for path in folder_of(kind).glob("*/" if kind == "run" else "*.json")
        if kind != "run" or any(path.glob("[!.]*"))  # a run that is starting has no files yet
    }
    return [
        *(Entry(own[p], p.name if own[p] == "run" else p.stem, p) for p in files.newest_first(own)),
        *(Entry("agent", name, Path(), shipped=True) for name in agents.built_in_names()),
    ]


def open_any(path: Path) -> Any:
    """An agent, a replay or a saved game."""
    path = agents.file_of(path)
    fields = records.read_long_fields(path)
    return read_save(fields, path) if "played" in fields else records.open_fields(fields, path)


def take_in(path: Path) -> Path:
    """Copy a file from elsewhere into the library. Of a run, its champion."""
    opened = open_any(path)
    kind = (
        "agent" if isinstance(opened, Agent) else "game" if isinstance(opened, Save) else "replay"
    )
    if path.resolve().parent in (folder_of(kind).resolve(), folder_of("run").resolve()):
        return path
    return files.write_new_record(folder_of(kind), short_name(str(path)), opened)


def rename(entry: Entry, typed: str) -> Path:
    name = typed.strip()
    if not name or len(name) > MAX_NAME or _UNSAFE.search(name):
        raise Refusal(
            f'A name needs 1 to {MAX_NAME} letters, none of < > : " / \\ | ? *, and no outer dot.'
        )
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
    folder, stem = platformdirs.user_downloads_path(), entry.name.replace(":", "-")
    if entry.kind != "run":
        return files.write_new_record(folder, stem, entry.open())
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
