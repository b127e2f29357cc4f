"""Separate episodes, stepped together with actions from outside."""

from typing import Any

import numpy as np

from ai.compiled import Array, Bound, inlined, kernel
from game.worlds.foraging.episode import (
    Episode,
    make_episode,
    observe,
    scenes_of,
    set_up,
    take_action,
)
from game.worlds.foraging.replay import COLUMNS, REWARD, Scene
from game.worlds.foraging.settings import Rules


class Episodes:
    """Each one's layout and position are swapped through a single `Episode` in turn."""

    def __init__(self, rules: Rules, count: int) -> None:
        self.rules, self.length, self.tick = rules, rules.length, rules.length
        self.has_begun = False
        self._one = one = make_episode(rules, 1)
        self.traces = np.zeros((count, self.length + 1, COLUMNS))
        self.sensors = np.zeros((count, rules.SENSORS), np.float32)
        self.actions, self._keys = np.zeros(count, np.int64), np.zeros(count, np.int64)
        self._bushes, self._tables = (
            np.zeros((count, *a.shape)) for a in (one.arena.bushes, one.tables)
        )
        arrays = self._keys, self._bushes, self._tables, self.traces, self.actions, self.sensors
        self._step = Bound(_step, (one, *arrays), later=(0,))

    @property
    def rewards(self) -> Array:
        return self.traces[:, self.tick, REWARD]

    def begin(self, keys: Array) -> None:
        self._keys[:], self.tick = keys, 0
        self.has_begun = True
        for index, key in enumerate(keys):
            set_up(self._one, key)
            self._bushes[index], self._tables[index] = self._one.arena.bushes, self._one.tables
            self.traces[index, 0] = self._one.trace[0, 0]
        self._step(0)

    def step(self) -> float:
        """Returns the last episode's reward."""
        self.tick += 1
        return self._step(self.tick)

    def scenes(self, index: int) -> list[Scene]:
        set_up(self._one, self._keys[index])
        return scenes_of(self._one, self.rules, 0)


@inlined
def _copy(source: Array, target: Array) -> None:
    for index in range(target.size):
        target.flat[index] = source.flat[index]


@kernel
def _step(
    one: Episode,
    keys: Array,
    bushes: Array,
    tables: Array,
    traces: Array,
    actions: Array,
    sensors: Array,
    tick: int,
) -> float:
    """Take the actions that lead to `tick`, unless it is the first, and sense."""
    reward = 0.0
    for index in range(len(keys)):
        _copy(bushes[index], one.arena.bushes)
        _copy(tables[index], one.tables)
        _copy(traces[index, max(tick - 1, 0)], one.trace[0, max(tick - 1, 0)])
        if tick:
            reward = take_action(one, keys[index], 0, tick - 1, actions[index])
            _copy(one.trace[0, tick], traces[index, tick])
        observe(one, 0, tick)
        _copy(one.sensors[0], sensors[index])
    return reward


class SteppedEpisode:
    """An `Environment`. Its info has the last reward and the episode's key, for a learner."""

    def __init__(self, rules: Rules) -> None:
        self.episodes = Episodes(rules, 1)
        self._key = 0

    def reset(self, key: int) -> tuple[Array, dict[str, Any]]:
        self._key = key
        self.episodes.begin(np.array([key]))
        return self.episodes.sensors[0].copy(), {"reward": 0.0, "game": key}

    def step(self, action: Any, /) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        """The action is not checked."""
        episodes = self.episodes
        episodes.actions[0] = action
        reward = episodes.step()
        ended = episodes.tick == episodes.length
        return (
            episodes.sensors[0].copy(),
            reward,
            False,
            ended,
            {"reward": reward, "game": self._key},
        )
