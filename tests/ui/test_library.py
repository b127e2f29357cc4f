import threading
from pathlib import Path

import platformdirs
import pygame
import pytest

from game.play import library
from game.play.library import Entry
from game.storage.agents import list_runs, open_agent
from game.storage.records import open_file
from game.training.run import Run
from tests.makers import TINY_FLAGS


def show(user):
    user.app.shell.go("library")
    user.until(lambda: not user.app.shell.busy)
    user.until(lambda: not user.app.shell.busy)


@pytest.fixture
def run(user, command):
    command("train", "legion", "--method", "esp", *TINY_FLAGS)
    show(user)
    return list_runs()[0]


def test_a_run_is_watched_resumed_and_played_against(user, run):
    user.click("Watch")
    assert user.watch.panels[0].agent == open_agent(str(run))
    show(user)
    user.click("Play against")
    user.click("Start")
    user.until(lambda: user.play.match)
    assert user.play.match.contest.save.opponent.network == open_agent(str(run)).network
    show(user)
    user.click("Resume")
    user.click("Duel")
    user.until(lambda: user.play.match)
    assert user.play.match.contest.challenge.name == run.name


def test_renaming_and_exporting_overwrite_nothing(user, run, command, monkeypatch, tmp_path):
    monkeypatch.setattr(platformdirs, "user_downloads_path", lambda: tmp_path / "out")
    (run.parent / "taken").mkdir()
    for name, reason in [("taken", "Another run"), ("../up", "none of"), (" ", "needs 1 to")]:
        user.fill(Name=name)
        assert reason in user.message
    user.fill(Name="Légion v1.2")
    user.until(lambda: user.control("Export").click)
    user.press("e")
    user.until(lambda: "Saved" in user.message)
    assert [path.name for path in list_runs()] == ["Légion v1.2"]
    assert command("train", "--resume", tmp_path / "out/Légion v1.2-1")["finished"]


def test_deleting_asks_first_and_spares_a_run_in_use(user, run):
    user.press("delete", "n")
    held = Run.resume(run, 1)
    user.press("delete", "y")
    assert "in use" in user.message
    assert run.exists()
    held.close()
    user.press("delete", "y")
    assert not run.exists()


def test_a_dropped_file_is_added_and_a_foreign_one_refused(user, command):
    command("evaluate", "fruit:scripted", "--replay", "life.json")
    Path("photo.png").write_bytes(b"\x89PNG")
    show(user)
    user.send(pygame.DROPFILE, file="life.json")
    user.send(pygame.DROPFILE, file="photo.png")
    assert "photo.png" in user.message
    assert user.library.entries[0].open() == open_file(Path("life.json"))


def test_only_the_entries_in_sight_are_read(user, monkeypatch):
    library.replays_folder().mkdir(parents=True)
    for number in range(1000):
        (library.replays_folder() / f"{number}.json").write_text("{")
    read, open_any = [], library.open_any
    monkeypatch.setattr(library, "open_any", lambda path: read.append(path) or open_any(path))
    show(user)
    assert len(user.library.entries) > 1000
    assert 5 < len(read) < 20


def test_browsing_while_the_threads_are_busy_builds_no_backlog(user, monkeypatch):
    shell, free, reads = user.app.shell, threading.Event(), []
    read = Entry.open
    monkeypatch.setattr(Entry, "open", lambda entry: reads.append(entry) or read(entry))
    for _ in range(4):
        shell.later(free.wait, lambda _: None)
    for _ in range(20):
        shell.go("library")
        user.frames()
    free.set()
    user.until(lambda: not shell.busy)
    assert len(reads) == len(set(reads)) > 5
