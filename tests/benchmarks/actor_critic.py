"""Why `best` is an evolution strategy in outside tasks: PPO, the usual actor-critic, beside it.

It needs `pip install stable-baselines3`. PPO has that library's own settings, and scaled inputs.
"""

import math
import time

import torch
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import VecNormalize

from tests.benchmarks.thresholds import GOALS, LIMIT, SEEDS
from tests.benchmarks.tools import header, row


def first_pass(task, seed):
    """Its clock also stands still for validation, which favours it."""
    threshold, seconds = GOALS[task].threshold, 0.0
    env = VecNormalize(make_vec_env(task, 8, seed))
    unseen = VecNormalize(make_vec_env(task, 20, 0), training=False)
    model = PPO("MlpPolicy", env, n_steps=256, seed=seed, device="cpu")
    while seconds < LIMIT:
        began = time.process_time()
        model.learn(4096, reset_num_timesteps=False)
        seconds += time.process_time() - began
        unseen.obs_rms = env.obs_rms
        if all(evaluate_policy(model, unseen, games)[0] >= threshold for games in (20, 100)):
            return seconds
    return math.inf


def main():
    torch.set_num_threads(1)
    header("Task", *(f"PPO, seed {seed}, s" for seed in SEEDS[:2]))
    for task in GOALS:
        times = [first_pass(task, seed) for seed in SEEDS[:2]]
        row(task, *(each if each <= LIMIT else f"over {LIMIT}" for each in times))
