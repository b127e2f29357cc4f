"""Reading and writing users' files: whole or not at all, and refused by name when wrong."""

import contextlib
import itertools
import json
import os
import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Literal, TypeVar

import msgspec
import platformdirs

from game import __version__
from game.refusal import InUse, Refusal

if TYPE_CHECKING:
    from filelock import BaseFileLock

FORMAT = 2  # a record whose layout is older may say so in a `FORMAT` of its own
# By its place, since a program of the user's may have another package of this name.
ASSETS = Path(__file__).parents[2] / "assets"
MAX_SHORT_BYTES = 8_000_000  # of a record, apart from its turns or ticks
LOCK_FILE = ".legion-lab.lock"
DRAFTS = ".legion-lab-*.unfinished"
_AMENDMENT = b"\x1e"  # begins a further JSON text in a file, as in RFC 7464
_Amendment = tuple[dict[str, Any], dict[str, tuple[int, list[Any]]]]

Record = TypeVar("Record")


def data_folder() -> Path:
    """Where the window keeps what it makes."""
    chosen = os.environ.get("LEGION_LAB_DATA")
    return Path(chosen or platformdirs.user_data_path("legion-lab", appauthor=False))


def newest_first(paths: Iterable[Path]) -> list[Path]:
    times = {}
    for path in paths:
        with contextlib.suppress(OSError):  # gone since it was listed
            times[path] = path.stat().st_mtime
    return sorted(times, key=times.__getitem__, reverse=True)


def stamp_of(path: Path) -> tuple[int, ...]:
    """Changes whenever the file does. It is empty for a file that is gone."""
    with contextlib.suppress(OSError):
        status = path.stat()
        return status.st_size, status.st_mtime_ns, status.st_ino
    return ()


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
    with refusing("write", path), _draft_in(path.parent) as draft:
        with synced(draft, "wb") as file:
            yield file
        _replace(draft, path, time.monotonic() + patience)


def write_new(folder: Path, stem: str, suffix: str, data: bytes, *, plain: bool = False) -> Path:
    """Write a file under a name that no other has, even one that is being written."""
    with refusing("write", folder), _draft_in(folder) as draft:
        with synced(draft, "wb") as file:
            file.write(data)
        path = reserve(folder, stem, suffix, lambda path: path.touch(exist_ok=False), plain=plain)
        _replace(draft, path, time.monotonic() + 5)
        return path


def reserve(
    folder: Path, stem: str, suffix: str, create: Callable[[Path], None], *, plain: bool = False
) -> Path:
    """The first numbered name that `create` can take. It raises FileExistsError for the others.

    If `plain`, the first name has no number.
    """
    with refusing("write", folder):
        folder.mkdir(parents=True, exist_ok=True)
        for number in itertools.count(1):
            path = folder / (stem + ("" if plain and number == 1 else f"-{number}") + suffix)
            with contextlib.suppress(FileExistsError):
                create(path)
                break
    return path


@contextlib.contextmanager
def synced(path: Path, mode: Literal["wb", "ab"]) -> Iterator[BinaryIO]:
    """A file whose bytes are on the disk when the block ends."""
    with path.open(mode) as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


@contextlib.contextmanager
def _draft_in(folder: Path) -> Iterator[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    draft = folder / DRAFTS.replace("*", secrets.token_hex(4))
    try:
        yield draft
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


def locked(folder: Path, patience: float = 0) -> "BaseFileLock":
    """The right to write in a folder, until it is released or the program ends."""
    from filelock import FileLock, Timeout  # slow to import

    lock = FileLock(folder / LOCK_FILE, thread_local=False)
    try:
        lock.acquire(timeout=patience)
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
    stamp = {"format": getattr(record, "FORMAT", FORMAT), "version": __version__}
    if isinstance(record, msgspec.Struct):
        record = msgspec.structs.asdict(record)
    assert isinstance(record, dict)
    return msgspec.json.encode(stamp | record) + b"\n"


def decode(
    data: bytes,
    path: Path,
    needs_no_stamp: Callable[[dict[str, Any]], bool] = lambda _: False,
    compact: Callable[[dict[str, Any]], Any] | None = None,
) -> dict[str, Any]:
    """The fields of a record, with its amendments applied. One that people type has no stamp.

    `compact` may put something smaller in the place of each object, as soon as that is read.
    """
    try:
        record, *amendments = data.split(_AMENDMENT)
        fields = json.loads(record, object_hook=compact)
        for line in amendments:
            if line.endswith(b"\n"):  # or a kill has cut it short
                _amend(fields, line)
        msgspec.json.encode(fields)  # half of a character's escape reads, but cannot be written
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise Refusal(f"{path} is damaged, or is not a Legion Lab file: {error}") from error
    if isinstance(fields, dict) and needs_no_stamp(fields):
        return fields
    if not isinstance(fields, dict) or type(fields.get("format")) is not int:
        raise Refusal(f"{path} is not a Legion Lab file: it has no format number")
    if not 1 <= fields["format"] <= FORMAT:
        cure = "open it with a newer Legion Lab" if fields["format"] > FORMAT else "it is damaged"
        raise Refusal(f"{path} has format {fields['format']}, not {FORMAT}; {cure}")
    return {key: value for key, value in fields.items() if key not in ("format", "version")}


def append_amendment(
    path: Path, values: Mapping[str, object], tails: Mapping[str, tuple[int, object]]
) -> None:
    """Change a long record by adding a line: new values, and lists' items from a place on."""
    with refusing("write", path), synced(path, "ab") as file:
        file.write(_AMENDMENT + msgspec.json.encode((values, tails)) + b"\n")


def _amend(fields: Any, line: bytes) -> None:
    values, tails = msgspec.json.decode(line, type=_Amendment)
    fields |= values
    for name, (start, items) in tails.items():
        fields[name][start:] = items


def write_record(path: Path, record: object) -> None:
    with replacing(path) as file:
        file.write(encode(record))


def write_new_record(folder: Path, stem: str, record: object, *, plain: bool = False) -> Path:
    return write_new(folder, stem, ".json", encode(record), plain=plain)


def read_fields(path: Path) -> dict[str, Any]:
    return decode(read_bytes(path, MAX_SHORT_BYTES), path)


def checked(fields: object, kind: type[Record], path: Path) -> Record:
    try:
        return msgspec.convert(fields, kind)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Refusal(f"{path} is damaged: {error}") from error
