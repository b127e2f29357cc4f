"""Teach a robot to find the paying bush with another library's learner: pycma's CMA-ES."""

import cma
import gymnasium
import numpy as np

import game.envs  # noqa: F401 (it registers the environments)
from ai.compiled import Array

envs = gymnasium.make_vec("LegionLab/Robots-v0", 16, rewards=(0, 0, 2), ticks=200)


def reward_a_tick(weights: Array, seed: int) -> float:
    matrix, (sensors, _), total = weights.reshape(13, 4), envs.reset(seed=seed), 0.0
    for _ in range(200):
        sensors, rewards, *_ = envs.step((sensors @ matrix[1:] + matrix[0]).argmax(axis=1))
        total += float(rewards.mean())
    return total / 200


def learn(generations: int) -> float:
    search = cma.CMAEvolutionStrategy(np.zeros(52), 1.0, {"seed": 1, "verbose": -9})
    for generation in range(generations):
        tries = search.ask()
        search.tell(tries, [-reward_a_tick(weights, generation) for weights in tries])
    return reward_a_tick(search.mean, seed=10**6)


if __name__ == "__main__":
    print(f"{learn(60):.2f} a tick, of at most 2")
