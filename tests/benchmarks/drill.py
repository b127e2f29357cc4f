"""How far a champion's style follows a slider in 15 seconds on one core, and the first preset.

Each run first trains for as long with the sliders at rest. Styles are from 200 games of a seed that
no run has seen.
"""

import contextlib
import shutil
import tempfile
import time
from pathlib import Path

from game.options import values_of
from game.training.evaluation import game_keys
from game.training.request import requested_config
from game.training.run import Run
from game.worlds.legion.settings import DRILLS
from game.worlds.legion.task import LegionTask
from tests.benchmarks.tools import header, row

SECONDS = 15
SEED = 201  # the measures were designed with lower seeds
SLIDERS = ("pillage", "kills", "garrison", "together", "march")


def train(run):
    """Returns the champion's style. The clock is the processor's, so other work does not count."""
    with contextlib.closing(run):
        end = time.process_time() + SECONDS
        while time.process_time() < end:
            run.advance(lambda: time.process_time() < end)
        run.save()
    champion = run.progress.champion
    return LegionTask(champion.rules, champion.voting).style(champion.network, game_keys(2027, 200))


def styles(method, changes, seed=SEED):
    config = requested_config(None, method, {"preset": "drill", "seed": seed})
    with tempfile.TemporaryDirectory() as folder:
        first = Path(folder, "first")
        yield train(Run.start(first, config, 1))
        for index, change in enumerate(changes):
            run = Run.resume(shutil.copytree(first, Path(folder, str(index))), 1)
            run.change(change)
            yield train(run)


def main(methods=("esp", "rtneat", "best")):
    ends = [{f"fitness_{name}": end} for name in SLIDERS for end in (-1, 1)]
    presets = [values_of(DRILLS[name]) for name in ("Garrison", "Hunter")]
    header("Method", "Measure", "Before", "Slider at −1", "Slider at +1", "Garrison", "Hunter")
    for method in methods:
        before, *after, garrison, hunter = styles(method, ends + presets)
        for name, low, high in zip(SLIDERS, after[::2], after[1::2], strict=True):
            row(method, name, *(getattr(s, name) for s in (before, low, high, garrison, hunter)))
