import csv
import itertools
import os
import time

import pytest

from game.refusal import Refusal
from game.storage.agents import open_agent
from game.training import run as run_module
from game.training.config import make_config
from game.training.evaluation import evaluate, game_keys
from game.training.folder import read_progress
from game.training.run import Run
from game.training.runner import Runner
from tests.makers import EVERY_METHOD, TINY, finish, tiny_config

CONFIG = make_config("legion", "esp", TINY)


def outcome(run):
    return run.progress.champion, run.progress.history


@pytest.mark.parametrize(("world", "method"), EVERY_METHOD)
def test_workers_and_interruptions_do_not_change_a_run(tmp_path, world, method):
    config = tiny_config(world, method)
    unbroken = finish(Run.start(tmp_path / "one", config, 1))
    run = Run.start(tmp_path / "two", config, 2)
    for stop in itertools.count():
        calls = itertools.count()
        run.advance(lambda calls=calls, stop=stop: next(calls) < 1 + stop % 5)
        run.save()
        run.close()
        run = Run.resume(tmp_path / "two", 1 + stop % 3)
        if run.finished:
            break
    assert outcome(run) == outcome(unbroken)
    champion = open_agent(str(tmp_path / "two"))
    assert champion.test_score == evaluate(champion, game_keys(None, 31)).mean


def test_another_seed_gives_another_champion(tmp_path):
    runs = [finish(Run.start(tmp_path / str(s), CONFIG.changed({"seed": s}), 1)) for s in (1, 2)]
    assert runs[0].progress.champion.network != runs[1].progress.champion.network


def test_esp_learns(tmp_path):
    config = make_config("legion", "esp", {"seed": 1, "population": 150, "generations": 40})
    history = finish(Run.start(tmp_path / "run", config, 2)).progress.history
    assert history[0].test_score > 80
    assert history[-1].test_score < 25


def test_test_games_choose_nothing(tmp_path, monkeypatch):
    plain = finish(Run.start(tmp_path / "plain", CONFIG, 1)).progress.champion
    monkeypatch.setattr(run_module.evaluation, "_TEST_SEED", 77)
    other = finish(Run.start(tmp_path / "other", CONFIG, 1)).progress.champion
    assert other.network == plain.network
    assert other.test_score != plain.test_score


def test_a_change_of_voting_is_recorded_and_the_champion_scored_anew(tmp_path):
    run = Run.start(tmp_path / "run", CONFIG, 1)
    run.advance()
    run.change({"vote": "none"})
    champion = run.progress.champion
    assert champion.voting.vote == "none"
    assert champion.test_score == evaluate(champion, game_keys(None, 31)).mean
    finish(run)
    with (tmp_path / "run/history.csv").open() as file:
        assert [row["change"] for row in csv.DictReader(file)] == ["", "vote=none", "", "", "", ""]


def test_a_run_has_one_writer(tmp_path):
    run = Run.start(tmp_path / "run", CONFIG, 1)
    with pytest.raises(Refusal, match="in use by another program"):
        Run.resume(tmp_path / "run", 1)
    assert finish(run).finished


def test_a_full_disk_keeps_the_last_checkpoint(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    run = Run.start(tmp_path / "run", CONFIG, 1)
    before = {path.name: path.read_bytes() for path in run.folder.path.glob("[!.]*")}
    monkeypatch.setattr(os, "fsync", full)
    assert "No space left" in str(Runner(lambda: run).wait())
    assert {path.name: path.read_bytes() for path in run.folder.path.glob("[!.]*")} == before
    assert not list(run.folder.path.glob("*.unfinished"))


def test_a_paused_runner_saves_and_rests_until_it_is_stopped(tmp_path):
    run = Run.start(tmp_path / "run", CONFIG.changed({"generations": 10**6}), 1)
    runner = Runner(lambda: run)
    while not run.progress.step:
        time.sleep(0.001)
    runner.pause(True)
    while not (saved := read_progress(run.folder.path).step):
        time.sleep(0.001)
    time.sleep(0.05)
    runner.stop()
    assert runner.wait() is None
    assert run.progress.step == saved
