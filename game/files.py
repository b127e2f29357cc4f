"""Reading and writing users' files: whole or not at all, and refused by name when wrong."""

import contextlib
import itertools
import json
import os
import secrets
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, TypeVar

import msgspec
import platformdirs

from game import __version__
from game.refusal import InUse, Refusal

if TYPE_CHECKING:
    from filelock import BaseFileLock

FORMAT = 1
MAX_SHORT_BYTES = 8_000_000  # of a record, apart from its turns or ticks
UNFINISHED = ".unfinished"

Record = TypeVar("Record")


def data_folder() -> Path:
    """Where the window keeps what it makes."""
    chosen = os.environ.get("LEGION_LAB_DATA")
    return Path(chosen or platformdirs.user_data_path("legion-lab", appauthor=False))


def unused_path(folder: Path, stem: str, suffix: str = "") -> Path:
    paths = (folder / f"{stem}-{number}{suffix}" for number in itertools.count(1))
    return next(path for path in paths if not os.path.lexists(path))


def newest_first(paths: Iterable[Path]) -> list[Path]:
    times = {}
    for path in paths:
        with contextlib.suppress(OSError):  # gone since it was listed
            times[path] = path.stat().st_mtime
    return sorted(times, key=times.__getitem__, reverse=True)


@contextlib.contextmanager
def refusing(action: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refusal(f"cannot {action} {path}: {error.strerror or error}") from error


@contextlib.contextmanager
def replacing(path: Path, patience: float = 5) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once all of it is on the disk.

    On Windows that must wait for readers of the old one, for at most `patience` seconds.
    """
    draft = path.parent / f".{secrets.token_hex(4)}{UNFINISHED}"
    with refusing("write", path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            _replace(draft, path, time.monotonic() + patience)
        finally:
            draft.unlink(missing_ok=True)


def _replace(draft: Path, path: Path, deadline: float) -> None:
    while True:
        with contextlib.suppress(PermissionError):
            draft.replace(path)
            return
        if time.monotonic() > deadline:
            raise InUse(f"cannot replace {path}; close it in any other program that has it open")
        time.sleep(0.02)


def locked(folder: Path) -> "BaseFileLock":
    """The right to write in a folder, until it is released or the program ends."""
    from filelock import FileLock, Timeout  # slow to import

    lock = FileLock(folder / ".lock", thread_local=False)
    try:
        lock.acquire(timeout=0)
    except Timeout as error:
        raise Refusal(f"{folder} is in use by another program; stop that first") from error
    return lock


def read_bytes(path: Path, limit: int) -> bytes:
    with refusing("read", path), path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise Refusal(f"{path} is over the limit of {limit // 10**6} MB; is it the right file?")
    return data


def encode(record: object) -> bytes:
    """A record as JSON, stamped with the format and the program's version."""
    if isinstance(record, msgspec.Struct):
        record = msgspec.structs.asdict(record)
    assert isinstance(record, dict)
    return msgspec.json.encode({"format": FORMAT, "version": __version__, **record}) + b"\n"


def decode(data: bytes, path: Path) -> dict[str, Any]:
    """The fields of a stamped record."""
    try:
        fields = json.loads(data)
        msgspec.json.encode(fields)  # half of a character's escape reads, but cannot be written
    except (ValueError, RecursionError) as error:
        raise Refusal(f"{path} is damaged, or is not a Legion Lab file: {error}") from error
    if not isinstance(fields, dict) or type(fields.get("format")) is not int:
        raise Refusal(f"{path} is not a Legion Lab file: it has no format number")
    if fields["format"] != FORMAT:
        cure = "open it with a newer Legion Lab" if fields["format"] > FORMAT else "it is damaged"
        raise Refusal(f"{path} has format {fields['format']}, not {FORMAT}; {cure}")
    return {key: value for key, value in fields.items() if key not in ("format", "version")}


def write_record(path: Path, record: object) -> None:
    with replacing(path) as file:
        file.write(encode(record))


def read_fields(path: Path) -> dict[str, Any]:
    return decode(read_bytes(path, MAX_SHORT_BYTES), path)


def checked(fields: object, kind: type[Record], path: Path) -> Record:
    try:
        return msgspec.convert(fields, kind)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Refusal(f"{path} is damaged: {error}") from error
