"""Writing an export, of the kind that its file's name asks for."""

import hashlib
from pathlib import Path

from ai.brains import Script
from game.agent import Agent
from game.exports.python_file import MARK, python_file
from game.refusal import Refusal
from game.storage import files

_KINDS = (".py", ".onnx", ".svg")
_HEAD = 100  # bytes, within which a model names its producer
_LARGEST = 100_000_000


def export(agent: Agent, path: Path) -> None:
    """It may take the place of an earlier export that is unchanged, and of nothing else."""
    kind = path.suffix.lower()
    if kind not in _KINDS:
        raise Refusal(f"cannot export to {path}; end its name with .py, .onnx or .svg")
    if not _may_replace(path, kind):
        raise Refusal(f"{path} is not an export, or has been edited since; choose another name")
    data = python_file(agent) if kind == ".py" else _onnx(agent) if kind == ".onnx" else _svg(agent)
    with files.replacing(path) as file:
        file.write(data + _seal(data, kind))


def _seal(data: bytes, kind: str) -> bytes:
    """A last line, by which a text is known to be an export that nobody has edited."""
    text = f"{MARK}, checksum {hashlib.sha256(data).hexdigest()[:16]}"
    return {".py": f"# {text}\n", ".svg": f"<!-- {text} -->\n"}.get(kind, "").encode()


def _may_replace(path: Path, kind: str) -> bool:
    with files.refusing("write", path):
        if not path.exists():
            return True
    old = files.read_bytes(path, _LARGEST)
    if kind == ".onnx":
        return MARK.encode() in old[:_HEAD]
    body = old[: -len(_seal(b"", kind))]
    return old == body + _seal(body, kind)


def _onnx(agent: Agent) -> bytes:
    try:
        from game.exports.onnx_file import onnx_file
    except ModuleNotFoundError as error:
        raise Refusal("ONNX needs another package; install it with: pip install onnx") from error
    return onnx_file(agent)


def _svg(agent: Agent) -> bytes:
    if isinstance(agent.network, Script):
        raise Refusal(f"{agent.network.name} is written by hand, so it has no network to draw")
    return agent.drawing()
