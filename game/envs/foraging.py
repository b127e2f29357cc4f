"""Fruit and robots for Gymnasium. An observation is the sensors, without the last reward."""

from types import SimpleNamespace
from typing import Any, ClassVar

import numpy as np
from gymnasium import Env, spaces

from ai.compiled import Array
from game.envs.common import Games, ResetNeeded, checked_render_mode, picture, rules_of
from game.worlds.foraging.episodes import Episodes, SteppedEpisode


def spaces_of(rules: Any) -> tuple[Any, Any]:
    return spaces.Box(0, 1, (rules.SENSORS,), np.float32), spaces.Discrete(rules.ACTIONS)


def picture_of(world: str, episodes: Episodes, index: int) -> Array:
    if not episodes.has_begun:
        raise ResetNeeded
    trace, scenes = episodes.traces[index : index + 1], episodes.scenes(index)
    return picture(
        world, SimpleNamespace(rules=episodes.rules, trace=trace, scenes=scenes), episodes.tick
    )


class ForagingEnv(Env[Any, Any]):
    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["rgb_array"], "render_fps": 30}  # type: ignore[misc]

    def __init__(self, world: str, render_mode: str | None = None, **settings: object) -> None:
        self.render_mode = checked_render_mode(render_mode, self.metadata)
        self._world = world
        self._games = Games()
        self._episode = SteppedEpisode(rules_of(world, settings))
        self._episodes = self._episode.episodes
        self.observation_space, self.action_space = spaces_of(self._episodes.rules)
        self._choices = range(self._episodes.rules.ACTIONS)

    def reset(
        self, *, seed: int | None = None, options: Any = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        return self._episode.reset(int(self._games.next(self.np_random, seed)[0]))

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        if self._episodes.tick == self._episodes.length:
            raise ResetNeeded
        if (chosen := int(action)) != action or chosen not in self._choices:
            raise ValueError(f"there is no action {action}")
        return self._episode.step(chosen)

    def render(self) -> Any:
        return picture_of(self._world, self._episodes, 0) if self.render_mode else None
