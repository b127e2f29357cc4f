"""Who takes part. No entrant's code runs here, so none can stop the tournament."""

import ast
import contextlib
import hashlib
import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from game.agent import Agent, short_name
from game.refusal import Refusal
from game.storage import files
from game.storage.agents import built_in_names, open_agent
from game.training.folder import CHECKPOINT_FILE

MAX_ENTRANTS = 200
_MAX_CODE_BYTES = 20_000_000


class Code(NamedTuple):
    """A Python file as it was at the start. A worker on another machine lacks the file."""

    path: Path
    text: bytes


class Entrant(NamedTuple):
    name: str
    player: Agent | Code
    digest: str  # which changes with anything that could change its play


def read_entrants(typed: Sequence[str], tell: Callable[[str], object] = print) -> list[Entrant]:
    """A folder that is no run stands for the entrants in it. `tell` hears of what is left out."""
    names = [name for each in typed for name in _named_by(each, tell)]
    if len(names) > MAX_ENTRANTS:
        raise Refusal(f"that is {len(names):,} entrants; a tournament has at most {MAX_ENTRANTS}")
    for name, count in Counter(names).items():
        if count > 1:
            raise Refusal(f"{name} is entered twice; name it once")
    shared = {name for name, count in Counter(map(short_name, names)).items() if count > 1}
    return [_read(name, name if short_name(name) in shared else short_name(name)) for name in names]


def _named_by(typed: str, tell: Callable[[str], object]) -> list[str]:
    folder = Path(typed).expanduser()
    if typed in built_in_names() or not folder.is_dir() or (folder / CHECKPOINT_FILE).exists():
        return [typed]
    codes = [_code_of(path) for path in sorted(folder.glob("[!._]*.py"))]
    imported = {path for code in codes for path in _needed_by(code)}
    found = [
        str(folder / code.path.name)
        for code in codes
        if code.path not in imported or re.search(rb"\bact\b", code.text)
    ]
    for path in sorted(folder.glob("[!._]*.json")):
        try:
            open_agent(str(path))
            found.append(str(path))
        except Refusal as refusal:
            tell(f"left out: {refusal}")
    if not found:
        raise Refusal(f"{typed} has no Python file or champion in it")
    return found


def _read(typed: str, name: str) -> Entrant:
    name = name.encode(errors="replace").decode()  # a file's name need not be valid text
    path = Path(typed).expanduser()
    if path.suffix != ".py" or path.is_dir():
        agent = open_agent(typed)
        return Entrant(name, agent, _digest(msgspec.json.encode((agent.network, agent.voting))))
    code = _code_of(path)
    parts = [bytes(code.path), code.text, *(_content_of(each) for each in _needed_by(code))]
    return Entrant(name, code, _digest(b"\0".join(parts)))


def _code_of(path: Path) -> Code:
    return Code(path.resolve(), files.read_bytes(path, _MAX_CODE_BYTES))


def _content_of(path: Path) -> bytes:
    with files.refusing("read", path), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _needed_by(code: Code) -> list[Path]:
    """The files in its folder that it imports, however indirectly, or that its code names."""
    texts, found = [code.text], []
    for text in texts:  # the list grows as modules are found
        for path in _mentioned_in(text, code.path.parent):
            if path != code.path and path not in found:
                found.append(path)
                if path.suffix == ".py":
                    texts.append(files.read_bytes(path, _MAX_CODE_BYTES))
    return found


def _mentioned_in(text: bytes, folder: Path) -> Iterator[Path]:
    with contextlib.suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Import):
                for each in node.names:
                    yield from _files_of(each.name, folder)
            elif isinstance(node, ast.ImportFrom) and node.module:
                yield from _files_of(node.module, folder)
            elif isinstance(node, ast.Constant) and _names_a_file(node.value, folder):
                yield folder / str(node.value)


def _names_a_file(value: object, folder: Path) -> bool:
    """Unlike `Path.is_file`, this takes a text that is too long for a name."""
    return isinstance(value, str) and os.path.isfile(folder / value)  # noqa: PTH113


def _files_of(module: str, folder: Path) -> list[Path]:
    """Of a package, all its modules."""
    top = module.partition(".")[0]
    return sorted([*folder.glob(f"{top}.py"), *folder.glob(f"{top}/**/*.py")])


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
