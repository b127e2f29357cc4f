"""A task of one's own: keep a pole upright in a gusty wind.

python main.py train docs/examples/pole.py:Pole --vote cvb --target 295
"""

import math

import gymnasium
import numpy as np

from game import api


class Pole(gymnasium.Env):
    observation_space = gymnasium.spaces.Box(-np.inf, np.inf, (2,))  # the angle, and its speed
    action_space = gymnasium.spaces.Box(-10, 10, (1,))  # a push
    # In a mirror, both observations change their sign, and so does the push.
    symmetry = api.mirror("flipped flipped", "flipped")

    def reset(self, *, seed: int | None = None, options: dict | None = None) -> tuple:
        super().reset(seed=seed)
        self.angle, self.speed, self.ticks = 0.0, 0.0, 0
        return self.observe(), {}

    def step(self, action: np.ndarray) -> tuple:
        gust = self.np_random.normal(0, 10)
        self.speed += (10 * math.sin(self.angle) + float(action[0]) + gust) / 30
        self.angle += self.speed / 30
        self.ticks += 1
        fallen = abs(self.angle) > math.pi / 2
        return self.observe(), math.cos(self.angle), fallen, self.ticks == 300, {}

    def observe(self) -> np.ndarray:
        return np.array([self.angle, self.speed], np.float32)
