"""The hexagonal grid, in axial coordinates (q, r) around the centre (0, 0)."""

from collections.abc import Iterable
from typing import Any

Cell = tuple[int, int]

DIRECTIONS: tuple[Cell, ...] = ((1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1))
ACTION_NAMES = ("E", "NE", "NW", "W", "SW", "SE", "stay")
SIDES, STAY, ACTIONS = 6, 6, 7
KINDS = ("cities", "warbands", "legions")  # of object that a legion senses
SENSORS = len(KINDS) * (1 + 2 * SIDES)


def ring_sizes(reaches: Iterable[int]) -> list[int]:
    """How many sensors a kind has: six slices, and its cells out to some distance."""
    return [SIDES + 1 + 3 * reach * (reach + 1) for reach in reaches]


def spiral(reach: int) -> list[Cell]:
    """The cells out to a distance, nearest first."""
    return sorted(cells_within(reach), key=lambda cell: length(*cell))


def ring_names(kinds: Iterable[str], reaches: Iterable[int]) -> list[str]:
    """Of the sensors that `ring_sizes` counts. A cell goes by its offset from the legion."""
    return [
        f"{kind}: {place}"
        for kind, reach in zip(kinds, reaches, strict=False)
        for place in (*ACTION_NAMES[:SIDES], "here", *(f"{q},{r}" for q, r in spiral(reach)[1:]))
    ]


def length(q: Any, r: Any) -> Any:
    """Steps from the centre, for numbers or arrays."""
    return (abs(q) + abs(r) + abs(q + r)) // 2


def distance(a: Cell, b: Cell) -> int:
    return int(length(a[0] - b[0], a[1] - b[1]))


def neighbours(cell: Cell) -> list[Cell]:
    """By action, whether on the map or not."""
    return [(cell[0] + q, cell[1] + r) for q, r in DIRECTIONS]


def after(cell: Cell, action: int) -> Cell:
    return cell if action == STAY else neighbours(cell)[action]


def action_between(start: Cell, end: Cell) -> int:
    """They are at most one step apart."""
    return STAY if start == end else neighbours(start).index(end)


def turned(cell: Cell, sides: Any) -> Cell:
    """A cell is q steps east and r steps south-east, wherever a view takes those two sides."""
    east, south_east = DIRECTIONS[sides[0]], DIRECTIONS[sides[-1]]
    return cell[0] * east[0] + cell[1] * south_east[0], cell[0] * east[1] + cell[1] * south_east[1]


def cells_within(radius: int) -> list[Cell]:
    """Row by row from the north, each from the west."""
    span = range(-radius, radius + 1)
    return [(q, r) for r in span for q in span if abs(q + r) <= radius]


def alignments(q: Any, r: Any) -> list[Any]:
    """How far an offset reaches along each direction. It lies in the slices where this is most."""
    return [q * (2 * dq + dr) + r * (2 * dr + dq) for dq, dr in DIRECTIONS]
