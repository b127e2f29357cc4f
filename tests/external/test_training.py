"""Every method on outside tasks, through the command line."""

import csv
import shutil
import sys
from pathlib import Path

import pytest
from distributed import LocalCluster
from PIL import Image

from docs.examples import climb
from game import api
from game.cli import main
from game.training import evaluator
from game.worlds import methods
from tests.makers import ROOT

TASKS = ROOT / "tests/external/tasks.py"
EVOLVING = ["best", "esp", "rtneat", "rtneat-q", "rtneat-qwalr", "neat-python"]
SHORTEST_WALK = -10 / 3  # the mean distance of two places among nine


def train(command, task, method, out, *flags):
    name = task if task.startswith("gym:") else f"{TASKS}:{task}"
    return command("train", name, "--method", method, "--seed", 1, "--out", out, *flags)


@pytest.mark.parametrize("method", EVOLVING)
def test_every_evolving_method_solves_cartpole(command, method):
    train(command, "gym:CartPole-v1", method, "run", "--target", 499, "--generations", 200)
    assert command("evaluate", "run", "--games", 100)["mean"] >= 475


@pytest.mark.parametrize("method", [*EVOLVING, "q", "qwalr"])
def test_a_resumed_run_equals_a_whole_one_and_takes_no_masked_action(command, method):
    whole = train(command, "Walk", method, "whole", "--generations", 6)
    train(command, "Walk", method, "cut", "--generations", 2)
    resumed = command("train", "--resume", "cut", "--generations", 6)
    assert resumed["games"] == whole["games"]
    for file in ("champion.json", "history.csv"):
        assert Path("cut", file).read_bytes() == Path("whole", file).read_bytes()
    assert command("evaluate", "cut")["mean"] == whole["test_score"]


@pytest.mark.parametrize(
    ("task", "method", "scale"),
    [
        ("NestedWalk", "best", 1),
        ("NumberedWalk", "q", 1),
        ("GlobalWalk", "best", 1),
        ("CostlyWalk", "qwalr", 5000),
    ],
)
def test_any_observation_and_any_range_of_rewards_is_learned(command, task, method, scale):
    train(command, task, method, "run", "--generations", 40 if "q" in method else 100)
    assert command("evaluate", "run", "--games", 500)["mean"] / scale > SHORTEST_WALK - 0.7


def test_continuous_actions_are_learned_with_voting(command):
    trained = train(command, "Chase", "best", "run", "--generations", 40, "--vote", "cvb")
    assert trained["test_score"] > -5 > command("evaluate", f"{TASKS}:Chase:random")["mean"] / 2


def test_worker_processes_change_no_result(command, monkeypatch):
    train(command, "Walk", "esp", "alone", "--generations", 3, "--workers", 1)
    monkeypatch.setattr(evaluator.Evaluator, "_processes_are_ready", lambda _: True)
    train(command, "Walk", "esp", "shared", "--generations", 3, "--workers", 2)
    assert api.load("alone") == api.load("shared")


def test_an_error_shows_the_users_own_traceback_and_the_run_resumes(command, capsys):
    sound = TASKS.read_text()
    late = "        Walk.steps = getattr(Walk, 'steps', 0) + 1\n        1 / (Walk.steps < 9000)\n"
    Path("own.py").write_text(
        sound.replace("        self.place += action\n", late + "        self.place += action\n")
    )
    flags = ["--seed", "1", "--generations", "60", "--workers", "1"]
    assert main(["train", "own.py:Walk", "--out", "cut", *flags]) != 0
    printed = capsys.readouterr().err
    assert "1 / (Walk.steps < 9000)" in printed
    assert "episodes.py" not in printed
    assert 0 < api.load("cut").trained_for < 60
    shutil.copy(TASKS, "own.py")
    command("train", "--resume", "cut", "--task", "own.py:Walk")
    command("train", "own.py:Walk", "--out", "whole", *flags)
    assert api.load("cut") == api.load("whole")


