"""Outside tasks and Python files in the window."""

from pathlib import Path

from game import api
from game.storage.agents import list_runs


def test_a_classic_task_is_trained_watched_and_voted_on(user, command):
    user.open_settings()
    user.choose("World", "CartPole-v1")
    user.until(lambda: user.app.ui.find("seed"))
    user.fill(seed=1, generations=3)
    user.click("Start")
    user.until(lambda: user.train.training.current and not user.train.training.runner)
    user.until(
        lambda: user.train.stage.preview.panel and user.train.stage.preview.panel.has_network, 0.1
    )
    flags = ("--seed", 1, "--generations", 3, "--training-ticks", 2_000_000)
    command("train", "gym:CartPole-v1", *flags, "--out", "run")
    assert api.load(list_runs()[0]) == api.load("run")

    user.click("Watch")
    user.until(lambda: user.watch.playback.time > 5, 0.1)
    user.press("v")
    user.until(lambda: user.watch.panels[0].agent.voting.vote == "cvb")
    user.click("Replay")
    user.until(lambda: "Saved" in user.message)
    user.press("escape", "l")
    user.until(lambda: not user.app.shell.busy)
    assert [entry.kind for entry in user.library.entries[:2]] == ["replay", "run"]


def test_a_python_file_is_watched(user):
    Path("east.py").write_text("def act(observation, info):\n    return 0\n")
    user.app.shell.go("watch", [("east.py", api.load("east.py"))], 1)
    user.until(lambda: user.watch.playback.time > 20, 0.1)
    user.click_at(user.app.ui.canvas.area.center)
    assert not user.message
