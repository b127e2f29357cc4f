"""Many games at once, for Gymnasium. They end together, and the next step begins new ones."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from ai.compiled import Array, stacked
from game.envs import foraging, legion
from game.envs.common import Games, ResetNeeded, checked_render_mode, rules_of
from game.worlds.foraging.episodes import Episodes
from game.worlds.legion.board import Game, make_game, make_province
from game.worlds.legion.position import Position
from game.worlds.legion.sensor_sets import make_sensors
from game.worlds.legion.stepping import begin_all, step_all


class _InStep(VectorEnv[Any, Any, Any]):
    _sensors: Array

    def __init__(
        self, rules: Any, spaces: Any, count: int, render_mode: str | None, limit: int | None
    ) -> None:
        for name, number in (("num_envs", count), ("max_episode_steps", limit)):
            if number is not None and number < 1:
                raise ValueError(f"{name} must be at least 1, not {number}")
        self.metadata = {**foraging.ForagingEnv.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}
        self.render_mode = checked_render_mode(render_mode, self.metadata)
        self.rules, self.num_envs, self.max_episode_steps = rules, count, limit
        self.single_observation_space, self.single_action_space = spaces
        self.observation_space, self.action_space = (batch_space(one, count) for one in spaces)
        self._sequences = [Games()]  # one for all, or after a list of seeds, one for each
        self._steps = 0
        self._ended: bool | None = None

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Any = None
    ) -> tuple[Array, dict[str, Any]]:
        if not np.all((options or {}).get("reset_mask", True)):
            raise ValueError("these games can only be reset together")
        seeds: list[Any] = [None] * len(self._sequences)
        if seed is not None:
            seeds = np.ravel(np.array(seed, object)).tolist()
            if not isinstance(seed, int) and len(seeds) != self.num_envs:
                raise ValueError(f"give one seed, or a list of {self.num_envs}")
            super().reset(seed=seeds[0])
            self._sequences = [Games() for _ in seeds]
        each = self.num_envs // len(seeds)
        pairs = zip(self._sequences, seeds, strict=True)
        self._begin(np.concatenate([games.next(self.np_random, own, each) for games, own in pairs]))
        self._steps, self._ended = 0, False
        return self._sensors.copy(), self._info()

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        never = np.zeros(self.num_envs, bool)
        if self._ended is None:
            raise ResetNeeded
        if self._ended:
            sensors, info = self.reset()
            return sensors, np.zeros(self.num_envs), never, never.copy(), info
        given, last = np.asarray(actions), self.rules.ACTIONS - 1
        chosen = given.astype(np.int64)
        whole = given.shape == never.shape and np.array_equal(chosen, given)
        if not (whole and 0 <= chosen.min() <= chosen.max() <= last):
            raise ValueError(f"actions go from 0 to {last}: one whole number for each game")
        rewards, ended = self._act(chosen)
        self._steps += 1
        self._ended = ended or self._steps == self.max_episode_steps
        return self._sensors.copy(), rewards, never, never | self._ended, self._info()

    def render(self) -> Any:
        if self.render_mode and self._ended is None:
            raise ResetNeeded
        return self.render_mode and tuple(map(self._picture, range(self.num_envs)))

    def _info(self) -> dict[str, Array]:
        return {}

    def _begin(self, keys: Array) -> None:
        raise NotImplementedError

    def _act(self, actions: Array) -> tuple[Array, bool]:
        """The rewards, and whether the games have ended."""
        raise NotImplementedError

    def _picture(self, index: int) -> Array:
        raise NotImplementedError


class ForagingVectorEnv(_InStep):
    def __init__(
        self,
        world: str,
        num_envs: int = 1,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        **settings: object,
    ) -> None:
        rules = rules_of(world, settings)
        super().__init__(rules, foraging.spaces_of(rules), num_envs, render_mode, max_episode_steps)
        self._world, self._episodes = world, Episodes(rules, num_envs)
        self._sensors = self._episodes.sensors

    def _begin(self, keys: Array) -> None:
        self._episodes.begin(keys)

    def _act(self, actions: Array) -> tuple[Array, bool]:
        episodes = self._episodes
        episodes.actions[:] = actions
        episodes.step()
        return episodes.rewards.copy(), episodes.tick == episodes.length

    def _picture(self, index: int) -> Array:
        return foraging.picture_of(self._world, self._episodes, index)


class LegionVectorEnv(_InStep):
    """A step moves one legion in each game, and the legions take turns."""

    def __init__(
        self,
        num_envs: int = 1,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        sensors: str = "paper",
        board: bool = False,
        **settings: object,
    ) -> None:
        """With `board`, the info has each game's position, and steps are far slower."""
        rules, spaces = rules_of("legion", settings), legion.make_spaces(sensors)
        super().__init__(rules, spaces, num_envs, render_mode, max_episode_steps)
        self._stack, self._board = stacked(make_game(rules), num_envs), board
        self._sensors = np.zeros(self.observation_space.shape or (), np.float32)
        self._fixed = make_province(rules), self._stack, make_sensors(rules, sensors), self._sensors

    def _info(self) -> dict[str, Array]:
        turn, mover = divmod(self._moves, self.rules.legions)
        info = {
            "legion": np.full(self.num_envs, mover),
            "game": self._keys.copy(),
            "turn": np.full(self.num_envs, turn),
        }
        if self._board:
            boards = [self._position(n).info(turn, mover)["board"] for n in range(self.num_envs)]
            info["board"] = np.array(boards, object)
        # Gymnasium's wrappers read a mask beside each key.
        return info | {f"_{key}": np.ones(self.num_envs, bool) for key in info}

    def _begin(self, keys: Array) -> None:
        self._keys, self._moves = keys, 0
        begin_all(*self._fixed, keys)

    def _act(self, actions: Array) -> tuple[Array, bool]:
        pillage, (turn, mover) = np.empty(self.num_envs), divmod(self._moves, self.rules.legions)
        step_all(*self._fixed, self._keys, turn, mover, actions, pillage)
        self._moves += 1
        return 0 - pillage, self._moves == self.rules.turns * self.rules.legions

    def _picture(self, index: int) -> Array:
        return legion.picture_of(self.rules, self._position(index))

    def _position(self, index: int) -> Position:
        game = Game(*(array[index] for array in self._stack))
        return Position(self.rules, int(self._keys[index]), game)
