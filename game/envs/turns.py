"""What Legion and Battle share as PettingZoo environments, in which legions move one at a time."""

import copy
from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.utils import seeding
from pettingzoo import AECEnv

from ai.compiled import Array
from game.envs.common import Games, ResetNeeded, checked_render_mode, close_display, show
from game.worlds.hexes.grid import ACTIONS

METADATA = {"render_modes": ["human", "rgb_array"], "render_fps": 4, "is_parallelizable": False}
_CHOICES = range(ACTIONS)


class TurnEnv(AECEnv, ABC):
    agent_selection: str

    def __init__(self, names: list[str], senses: spaces.Box, render_mode: str | None) -> None:
        super().__init__()
        self.render_mode = checked_render_mode(render_mode, self.metadata)
        self.np_random: np.random.Generator | None = None
        self.possible_agents = names
        self.observation_spaces = {name: copy.deepcopy(senses) for name in names}
        self.action_spaces = {name: spaces.Discrete(ACTIONS) for name in names}
        self.agents: list[str] = []
        self._games = Games()

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        if seed is not None or self.np_random is None:
            self.np_random = seeding.np_random(None if seed is None else int(seed))[0]
        self.agents = names = list(self.possible_agents)
        self.rewards = dict.fromkeys(names, 0.0)
        self._cumulative_rewards = dict.fromkeys(names, 0.0)
        self.terminations = dict.fromkeys(names, False)
        self.truncations = dict.fromkeys(names, False)
        self.infos: dict[str, Any] = {name: {} for name in names}
        self._begin(int(self._games.next(self.np_random, seed)[0]))

    def step(self, action: Any) -> None:
        if not self.agents:
            raise ResetNeeded
        name = self.agent_selection
        if self.terminations[name] or self.truncations[name]:
            self._was_dead_step(action)
            return
        if (chosen := int(action)) != action or chosen not in _CHOICES:
            raise ValueError(f"there is no action {action}")
        self._cumulative_rewards[name] = 0.0
        self._move(chosen)

    def render(self) -> Array | None:
        if not self.render_mode:
            return None
        if self.np_random is None:
            raise ResetNeeded
        frame = self._picture()
        if self.render_mode == "rgb_array":
            return frame
        show(frame, self.metadata["render_fps"])
        return None

    def close(self) -> None:
        if self.render_mode == "human":
            close_display()

    @abstractmethod
    def _begin(self, key: int) -> None:
        """Set up the key's game, and select the first legion."""

    @abstractmethod
    def _move(self, action: int) -> None:
        """Move the selected legion, pay the rewards, and select the next."""

    @abstractmethod
    def _picture(self) -> Array: ...
