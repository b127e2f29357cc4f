"""Start-up and frame times of the real window. Needs a display."""

import itertools
import os
import sys
import tempfile
import time

from game import files
from game.play.library import replays_folder
from game.training.agents import open_agent
from game.training.evaluation import start_match
from tests.benchmarks.tools import header, row, timed

SECONDS = 10
START = """
import os, time
from game.ui.app import App
app = App()
app.shell.go("watch")
app.frame(0)
print(time.time())
while not app.screens["watch"].playback.time:
    app.frame(1 / 60)
    time.sleep(1 / 60)
print(time.time(), flush=True)
os._exit(0)
"""
LONG = {"episodes": 10**6}
TRAININGS = {  # the last says whether it is at watching speed
    "Legion, best": ("legion", "best", {}, False),
    "Legion, ESP": ("legion", "esp", {}, False),
    "Legion, rtNEAT": ("legion", "rtneat", {}, False),
    "20 robots": ("robots", "rtneat-qwalr", LONG, False),
    "200 robots": ("robots", "rtneat-qwalr", LONG | {"population": 200}, False),
    "200 robots, at watching speed": ("robots", "rtneat-qwalr", LONG | {"population": 200}, True),
}


def start_up():
    header("Start", "Window up, s", "First move, s")
    with tempfile.TemporaryDirectory() as cache:
        os.environ["NUMBA_CACHE_DIR"] = cache
        for name in ("first", "later"):
            began = time.time()
            moments = timed("-c", START, program=[sys.executable]).printed.split()
            row(name, *(float(moment) - began for moment in moments))
        del os.environ["NUMBA_CACHE_DIR"]
    print(f"\n--help: {min(timed('--help').seconds for _ in range(3)):.2f} s\n")


def frames(name, world, method, values, watching):
    from game.ui.app import App

    app, moments = App(), []
    train, frame = app.screens["train"], app.frame
    train.form.choose(world, method)
    train.form.values |= values

    def timed_frame(seconds):
        frame(seconds)
        if not train.runner:
            app.ui.find("Pace").click((0 if watching else 10_000, 0))
            app.ui.find("Start").activate()
        elif train.current:
            moments.append(time.perf_counter())
            if moments[-1] - moments[0] > SECONDS:
                app.shell.quit()

    app.frame = timed_frame
    app.run("train")
    gaps = sorted(1000 * (b - a) for a, b in itertools.pairwise(moments))
    row(name, len(gaps) / (moments[-1] - moments[0]), gaps[len(gaps) * 99 // 100])


def library():
    from game.ui.app import App

    replay = files.encode(start_match(open_agent("paper"), 1).replay())
    replays_folder().mkdir(parents=True)
    for number in range(1000):
        (replays_folder() / f"{number}.json").write_bytes(replay)
    app, began = App(), time.perf_counter()
    app.shell.go("library")
    app.frame(0)
    while app.shell.busy:
        time.sleep(1 / 60)
        app.frame(0)
    print(f"The Library, with 1,000 replays: {time.perf_counter() - began:.2f} s\n")
    app.close()


def main():
    start_up()
    library()
    header("Training", "Frames a second", "Slowest 1% begin at, ms")
    for name, training in TRAININGS.items():
        frames(name, *training)
