"""What voting is worth in Gymnasium's symmetric tasks: the episodes until a champion passes."""

import math
import statistics
from unittest import mock

from scipy.stats import mannwhitneyu

from tests.benchmarks.thresholds import first_pass
from tests.benchmarks.tools import header, row

SEEDS = range(201, 221)
# The population, and the generations between candidates. Both are small where a task is soon
# solved, so that a count of episodes can tell two runs apart.
CASES = {"CartPole-v1": (8, 1), "Acrobot-v1": (8, 1), "Pendulum-v1": (32, 3)}


def episodes(task, vote):
    population, gap = CASES[task]
    with mock.patch("game.training.trainers.generational._LONGEST_GAP", gap):
        return [
            first_pass(task, "best", seed, vote=vote, population=population).games for seed in SEEDS
        ]


def main(tasks=CASES):
    header("Task", "No voting: passes", "Median episodes", "CVB: passes", "Median episodes", "p")
    for task in tasks:
        cells, samples = [], []
        for vote in ("none", "cvb"):
            games = episodes(task, vote)
            passes = sum(map(math.isfinite, games))
            cells += [f"{passes} of {len(games)}", f"{statistics.median(games):,.0f}"]
            samples.append(games)
        row(task, *cells, f"{mannwhitneyu(*samples).pvalue:.2g}")
