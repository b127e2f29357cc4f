"""A first start in the real window: Train, the first card, Start, and 30 seconds. Needs a display.

Nothing has been compiled. The team then plays 200 standard games that no run has seen.
"""

import os
import subprocess
import sys
import tempfile
import time
from unittest import mock

from tests.benchmarks.tools import header, row

SEEDS = range(201, 211)
SECONDS = 30
CLICKS = {1: "Train", 2: "Evolve legions", 3: "Start"}  # by the second


def first_start(seed):
    from game.ui.app import App

    app, clicks, began = App(), dict(CLICKS), time.perf_counter()
    training, frame, found = app.screens["train"].training, app.frame, {}

    def scripted_frame(seconds):
        frame(seconds)
        now = time.perf_counter() - began
        if clicks and now > min(clicks):
            app.ui.find(clicks.pop(min(clicks))).activate()
        if training.current:
            found.setdefault("waited", now - max(CLICKS))
        if now > max(CLICKS) + SECONDS:
            found["champion"] = training.current.progress.published_champion
            app.shell.quit()

    app.frame = scripted_frame
    with mock.patch("game.training.config.random_seed", return_value=seed):
        app.run("home")
    from game import api

    champion = found["champion"]
    row(
        str(seed),
        found["waited"],
        champion.trained_for,
        api.evaluate(champion, 200, 2027, turns=200).mean,
    )


def main(seeds=SEEDS):
    header("Seed", "Compiling after Start, s", "Generations", "Score")
    for seed in seeds:
        with tempfile.TemporaryDirectory() as folder:
            fresh = os.environ | {"NUMBA_CACHE_DIR": folder, "LEGION_LAB_DATA": folder}
            code = f"from tests.benchmarks.first_start import first_start; first_start({seed})"
            subprocess.run([sys.executable, "-c", code], check=True, env=fresh)
