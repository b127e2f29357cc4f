"""What an episode asks of fruit and of robots. An arena is a record that implements this."""

from ai.compiled import Array

Arena = tuple[object, ...]
UNPAID = -1


def place(arena: Arena, key: int, rows: Array) -> None:
    """Draw an episode's layout, and fill in each agent's first row."""
    raise TypeError("only compiled code can lay out a world")


def sense(arena: Arena, row: Array, sensors: Array) -> None:
    raise TypeError("only compiled code can sense a world")


def move(arena: Arena, row: Array, action: int, after: Array, key: int, tick: int) -> int:
    """Fill in the next row's position. Returns which of the table's rewards is due, or UNPAID."""
    raise TypeError("only compiled code can move in a world")
