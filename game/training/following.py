"""Waiting for a run with a progress bar, on the command line or in a notebook."""

import sys
from collections.abc import Callable

from game.training.runner import Runner


def follow(runner: Runner, wait: Callable[[], bool], *, shown: bool) -> None:
    """Until the run ends, or `wait`, which should take a moment, says no."""
    from tqdm import tqdm

    in_notebook = is_in_notebook()
    is_live = in_notebook or sys.stderr.isatty()
    with tqdm(
        desc="compiling",
        total=1,
        bar_format="{percentage:3.0f}%|{bar}| {desc}",
        file=sys.stdout if in_notebook else sys.stderr,  # a notebook shows the other as an error
        disable=not shown,
        delay=0 if is_live else 2,
        mininterval=0.2 if is_live else 10,
        miniters=0,
        dynamic_ncols=not in_notebook,
    ) as bar:
        while runner.alive and wait():
            if runner.run:
                bar.set_description_str(runner.run.progress.summary(), refresh=False)
                bar.update(runner.run.progress.fraction_done - bar.n)
        bar.leave = runner.run is not None


def is_in_notebook() -> bool:
    return "ipykernel" in sys.modules
