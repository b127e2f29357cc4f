"""ESP's games a second, breeding and validation included, beside a game loop in optimised C."""

import json
import os
import statistics
import subprocess
from pathlib import Path

from game.storage.files import data_folder
from tests.benchmarks.tools import header, result, row, timed

ROUNDS = 3
TRAIN = ("train", "legion", "--method", "esp", "--seed", 1, "--generations", 3)


def rate(*flags):
    trained = result(*TRAIN, *flags)
    return trained["games"] / trained["seconds"]


def main():
    source, binary = Path(__file__).with_name("legion_reference.c"), data_folder() / "reference"
    flags = ["-O3", f"-march={os.environ.get('NUMBA_CPU_NAME', 'native')}", "-ffast-math"]
    subprocess.run(["cc", *flags, source, "-o", binary, "-lm"], check=True)
    header("Voting", "C", "Untrained", "Ratio", "From a trained team", "Two workers over one")
    for vote, team in (("none", "paper-none"), ("dvb", "paper-dvb"), ("cvb", "paper")):
        rounds = []
        for _ in range(ROUNDS):
            c = json.loads(subprocess.check_output([binary, "1"]))[vote]["games_per_second"]
            one, two = (rate("--vote", vote, "--workers", workers) for workers in (1, 2))
            trained = rate("--from", team, "--initial-spread", 0.02, "--workers", 1)
            rounds.append((c, one, one / c, trained, two / one))
        row(vote, *map(statistics.median, zip(*rounds, strict=True)))
    print(f"\nPeak memory: {timed(*TRAIN, '--json').megabytes:.0f} MB")
