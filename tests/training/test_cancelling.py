"""Stopping does not wait for a long game, and changes no result."""

import itertools
from pathlib import Path

import pytest

from ai import cancellation
from game import api
from game.training.evaluation import start_match
from game.training.run import Run
from tests.makers import finish, tiny_config


class After:
    """An event that sets itself once it has been looked at so many times."""

    def __init__(self, looks):
        self.looks, self._limit = 0, looks

    def is_set(self):
        self.looks += 1
        return self.looks > self._limit


@pytest.mark.parametrize(
    ("name", "rules"), [("paper", {"turns": 450}), ("robots:rtneat-q", {"ticks": 12_000})]
)
def test_a_long_game_is_played_in_parts_to_the_same_score(name, rules):
    agent = api.load(name).changed(rules)
    assert api.evaluate(agent, 1, seed=1).mean == start_match(agent, 1).replay().score
    with cancellation.cancelled_by(After(2)), pytest.raises(cancellation.Cancelled):
        api.evaluate(agent, 1, seed=1)


@pytest.mark.parametrize("method", ["esp", "rtneat"])
def test_a_run_cancelled_in_training_or_validation_resumes_exactly(method):
    config = tiny_config("legion", method, turns=250, population=4, generations=3)
    whole = finish(Run.start(Path("whole"), config, 1)).progress
    run, seen = Run.start(Path("cut"), config, 1), set()
    for looks in itertools.cycle([3, 200, 5, 25, 40]):
        with cancellation.cancelled_by(After(looks)):
            run.advance()
        seen.add((bool(run.progress.pending), run.progress.champion.test_score is None))
        run.save()
        run.close()
        if run.finished:
            break
        run = Run.resume(Path("cut"), 1)
    assert {(True, False), (False, True)} <= seen
    assert (run.progress.champion, run.progress.history) == (whole.champion, whole.history)
