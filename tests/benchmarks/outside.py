"""Training in Gymnasium's tasks: our cost beside the environment's own, and beside neat-python."""

import statistics
import time

import gymnasium
import numpy as np

from game.training.evaluation import game_keys
from game.training.evaluator import Evaluator
from game.worlds.registry import name_task
from tests.benchmarks.tools import header, result, row

ROUNDS = 3
TASKS = ("CartPole-v1", "MountainCar-v0", "Pendulum-v1", "Acrobot-v1")


def steps_a_second(task, method, *flags, seconds=3):
    trained = result("train", task, "--method", method, "--seed", 1, "--seconds", seconds, *flags)
    return trained["training_ticks"] / trained["seconds"]


def time_over_environments(task):
    """A champion's episodes, over the same actions in the bare environment."""
    from ai.episodes import seed_of
    from game import api

    agent = api.load(result("train", task, "--seed", 1, "--generations", 20)["champion"])
    env, act, keys = gymnasium.make(task).unwrapped, agent.policy(), game_keys(1, 32)
    evaluator = Evaluator(name_task(task), agent.rules, agent.voting, 1)
    episodes = {}
    for key, ticks in zip(keys.tolist(), evaluator.play(agent.network, keys).ticks, strict=True):
        observation, actions = env.reset(seed=seed_of(key))[0], episodes.setdefault(key, [])
        for _ in range(ticks):
            actions.append(act(observation))
            observation = env.step(actions[-1])[0]
    ratios = []
    for _ in range(3 * ROUNDS):
        began = time.process_time()
        evaluator.play(agent.network, keys)
        middle = time.process_time()
        for key, actions in episodes.items():
            env.reset(seed=seed_of(key))
            for action in actions:
                env.step(action)
        ratios.append((middle - began) / (time.process_time() - middle))
    return statistics.median(ratios)


def main():
    header("Task", "Our time over the environment's own")
    for task in TASKS:
        row(task, time_over_environments(task))
    print()
    header("Training steps a second", "One", "The other", "Ratio")
    pairs = {
        "CartPole: `best`, and `neat-python`": [
            ("CartPole-v1", method, "--workers", 1) for method in ("best", "neat-python")
        ],
        "Acrobot, `best`: two workers, and one": [
            ("Acrobot-v1", "best", "--workers", workers) for workers in (2, 1)
        ],
    }
    for (name, pair), seconds in zip(pairs.items(), (3, 15), strict=True):
        rates = np.array([steps_a_second(*words, seconds=seconds) for words in pair])
        row(name, *rates, rates[0] / rates[1])
