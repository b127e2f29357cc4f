"""The list from which a map is chosen."""

import functools
from collections.abc import Callable
from typing import Any

from pygame import FRect

from ai.settings import Settings
from game.options import make_group, options_of
from game.refusal import Refusal
from game.storage.maps import list_maps
from game.ui.controls import Controls, Item
from game.ui.widgets import basic as widgets
from game.worlds.hexes.maps import Map

_RANDOM = "A random province"
_SET_BY_MAPS = ("map", "radius", "cities", "legions")
_names: dict[Map, str] = {}  # as they were last listed


def name_map(drawn: Map, name: str) -> None:
    _names[drawn] = name


def map_menu(
    ui: Controls,
    area: FRect,
    key: str,
    rules: type[Settings],
    drawn: Map | None,
    choose: Callable[[dict[str, Any]], None],
) -> None:
    """`choose` gets the map, and the usual values of the rules that the last one may have set."""

    def items() -> list[Item]:
        maps = {path: each for path, each in list_maps().items() if _suits(rules, each)}
        _names.update({each: path.stem for path, each in maps.items()})
        options = options_of(rules)
        usual = {name: options[name].default for name in _SET_BY_MAPS if name in options}
        return [Item(_RANDOM, "", functools.partial(choose, usual))] + [
            Item(path.stem, "", functools.partial(choose, usual | {"map": each}))
            for path, each in maps.items()
        ]

    shown = _names.get(drawn, "A painted province") if drawn else _RANDOM
    widgets.dropdown(
        ui, area, "Map", "Choose a map. You paint them in the drill yard", key, shown, items
    )


def _suits(rules: type[Settings], drawn: Map) -> bool:
    try:
        make_group(rules, {"map": drawn})
    except Refusal:
        return False
    return True
