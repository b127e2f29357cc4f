"""Battle for PettingZoo. A side's legions move by number, and a routed one is passed over."""

from types import SimpleNamespace
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from gymnasium.utils import seeding
from pettingzoo import AECEnv

from ai.compiled import Array
from game.envs.common import (
    Games,
    ResetNeeded,
    checked_render_mode,
    close_display,
    picture,
    rules_of,
    show,
)
from game.refusal import Refusal, unknown
from game.worlds.battle.position import Position, make_senses
from game.worlds.battle.sensors import MAX_READING
from game.worlds.battle.settings import RED, SENSOR_COUNTS, SIDE_NAMES
from game.worlds.hexes.grid import ACTIONS


class BattleEnv(AECEnv):
    """Each legion is paid the change in its side's lead. `points` are Red's and Blue's so far."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "battle_v0",
        "render_modes": ["human", "rgb_array"],
        "render_fps": 4,
        "is_parallelizable": False,
    }

    def __init__(
        self, render_mode: str | None = None, sensors: str = "near", **settings: object
    ) -> None:
        super().__init__()
        if "versus" in settings:
            raise Refusal("you move both armies here; leave versus out, and use its policy")
        if sensors not in SENSOR_COUNTS:
            raise unknown("set of sensors", sensors, SENSOR_COUNTS)
        self.rules = rules_of("battle", settings)
        self.render_mode = checked_render_mode(render_mode, self.metadata)
        self.np_random: np.random.Generator | None = None
        self._units = {
            f"{name.lower()}_{legion}": (side, legion)
            for side, name in enumerate(SIDE_NAMES)
            for legion in range(self.rules.legions)
        }
        self.possible_agents = names = list(self._units)
        shape = (SENSOR_COUNTS[sensors],)
        self.observation_spaces = {n: spaces.Box(0, MAX_READING, shape, np.float32) for n in names}
        self.action_spaces = {name: spaces.Discrete(ACTIONS) for name in names}
        self.agents: list[str] = []
        self._games, self._senses = Games(), make_senses(sensors)
        self._position = Position(self.rules, 0)

    @property
    def points(self) -> tuple[int, int]:
        return self._position.board().points

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        if seed is not None or self.np_random is None:
            self.np_random = seeding.np_random(None if seed is None else int(seed))[0]
        self._position.restart(int(self._games.next(self.np_random, seed)[0]))
        self.agents = names = list(self.possible_agents)
        self.rewards = dict.fromkeys(names, 0.0)
        self._cumulative_rewards = dict.fromkeys(names, 0.0)
        self.terminations = dict.fromkeys(names, False)
        self.truncations = dict.fromkeys(names, False)
        self.infos: dict[str, Any] = {name: {} for name in names}
        self._lead = 0  # Red's, as far as it has been paid
        self._waiting = self._position.in_order()
        self._select()

    def observe(self, agent: str) -> Array:
        """All 0 for a legion that is routed, and while its side is not to move."""
        side, legion = self._units[agent]
        position = self._position
        if side != position.side or not position.game.legions[side, legion]:
            return np.zeros_like(self._senses.observation)
        return position.observe(self._senses, legion)

    def step(self, action: Any) -> None:
        if not self.agents:
            raise ResetNeeded
        position, name = self._position, self.agent_selection
        if self.terminations[name]:
            self._was_dead_step(action)
            return
        if (chosen := int(action)) != action or chosen not in range(ACTIONS):
            raise ValueError(f"there is no action {action}")
        position.move(self._waiting.pop(0), chosen)
        while not self._waiting and not position.is_over:
            position.end_turn()
            self._waiting = position.in_order()
        gain = position.board().lead(RED) - self._lead
        self._lead += gain
        self._cumulative_rewards[name] = 0.0
        self.rewards = {n: float(-gain if side else gain) for n, (side, _) in self._units.items()}
        self._accumulate_rewards()
        if position.is_over:
            self.terminations = dict.fromkeys(self.agents, True)
        else:
            self._select()
        if self.render_mode == "human":
            self.render()

    def render(self) -> Array | None:
        if not self.render_mode:
            return None
        if self.np_random is None:
            raise ResetNeeded
        board = self._position.board()
        still = SimpleNamespace(map=self._position.map, start=board, turns=[[board]], length=1)
        frame = picture("battle", still, 0)
        if self.render_mode == "rgb_array":
            return frame
        show(frame, self.metadata["render_fps"])
        return None

    def close(self) -> None:
        if self.render_mode == "human":
            close_display()

    def _select(self) -> None:
        legion = self._waiting[0]
        name = self.possible_agents[self._position.side * self.rules.legions + legion]
        self.agent_selection: str = name
        self.infos[name] = self._position.info(legion)
