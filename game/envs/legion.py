"""Legion II for PettingZoo. Legions move in turn, and all are paid minus each turn's pillage."""

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces

from ai.compiled import Array
from ai.task import Policy
from game.agent import Agent
from game.envs.common import picture, rules_of
from game.envs.turns import METADATA, TurnEnv
from game.refusal import Refusal, unknown
from game.worlds.hexes.grid import ACTIONS
from game.worlds.legion.position import Position
from game.worlds.legion.sensors import MAX_SLICE
from game.worlds.legion.settings import SENSOR_COUNTS
from game.worlds.legion.stepping import SteppedGame
from game.worlds.legion.still import Still


def make_spaces(sensors: str) -> tuple[Any, Any]:
    if sensors not in SENSOR_COUNTS:
        raise unknown("set of sensors", sensors, SENSOR_COUNTS)
    return spaces.Box(0, MAX_SLICE, (SENSOR_COUNTS[sensors],), np.float32), spaces.Discrete(ACTIONS)


def picture_of(rules: Any, now: Position) -> Array:
    return picture("legion", Still(rules, now.cities, now.legions, now.warbands), 1)


class LegionEnv(TurnEnv):
    """`score` is the game's so far, as `evaluate` counts it."""

    metadata: ClassVar[dict[str, Any]] = {"name": "legion_v0", **METADATA}

    def __init__(
        self,
        render_mode: str | None = None,
        sensors: str = "paper",
        board: bool = True,
        **settings: object,
    ) -> None:
        """Without `board`, infos lack the position, and steps are faster."""
        self.rules = rules_of("legion", settings)
        names = [f"legion_{number}" for number in range(self.rules.legions)]
        super().__init__(names, make_spaces(sensors)[0], render_mode)
        self._game, self._board = SteppedGame(self.rules, sensors), board
        self._nothing = dict.fromkeys(names, 0.0)

    @property
    def score(self) -> float:
        return self.rules.score(self._pillage)

    def observe(self, agent: str) -> Array:
        game, legion = self._game, self.possible_agents.index(agent)
        if legion == game.legion:
            return game.observation.copy()
        return game.position.observe(game.sensors, legion)

    def _begin(self, key: int) -> None:
        self._game.reset(key)
        self._pillage = 0
        self.agent_selection = self.agents[0]
        for legion, name in enumerate(self.agents):
            self.infos[name] = self._game.position.info(0, legion, board=self._board)

    def _move(self, action: int) -> None:
        game = self._game
        pillage = game.move(action)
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

    def _picture(self) -> Array:
        return picture_of(self.rules, self._game.position)


def policy(agent: Agent) -> Policy:
    """The same as `agent.policy()`."""
    if not isinstance(agent, Agent):
        raise Refusal("policy takes an agent, as api.load gives one")
    return agent.policy()
