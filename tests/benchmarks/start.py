"""Start-up: the first time, which compiles, and later. Needs a display."""

import os
import sys
import tempfile

from tests.benchmarks.tools import PROGRAM, header, row, timed

WINDOW = """
import os, time
from game.ui.app import App
app = App()
app.shell.go("watch")
app.frame(0)
while {waiting}:
    app.frame(1 / 60)
    time.sleep(1 / 60)
os._exit(0)
"""
PYTHON = "from game import api; api.evaluate(api.load('paper'))"
ENVIRONMENT = "from game.envs import LegionEnv; env = LegionEnv(); env.reset(); env.step(0)"
COMMANDS = (
    "--help",
    "evaluate paper",
    "train legion --games 1 --json",
    "train legion --method esp --population 2 --games 1 --json",
    "train robots --method rtneat-qwalr --games 1 --json",
)
STARTS = {
    "The window is up": ["-c", WINDOW.format(waiting=False)],
    "Its first move": ["-c", WINDOW.format(waiting="not app.screens['watch'].playback.time")],
    **{f"`{words.removesuffix(' --json')}`": [PROGRAM[1], *words.split()] for words in COMMANDS},
    "`api.evaluate`": ["-c", PYTHON],
    "`LegionEnv`'s first step": ["-c", ENVIRONMENT],
}


def main():
    header("Until", "First, s", "Later, s")
    for name, words in STARTS.items():
        with tempfile.TemporaryDirectory() as cache:
            os.environ["NUMBA_CACHE_DIR"] = cache
            row(name, *(timed(*words, program=[sys.executable]).seconds for _ in range(2)))
    del os.environ["NUMBA_CACHE_DIR"]
