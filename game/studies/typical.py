"""The papers' own kinds of figure, which show one typical run of each arm: its median one."""

import contextlib
from collections.abc import Mapping
from pathlib import Path

from game.refusal import Refusal
from game.studies import figures
from game.studies.page import Page
from game.training.evaluation import game_keys
from game.training.folder import read_progress
from game.training.progress import Progress

MOST_ARMS = 15


def add_typical_runs(
    page: Page, prefix: str, folders: Mapping[str, Path], has_traces: bool
) -> None:
    """`folders` has each arm's median run, by its label. Each heading begins with the `prefix`."""
    runs = {}
    for label, folder in list(folders.items())[:MOST_ARMS]:
        with contextlib.suppress(Refusal):  # checkpoints are large, and may have been deleted
            runs[label] = read_progress(folder)
    if not runs:
        return
    world = next(iter(runs.values())).config.home
    curves = {
        label: ([row.test_score for row in run.history], gains(run)) for label, run in runs.items()
    }
    page.head(f"{prefix}Each arm's median run")
    page.say("A tick under a curve marks a new champion, which did better on validation.")
    page.figure(f"{prefix}median runs", figures.median_runs(curves, "step", world.logarithmic))
    if has_traces:
        traces = {label: _one_episode(run) for label, run in runs.items()}
        page.head(f"{prefix}Their champions in one test episode")
        page.figure(f"{prefix}one episode", figures.episodes(traces))


def gains(run: Progress) -> list[int]:
    """The steps at which the champion's validation score improved."""
    scores = [row.validation_score for row in run.history]
    is_better = run.config.home.is_better
    return [step + 1 for step in range(1, len(scores)) if is_better(scores[step], scores[step - 1])]


def _one_episode(run: Progress) -> tuple[int, list[float], list[float]]:
    champion = run.champion
    measures = champion.home.measure(
        champion.rules, champion.voting, champion.network, game_keys(None, 1)
    )
    return champion.rules.length, list(measures.rewards), list(measures.rates)
