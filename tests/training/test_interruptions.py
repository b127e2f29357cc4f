"""Runs that are cut short at random moments, saving all the time. FUZZ multiplies the cuts."""

import contextlib
import errno
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from game.training import run
from game.training.folder import read_progress
from game.training.run import Run
from tests.makers import EVERY_METHOD, ROOT, finish, tiny_config

FUZZ = int(os.environ.get("FUZZ", "1"))
PROGRAM = """
import sys
from game.cli import main
from game.training import run
run.SAVE_EVERY_SECONDS = 0.002
sys.exit(main(sys.argv[1:]))
"""
TRAINERS = [
    pair
    for pair in EVERY_METHOD
    if pair[0] == "legion" or (pair[0] == "robots" and pair[1] in ("best", "rtneat-qwalr"))
]
each_method = pytest.mark.parametrize(("world", "method"), EVERY_METHOD if FUZZ > 1 else TRAINERS)
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


@pytest.fixture
def folder(tmp_path, world, method):
    Run.start(tmp_path / "cut", tiny_config(world, method), 1).close()
    return tmp_path / "cut"


def endless(folder):
    return ["train", "--resume", str(folder), "--generations", "1e6", "--workers", "2", "--json"]


@contextlib.contextmanager
def training(folder, *launcher):
    """Another program, once it has saved."""
    before = (folder / "history.csv").stat().st_mtime_ns
    words = [*launcher, sys.executable, "-c", PROGRAM, *endless(folder)]
    with subprocess.Popen(words, cwd=ROOT, stdout=subprocess.PIPE) as program:
        try:
            while (folder / "history.csv").stat().st_mtime_ns == before:
                assert program.poll() is None
                time.sleep(0.005)
            yield program
        finally:
            program.kill()


def assert_unharmed(folder, world, method):
    total = {"generations": read_progress(folder).step + 2}
    resumed = finish(Run.resume(folder, 1, total)).progress
    unbroken = finish(Run.start(Path("whole"), tiny_config(world, method, **total), 1)).progress
    assert (resumed.champion, resumed.history) == (unbroken.champion, unbroken.history)
    assert not list(folder.glob("*.unfinished"))


@each_method
def test_kills_and_a_second_program(folder, world, method, refused):
    chance = random.Random(1)
    for _ in range(FUZZ):
        with training(folder) as program:
            time.sleep(chance.uniform(0, 0.1))
            assert "in use by another program" in refused(*endless(folder))
            assert "in use by another program" in refused("train", world, "--out", folder)
            assert program.poll() is None
    assert_unharmed(folder, world, method)


@posix
@each_method
def test_ctrl_c(folder, world, method):
    chance = random.Random(1)
    for _ in range(FUZZ):
        with training(folder) as program:
            time.sleep(chance.uniform(0, 0.1))
            program.send_signal(signal.SIGINT)
            printed = program.stdout.read()
            assert program.wait() == 130
        assert b's": %d, "seed"' % read_progress(folder).step in printed
    assert_unharmed(folder, world, method)


@posix
@pytest.mark.parametrize(("world", "method"), [("fruit", "q")])
def test_a_closed_terminal_stops_a_run_unless_it_is_under_nohup(folder):
    with training(folder, "nohup") as program:
        program.send_signal(signal.SIGHUP)
        step = read_progress(folder).step
        while read_progress(folder).step < step + 50:
            assert program.poll() is None
    with training(folder) as program:
        program.send_signal(signal.SIGHUP)
        assert program.wait() == 130


@each_method
def test_a_full_disk(folder, world, method, refused, monkeypatch):
    chance = random.Random(1)

    def write_through(file):
        if chance.random() < 0.07:
            os.ftruncate(file, 10)
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(run, "SAVE_EVERY_SECONDS", 0.002)
        patch.setattr(os, "fsync", write_through)
        for _ in range(3 * FUZZ):
            assert "No space left" in refused(*endless(folder))
    assert_unharmed(folder, world, method)


@pytest.mark.parametrize(("world", "method"), [("fruit", "q")])
def test_a_file_that_windows_holds_open_costs_no_training(folder, command, monkeypatch):
    replace, tries = Path.replace, []

    def replace_as_on_windows(draft, path):
        tries.append(path.name)
        briefly = path.name == "checkpoint.npz" and tries.count(path.name) % 2
        if briefly or path.name == "history.csv":
            raise PermissionError
        return replace(draft, path)

    monkeypatch.setattr(run, "SAVE_EVERY_SECONDS", 0.001)
    monkeypatch.setattr(Path, "replace", replace_as_on_windows)
    assert command("train", "--resume", folder, "--episodes", 20)["finished"]
    assert read_progress(folder).step == 20
    monkeypatch.setattr(Path, "replace", replace)
    command("train", "--resume", folder)
    assert len((folder / "history.csv").read_text().splitlines()) == 21
