import os
import subprocess
import sys
from pathlib import Path

import pytest

from game.training.folder import read_progress
from tests.makers import ROOT, TINY_FLAGS

TRAIN = ["train", "legion", "--method", "esp", *TINY_FLAGS]


def champion_of(folder):
    return Path(folder, "champion.json").read_bytes()


def test_a_champion_scores_what_evaluate_prints(command):
    result = command(*TRAIN, "--out", "my runs/é")
    assert command("evaluate", result["champion"])["mean"] == result["test_score"]
    assert command("evaluate", "my runs/é")["mean"] == result["test_score"]
    assert result["games"] >= 6 * (3 * 12 + 10) + 31
    assert len(Path("my runs/é/history.csv").read_text().splitlines()) == 1 + 6


def test_a_run_resumed_to_a_new_total_equals_an_unbroken_one(command):
    command(*TRAIN, "--out", "whole", "--generations", 9)
    command(*TRAIN, "--out", "parts", "--generations", 2)
    assert command("train", "--resume", "parts", "--generations", 9)["generations"] == 9
    assert champion_of("parts") == champion_of("whole")


def test_a_budget_of_games_ends_with_the_generation_that_reaches_it(command):
    result = command(
        "train", "legion", "--method", "esp", "--population", 10, "--games", 150, "--out", "run"
    )
    history = read_progress(Path("run")).history
    assert history[-2].games < 150 <= history[-1].games == result["games"]


def test_a_run_from_a_champion_starts_at_its_strength(command):
    flags = ["--population", 4, "--generations", 1, "--seed", 1, "--out", "run"]
    assert (
        command("train", "legion", "--method", "esp", "--from", "paper", *flags)["test_score"] < 6
    )


def test_a_config_from_notepad_reads_like_flags_and_flags_override_it(command):
    text = 'Vote = "DVB"\r\npopulation = 1_2\r\nmutation-size = 1e-1\r\nturns = 99\r\n'
    Path("c.toml").write_bytes(text.encode("utf-8-sig"))
    command(*TRAIN, "--config", "c.toml", "--out", "file")
    command(*TRAIN, "--vote", "dvb", "--mutation-size", 0.1, "--out", "flags")
    assert champion_of("file") == champion_of("flags")


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        (["--legions", 62], "62 legions do not fit the 61 cells"),
        (["--population", "many"], "population must be a whole number"),
        (["--population", 10**9], "100,000"),
        (["--fear", "nan"], "fear must be"),
        (["--populaton", 5], "did you mean '--population'"),
        (["--method", "espp"], "did you mean 'esp'"),
        (["--config", "absent.toml"], "cannot read absent.toml"),
        (["--config", "typo.toml"], "did you mean 'radius'"),
        (["--config", "bare.toml"], "is not TOML"),
        (["--from", "idle"], "can only start from a champion"),
    ],
)
def test_a_bad_setting_is_refused_by_name_and_makes_no_run(refused, flags, named):
    Path("typo.toml").write_text("raduis = 4")
    Path("bare.toml").write_text("vote = cvb")
    assert named in refused(*TRAIN, "--out", "run", *flags)
    assert not Path("run").exists()


def test_a_run_is_never_overwritten_or_changed_by_mistake(command, refused):
    command(*TRAIN, "--out", "run")
    before = champion_of("run")
    assert "--resume run" in refused(*TRAIN, "--out", "run", "--seed", 9)
    assert "only its budget can change" in refused("train", "--resume", "run", "--radius", 5)
    assert "not a replay" in refused("evaluate", "idle", "--replay", "run/champion.json")
    assert champion_of("run") == before


def test_a_damaged_checkpoint_points_to_the_champion(command, refused):
    command(*TRAIN, "--out", "run")
    checkpoint = Path("run/checkpoint.npz")
    checkpoint.write_bytes(checkpoint.read_bytes()[:5000])
    assert "--from run/champion.json" in refused("train", "--resume", "run").replace("\\", "/")


def test_a_name_that_the_terminal_cannot_show_costs_no_result():
    words = [sys.executable, ROOT / "main.py", *TRAIN, "--out", "légion à 王"]
    printed = subprocess.check_output(words, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert b"test score" in printed
    assert Path("légion à 王/champion.json").exists()
