"""Who takes part. No entrant's code runs here, so none can stop the tournament."""

import ast
import contextlib
import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from game.agent import CHAMPION_FILE, Agent, short_name
from game.refusal import Refusal
from game.storage import files
from game.storage.agents import built_in_names, open_agent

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


def read_entrants(typed: Sequence[str]) -> list[Entrant]:
    """A folder that is no run stands for the Python files and the champions in it."""
    names = [name for each in typed for name in _named_by(each)]
    if len(names) > MAX_ENTRANTS:
        raise Refusal(f"that is {len(names):,} entrants; a tournament has at most {MAX_ENTRANTS}")
    for name, count in Counter(names).items():
        if count > 1:
            raise Refusal(f"{name} is entered twice; name it once")
    shared = {name for name, count in Counter(map(short_name, names)).items() if count > 1}
    return [_read(name, name if short_name(name) in shared else short_name(name)) for name in names]


def _named_by(typed: str) -> list[str]:
    folder = Path(typed).expanduser()
    if typed in built_in_names() or not folder.is_dir() or (folder / CHAMPION_FILE).exists():
        return [typed]
    found = sorted([*folder.glob("[!._]*.py"), *folder.glob("[!._]*.json")])
    if not found:
        raise Refusal(f"{typed} has no Python file or champion in it")
    return [str(path) for path in found]


def _read(typed: str, name: str) -> Entrant:
    name = name.encode(errors="replace").decode()  # a file's name need not be valid text
    path = Path(typed).expanduser()
    if path.suffix != ".py" or path.is_dir():
        agent = open_agent(typed)
        return Entrant(name, agent, _digest(msgspec.json.encode((agent.network, agent.voting))))
    code = Code(path.resolve(), files.read_bytes(path, _MAX_CODE_BYTES))
    return Entrant(name, code, _digest(b"\0".join([bytes(code.path), *_with_helpers(code)])))


def _with_helpers(code: Code) -> Iterator[bytes]:
    """Its text, and that of each module beside it that it imports, however indirectly."""
    texts, seen = [code.text], {code.path}
    for text in texts:  # the list grows as helpers are found
        yield text
        for module in _imports(text):
            path = code.path.parent / f"{module}.py"
            if path not in seen and path.is_file():
                seen.add(path)
                texts.append(files.read_bytes(path, _MAX_CODE_BYTES))


def _imports(text: bytes) -> Iterator[str]:
    with contextlib.suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Import):
                yield from (each.name for each in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module:
                yield node.module


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
