"""One stroke of the map editor. It paints a cell and its twin, so that the map stays fair."""

from msgspec import structs

from game.refusal import Refusal
from game.worlds.battle.settings import Rules, twin
from game.worlds.hexes.grid import Cell
from game.worlds.hexes.maps import Map

_PAINTS = ("mountains", "cities", "gates", "legions", "enemies")


def painted(rules: Rules, shown: Map, cell: Cell, kind: str | None) -> Map:
    """With a thing of that kind on a cell, or with none, the cell cleared.

    `shown` is the map on screen. From the first stroke on, nothing in it is random any more.
    """
    drawn = rules.map if rules.map and rules.map.is_for_battle and rules.map.cities else shown
    red, blue = rules.set_up.starts
    lists = {name: getattr(drawn, name) for name in _PAINTS} | {"legions": red, "enemies": blue}
    pair = tuple(dict.fromkeys((cell, twin(cell))))
    lists = {name: tuple(c for c in cells if c not in pair) for name, cells in lists.items()}
    if kind == "legions":
        lists["legions"] += (cell,)
        lists["enemies"] += (twin(cell),)
    elif kind:
        lists[kind] += pair
    if not lists["legions"]:
        raise Refusal("Each army needs at least one legion.")
    try:
        new = structs.replace(drawn, **lists)
        structs.replace(rules, map=new)
    except ValueError as error:
        raise Refusal(f"That cannot be painted: then {error}.") from error
    return new
