"""A Gymnasium environment as an `Environment`, and its spaces as plain data."""

import random
import sys
import threading
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces

from ai.brains import MAX_INPUTS, MAX_OUTPUTS
from ai.compiled import Array
from ai.episodes import seed_of
from ai.interface import Choices, Ranges
from ai.task import Action, Info
from game.refusal import Refusal


class OwnGlobalChance:
    """For an environment that draws from the global generators: it finds them as it left them."""

    _lock = threading.RLock()
    _holder: ClassVar["OwnGlobalChance | None"] = None  # whose states they now have

    def __init__(self, env: Any) -> None:
        self._env = env
        self._states = random.getstate(), np.random.get_state()

    def reset(self, *, seed: int) -> Any:
        with self._lock:
            self._take_over()
            random.seed(seed)
            np.random.seed(seed)
            return self._env.reset(seed=seed)

    def step(self, action: Action) -> Any:
        with self._lock:
            self._take_over()
            return self._env.step(action)

    def _take_over(self) -> None:
        if (holder := OwnGlobalChance._holder) is self:
            return
        if holder:
            holder._states = random.getstate(), np.random.get_state()
        random.setstate(self._states[0])
        np.random.set_state(self._states[1])
        OwnGlobalChance._holder = self


class GymEnvironment:
    def __init__(self, env: Any, *, seeds_globals: bool = False) -> None:
        """`seeds_globals` is for one that draws from the global generators, not from its own."""
        self.env = env
        self._player = OwnGlobalChance(env) if seeds_globals else env
        self.step_raw = self._player.step
        space = env.observation_space
        if isinstance(space, spaces.Box) and len(space.shape) == 1:
            self.step = self.step_raw  # type: ignore[method-assign]  # it needs no flattening

    def reset(self, key: int) -> tuple[Array, Info]:
        observation, info = self.reset_raw(key)
        return self.flat(observation), info

    def reset_raw(self, key: int) -> tuple[Any, Info]:
        return self._player.reset(seed=seed_of(key))

    def step(self, action: Action, /) -> tuple[Array, float, bool, bool, Info]:
        observation, reward, terminated, truncated, info = self.step_raw(action)
        return self.flat(observation), reward, terminated, truncated, info

    def flat(self, observation: Any) -> Any:
        return spaces.flatten(self.env.observation_space, observation)

    def close(self) -> None:
        # Many environments end pygame as they close, which would close our window too.
        pygame = sys.modules.get("pygame")
        if not (pygame and pygame.display.get_init()) and hasattr(self.env, "close"):
            self.env.close()


def check_observations(name: str, space: Any) -> None:
    if _has_image(space):
        raise Refusal(
            f"{name} observes images, which these networks cannot learn from; give it numbers"
        )
    if not space.is_np_flattenable:
        raise Refusal(f"{name} observes {type(space).__name__}, which has no fixed size; use a Box")
    if not 0 < (count := spaces.flatdim(space)) <= MAX_INPUTS:
        raise Refusal(
            f"{name} observes {count:,} numbers; a network takes from 1 to {MAX_INPUTS:,}"
        )


def actions_of(name: str, space: Any) -> Choices | Ranges:
    actions: Choices | Ranges
    dtype = np.dtype(space.dtype).name
    if isinstance(space, spaces.Discrete):
        actions = Choices((int(space.n),), (int(space.start),))
    elif isinstance(space, spaces.MultiDiscrete):
        actions = Choices(_flat(space.nvec), _flat(space.start), space.shape, dtype)
    elif isinstance(space, spaces.MultiBinary):
        actions = Choices(
            _flat(np.full(space.shape, 2)), _flat(np.zeros(space.shape, int)), space.shape, dtype
        )
    elif not isinstance(space, spaces.Box):
        raise Refusal(f"{name} acts by {type(space).__name__}; use Discrete, MultiDiscrete or Box")
    elif not space.is_bounded() or max(abs(space.low).max(), abs(space.high).max()) > 1e30:
        raise Refusal(f"{name} has actions without bounds; give its Box a low and a high")
    elif space.dtype.kind == "f":
        actions = Ranges(_flat(space.low), _flat(space.high), space.shape, dtype)
    else:
        lows = space.low.astype(int)
        actions = Choices(_flat(space.high - lows + 1), _flat(lows), space.shape, dtype)
    if actions.outputs > MAX_OUTPUTS:
        raise Refusal(f"{name} has {actions.outputs:,} actions; a network takes {MAX_OUTPUTS:,}")
    return actions


def action_from(numbers: list[float], actions: Choices | Ranges) -> Action:
    """An action as the environment takes it. Raises ValueError if it is not one of its own."""
    if len(numbers) != int(np.prod(actions.shape)):
        raise ValueError(f"an action has the shape {actions.shape}")
    if isinstance(actions, Ranges):
        if not np.isfinite(numbers).all():
            raise ValueError("an action must be finite")
        return np.array(numbers, actions.dtype).reshape(actions.shape)
    for number, start, count in zip(numbers, actions.starts, actions.counts, strict=True):
        if number not in range(start, start + count):
            raise ValueError(f"an action is a whole number from {start} to {start + count - 1}")
    if not actions.shape:
        return int(numbers[0])
    return np.array(numbers, actions.dtype).reshape(actions.shape)


def _flat(array: Array) -> tuple[Any, ...]:
    return tuple(np.ravel(array).tolist())


def _has_image(space: Any) -> bool:
    if isinstance(space, spaces.Dict | spaces.Tuple):
        parts = space.spaces.values() if isinstance(space, spaces.Dict) else space.spaces
        return any(map(_has_image, parts))
    if not isinstance(space, spaces.Box) or len(space.shape) < 2:
        return False
    is_bytes = space.dtype == np.uint8 and space.high.max() == 255
    return is_bytes or int(np.prod(space.shape)) > MAX_INPUTS
