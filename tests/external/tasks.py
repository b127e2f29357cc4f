"""Small environments of every kind that a user might bring."""

import random
from typing import ClassVar

import gymnasium
import numpy as np
from gymnasium import spaces

from game import api


class Walk(gymnasium.Env):
    """Reach a goal on a line. Steps that lead off the line are masked, and must not be taken."""

    metadata: ClassVar = {"render_modes": ["rgb_array"]}
    observation_space = spaces.Box(-4, 4, (2,))  # the walker's place, and the goal's
    action_space = spaces.Discrete(3, start=-1)
    symmetry = api.mirror("flipped:2", "row:3")

    def __init__(self, render_mode=None):
        self.render_mode = render_mode

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.place, self.goal = self.np_random.choice(9, 2, replace=False) - 4
        self.ticks = 0
        return self.observe(), self.info()

    def step(self, action):
        self.place += action
        assert abs(self.place) <= 4, "a masked action was taken"
        self.ticks += 1
        return self.observe(), -1.0, self.place == self.goal, self.ticks == 12, self.info()

    def observe(self):
        return np.array([self.place, self.goal], np.float32)

    def info(self):
        return {"action_mask": np.array([self.place > -4, True, self.place < 4], np.int8)}

    def render(self):
        frame = np.zeros((20, 90, 3), np.uint8)
        frame[:, 10 * (self.place + 4) : 10 * (self.place + 5)] = 255, 0, 0
        return frame


class NestedWalk(Walk):
    observation_space = spaces.Dict(place=spaces.Discrete(9, start=-4), gap=spaces.Box(-8, 8, (1,)))
    symmetry = None

    def observe(self):
        return {"place": self.place, "gap": np.array([self.goal - self.place], np.float32)}


class NumberedWalk(Walk):
    observation_space = spaces.Discrete(2, start=5)
    symmetry = None

    def observe(self):
        return 5 + int(self.goal > self.place)


class CostlyWalk(Walk):
    def step(self, action):
        observation, _, *rest = super().step(action)
        return observation, -5000.0, *rest


class GlobalWalk(Walk):
    """It draws from Python's global generator, as many first environments do."""

    def reset(self, *, seed=None, options=None):
        self.place, self.goal = random.sample(range(-4, 5), 2)
        self.ticks = 0
        return self.observe(), self.info()


class Unrepeatable(Walk):
    def reset(self, *, seed=None, options=None):
        self.np_random = np.random.default_rng()
        return super().reset()


class FalseMirror(Walk):
    symmetry = api.mirror("flipped:2", "fixed:3")


class Seeing(Walk):
    observation_space = spaces.Box(0, 255, (32, 32, 3), np.uint8)


class Unbounded(Walk):
    action_space = spaces.Box(-np.inf, np.inf, (1,))


class Worded(Walk):
    observation_space = spaces.Sequence(spaces.Discrete(3))


class Chase(gymnasium.Env):
    """Move a point to the origin of a plane, by a continuous step."""

    observation_space = spaces.Box(-np.inf, np.inf, (2,))
    action_space = spaces.Box(-1, 1, (2,))
    symmetry = api.square("vector", "vector")

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.point, self.ticks = self.np_random.uniform(-3, 3, 2), 0
        return self.point.astype(np.float32), {}

    def step(self, action):
        assert action in self.action_space
        self.point, self.ticks = self.point + action, self.ticks + 1
        return self.point.astype(np.float32), -np.hypot(*self.point), False, self.ticks == 8, {}


class Shifted(Chase):
    """Its actions run from 0 to 2, so a mirror flips them about 1."""

    action_space = spaces.Box(0, 2, (2,))

    def step(self, action):
        self.point, self.ticks = self.point + action - 1, self.ticks + 1
        return self.point.astype(np.float32), -np.hypot(*self.point), False, self.ticks == 8, {}


class WholeSteps(Chase):
    action_space = spaces.Box(-1, 1, (2,), np.int8)
    symmetry = None


class Gusty(Chase):
    """Each step draws from both global generators."""

    def step(self, action):
        self.point += random.random(), np.random.random()
        return super().step(action)


class OldStep(Walk):
    def step(self, action):
        observation, reward, terminated, _, info = super().step(action)
        return observation, reward, terminated, info


class OldReset(Walk):
    def reset(self, *, seed=None, options=None):
        return super().reset(seed=seed)[0]


class Unseeded(Walk):
    def reset(self):
        return super().reset()


class FloatFrames(Walk):
    def render(self):
        return super().render()[::10, ::10] / 255
