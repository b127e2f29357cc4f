"""Battle for PettingZoo. A side's legions move by number, and a routed one is passed over."""

from types import SimpleNamespace
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces

from ai.compiled import Array
from game.envs.common import picture, rules_of
from game.envs.turns import METADATA, TurnEnv
from game.refusal import Refusal, unknown
from game.worlds.battle.position import Position, make_senses
from game.worlds.battle.sensors import MAX_READING
from game.worlds.battle.settings import RED, SENSOR_COUNTS, SIDE_NAMES


class BattleEnv(TurnEnv):
    """Each legion is paid the change in its side's lead. `points` are Red's and Blue's so far."""

    metadata: ClassVar[dict[str, Any]] = {"name": "battle_v0", **METADATA}

    def __init__(
        self, render_mode: str | None = None, sensors: str = "near", **settings: object
    ) -> None:
        if "versus" in settings:
            raise Refusal("you move both armies here; leave versus out, and use its policy")
        if sensors not in SENSOR_COUNTS:
            raise unknown("set of sensors", sensors, SENSOR_COUNTS)
        self.rules = rules_of("battle", settings)
        self._units = {
            f"{name.lower()}_{legion}": (side, legion)
            for side, name in enumerate(SIDE_NAMES)
            for legion in range(self.rules.legions)
        }
        senses = spaces.Box(0, MAX_READING, (SENSOR_COUNTS[sensors],), np.float32)
        super().__init__(list(self._units), senses, render_mode)
        self._senses = make_senses(sensors)
        self._position = Position(self.rules, 0)

    @property
    def points(self) -> tuple[int, int]:
        return self._position.board().points

    def observe(self, agent: str) -> Array:
        """All 0 for a legion that is routed, and while its side is not to move."""
        side, legion = self._units[agent]
        position = self._position
        if side != position.side or not position.game.legions[side, legion]:
            return np.zeros_like(self._senses.observation)
        return position.observe(self._senses, legion)

    def _begin(self, key: int) -> None:
        self._position.restart(key)
        self._lead = 0  # Red's, as far as it has been paid
        self._waiting = self._position.in_order()
        self._select()

    def _move(self, action: int) -> None:
        position = self._position
        position.move(self._waiting.pop(0), action)
        while not self._waiting and not position.is_over:
            position.end_turn()
            self._waiting = position.in_order()
        gain = position.board().lead(RED) - self._lead
        self._lead += gain
        self.rewards = {n: float(-gain if side else gain) for n, (side, _) in self._units.items()}
        self._accumulate_rewards()
        if position.is_over:
            self.terminations = dict.fromkeys(self.agents, True)
        else:
            self._select()
        if self.render_mode == "human":
            self.render()

    def _picture(self) -> Array:
        board = self._position.board()
        still = SimpleNamespace(map=self._position.map, start=board, turns=[[board]], length=1)
        return picture("battle", still, 0)

    def _select(self) -> None:
        legion = self._waiting[0]
        name = self.possible_agents[self._position.side * self.rules.legions + legion]
        self.agent_selection = name
        self.infos[name] = self._position.info(legion)
