"""Programs killed at random moments, saving all the time. FUZZ multiplies the kills."""

import os
import random
import subprocess
import sys
import time
from pathlib import Path

import pytest

from game.training.folder import read_progress
from game.training.run import Run
from tests.makers import EVERY_METHOD, ROOT, finish, tiny_recipe

FUZZ = int(os.environ.get("FUZZ", "1"))
PROGRAM = """
import sys, pathlib
from game.training import run
run.SAVE_EVERY_SECONDS = 0.002
going = run.Run.resume(pathlib.Path(sys.argv[1]), 2, {"generations": 10**6})
print(flush=True)
going.finish()
"""
TRAINERS = [
    pair
    for pair in EVERY_METHOD
    if pair[0] == "legion" or (pair[0] == "robots" and pair[1] in ("best", "rtneat-qwalr"))
]


@pytest.mark.parametrize(("world", "method"), EVERY_METHOD if FUZZ > 1 else TRAINERS)
def test_a_killed_run_resumes_to_the_same_champion(tmp_path, world, method):
    recipe, folder, chance = tiny_recipe(world, method), tmp_path / "cut", random.Random(1)
    Run.start(folder, recipe, 1).folder.release()
    for _ in range(FUZZ):
        words = [sys.executable, "-c", PROGRAM, folder]
        with subprocess.Popen(words, cwd=ROOT, stdout=subprocess.PIPE) as program:
            assert program.stdout.readline()
            time.sleep(chance.uniform(0.01, 0.15))
            program.kill()
    total = {"generations": read_progress(folder).step + 2}
    resumed = finish(Run.resume(folder, 1, total)).progress
    unbroken = finish(Run.start(Path("whole"), recipe.changed(total), 1)).progress
    assert (resumed.champion, resumed.history) == (unbroken.champion, unbroken.history)
