"""The way of a march in Battle."""

from collections.abc import Set

from game.worlds.hexes.grid import Cell, neighbours
from game.worlds.hexes.maps import steps_to


def route(start: Cell, goal: Cell, land: Set[Cell], taken: Set[Cell]) -> list[Cell]:
    """The straightest shortest way, without its start. It avoids `taken` cells if it can."""
    steps, way = steps_to(goal, land), [start]
    while way[-1] != goal:
        onward = [cell for cell in neighbours(way[-1]) if steps.get(cell) == steps[way[-1]] - 1]
        way.append(min(onward, key=lambda cell: (cell in taken, _squared_distance(cell, goal))))
    return way[1:]


def _squared_distance(first: Cell, second: Cell) -> int:
    """As the crow flies."""
    q, r = first[0] - second[0], first[1] - second[1]
    return q * q + q * r + r * r
