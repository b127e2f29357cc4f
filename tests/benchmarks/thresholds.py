"""Processor time until a champion passes a Gymnasium task, for our best and for neat-python.

The clock covers training and validation on one core, and not compiling. It stands still while
each new champion plays 100 unseen episodes, which take the place of the run's own test.
"""

import contextlib
import math
import statistics
import tempfile
import time
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from game.training.config import make_config
from game.training.evaluation import evaluate, game_keys
from game.training.run import Run
from tests.benchmarks.tools import header, row

SEEDS = range(201, 211)  # settings were tuned on lower seeds
LIMIT = 60  # seconds
POLE = {"example": "pole", "population": 250}
LANDER = {"example": "lander", "population": 150}


class Goal(NamedTuple):
    threshold: float
    baseline: dict  # neat-python's example for the task, or else the quicker of the two


GOALS = {
    "CartPole-v1": Goal(475, POLE),
    "Acrobot-v1": Goal(-100, LANDER),
    "MountainCar-v0": Goal(-110, LANDER),
    "Pendulum-v1": Goal(-250, LANDER),
    "LunarLander-v3": Goal(200, LANDER),
}


class Passed(NamedTuple):
    seconds: float
    games: float  # of training


def first_pass(task, method, seed, limit=LIMIT, **settings):
    """Both figures are infinite if no champion passes within the time."""
    goal, unseen = GOALS[task], game_keys(None, 100)
    config = make_config(f"gym:{task}", method, {"seed": seed, "seconds": 10**6, **settings})
    seconds, tested = 0.0, None
    with (
        mock.patch("game.training.run.TEST_GAMES", 1),
        tempfile.TemporaryDirectory() as folder,
        contextlib.closing(Run.start(Path(folder), config, 1)) as run,
    ):
        while seconds < limit:
            began = time.process_time()
            run.advance()
            seconds += time.process_time() - began
            champion = run.progress.champion
            if champion.test_score is None or champion is tested:
                continue
            tested = champion
            is_near = champion.validation_score >= goal.threshold - 0.2 * abs(goal.threshold)
            if is_near and evaluate(champion, unseen).mean >= goal.threshold:
                return Passed(seconds, run.progress.training_games)
    return Passed(math.inf, math.inf)


def summary(passes):
    times = [each.seconds for each in passes]
    median = statistics.median(times)
    passed = f"{sum(seconds <= LIMIT for seconds in times)} of {len(times)}"
    return passed, median if median <= LIMIT else f"over {LIMIT}"


def main(tasks=GOALS):
    header("Task", "`best` passes", "Median, s", "`neat-python` passes", "Median, s")
    for task in tasks:
        goal, ours, theirs = GOALS[task], [], []
        for seed in SEEDS:
            ours.append(first_pass(task, "best", seed))
            theirs.append(first_pass(task, "neat-python", seed, **goal.baseline))
        row(task, *summary(ours), *summary(theirs))
