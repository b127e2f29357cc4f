"""The window's memory through an hour of training, flat out. Needs a display, on Linux."""

import os
import time
from pathlib import Path

from game.ui.app import App
from tests.benchmarks.tools import header, row

MINUTES = (2, 5, 10, 15, 20)
TRAININGS = (("legion", "esp"), ("legion", "best"), ("robots", "rtneat-qwalr"))


def megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 2**20


def script(app):
    """Yields once a frame."""
    train = app.screens["train"]
    header("Training", *(f"MB at {minute} min" for minute in MINUTES), "Steps")
    for world, method in TRAININGS:
        train.is_choosing = False
        train.form.choose(world, method)
        train.form.values |= {"generations" if world == "legion" else "episodes": 10**6}
        yield
        app.ui.find("Pace").click((10_000, 0))
        app.ui.find("Start").activate()
        began, sizes = time.perf_counter(), []
        for minute in MINUTES:
            while time.perf_counter() < began + 60 * minute:
                assert train.training.runner, train.training.error
                yield
            sizes.append(megabytes())
        row(f"{world}, {method}", *sizes, f"{train.training.current.progress.step:,}")
        train.training.runner.stop()
        while train.training.runner:
            yield
    app.shell.quit()
    yield


def main():
    app = App()
    frame, steps = app.frame, script(app)
    app.frame = lambda seconds: (frame(seconds), next(steps))
    app.run("train")
