"""What the environments share: their rules, their sequence of games, and their pictures."""

from collections.abc import Mapping
from typing import Any

from ai.compiled import Array
from game.training.catalog import find_world
from game.training.evaluation import game_keys
from game.training.options import make_group, refuse_unknown
from game.training.recipe import random_seed


def rules_of(world: str, settings: Mapping[str, object], render_mode: str | None) -> Any:
    if render_mode not in (None, "rgb_array"):
        raise ValueError(f"render_mode must be rgb_array or None, not {render_mode!r}")
    refuse_unknown(settings, [find_world(world).rules], world)
    return make_group(find_world(world).rules, settings)


class Games:
    """After a seed come the games that `evaluate` plays with it, in the same order."""

    def __init__(self) -> None:
        self._seed, self._played = random_seed(), 0

    def next(self, seed: int | None, count: int = 1) -> Array:
        if seed is not None:
            self._seed, self._played = int(seed) % 2**63, 0
        self._played += count
        return game_keys(self._seed, count, first=self._played - count)


def picture(world: str, game: Any, time: float, size: int = 480) -> Array:
    import pygame

    from game.ui.canvas import Canvas
    from game.ui.theme import NIGHT
    from game.ui.views import view_of

    view = view_of(world)
    canvas = Canvas(pygame.Surface((size, round(size / view.aspect))), 1)
    canvas.surface.fill(NIGHT)
    view.draw(canvas, canvas.area, game, time, None)
    return pygame.surfarray.array3d(canvas.surface).transpose(1, 0, 2).copy()
