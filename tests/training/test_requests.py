"""What a user asks of a run is done or refused, and a run never hands back something worse."""

import json
from pathlib import Path

import pytest

from game import api
from game.training.folder import read_progress
from game.training.run import Run
from tests.makers import EVERY_METHOD, finish, tiny_config

ROBOTS = ["train", "robots", "--method", "rtneat-q", "--seed", 1, "--ticks", 50, "--out", "run"]


@pytest.mark.parametrize(
    ("world", "method"), [p for p in EVERY_METHOD if p[1] not in ("q", "qwalr", "neat-python")]
)
def test_a_champion_is_never_worse_on_validation_than_its_ancestor(world, method):
    ancestor = finish(Run.start(Path("old"), tiny_config(world, method), 1)).progress.champion
    values = {"learning_rate": 1, "generations": 4} if method == "best" else {}
    run = Run.start(Path("new"), tiny_config(world, method, **values), 1, ancestor.network)
    scores = [ancestor.validation_score]
    scores += [row.validation_score for row in finish(run).progress.history]
    assert scores == sorted(scores, reverse=world == "legion")


def test_best_keeps_an_ancestor_that_it_cannot_better(command):
    command("train", "--from", "best", "--generations", 1, "--seed", 2, "--out", "run")
    assert api.load("run").network == api.load("best").network


def test_an_ancestor_gives_its_method_unless_another_is_named(command, refused):
    command("train", "legion", "--from", "paper-dvb", "--population", 2, "--games", 1, "--out", "a")
    config = read_progress(Path("a")).config
    assert (config.method, config.voting.vote) == ("esp", "dvb")
    assert "another kind" in refused("train", "--method", "best", "--from", "paper", "--out", "b")
    assert not Path("b").exists()


@pytest.mark.parametrize("spent", [("--seconds", 0), ("--episodes", 2), ("--games", 10)])
def test_a_budget_that_is_already_spent_is_refused_and_the_old_one_kept(command, refused, spent):
    command(*ROBOTS, "--episodes", 3)
    before = Path("run/settings.json").read_bytes()
    assert "give a larger one" in refused("train", "--resume", "run", *spent)
    assert Path("run/settings.json").read_bytes() == before
    assert command("train", "--resume", "run", "--episodes", 3)["episodes"] == 3


def test_a_flag_replaces_only_its_own_limit_in_a_config_file(command):
    Path("c.toml").write_text("generations = 3")
    assert command(*ROBOTS, "--config", "c.toml", "--seconds", 1000)["episodes"] == 3
    assert command(*ROBOTS[:-2], "--config", "c.toml", "--episodes", 5)["episodes"] == 5


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("evaluate scripted --vote cvb", "on a script"),
        ("evaluate fruit:best --cycle-seed 9", "schedule is fresh"),
        ("evaluate paper-none --symmetry mirror", "vote is none"),
        ("evaluate robots:best --rewards 1,1,2 --payoffs 0,1,2", "rewards are pinned"),
        ("evaluate robots:best --layout 5,5,1 --bushes 1", "layout pins"),
        ("evaluate robots:best --changes 2000", "after the episode"),
        ("render idle a.png --vote dvb", "on a script"),
        ("play duel --command 3", "outside coop"),
        ("play duel --opponent scripted --vote cvb", "on a script"),
        ("train legion --method rtneat --lessons 5", "--teach"),
        ("train legion --method esp --vote none --symmetry mirror", "vote is none"),
        ("train fruit --schedule fresh --cycle-seed 77 --seed 1", "schedule is fresh"),
        ("study fruit --out out --scheduler here --workers 3", "--scheduler"),
    ],
)
def test_a_setting_without_effect_is_refused(refused, words, named):
    message = refused(*words.split())
    assert "has no effect" in message
    assert named in message


def test_a_score_on_memorised_tables_comes_with_one_on_fresh_tables(command):
    result = command("evaluate", "fruit:rtneat")
    assert result["fresh"]["mean"] == api.evaluate("fruit:rtneat", schedule="fresh").mean < 0.2
    assert result["mean"] > 0.5
    assert "On fresh tables" in command("evaluate", "fruit:rtneat", json=False)
    for words in (["fruit:rtneat", "--cycle-seed", 9], ["fruit:scripted"], ["fruit:best"]):
        assert "fresh" not in command("evaluate", *words)


def test_best_does_not_speak_of_generations(command):
    flags = ["--rounds", 1, "--turns", 4, "--hidden", 4, "--batch", 1]
    printed = command("train", "legion", *flags, json=False)
    assert "1 rounds" in printed
    assert "generation" not in printed


def test_a_run_leaves_the_users_own_files_alone(command):
    Path("run").mkdir()
    for name in (".thesis.unfinished", ".lock"):
        Path("run", name).write_text("mine")
    command(*ROBOTS, "--episodes", 1)
    assert [Path("run", name).read_text() for name in (".thesis.unfinished", ".lock")] == [
        "mine"
    ] * 2


@pytest.mark.parametrize(
    ("field", "value", "named"),
    [
        ("legions", [[4, 0], [-4, 0]], "a unit jumps"),
        ("barbarians", [], "appears or vanishes"),
        ("pillage", 77, "pillage of turn 3"),
    ],
)
def test_only_a_possible_game_can_teach(command, refused, field, value, named):
    command("evaluate", "idle", "--radius", 4, "--legions", 2, "--turns", 3, "--replay", "a.json")
    replay = json.loads(Path("a.json").read_text())
    replay["turns"][2][field] = value
    Path("a.json").write_text(json.dumps(replay))
    assert named in refused("train", "legion", "--method", "rtneat", "--teach", "a.json")
