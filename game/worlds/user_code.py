"""Running a user's Python, and telling its errors from ours."""

import contextlib
import functools
import hashlib
import itertools
import sys
import traceback
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import CodeType, ModuleType

from ai.cancellation import Cancelled
from game.refusal import Refusal, UserCodeError

_ROOT = Path(__file__).parents[2]
_OURS = (str(_ROOT / "ai"), str(_ROOT / "game"), "<frozen ")


@contextlib.contextmanager
def blamed_on(name: str) -> Iterator[None]:
    """An error inside is shown with the traceback of the user's own code."""
    try:
        yield
    except (Refusal, Cancelled):
        raise
    except (Exception, SystemExit) as error:
        report = traceback.TracebackException.from_exception(error)
        frames = [frame for frame in report.stack[1:] if not frame.filename.startswith(_OURS)]
        if not frames and not isinstance(error, SyntaxError):
            raise Refusal(f"{name} does not work as it must: {error}") from error
        report.stack = traceback.StackSummary.from_list(frames)
        cause = list(report.format_exception_only())[-1].strip()
        where = ""
        if frames:
            file, line = Path(frames[-1].filename).name, frames[-1].lineno
            where = f" at line {line}" if file == name else f" at {file}, line {line}"
        raise UserCodeError(f"{name} failed{where}: {cause}", "".join(report.format())) from error


def read_code(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise Refusal(f"cannot read {path}: {error.strerror}") from error


def load_module(path: Path, code: bytes) -> ModuleType:
    """A new instance of a Python file, which can import those beside it."""
    # Dataclasses and pickle look a module up by its name. The newest instance has it.
    name = f"_user_file_{hashlib.sha256(bytes(path)).hexdigest()[:8]}"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    with blamed_on(path.name):
        exec(_compiled(code, path), vars(module))
    return module


@functools.lru_cache(maxsize=8)
def _compiled(code: bytes, path: Path) -> CodeType:
    """Each game has an instance of its own, and an exported network's file is long."""
    return compile(code, path, "exec")


def unique_name(name: str, value: object, taken: Mapping[str, object]) -> str:
    """Two files of one name, from two folders, must not be taken for each other."""
    names = itertools.chain([name], (f"{name} ({number})" for number in itertools.count(2)))
    return next(each for each in names if taken.get(each, value) == value)
