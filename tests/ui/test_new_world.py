"""One file and one registration must be all that a world or a method needs."""

import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from docs.examples import climb, pole
from game.studies.executor import StudyExecutor
from game.studies.job import work
from game.studies.plan import open_study
from game.studies.report import Report
from game.worlds.registry import WORLDS
from game.worlds.world import Method
from tests.makers import ROOT


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(WORLDS, "pole", pole.WORLD)


def test_it_has_the_commands(command):
    flags = ("train", "pole", "--seed", 1, "--wind", 5, "--length", 100, "--generations")
    whole = command(*flags, 12, "--out", "whole")
    command(*flags, 5, "--out", "cut")
    resumed = command("train", "--resume", "cut", "--generations", 12)
    played = command("evaluate", "cut", "--replay", "game.json")
    assert whole["test_score"] == resumed["test_score"] == played["mean"] > 0.95
    assert command("evaluate", "pole:idle")["mean"] < 0.5
    command("render", "game.json", "game.gif", json=False)
    assert Image.open("game.gif").n_frames > 5


def test_it_takes_a_new_method(command, monkeypatch):
    monkeypatch.setitem(
        pole.WORLD.methods,
        "climb",
        Method("Climb", "", f"{climb.__name__}:Climb", (f"{climb.__name__}:Stride",)),
    )
    flags = ("train", "pole", "--method", "climb", "--seed", 1, "--stride", 3, "--length", 100)
    whole = command(*flags, "--generations", 40, "--out", "whole")
    command(*flags, "--generations", 2, "--out", "cut")
    assert command("train", "--resume", "cut", "--generations", 40)["games"] == whole["games"]
    assert Path("cut/champion.json").read_bytes() == Path("whole/champion.json").read_bytes()
    assert whole["test_score"] > 0.8


def test_it_has_studies():
    Path("own.toml").write_text('world = "pole"\nmethods = ["rtneat"]\nruns = 2')
    executor = StudyExecutor(open_study("own.toml", None, {"generations": 2}), Path("out"))
    for arm, seed in executor.unfinished():  # here, since no other process has it registered
        work(executor.job(arm, seed), executor.folder(arm, seed))
    Report(executor).write()
    assert len(Path("out/results.csv").read_text().splitlines()) == 3


def test_it_has_the_screens(user):
    user.click("Train")
    user.choose("World", "Pole")
    user.fill(generations=3)
    user.click("Start")
    user.until(lambda: user.train.current and not user.train.runner)
    user.until(lambda: user.train.preview.panel and user.train.preview.panel.has_network, 0.1)
    user.click("Watch")
    user.until(lambda: user.watch.playback.time > 5, 0.1)
    user.click_at(user.app.ui.canvas.area.center)
    user.click("Replay")
    user.until(lambda: "Saved" in user.message)
    user.press("escape", "l")
    user.until(lambda: not user.app.shell.busy)
    assert [entry.kind for entry in user.library.entries[:2]] == ["replay", "run"]


def test_it_does_not_slow_the_start():
    code = "import sys, docs.examples.pole; print({'numba', 'numpy', 'pygame'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b"set()"