@pytest.mark.parametrize(
    ("task", "flags", "cause"),
    [
        ("Seeing", "", "observes images"),
        ("Unbounded", "", "without bounds"),
        ("Worded", "", "Sequence"),
        ("Unrepeatable", "", "same seed"),
        ("Chase", "--method q", "discrete actions"),
        ("Chase", "--method rtneat-qwalr", "discrete actions"),
        ("Chase", "--vote dvb", "averaged"),
        ("NestedWalk", "--vote cvb", "no symmetry"),
        ("OldStep", "", "five values"),
        ("OldReset", "", "the observation and a dict"),
        ("Unseeded", "", "seed=None"),
        ("Wlak", "", "Walk"),
    ],
)
def test_what_cannot_be_done_is_refused_by_name(refused, task, flags, cause):
    assert cause in refused("train", f"{TASKS}:{task}", "--out", "run", *flags.split())
    assert not Path("run").exists()


def test_a_mistyped_environment_is_refused_with_the_nearest(refused):
    assert "CartPole-v1" in refused("train", "gym:Cartpole-v1")


@pytest.mark.parametrize("task", ["Walk", "FloatFrames"])
def test_a_champion_and_its_replay_are_drawn_by_the_environment(command, task):
    train(command, task, "best", "run", "--generations", 2)
    command("evaluate", "run", "--replay", "game.json")
    for shown in ("run", "game.json"):
        command("render", shown, "end.png", json=False)
        assert (255, 0, 0) in {
            colour for _, colour in Image.open("end.png").convert("RGB").getcolors(10**6)
        }


def test_a_study_compares_methods_in_worker_processes(command):
    Path("own.toml").write_text(
        'world = "tasks.py:Walk"\nmethods = ["best", "neat-python"]\nruns = 2'
    )
    command("study", "own.toml", "--task", f"{TASKS}:Walk", "--generations", 2, "--out", "out")
    with Path("out/results.csv").open(encoding="utf-8-sig") as file:
        assert len(list(csv.DictReader(file))) == 4


@pytest.mark.parametrize(
    "world", ["legion", "robots", "fruit", f"{ROOT}/docs/examples/pole.py:Pole"]
)
def test_a_new_method_is_one_file_and_works_in_every_world(command, monkeypatch, world):
    monkeypatch.setitem(methods.EVERYWHERE, "climb", climb.ENTRY)
    flags = ("train", world, "--method", "climb", "--seed", 1, "--stride", 2, "--generations")
    first = command(*flags, 1, "--out", "cut")
    whole = command(*flags, 40, "--out", "whole")
    command("train", "--resume", "cut", "--generations", 40)
    assert api.load("cut") == api.load("whole")
    assert api.load("whole").home.is_better(whole["validation_score"], first["validation_score"])


def test_a_perfect_validation_score_does_not_end_the_search(command):
    train(command, "gym:CartPole-v1", "best", "early", "--target", 500)
    steps = 2 * api.load("early").step + 2
    train(command, "gym:CartPole-v1", "best", "later", "--generations", steps)
    assert api.load("later").step > api.load("early").step


@pytest.mark.skipif(sys.platform == "win32", reason="under Wine, a LocalCluster never starts")
def test_a_cluster_gets_the_tasks_file_and_gives_the_same_champion(command):
    Path("own.toml").write_text('world = "tasks.py:Walk"\nmethods = ["best"]\nruns = 1')
    with LocalCluster(n_workers=1, threads_per_worker=1, dashboard_address=None) as cluster:
        flags = ("--task", f"{TASKS}:Walk", "--scheduler", cluster.scheduler_address)
        command("study", "own.toml", *flags, "--generations", 3, "--out", "out")
    train(command, "Walk", "best", "run", "--generations", 3)
    assert api.load(next(Path("out/runs").iterdir())) == api.load("run")
