"""What an episode asks of a world. A world is a record that implements this."""

from typing import Any

from ai.compiled import Array

World = Any
UNPAID = -1


def place(world: World, key: int, rows: Array) -> None:
    """Draw an episode's layout, and fill in each agent's first row."""
    raise TypeError("only compiled code can lay out a world")


def sense(world: World, row: Array, sensors: Array) -> None:
    raise TypeError("only compiled code can sense a world")


def move(world: World, row: Array, action: int, after: Array, key: int, tick: int) -> int:
    """Fill in the next row's position. Returns which of the table's rewards is due, or UNPAID."""
    raise TypeError("only compiled code can move in a world")
