"""The pictures of a recorded episode, from an environment that repeats its actions."""

from typing import Any

import numpy as np

from ai.compiled import Array
from ai.settings import Voting
from game.refusal import Refusal
from game.worlds.external.environment import action_from
from game.worlds.external.world import ExternalWorld


class Film:
    """Environments draw with pygame, so this belongs on the main thread."""

    def __init__(self, game: Any) -> None:
        """`game` is a match or a replay."""
        world = ExternalWorld(game.world)
        self._ticks, self._key, self._name = game.ticks, game.key, game.world
        self._task, self._interface = (
            world.task(game.rules, Voting("none")),
            world.findings.interface,
        )
        self._draws = world.findings.draws
        self._environment = self._task.make_environment("rgb_array" if self._draws else None)
        self._tick: int | None = None

    def is_of(self, game: Any) -> bool:
        return game.ticks is self._ticks

    @property
    def scaled_observation(self) -> Array:
        """At the last frame."""
        return (np.ravel(self._observation) - self._interface.means) / self._interface.spreads

    def frame(self, tick: int) -> Array | None:
        """[row, column, colour] after so many ticks, unless the environment draws nothing."""
        with self._task.guarded():
            self._seek(tick)
            frame = self._environment.env.render() if self._draws else None
        if frame is not None and not (np.ndim(frame) == 3 and np.shape(frame)[2] in (3, 4)):
            raise Refusal(f"{self._name} must render an array of rows, columns and 3 colours")
        if frame is None:
            return None
        frame = np.asarray(frame)[..., :3]
        if frame.dtype.kind in "fb" and frame.max() <= 1:  # as matplotlib takes colours
            frame = frame * 255
        return frame.clip(0, 255).astype(np.uint8)

    def _seek(self, tick: int) -> None:
        if self._tick is None or tick < self._tick:
            self._observation, _ = self._environment.reset(self._key)
            self._tick = 0
        while self._tick < tick:
            action = action_from(self._ticks[self._tick].action, self._interface.actions)
            self._observation, *_ = self._environment.step(action)
            self._tick += 1
