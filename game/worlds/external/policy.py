"""An agent of an outside task as a function of the environment's own observations."""

from typing import Any

import numpy as np
from gymnasium import spaces

from ai.actor import NetworkPolicy
from ai.brains import Network
from ai.episodes import seed_of
from ai.interface import Choices, Ranges
from ai.settings import Voting
from ai.task import Action, Info
from game.worlds.external.probe import random_action


class GymPolicy(NetworkPolicy):
    def __init__(self, brain: Network, voting: Voting, space: Any = None) -> None:
        """Only nested observations need their `space`."""
        super().__init__(brain, voting)
        assert brain.interface
        self._space = space
        if brain.interface.observed == "number":
            self._space = spaces.Discrete(brain.inputs, start=brain.interface.first_observation)

    def __call__(self, observation: Any, info: Info | None = None) -> Action:
        if isinstance(self._space, spaces.Discrete) and int(observation) not in self._space:
            raise ValueError(f"the observation {observation} is not in {self._space}")
        flat: Any = (
            np.ravel(observation)
            if self._space is None
            else spaces.flatten(self._space, observation)
        )
        return super().__call__(flat, info)


class RandomPolicy:
    """The yardstick of an outside task."""

    def __init__(self, actions: Choices | Ranges) -> None:
        self._actions = actions
        self._chance = np.random.default_rng()

    def reset(self, key: int | None = None) -> None:
        if key is not None:
            self._chance = np.random.default_rng([seed_of(key), 1])

    def __call__(self, observation: Any, info: Info | None = None) -> Action:
        return random_action(self._actions, info or {}, self._chance)
