"""Legion II for PettingZoo. Legions move in turn, and all are paid minus each turn's pillage."""

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from gymnasium.utils import seeding
from pettingzoo import AECEnv

from ai.compiled import Array
from ai.task import Policy
from game.agent import Agent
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
from game.worlds.hexes.grid import ACTIONS
from game.worlds.legion.position import Position
from game.worlds.legion.sensors import MAX_SLICE
from game.worlds.legion.settings import SENSOR_COUNTS
from game.worlds.legion.stepping import SteppedGame
from game.worlds.legion.still import Still

_CHOICES = range(ACTIONS)


def make_spaces(sensors: str) -> tuple[Any, Any]:
    if sensors not in SENSOR_COUNTS:
        raise unknown("set of sensors", sensors, SENSOR_COUNTS)
    return spaces.Box(0, MAX_SLICE, (SENSOR_COUNTS[sensors],), np.float32), spaces.Discrete(ACTIONS)


def picture_of(rules: Any, now: Position) -> Array:
    return picture("legion", Still(rules, now.cities, now.legions, now.warbands), 1)


class LegionEnv(AECEnv):
    """`score` is the game's so far, as `evaluate` counts it."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "legion_v0",
        "render_modes": ["human", "rgb_array"],
        "render_fps": 4,
        "is_parallelizable": False,
    }

    def __init__(
        self,
        render_mode: str | None = None,
        sensors: str = "paper",
        board: bool = True,
        **settings: object,
    ) -> None:
        """Without `board`, infos lack the position, and steps are faster."""
        super().__init__()
        self.rules = rules_of("legion", settings)
        self.render_mode = checked_render_mode(render_mode, self.metadata)
        self.np_random: np.random.Generator | None = None
        self.possible_agents = names = [f"legion_{number}" for number in range(self.rules.legions)]
        self.observation_spaces = {name: make_spaces(sensors)[0] for name in names}
        self.action_spaces = {name: make_spaces(sensors)[1] for name in names}
        self.agents: list[str] = []
        self._games, self._game, self._board = Games(), SteppedGame(self.rules, sensors), board

    @property
    def score(self) -> float:
        return self.rules.score(self._pillage)

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        if seed is not None or self.np_random is None:
            self.np_random = seeding.np_random(None if seed is None else int(seed))[0]
        self._game.reset(int(self._games.next(self.np_random, seed)[0]))
        self._pillage = 0
        self.agents = names = list(self.possible_agents)
        self.agent_selection: str = names[0]
        self._nothing = dict.fromkeys(names, 0.0)
        self.rewards = self._nothing.copy()
        self._cumulative_rewards = self._nothing.copy()
        self.terminations = dict.fromkeys(names, False)
        self.truncations = dict.fromkeys(names, False)
        position = self._game.position
        self.infos = {name: position.info(0, n, board=self._board) for n, name in enumerate(names)}

    def observe(self, agent: str) -> Array:
        game, legion = self._game, self.possible_agents.index(agent)
        if legion == game.legion:
            return game.observation.copy()
        return game.position.observe(game.sensors, legion)

    def step(self, action: Any) -> None:
        if not self.agents:
            raise ResetNeeded
        game, name = self._game, self.agent_selection
        if self.truncations[name]:
            self._was_dead_step(action)
            return
        if (chosen := int(action)) != action or chosen not in _CHOICES:
            raise ValueError(f"there is no action {action}")
        pillage = game.move(chosen)
        self._cumulative_rewards[name] = 0.0
        self.rewards = self._nothing.copy()
        if game.legion == 0:
            self._end_turn(pillage)
        self.agent_selection = name = self.agents[game.legion]
        self.infos[name] = game.position.info(game.turn, game.legion, board=self._board)

    def _end_turn(self, pillage: int) -> None:
        self._pillage += pillage
        self.rewards = dict.fromkeys(self.agents, -float(pillage))
        self._accumulate_rewards()
        if self._game.turn == self.rules.turns:
            self.truncations = dict.fromkeys(self.agents, True)
        if self.render_mode == "human":
            self.render()

    def render(self) -> Array | None:
        if not self.render_mode:
            return None
        if self.np_random is None:
            raise ResetNeeded
        frame = picture_of(self.rules, self._game.position)
        if self.render_mode == "rgb_array":
            return frame
        show(frame, self.metadata["render_fps"])
        return None

    def close(self) -> None:
        if self.render_mode == "human":
            close_display()


def policy(agent: Agent) -> Policy:
    """The same as `agent.policy()`."""
    if not isinstance(agent, Agent):
        raise Refusal("policy takes an agent, as api.load gives one")
    return agent.policy()
