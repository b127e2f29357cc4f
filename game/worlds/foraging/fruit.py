"""The fruit task: one of three fruits is shown, and each of three actions pays differently."""

from typing import NamedTuple

import numpy as np

from ai.compiled import Array, implements, inlined
from ai.policies import act, reset
from ai.rng import randint
from ai.symmetry import Symmetry
from game.worlds.foraging.arena import move, place, sense
from game.worlds.foraging.replay import FRUIT
from game.worlds.foraging.settings import TYPES, FruitRules

NAME = "fruit"
SYMMETRY = Symmetry.plain(FruitRules.SENSORS + 1, FruitRules.ACTIONS)
_ACTIONS = FruitRules.ACTIONS
_GOOD_ENOUGH = 0.75  # a scaled reward


class Orchard(NamedTuple):
    regular: bool
    bushes: Array  # none


def make_arena(rules: FruitRules) -> Orchard:
    return Orchard(rules.order == "regular", np.zeros((0, 3)))


@implements(place, Orchard)
def _place(arena: Orchard, key: int, rows: Array) -> None:
    for agent in range(len(rows)):
        rows[agent, FRUIT] = 0 if arena.regular else randint(key, 0, TYPES)


@implements(sense, Orchard)
def _sense(arena: Orchard, row: Array, sensors: Array) -> None:
    for fruit in range(TYPES):
        sensors[fruit] = row[FRUIT] == fruit


@implements(move, Orchard)
def _move(arena: Orchard, row: Array, action: int, after: Array, key: int, tick: int) -> int:
    after[FRUIT] = (tick + 1) % TYPES if arena.regular else randint(key, tick + 1, TYPES)
    return int(row[FRUIT]) % TYPES * _ACTIONS + action


@inlined
def fruit_shown(sensors: Array) -> int:
    return int(sensors[1] + 2 * sensors[2]) % TYPES


class Taster(NamedTuple):
    """A script: keep an action for each fruit, and try the next when it disappoints."""

    rates: Array
    habits: Array  # [agent, fruit]
    last_fruits: Array


def make_script(agents: int) -> Taster:
    return Taster(np.zeros(agents), np.zeros((agents, TYPES), int), np.zeros(agents, int))


@implements(reset, Taster)
def _reset(policy: Taster, agent: int) -> None:
    policy.habits[agent], policy.last_fruits[agent] = 0, -1


@implements(act, Taster)
def _act(policy: Taster, agent: int, sensors: Array, reward: float, key: int) -> int:
    habits, last = policy.habits[agent], policy.last_fruits[agent]
    if last >= 0 and reward < _GOOD_ENOUGH:
        habits[last] = (habits[last] + 1) % _ACTIONS
    fruit = policy.last_fruits[agent] = fruit_shown(sensors)
    return habits[fruit]
