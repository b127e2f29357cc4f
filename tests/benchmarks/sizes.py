"""Each command at its usual size and at about ten times it. Times include start-up."""

import shutil

from game.files import data_folder
from tests.benchmarks.tools import header, row, timed

ESP = "train legion --method esp --seed 1 --generations 1 --workers 1 --json"
ROBOTS = "train robots --method rtneat-qwalr --seed 1 --json"
EVALUATE = "evaluate paper --games 1000 --workers 1"
CASES = {  # a command, and the flags for each size
    "ESP's population": (ESP, "--population 1000", "--population 10000"),
    "Map cells": (EVALUATE, "--radius 8", "--radius 26"),
    "Legions": (EVALUATE, "--legions 5", "--legions 50"),
    "Turns": (EVALUATE, "--turns 200", "--turns 2000"),
    "Robots": (ROBOTS, "--population 20", "--population 200"),
    "Bushes": (ROBOTS, "--bushes 2", "--bushes 20 --size 316"),
    "Episodes": (ROBOTS, "--episodes 60", "--episodes 600"),
    "A GIF's turns": ("render paper OUT/game.gif", "--turns 200", "--turns 2000"),
    "A study's runs": ("study robots --out OUT --episodes 5 --json", "--runs 2", "--runs 20"),
}


def main():
    out = data_folder() / "out"
    header("Ten times the", "Usual, s", "Larger, s", "Usual, MB", "Larger, MB")
    for name, (command, *sizes) in CASES.items():
        runs = []
        for flags in sizes:
            shutil.rmtree(out, ignore_errors=True)
            runs.append(timed(*(w.replace("OUT", str(out)) for w in f"{command} {flags}".split())))
        row(name, *(run.seconds for run in runs), *(run.megabytes for run in runs))
    study = ("study", "robots", "--runs", 12, "--json", "--out")
    one, two = (timed(*study, data_folder() / f"{n}", "--workers", n).seconds for n in (1, 2))
    print(f"\nA study of 108 runs, two workers over one: {one / two:.2f}")
