"""Each job at its usual size and at about ten times it, through each interface that has it."""

import json
import sys

from game.storage.files import data_folder
from tests.benchmarks.tools import header, row, timed

TRAIN = ("train_by_command", "train_in_python", "train_in_window")
PLAY = ("play_by_command", "play_in_python", "play_in_window", "play_in_environment")
# For each kind of job: its interfaces, its fixed arguments, and a size that only compiles.
ESP = ((*TRAIN, None), ["legion", "esp"], {"population": 2, "generations": 1})
ROBOTS = ((*TRAIN, "forage_in_environment"), ["robots", "rtneat-qwalr"], {"episodes": 1})
GAMES = (PLAY, [], {"turns": 5})
REPLAY = (("replay_by_command", None, "replay_in_window", None), [], {"turns": 5})
LIBRARY = ((None, None, "browse_in_window", None), [], {"entries": 4})
STUDY = (("study_by_command", None, None, None), [], {"runs": 1})
CASES = {
    "ESP's population": (ESP, *({"population": n, "generations": 1} for n in (1000, 10_000))),
    "Map cells": (GAMES, {}, {"radius": 26}),
    "Legions": (GAMES, {}, {"legions": 50}),
    "Turns": (GAMES, {}, {"turns": 2000}),
    "Robots": (ROBOTS, {}, {"population": 200}),
    "Bushes": (ROBOTS, {}, {"bushes": 20, "size": 316}),
    "Episodes": (ROBOTS, {}, {"episodes": 600}),
    "A replay's turns": (REPLAY, {"turns": 200}, {"turns": 2000}),
    "Library entries": (LIBRARY, {"entries": 200}, {"entries": 2000}),
    "A study's runs": (STUDY, {"runs": 2}, {"runs": 20}),
}


def measured(job, *details):
    words = ("-m", "tests.benchmarks.interfaces", job, json.dumps(details))
    return timed(*words, program=[sys.executable])


def main():
    header("Ten times the", "Command, s", "Python, s", "Window, s", "Environment, s", "Peak MB")
    for name, ((jobs, fixed, small), *sizes) in CASES.items():
        runs = [[measured(job, fixed, small, size) for size in sizes if job] for job in jobs]
        cells = [" → ".join(f"{run.json:.2f}" for run in pair) for pair in runs]
        peaks = (
            max(run.megabytes for run in size) for size in zip(*filter(None, runs), strict=True)
        )
        row(name, *cells, " → ".join(f"{peak:.0f}" for peak in peaks))
    study = ("study", "robots", "--runs", 12, "--json", "--out")
    one, two = (timed(*study, data_folder() / f"{n}", "--workers", n).seconds for n in (1, 2))
    print(f"\nA study of 108 runs, two workers over one: {one / two:.2f}")
