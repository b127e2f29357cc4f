"""Fruit and robots for Gymnasium. An observation is the sensors, without the last reward."""

from types import SimpleNamespace
from typing import Any, ClassVar

import numpy as np
from gymnasium import Env, spaces

from ai.compiled import Array
from game.envs.common import Games, picture, rules_of
from game.foraging.episodes import Episodes


def spaces_of(rules: Any) -> tuple[Any, Any]:
    return spaces.Box(0, 1, (rules.SENSORS,), np.float32), spaces.Discrete(rules.ACTIONS)


def picture_of(world: str, episodes: Episodes, index: int) -> Array:
    trace, scenes = episodes.traces[index : index + 1], episodes.scenes(index)
    return picture(
        world, SimpleNamespace(rules=episodes.rules, trace=trace, scenes=scenes), episodes.tick
    )


class ForagingEnv(Env[Any, Any]):
    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["rgb_array"], "render_fps": 30}  # type: ignore[misc]

    def __init__(self, world: str, render_mode: str | None = None, **settings: object) -> None:
        self._world, self.render_mode, self._games = world, render_mode, Games()
        self._episodes = Episodes(rules_of(world, settings, render_mode), 1)
        self.observation_space, self.action_space = spaces_of(self._episodes.rules)
        self._sensors, self._choices = (
            self._episodes.sensors[0],
            range(self._episodes.rules.ACTIONS),
        )

    def reset(
        self, *, seed: int | None = None, options: Any = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        self._episodes.begin(self._games.next(seed))
        return self._sensors.copy(), {}

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        episodes = self._episodes
        if episodes.tick == episodes.length:
            raise ValueError("the episode has ended, or has not begun; call reset")
        if (chosen := int(action)) != action or chosen not in self._choices:
            raise ValueError(f"there is no action {action}")
        episodes.actions[0] = chosen
        reward = episodes.step()
        return self._sensors.copy(), reward, False, episodes.tick == episodes.length, {}

    def render(self) -> Any:
        return self.render_mode and picture_of(self._world, self._episodes, 0)
