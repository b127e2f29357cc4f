"""What the environments share: their rules, their sequence of games, and their pictures."""

from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np

from ai.compiled import Array
from game.options import make_group, refuse_inert, refuse_overruled, refuse_unknown, values_of
from game.training.config import MAX_SEED
from game.training.evaluation import game_keys
from game.worlds.registry import find_world


class ResetNeeded(gymnasium.error.ResetNeeded, ValueError):
    def __init__(self, message: str = "the game has ended, or has not begun; call reset") -> None:
        super().__init__(message)


def rules_of(world: str, settings: Mapping[str, object]) -> Any:
    kind = find_world(world).rules
    refuse_unknown(settings, [kind], world)
    rules = make_group(kind, settings)
    refuse_overruled(settings, rules)
    refuse_inert(settings, rules.inert(), values_of(rules), values_of(kind()))
    return rules


def checked_render_mode(mode: str | None, metadata: Mapping[str, Any]) -> str | None:
    if mode not in (None, *metadata["render_modes"]):
        raise ValueError(f"render_mode must be None or in {metadata['render_modes']}, not {mode!r}")
    return mode


class Games:
    """After a seed come the games that `evaluate` plays with it, in the same order."""

    def __init__(self) -> None:
        self._seed, self._played = 0, 0
        self._generator: np.random.Generator | None = None

    def next(self, generator: np.random.Generator, seed: int | None, count: int = 1) -> Array:
        """With no seed, an environment's new generator gives one, so unseeded copies differ."""
        if seed is None and generator is not self._generator:
            seed = int(generator.integers(MAX_SEED))
        if seed is not None:
            self._seed, self._played = int(seed) % 2**63, 0
        self._generator = generator
        self._played += count
        return game_keys(self._seed, count, first=self._played - count)


def picture(world: str, game: Any, time: float, size: int = 480) -> Array:
    import pygame

    from game.ui.canvas import Canvas
    from game.ui.theme import NIGHT
    from game.ui.views import view_of

    view = view_of(find_world(world))
    canvas = Canvas(pygame.Surface((size, round(size / view.aspect))), 1)
    canvas.surface.fill(NIGHT)
    view.draw(canvas, canvas.area, game, time, None)
    return pygame.surfarray.array3d(canvas.surface).transpose(1, 0, 2).copy()


def show(frame: Array, frames_a_second: float) -> None:
    """For the render mode "human". Like Gymnasium's own environments, it uses pygame's display."""
    import pygame

    image = pygame.surfarray.make_surface(frame.transpose(1, 0, 2))
    pygame.display.init()
    screen = pygame.display.get_surface()
    if screen is None or screen.size != image.size:
        screen = pygame.display.set_mode(image.size)
    screen.blit(image)
    pygame.event.pump()
    pygame.display.flip()
    pygame.time.wait(round(1000 / frames_a_second))


def close_display() -> None:
    import pygame

    pygame.display.quit()
