import os
from json import loads

import pytest
from hypothesis import settings

from game.cli import main

os.environ["SDL_VIDEODRIVER"] = "dummy"
os.environ["SDL_AUDIODRIVER"] = "dummy"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("LEGION_LAB_DATA", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command(capsys):
    """Runs a command that must succeed, and returns its JSON."""

    def run(*words, json=True):
        code = main([*map(str, words), *["--json"] * json])
        printed = capsys.readouterr()
        assert code == 0, printed.err
        return loads(printed.out) if json else printed.out

    return run


@pytest.fixture
def refused(capsys):
    """Runs a command that must be refused in a line or two, and returns the message."""

    def run(*words):
        code = main([*map(str, words)])
        printed = capsys.readouterr()
        assert (code, printed.out) == (2, "")
        message = printed.err[printed.err.index("error: ") :]
        assert len(message.splitlines()) <= 2
        return message

    return run
