"""Files that release 0.1.0 wrote must open whole, score the same and go on."""

import contextlib
import csv
import hashlib
import json
import shutil
from pathlib import Path

import pytest

from game.play.challenge import make_challenge, read_code
from game.play.contest import Contest
from game.play.library import open_any
from game.storage.agents import open_agent
from game.storage.files import data_folder
from game.training.evaluation import start_match
from game.training.folder import read_progress, read_state
from game.training.run import Run
from tests.makers import ROOT

FOLDER = ROOT / "tests/format1"
FACTS = json.loads((FOLDER / "facts.json").read_text())


@pytest.fixture(autouse=True)
def old(private_folders):
    return Path(shutil.copytree(FOLDER, data_folder()))


@pytest.mark.parametrize("name", FACTS["runs"])
def test_a_champion_scores_the_same(old, name, command):
    champion = old / "runs" / name / "champion.json"
    assert command("evaluate", champion)["mean"] == json.loads(champion.read_text())["test_score"]
    scores = command("evaluate", champion, "--seed", 7, "--games", 3)["scores"]
    assert scores == FACTS["runs"][name]["scores"]


@pytest.mark.parametrize("name", FACTS["runs"])
def test_a_stopped_run_goes_on_as_it_would_have(old, name, command):
    folder, facts = old / "runs" / name, FACTS["runs"][name]
    before = read_progress(folder)
    assert (before.step, before.games) == (facts["step"], facts["games"])
    assert command("train", "--resume", folder)["finished"]
    after = read_progress(folder)
    assert after.history[: before.step] == before.history
    assert after.changes == before.changes
    scores = [row.population_score for row in after.history]
    if name == "legion-best":  # it goes on under today's trainer, from the same weights
        assert len(scores) == len(facts["population_scores"])
        return
    assert scores == pytest.approx(facts["population_scores"])


@pytest.mark.parametrize("world", FACTS["replays"])
def test_a_replay_opens_and_is_drawn(old, world, command):
    path = old / "replays" / f"{world}.json"
    assert open_any(path).score == FACTS["replays"][world]
    command("render", path, "end.png", json=False)
    assert Path("end.png").stat().st_size > 5000


@pytest.mark.parametrize("name", FACTS["games"])
def test_a_saved_game_is_played_to_the_same_end(old, name):
    contest = Contest(open_any(old / "games" / f"{name}.json"))
    while not contest.save.result:
        contest.end_turn()
    assert list(contest.save.result) == FACTS["games"][name]


@pytest.mark.parametrize("code", FACTS["codes"])
def test_a_code_gives_the_same_game(code):
    challenge = read_code(code)
    assert start_match(challenge.opponent, challenge.seed).replay().score == FACTS["codes"][code]


def test_a_study_keeps_its_runs_and_takes_more(old, command):
    def scores():
        with (old / "study/results.csv").open(encoding="utf-8-sig") as file:
            return {(row["label"], row["seed"]): row["test_score"] for row in csv.DictReader(file)}

    first = scores()
    results = {path: path.read_bytes() for path in old.glob("study/runs/*/*")}
    command("study", old / "study.toml", "--out", old / "study")
    assert len(scores()) == 4
    assert scores()["rtneat", "1"] == first["rtneat", "1"]
    assert results == {path: path.read_bytes() for path in results}


def test_a_run_of_best_keeps_its_weights(old):
    folder = old / "runs/legion-best"
    average = read_state(folder)["adam"][1]
    with contextlib.closing(Run.resume(folder, 1)) as run:
        weights = run.trainer.state()["average"]
    assert len(weights) == len(run.progress.champion.network.weights)
    assert weights.tolist() == average[: len(weights)].tolist()


def test_an_old_code_for_best_keeps_its_network():
    text = "duel.30.5.best"
    challenge = read_code(f"{text}.{hashlib.sha256(text.encode()).hexdigest()[:3]}")
    assert (challenge.opponent.network.sensors, challenge.opponent.network.hidden) == ("wide", 48)
    today = make_challenge("duel", "best", open_agent("best"), 5, {})
    assert read_code(today.code) == today
