"""What voting is worth in Gymnasium's symmetric tasks: the episodes until a champion passes."""

import math
import statistics

from scipy.stats import mannwhitneyu

from tests.benchmarks.thresholds import first_pass
from tests.benchmarks.tools import header, row

SEEDS = range(201, 221)
# Small populations, so that a count of episodes can tell two runs apart.
CASES = {
    "CartPole-v1": {"population": 16},
    "Acrobot-v1": {"population": 16},
    "Pendulum-v1": {},
}


def main():
    header("Task", "No voting: passes", "Median episodes", "CVB: passes", "Median episodes", "p")
    for task, settings in CASES.items():
        cells, samples = [], []
        for vote in ("none", "cvb"):
            games = [first_pass(task, "best", seed, vote=vote, **settings).games for seed in SEEDS]
            passes = sum(map(math.isfinite, games))
            cells += [f"{passes} of {len(games)}", f"{statistics.median(games):,.0f}"]
            samples.append(games)
        row(task, *cells, f"{mannwhitneyu(*samples).pvalue:.2g}")
