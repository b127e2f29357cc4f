"""The environments' steps a second, beside Gymnasium's CartPole without its wrappers."""

import statistics
import time

import gymnasium
import numpy as np

from game.envs import LegionEnv
from tests.benchmarks.tools import header, row

STEPS = 20_000


def single(name):
    env = gymnasium.make(name).unwrapped
    env.reset(seed=1)
    began = time.perf_counter()
    for step in range(STEPS):
        if any(env.step(step & 1)[2:4]):
            env.reset()
    return STEPS / (time.perf_counter() - began)


def legion(board=True):
    env, began = LegionEnv(board=board), time.perf_counter()
    for _ in range(STEPS // 1000):
        env.reset()
        for step in range(1000):
            env.observe(env.agent_selection)
            env.step(step % 7)
    return STEPS / (time.perf_counter() - began)


def vector(name):
    envs, actions = gymnasium.make_vec(name, 256), np.arange(256) % 3
    envs.reset(seed=1)
    began = time.perf_counter()
    for _ in range(1100):
        envs.step(actions)
    return 256 * 1100 / (time.perf_counter() - began)


def main():
    timers = {"CartPole": lambda: single("CartPole-v1"), "Legion": legion}
    timers["Legion, `board=False`"] = lambda: legion(board=False)
    timers["Legion, 256 at once"] = lambda: vector("LegionLab/Legion-v0")
    for world in ("Fruit", "Robots"):
        name = f"LegionLab/{world}-v0"
        timers[world] = lambda name=name: single(name)
        timers[f"{world}, 256 at once"] = lambda name=name: vector(name)
    rounds = [[timer() for timer in timers.values()] for _ in range(5)]
    header("Environment", "Steps a second", "Against CartPole")
    for index, name in enumerate(timers):
        ratios = [rates[index] / rates[0] for rates in rounds]
        row(name, statistics.median(rates[index] for rates in rounds), statistics.median(ratios))
