"""A run's files. The checkpoint alone is read back; the others are written from it, for people."""

import contextlib
import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from msgspec import Meta, Struct

from ai.brains import Script
from game.agent import CHAMPION_FILE
from game.refusal import InUse, Refusal
from game.storage import files
from game.storage.agents import runs_folder
from game.storage.migrations import upgraded_progress
from game.storage.records import read_agent
from game.training.archive import Archive
from game.training.config import RunConfig, stored_config
from game.training.progress import Change, Count, Origin, Outcome, Progress, Row, last_of_each_drag

if TYPE_CHECKING:
    from ai.compiled import Array

CHECKPOINT_FILE, SETTINGS_FILE, HISTORY_FILE = "checkpoint.npz", "settings.json", "history.csv"
MAX_CHECKPOINT_BYTES = 600_000_000
_PROGRESS = "progress.json"
_CHAMPIONS = "champions/"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError)
_AS_THEY_ARE = (
    "pending",
    "training_ticks",
    "scoring_ticks",
    "training_games",
    "scoring_games",
    "seconds",
    "history",
    "changes",
    "planned",
    "origin",
)


class _StoredConfig(Struct):
    world: str
    method: str
    settings: dict[str, Any]


class _SavedProgress(_StoredConfig, forbid_unknown_fields=True):
    champion: dict[str, Any]
    training_games: Count
    scoring_games: Count
    seconds: Annotated[float, Meta(ge=0, le=1e12)]
    history: list[Row]
    changes: list[Change]
    training_ticks: Count
    scoring_ticks: Count
    pending: Outcome | None = None
    planned: list[Change] = []
    origin: Origin | None = None


def new_run_folder(config: RunConfig) -> Path:
    """An empty folder among the runs that the window lists."""
    stem = re.sub(r"[^\w-]+", "-", f"{config.world.removeprefix('gym:')}-{config.method}")
    if config.voting.vote != "none":
        stem += f"-{config.voting.vote}"
    return files.reserve(runs_folder(), stem, "", Path.mkdir)


def read_progress(folder: Path) -> Progress:
    """Any program may read a run, even while another writes it."""
    path = folder / CHECKPOINT_FILE
    with _checkpoint(folder) as archive:
        fields = files.decode(archive.read(_PROGRESS), path)
    stored = files.checked(fields, _StoredConfig, path)
    try:
        config = stored_config(stored.world, stored.method, stored.settings)
    except Refusal as error:
        raise Refusal(f"{path} is damaged: {error}") from error
    saved = files.checked(upgraded_progress(fields, config.rules.length), _SavedProgress, path)
    champion = read_agent(saved.champion, path)
    half_scored = champion.validation_score is not None and champion.test_score is None
    if champion.world != config.world or half_scored:
        raise Refusal(f"{path} is damaged: its champion is not this run's")
    for brain in (champion.network, saved.pending and saved.pending.candidate):
        if brain and (isinstance(brain, Script) or not config.rules.fits(brain)):
            raise Refusal(f"{path} is damaged: a network does not fit its world")
    try:
        config.home.check_voting(config.voting, champion.network)
        saved.changes = [change.checked(config) for change in saved.changes]
        saved.planned = [change.checked(config) for change in saved.planned]
    except Refusal as error:
        raise Refusal(f"{path} is damaged: {error}") from error
    kept = {name: getattr(saved, name) for name in _AS_THEY_ARE}
    return Progress(config=config, champion=champion, **kept)


def read_state(folder: Path) -> "dict[str, Array]":
    from numpy.lib.format import read_array

    with _checkpoint(folder) as archive:
        names = [name for name in archive.namelist() if name.endswith(".npy")]
        return {Path(name).stem: read_array(archive.open(name)) for name in names}


def read_champions(folder: Path) -> Archive:
    with _checkpoint(folder) as archive:
        names = [name for name in archive.namelist() if name.startswith(_CHAMPIONS)]
        return Archive({int(Path(name).stem): archive.read(name) for name in names})


