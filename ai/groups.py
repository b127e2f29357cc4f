"""Ready-made symmetries, built from a description of the observation and of the actions.

A description is a list of parts, in the order of their numbers, such as "fixed flipped:2 ring".
docs/your-task.md lists the parts.
"""

from collections.abc import Callable

import numpy as np

from ai.compiled import Array
from ai.symmetry import Symmetry

# A move is a permutation counted from 1, in which -n stands for item n with its sign changed.
_Moves = tuple[list[int], list[int]]  # of one part: a turn, and a reflection


def mirror(observation: str, actions: str) -> Symmetry:
    """Two views: the world, and the world with left and right swapped."""
    return _group(1, observation, actions, _mirror_part)


def square(observation: str, actions: str) -> Symmetry:
    """Eight views: four quarter turns, each plain and mirrored."""
    return _group(4, observation, actions, _square_part)


def hexagon(observation: str, actions: str) -> Symmetry:
    """Twelve views: six turns, each plain and mirrored."""
    return _group(6, observation, actions, _hexagon_part)


def _mirror_part(name: str, count: int | None) -> _Moves | None:
    if name == "row" and count:
        return _counted(count), _counted(count)[::-1]
    return ([1, 2], [2, 1]) if (name, count) == ("ring", None) else None


def _square_part(name: str, count: int | None) -> _Moves | None:
    if name == "grid" and count:
        cells = np.reshape(_counted(count * count), (count, count))
        return np.rot90(cells, -1).ravel().tolist(), cells[::-1].ravel().tolist()
    return None if count else {"ring": _ring(4), "vector": ([2, -1], [1, -2])}.get(name)


def _hexagon_part(name: str, count: int | None) -> _Moves | None:
    return None if count else {"ring": _ring(6), "vector": ([-2, -3, -1], [-3, -2, -1])}.get(name)


def _ring(sides: int) -> tuple[list[int], list[int]]:
    turn = [(side + 1) % sides + 1 for side in range(sides)]
    reflection = [-side % sides + 1 for side in range(sides)]
    return turn, reflection


def _counted(count: int) -> list[int]:
    return list(range(1, count + 1))


def _group(
    turns: int, observation: str, actions: str, part_of: Callable[[str, int | None], _Moves | None]
) -> Symmetry:
    sensor_views, action_views = (_views(turns, text, part_of) for text in (observation, actions))
    # A turn that changes nothing in this world would repeat views.
    both = np.hstack([sensor_views, action_views])
    distinct = np.sort(np.unique(both, axis=0, return_index=True)[1])
    sensor_views, action_views = sensor_views[distinct], action_views[distinct]
    return Symmetry(
        abs(sensor_views) - 1, abs(action_views) - 1, np.sign(sensor_views), np.sign(action_views)
    )


def _views(turns: int, text: str, part_of: Callable[[str, int | None], _Moves | None]) -> Array:
    turn: list[int] = []
    reflection: list[int] = []
    for word in text.lower().replace(",", " ").split():
        name, _, digits = word.partition(":")
        count = int(digits) if digits.isdecimal() else None
        moves = part_of(name, count)
        if name in ("fixed", "flipped"):
            same = _counted(count or 1)
            moves = same, same if name == "fixed" else [-item for item in same]
        if moves is None or (digits and not count):
            raise ValueError(f"this symmetry has no part {word!r}; see docs/your-task.md")
        before = len(turn)
        turn += [item + before * np.sign(item) for item in moves[0]]
        reflection += [item + before * np.sign(item) for item in moves[1]]
    if not turn:
        raise ValueError("describe the observation and the actions, such as 'flipped:4' and 'ring'")
    views = [np.array(_counted(len(turn)))]
    while len(views) < turns:
        views.append(_then(views[-1], np.array(turn)))
    return np.array(views + [_then(view, np.array(reflection)) for view in views])


def _then(first: Array, second: Array) -> Array:
    return first[abs(second) - 1] * np.sign(second)
