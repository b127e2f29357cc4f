"""One stroke of the map editor. It gives a map that can be played, or refuses."""

from collections.abc import Sequence
from typing import Any

from msgspec import structs

from game.refusal import Refusal
from game.worlds.hexes.grid import Cell
from game.worlds.hexes.maps import Map
from game.worlds.legion.settings import Rules

PAINTS = ("mountains", "cities", "gates", "legions")  # what can be painted
_SHARE_A_CELL = {"cities", "legions"}


def painted(
    rules: Rules, cities: Sequence[Cell], legions: Sequence[Cell], cell: Cell, kind: str | None
) -> Map:
    """With a thing of that kind on a cell, or with none, the cell cleared.

    `cities` and `legions` are those on screen. The cities stay where they are from the first stroke
    on, and the legions from the first one that is painted.
    """
    drawn = rules.map or Map()
    lists: dict[str, Any] = {name: getattr(drawn, name) for name in PAINTS}
    if drawn.cities is None:
        lists["cities"] = tuple(cities)
    if drawn.legions is None and kind == "legions":
        lists["legions"] = tuple(legions)
    if kind and cell in lists[kind]:
        return structs.replace(drawn, radius=rules.radius, **lists)
    for name, cells in lists.items():
        if cells and {name, kind} != _SHARE_A_CELL:
            lists[name] = tuple(other for other in cells if other != cell)
    if kind:
        lists[kind] += (cell,)
    if lists["legions"] == ():
        raise Refusal("The team needs at least one legion.")
    try:
        new = Map(radius=rules.radius, **lists)
        structs.replace(rules, map=new)
    except ValueError as error:
        raise Refusal(f"That cannot be painted: then {error}.") from error
    return new
