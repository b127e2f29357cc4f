"""A game stepped one legion at a time, with actions from outside."""

from typing import Any

import numpy as np

from ai.compiled import Array, Bound, kernel, unstacked
from ai.task import Action, Info
from game.worlds.legion.board import Game, Province
from game.worlds.legion.position import Position
from game.worlds.legion.sensor_sets import SensorSet, make_sensors, observe
from game.worlds.legion.settings import Rules
from game.worlds.legion.start import set_up
from game.worlds.legion.teams import GivenAction
from game.worlds.legion.turn import play_turn
from game.worlds.legion.warbands import arrive


class SteppedGame:
    """An `Environment`: each step moves the next legion, and a turn's last one pays the pillage."""

    def __init__(self, rules: Rules, sensors: str = "paper") -> None:
        self.rules, self.sensors = rules, make_sensors(rules, sensors)
        self.position = Position(rules, 0)
        self.observation = np.zeros(len(self.sensors.order), np.float32)  # of the legion to move
        self.key = self.turn = self.legion = 0
        fixed = *self.position.records, self.sensors, self.observation
        self._step = Bound(_step, fixed, later=(0, 0, 0, 0))

    def reset(self, key: int) -> tuple[Array, Info]:
        self.key, self.turn, self.legion = key, 0, 0
        self.position.restart(key)
        self.position.arrive(0)
        self.observation[:] = self.position.observe(self.sensors, 0)
        return self.observation.copy(), {}

    def move(self, action: int) -> int:
        """Returns the pillage, if the turn ended. The action is not checked."""
        pillage = self._step(self.key, self.turn, self.legion, action)
        self.legion += 1
        if self.legion == self.rules.legions:
            self.turn, self.legion = self.turn + 1, 0
        return pillage

    def step(self, action: Action, /) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        reward = -float(self.move(int(action)))
        return self.observation.copy(), reward, False, self.turn == self.rules.turns, {}


@kernel
def _step(
    province: Province,
    game: Game,
    sensors: SensorSet,
    observation: Array,
    key: int,
    turn: int,
    legion: int,
    action: int,
) -> int:
    """One move, and after the last legion's the next arrival. Then the next legion senses."""
    pillage = play_turn(province, game, GivenAction(action), key, turn, legion, legion + 1)
    following = (legion + 1) % len(game.legions)
    if following == 0 and turn + 1 < province.turns:
        arrive(province, game, key, turn + 1)
    observe(sensors, province, game, following, observation)
    return pillage


@kernel
def begin_all(
    province: Province, games: Game, sensors: SensorSet, observations: Array, keys: Array
) -> None:
    """In a stack of games: set each up, and let its first legion sense."""
    for index, key in enumerate(keys):
        game = unstacked(games, index)
        set_up(province, game, key)
        arrive(province, game, key, 0)
        observe(sensors, province, game, 0, observations[index])


@kernel
def step_all(
    province: Province,
    games: Game,
    sensors: SensorSet,
    observations: Array,
    keys: Array,
    turn: int,
    legion: int,
    actions: Array,
    pillage: Array,
) -> None:
    for index, key in enumerate(keys):
        game, seen, action = unstacked(games, index), observations[index], actions[index]
        pillage[index] = _step(province, game, sensors, seen, key, turn, legion, action)
