import os
import subprocess
import sys
from pathlib import Path

import numba
import pytest

from ai import compiled
from game.cli import main
from tests.makers import ROOT

PROGRAM = [sys.executable, ROOT / "main.py"]


def test_plain_pygame_gets_its_cure():
    Path("pygame.py").write_text("Surface = Rect = object")
    done = subprocess.run(PROGRAM, env=os.environ | {"PYTHONPATH": "."}, capture_output=True)
    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1)
    assert b"install pygame-ce" in done.stderr


def test_a_disabled_compiler_gets_its_cure(refused, monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    assert "unset NUMBA_DISABLE_JIT" in refused("evaluate", "paper")


def test_a_closed_pipe_ends_a_command_quietly():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*PROGRAM, "evaluate", "idle", "--games", "1"], **pipes) as program:
        program.stdout.close()
        assert (program.stderr.read(), program.wait()) == (b"", 0)


def test_only_the_newest_caches_and_other_programs_files_stay(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    names = [f"{age:016x}" for age in range(30)]
    for age, name in enumerate([*names, "other"]):
        (tmp_path / name).mkdir()
        os.utime(tmp_path / name, (0, 10**9 - age))
    own = compiled.cache_folder(tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {own.name, "other", *names[:19]}


@pytest.mark.parametrize(
    ("words", "has", "lacks"),
    [
        ([], "train --preset quick", "--mutation"),
        (["legion"], "--entropy", "--bushes"),
        (["legion", "--method", "esp"], "(default: 1000)", "--entropy"),
        (["fruit", "--method", "q"], "--table-ticks", "--vote"),
    ],
)
def test_help_lists_only_what_applies(capsys, words, has, lacks):
    with pytest.raises(SystemExit):
        main(["train", *words, "--help"])
    text = " ".join(capsys.readouterr().out.split())
    assert has in text
    assert lacks not in text
