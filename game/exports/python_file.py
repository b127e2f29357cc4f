"""An agent as a Python file that needs only NumPy."""

import json
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ai.brains import Script
from ai.interface import Ranges
from game import __version__
from game.agent import Agent
from game.exports.frozen import Frozen, freeze
from game.worlds.external.world import ExternalWorld
from game.worlds.programs import SENSOR_SETS

MARK = "Exported by Legion Lab"
_Part = tuple[tuple[Any, ...], list[tuple[int, int]]]  # its keys; each number's first and count


def python_file(agent: Agent) -> bytes:
    frozen = freeze(agent)
    assert not isinstance(agent.network, Script)
    tables = frozen._asdict() | action_table(frozen) | {"parts": _parts_of(agent)}
    text = json.dumps(tables, default=_listed)
    code = Path(__file__).with_name("standalone.py").read_text("utf-8").split("\n", 1)[1]
    sensors = agent.network.sensors
    code = code.replace('"paper"', json.dumps(sensors if sensors in SENSOR_SETS else "paper"))
    lines = "".join(f"    {text[start : start + 90]!r}\n" for start in range(0, len(text), 90))
    head = (
        f"{MARK} {__version__}: a network for the world {agent.world!r}, with {agent.voting}. "
        "It needs only NumPy. Call reset() before each episode, and act(observation, info) for "
        "each action."
    )
    comment = textwrap.fill(head, 98, initial_indent="# ", subsequent_indent="# ")
    return (comment + "\n" + code.replace('"{}"', f"\n{lines}")).encode()


def action_table(frozen: Frozen) -> dict[str, Any]:
    """What each choice stands for, or the bounds of continuous actions."""
    actions = frozen.actions
    if isinstance(actions, Ranges):
        table = np.reshape([actions.lows, actions.highs], (2, *actions.shape))
    else:
        table = actions.action(np.arange(actions.outputs))
    return {"actions": table, "dtype": actions.dtype, "is_continuous": isinstance(actions, Ranges)}


def _listed(array: Any) -> Any:
    """With the fewest digits that give the same 32-bit numbers."""
    if array.dtype.kind == "f":
        array = array.astype(np.float32).astype(str).astype(float)
    return array.tolist()


def _parts_of(agent: Agent) -> list[_Part]:
    interface, world = getattr(agent.network, "interface", None), agent.home
    if interface and interface.observed == "number":
        return [((), [(interface.first_observation, len(interface.means))])]
    if interface and interface.observed == "nested" and isinstance(world, ExternalWorld):
        return list(_leaves(world.findings.observation_space, ()))
    return [((), [])]


def _leaves(space: Any, path: tuple[Any, ...]) -> Iterator[_Part]:
    """In the order in which Gymnasium flattens them."""
    from gymnasium import spaces

    if isinstance(space, spaces.Dict | spaces.Tuple):
        parts = space.spaces.items() if isinstance(space, spaces.Dict) else enumerate(space.spaces)
        for key, part in parts:
            yield from _leaves(part, (*path, key))
    elif isinstance(space, spaces.Discrete | spaces.MultiDiscrete):
        counts = space.n if isinstance(space, spaces.Discrete) else space.nvec
        yield (
            path,
            list(zip(np.ravel(space.start).tolist(), np.ravel(counts).tolist(), strict=True)),
        )
    else:
        yield path, []
