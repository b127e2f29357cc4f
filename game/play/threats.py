"""Who could be routed within one turn, in which the legions may move in any order."""

from collections.abc import Set
from typing import NamedTuple

from game.worlds.hexes.grid import Cell, neighbours


class Rout(NamedTuple):
    """Both by where they stand now. The helper may first have to step beside the victim."""

    attacker: Cell
    helper: Cell


def possible_routs(
    free: Set[Cell], spent: Set[Cell], victims: Set[Cell], land: Set[Cell]
) -> dict[Cell, list[Rout]]:
    """By victim. Of the attacking army, the `free` legions may still move, and the `spent` not."""
    routs: dict[Cell, list[Rout]] = {}
    for victim in sorted(victims):
        for attacker in neighbours(victim):
            if attacker in free and (
                helper := _helper(victim, attacker, free, spent, victims, land)
            ):
                routs.setdefault(victim, []).append(Rout(attacker, helper))
    return routs


def _helper(
    victim: Cell,
    attacker: Cell,
    free: Set[Cell],
    spent: Set[Cell],
    victims: Set[Cell],
    land: Set[Cell],
) -> Cell | None:
    places = [cell for cell in neighbours(victim) if cell in land and cell != attacker]
    for place in places:
        if place in free or place in spent:
            return place
    others, waiting = free - {attacker}, spent | {attacker}
    for place in places:
        for helper in neighbours(place):
            # To get there, a helper may first have to rout another legion.
            if helper in others and (
                place not in victims or _helper(place, helper, others, waiting, victims, land)
            ):
                return helper
    return None
