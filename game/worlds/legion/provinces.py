"""The provinces of mixed training: the same for every run with the same settings."""

import contextlib
import functools

from msgspec import structs

from ai.rng import fold_in
from game.worlds.hexes.grid import SIDES, Cell, cells_within, length, neighbours
from game.worlds.hexes.maps import Map
from game.worlds.legion.settings import HUNTERS, Provinces, Rules

_OTHERS, _OWN = 64, 192  # a game is played in one of these, at random
_CHOICES = {
    "radius": (4, 5, 6, 7, 8, 9, 10, 12, 14, 16, 20, 24, 32),
    "cities": range(1, 7),
    "legions": range(2, 11),
}
_SHORT_GAME = 30  # turns
_RIDGE = 4  # cells
_CELLS_A_RIDGE = 45


@functools.lru_cache(maxsize=4)
def mixture(rules: Rules, settings: Provinces) -> tuple[Rules, ...]:
    if settings.provinces == "same":
        return (rules,)
    return (rules,) * _OWN + tuple(_varied(rules, settings, fold_in(0, n)) for n in range(_OTHERS))


def turmoil(rules: Rules) -> float:
    """How much wider a game's swings are than usual. Unless it counts less, it drowns the others.

    Cities keep falling where legions are too few, or have far to go.
    """
    lacking = max(rules.cities + HUNTERS - rules.legions, 0)
    return (1 + lacking) * max((1 + rules.radius / Rules().radius) / 2, 1)


def _varied(rules: Rules, settings: Provinces, key: int) -> Rules:
    """Each count changes in two of three. One in four has mountains, and one in four is short."""
    values = {
        name: choices[fold_in(key, stream) % len(choices)]
        for stream, (name, choices) in enumerate(_CHOICES.items())
        if settings.mixes(name) and fold_in(key, -4 - stream) % 3
    }
    if settings.mixes("turns") and fold_in(key, -1) % 4 == 0:
        values["turns"] = min(rules.turns, _SHORT_GAME)
    with contextlib.suppress(ValueError):
        rules = structs.replace(rules, **values)
        if settings.mixes("map") and not rules.map and fold_in(key, -2) % 4 == 0:
            return structs.replace(
                rules, map=Map(mountains=_ridges(rules.radius, fold_in(key, -3)))
            )
    return rules


def _ridges(radius: int, key: int) -> tuple[Cell, ...]:
    cells, mountains = cells_within(radius), []
    for ridge in range(len(cells) // _CELLS_A_RIDGE):
        stream = fold_in(key, ridge)
        cell, heading = cells[fold_in(stream, _RIDGE) % len(cells)], stream % SIDES
        for step in range(_RIDGE):
            mountains.append(cell)
            cell = neighbours(cell)[(heading + fold_in(stream, step) % 2) % SIDES]
    return tuple(cell for cell in dict.fromkeys(mountains) if length(*cell) <= radius)
