"""A forager as a function of its observation. A learner goes on learning until it is reset."""

from typing import Any

import numpy as np

from ai.brains import Brain
from ai.compiled import Array, kernel
from ai.policies import CompiledPolicy, act
from ai.settings import Voting
from ai.task import Info
from game.worlds.foraging.episode import choice_key, reset_agents
from game.worlds.foraging.settings import Rules
from game.worlds.foraging.simulation import make_policy


class ForagingPolicy:
    """With the environment's `info["game"]`, its random actions are those of `evaluate`."""

    def __init__(self, rules: Rules, voting: Voting, brain: Brain) -> None:
        self._rules = rules
        self._policy = make_policy(rules, voting, [brain], keeps_weights=False)
        self._episodes = 0
        self.reset()

    def reset(self) -> None:
        self._episodes += 1
        self._tick = 0
        reset_agents(self._policy, 0, 1)

    def __call__(self, observation: Any, info: Info | None = None) -> int:
        info, count = info or {}, self._rules.SENSORS
        reward = 0.5 + float(info.get("reward", 0)) / (2 * self._rules.MOST_REWARD)
        if np.shape(observation) != (count,) or not 0 <= min(observation) <= max(observation) <= 1:
            raise ValueError(f"an observation has {count} sensors, each from 0 to 1")
        sensors = np.array([*observation, reward], np.float32)
        self._tick += 1
        key = int(info.get("game", self._episodes))
        return _act(self._policy, sensors, reward, key, self._tick - 1)


@kernel
def _act(policy: CompiledPolicy, sensors: Array, reward: float, key: int, tick: int) -> int:
    return act(policy, 0, sensors, reward, choice_key(key, 0, tick))
