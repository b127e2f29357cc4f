"""The way of a march in Battle."""

from collections.abc import Set

from game.worlds.hexes.grid import Cell, neighbours
from game.worlds.hexes.maps import steps_to


def route(start: Cell, goal: Cell, land: Set[Cell], taken: Set[Cell]) -> list[Cell]:
    """The straightest of the shortest ways, without its start. Empty if there is none.

    It goes around the `taken` cells next to the start. Units further on will have moved by then.
    """
    steps = steps_to(goal, land - (taken & set(neighbours(start))))
    way = [start]
    while start in steps and way[-1] != goal:
        onward = [cell for cell in neighbours(way[-1]) if steps.get(cell) == steps[way[-1]] - 1]
        way.append(min(onward, key=lambda cell: _squared_distance(cell, goal)))
    return [] if way[1:] and way[1] in taken else way[1:]


def _squared_distance(first: Cell, second: Cell) -> int:
    """As the crow flies."""
    q, r = first[0] - second[0], first[1] - second[1]
    return q * q + q * r + r * r
