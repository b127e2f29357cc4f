"""Two outside checks of the evolution itself: evaluations to a solution, over 50 seeds."""

import statistics

from docs.examples import poles, xor
from tests.benchmarks.tools import header, row

SEEDS = range(50)
TASKS = {
    "XOR, rtNEAT": (xor.solve, 4755),
    "Two poles, rtNEAT": (poles.by_rtneat, 3600),
    "Two poles, ESP": (poles.by_esp, 3800),
}


def main():
    header("Task", "Solved", "Mean evaluations", "Most", "Published mean")
    for name, (solve, published) in TASKS.items():
        counts = list(filter(None, map(solve, SEEDS)))
        row(name, f"{len(counts)} of {len(SEEDS)}", statistics.mean(counts), max(counts), published)
