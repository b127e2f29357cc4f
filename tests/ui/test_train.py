import pytest

from game.storage.agents import list_runs, open_agent
from game.training.folder import read_progress
from game.training.trainers.generational import GenerationalTrainer
from tests.makers import TINY, TINY_FLAGS


@pytest.fixture
def train(user):
    user.open_settings()
    user.fill(**TINY)
    user.click("Pace", 0.9)
    return user.train


def start(user):
    user.click("Start")
    user.until(lambda: user.train.training.current and user.train.training.current.progress.step)


def test_the_window_and_the_command_line_find_the_same_champion(user, train, command):
    start(user)
    user.until(lambda: not train.training.runner)
    user.fill(generations=9)
    user.click("Resume")
    user.until(lambda: not train.training.runner)
    command("train", "legion", "--method", "esp", *TINY_FLAGS, "--generations", 9, "--out", "run")
    assert open_agent(str(list_runs()[0])) == open_agent("run")
    user.click("Watch")
    assert user.watch.panels[0].agent == open_agent("run")


def test_v_changes_the_game_shown_and_vote_changes_the_run(user, train):
    user.fill(generations=10**6)
    start(user)
    user.click("Shown", 0.9)
    user.until(lambda: train.stage.preview.panel and train.stage.preview.panel.has_network)
    user.press("v")
    assert train.stage.preview.panel.agent.voting.vote == "none"
    assert not train.training.current.progress.changes
    user.click("vote")
    user.press("x")
    user.until(lambda: not train.training.runner)
    assert [change.values for change in read_progress(list_runs()[0]).changes] == [{"vote": "dvb"}]


def test_closing_the_window_saves(user, train):
    user.fill(generations=10**6)
    start(user)
    user.app.shell.close()
    assert read_progress(list_runs()[0]).step == train.training.current.progress.step > 0


def test_an_error_on_the_thread_shows_and_the_run_resumes(user, train, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(GenerationalTrainer, "advance", lambda *_: 1 / 0)
        user.click("Start")
        user.until(lambda: not train.training.runner)
    assert "ZeroDivisionError" in user.message
    user.click("Resume")
    user.until(lambda: not train.training.runner)
    assert read_progress(list_runs()[0]).step == 6


def test_bad_settings_are_refused_on_the_spot(user, train):
    user.fill(population="lots")
    assert "population must be" in user.message
    user.fill(legions=99)
    user.click("Start")
    assert "99 legions do not fit" in user.message
    assert not train.training.runner
