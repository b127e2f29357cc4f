"""How soon Legion's `best` passes the team `paper`, on two cores. Its seeds chose nothing."""

import tempfile

from game import api
from tests.benchmarks.tools import header, result, row

TARGET = 3.3  # on validation games: a little under paper's score, since those are only 200


def main():
    rival = api.evaluate("paper", 1000, 2027).mean
    header("Seed", "Seconds", "Rounds", "Score on 1,000 fresh games", "Ahead of paper")
    for seed in range(41, 51):
        with tempfile.TemporaryDirectory() as folder:
            flags = ["--seed", seed, "--target", TARGET, "--workers", 2, "--out", folder]
            run = result("train", "legion", *flags)
            score = api.evaluate(folder, 1000, 2027).mean
            row(str(seed), run["seconds"], str(run["generations"]), score, str(score < rival))
