"""A map stepped one legion at a time, with one army's actions from outside."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ai.compiled import Array
from ai.task import Action, Info
from game.worlds.battle.board import TALLIES
from game.worlds.battle.position import Position, make_senses
from game.worlds.battle.rivals import Rivals
from game.worlds.battle.settings import BLUE, RED, Rules
from game.worlds.hexes.grid import ACTIONS


class SteppedMap:
    """An `Environment`. The army plays Red and then Blue, and the last step pays for both."""

    def __init__(self, rules: Rules, rivals: Rivals, returns: Callable[[Array], Array]) -> None:
        self._position, self._senses = Position(rules, 0), make_senses("near")
        self._rivals, self._returns = rivals, returns
        self._tallies = np.zeros((1, 2, 2, TALLIES), np.int64)

    def reset(self, key: int) -> tuple[Array, Info]:
        self._rival = self._rivals.commander_of(self._rivals.brain_for(key))
        self._begin(key, RED)
        return self._seen()

    def step(self, action: Action, /) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        position = self._position
        position.move(self._waiting.pop(0), int(action))
        if not self._waiting:
            position.end_turn()
            self._await_turn()
        if position.is_over:
            self._tallies[0, self._side] = position.game.tally[[self._side, 1 - self._side]]
            if self._side == BLUE:
                reward = float(self._returns(self._tallies)[0])
                return self._senses.observation.copy(), reward, True, False, {}
            self._begin(position.key, BLUE)
        observation, info = self._seen()
        return observation, 0.0, False, False, info

    def _begin(self, key: int, side: int) -> None:
        self._side = side
        self._position.restart(key)
        self._await_turn()

    def _await_turn(self) -> None:
        """Play on until one of the army's legions is to move."""
        position = self._position
        while not position.is_over:
            if position.side != self._side:
                list(position.play_turn(self._rival))
            elif waiting := position.in_order():
                self._waiting = waiting
                return
            position.end_turn()

    def _seen(self) -> tuple[Array, dict[str, Any]]:
        legion = self._waiting[0]
        mask = np.isin(np.arange(ACTIONS), self._position.allowed(legion))
        return self._position.observe(self._senses, legion), {"action_mask": mask}