@contextlib.contextmanager
def _checkpoint(folder: Path) -> Iterator[zipfile.ZipFile]:
    path = folder / CHECKPOINT_FILE
    with files.refusing("read", path):
        if not path.exists():
            raise Refusal(f"{folder} holds no run: it has no {CHECKPOINT_FILE}")
        try:
            with zipfile.ZipFile(path) as archive:
                size = sum(entry.file_size for entry in archive.infolist())
                if size > MAX_CHECKPOINT_BYTES:
                    raise ValueError(f"it is over {MAX_CHECKPOINT_BYTES // 10**6} MB")
                if size > path.stat().st_size + files.MAX_SHORT_BYTES:
                    raise ValueError("it unpacks to far over its own size")
                yield archive
        except (*_DAMAGE, MemoryError) as error:
            raise damaged(folder, error) from error


def damaged(folder: Path, cause: Exception) -> Refusal:
    return Refusal(
        f"{folder / CHECKPOINT_FILE} is damaged: {cause}; "
        f"start a new run with --from {folder / CHAMPION_FILE}"
    )


class RunFolder:
    """The right to write a run. One program has it at a time."""

    def __init__(self, path: Path, *, new: bool) -> None:
        self.path, self.history_held = path, False
        with files.refusing("write", path):
            self._is_ours = not path.exists() or path.parent == runs_folder()
            if new:
                path.mkdir(parents=True, exist_ok=True)
            elif not (path / CHECKPOINT_FILE).exists():
                raise Refusal(f"{path} holds no run to resume: it has no {CHECKPOINT_FILE}")
            self._lock = files.locked(path)
            names = (CHECKPOINT_FILE, CHAMPION_FILE, SETTINGS_FILE, HISTORY_FILE)
            taken = [name for name in names if (path / name).exists()]
            if new and taken:
                self.release()
                cure = f"go on with train --resume {path}, or " if CHECKPOINT_FILE in taken else ""
                raise Refusal(f"{path} already has a {taken[0]}; {cure}choose another folder")
            for draft in path.glob(files.DRAFTS):
                draft.unlink()

    def release(self) -> None:
        self._lock.release()

    def discard_if_empty(self) -> None:
        """Release the folder of a run that never began, and leave no trace of it."""
        self.release()
        with contextlib.suppress(OSError):
            if not (self.path / CHECKPOINT_FILE).exists():
                (self.path / files.LOCK_FILE).unlink(missing_ok=True)
                if self._is_ours:
                    self.path.rmdir()

    def save(self, progress: Progress, state: "Mapping[str, Array]", champions: Archive) -> None:
        from numpy.lib.format import write_array

        config = progress.config
        settings = {"world": config.world, "method": config.method, "settings": config.values()}
        rest = {name: getattr(progress, name) for name in ("champion", *_AS_THEY_ARE)}
        with (
            files.replacing(self.path / CHECKPOINT_FILE) as file,
            zipfile.ZipFile(file, "w") as archive,
        ):
            archive.writestr(_PROGRESS, files.encode(settings | rest))
            for step, network in champions.packed.items():
                archive.writestr(f"{_CHAMPIONS}{step}.msgpack", network)
            for name, array in state.items():
                with archive.open(f"{name}.npy", "w") as member:
                    write_array(member, array, allow_pickle=False)
        files.write_record(self.path / CHAMPION_FILE, progress.published_champion)
        files.write_record(self.path / SETTINGS_FILE, settings | {"changes": progress.changes})
        self.history_held = True  # as by a spreadsheet, which must not end the run
        with contextlib.suppress(InUse):
            with files.replacing(self.path / HISTORY_FILE, patience=0.05) as file:
                file.write(_history_table(progress).encode())
            self.history_held = False


def _history_table(progress: Progress) -> str:
    notes: dict[int, list[str]] = {}
    for change in last_of_each_drag(progress.changes):
        notes.setdefault(change.step, []).append(str(change))
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow([progress.config.home.step, *Row._fields, "change"])
    for index, row in enumerate(progress.history):
        writer.writerow(
            [index + 1, *row[:-1], len(row.species) or "", "; ".join(notes.get(index, ()))]
        )
    return table.getvalue()


class NoFolder(RunFolder):
    """For a run that is never saved."""

    def __init__(self) -> None:
        self.path, self.history_held = Path(), False

    def save(self, progress: Progress, state: "Mapping[str, Array]", champions: Archive) -> None:
        pass

    def release(self) -> None:
        pass
