"""The list from which a map is chosen."""

import functools
from collections.abc import Callable
from typing import Any

from pygame import FRect

from game.storage.maps import list_maps
from game.ui.controls import Controls, Item
from game.ui.widgets import basic as widgets
from game.worlds.hexes.maps import Map
from game.worlds.legion.settings import Rules

_RANDOM = "A random province"
_names: dict[Map, str] = {}  # as they were last listed


def name_map(drawn: Map, name: str) -> None:
    _names[drawn] = name


def map_menu(
    ui: Controls, area: FRect, key: str, drawn: Map | None, choose: Callable[[dict[str, Any]], None]
) -> None:
    """`choose` gets the map, and the usual values of the rules that the last one may have set."""

    def items() -> list[Item]:
        maps = list_maps()
        _names.update({each: path.stem for path, each in maps.items()})
        usual = {name: getattr(Rules(), name) for name in ("map", "radius", "cities", "legions")}
        return [Item(_RANDOM, "", functools.partial(choose, usual))] + [
            Item(path.stem, "", functools.partial(choose, usual | {"map": each}))
            for path, each in maps.items()
        ]

    shown = _names.get(drawn, "A painted province") if drawn else _RANDOM
    widgets.dropdown(
        ui, area, "Map", "Choose a map. You paint them in the drill yard", key, shown, items
    )
