"""Frame times of the real window. Needs a display."""

import itertools
import time

from game.worlds.presets import PRESETS
from tests.benchmarks.tools import header, row

SECONDS = 10
LONG = {"episodes": 10**6}
TRAININGS = {  # the last says whether it is at watching speed
    "Legion, best": ("legion", "best", {}, False),
    "Legion, the first preset": ("legion", "esp", PRESETS["drill"].values, False),
    "Legion, ESP": ("legion", "esp", {}, False),
    "Legion, rtNEAT": ("legion", "rtneat", {}, False),
    "Battle, the preset": ("battle", "es", PRESETS["army"].values, False),
    "Battle, best": ("battle", "best", {}, False),
    "20 robots": ("robots", "rtneat-qwalr", LONG, False),
    "200 robots": ("robots", "rtneat-qwalr", LONG | {"population": 200}, False),
    "Acrobot, best": ("gym:Acrobot-v1", "best", {}, False),
    "Acrobot, Q": ("gym:Acrobot-v1", "q", {}, False),
    "200 robots, at watching speed": ("robots", "rtneat-qwalr", LONG | {"population": 200}, True),
}


def frames(name, world, method, values, watching):
    from game.ui.app import App

    app, moments = App(), []
    train, frame = app.screens["train"], app.frame
    train.is_choosing = False
    train.form.choose(world, method, values)

    def timed_frame(seconds):
        frame(seconds)
        if not train.training.runner:
            app.ui.find("Pace").click((0 if watching else 10_000, 0))
            app.ui.find("Start").activate()
        elif train.training.current:
            moments.append(time.perf_counter())
            if moments[-1] - moments[0] > SECONDS:
                app.shell.quit()

    app.frame = timed_frame
    app.run("train")
    gaps = sorted(1000 * (b - a) for a, b in itertools.pairwise(moments))
    row(name, len(gaps) / (moments[-1] - moments[0]), gaps[len(gaps) * 99 // 100])


def main():
    header("Training", "Frames a second", "99 in 100 frames take less than, ms")
    for name, training in TRAININGS.items():
        frames(name, *training)
