"""Writing an export, of the kind that its file's name asks for."""

from pathlib import Path

from ai.brains import Script
from game.agent import Agent
from game.exports.python_file import MARK, python_file
from game.refusal import Refusal
from game.storage import files

_KINDS = (".py", ".onnx", ".svg")
_HEAD = 2000  # bytes, within which an export bears its mark


def export(agent: Agent, path: Path) -> None:
    """It may take the place of an earlier export, and of nothing else."""
    kind = path.suffix.lower()
    if kind not in _KINDS:
        raise Refusal(f"cannot export to {path}; end its name with .py, .onnx or .svg")
    with files.refusing("write", path):
        if path.exists():
            with path.open("rb") as old:
                if MARK.encode() not in old.read(_HEAD):
                    raise Refusal(f"{path} exists and is not an export; choose another name")
    data = python_file(agent) if kind == ".py" else _onnx(agent) if kind == ".onnx" else _svg(agent)
    with files.replacing(path) as file:
        file.write(data)


def _onnx(agent: Agent) -> bytes:
    try:
        from game.exports.onnx_file import onnx_file
    except ModuleNotFoundError as error:
        raise Refusal("ONNX needs another package; install it with: pip install onnx") from error
    return onnx_file(agent)


def _svg(agent: Agent) -> bytes:
    if isinstance(agent.network, Script):
        raise Refusal(f"{agent.network.name} is written by hand, so it has no network to draw")
    return agent.drawing().replace(b"<svg", f"<!-- {MARK} -->\n<svg".encode(), 1)
