import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image
from scipy import stats

from game.play.challenge import LENGTHS
from game.play.ladder import ladder_scores
from game.storage.agents import built_in_names, open_agent
from tests.makers import ROOT

CHAMPIONS = [name for name in built_in_names() if open_agent(name).method]


def test_idle_loses_nearly_all_and_the_script_little(command):
    assert 95 < command("evaluate", "idle")["mean"] < 98
    assert command("evaluate", "scripted")["mean"] < 5


@pytest.mark.parametrize("turns", LENGTHS)
def test_the_ladders_scores_are_its_teams_own(command, turns):
    """Look-ahead is too slow for this; `python -m tests.benchmarks ladder` measures it."""
    for name, score in ladder_scores(turns).items():
        if not open_agent(name).voting.lookahead:
            assert command("evaluate", name, "--turns", turns)["mean"] == score
    assert ladder_scores(200)["imperator"] == open_agent("imperator").test_score


@pytest.mark.parametrize("name", [name for name in CHAMPIONS if "imperator" not in name])
def test_a_shipped_champion_scores_what_its_file_says(command, name):
    assert command("evaluate", name)["mean"] == open_agent(name).test_score


def test_the_interval_is_students_and_the_test_set_begins_the_sequence(command):
    result = command("evaluate", "scripted", "--games", 40)
    scores = result["scores"]
    assert result["interval"] == pytest.approx(stats.ttest_1samp(scores, 0).confidence_interval())
    assert command("evaluate", "scripted")["scores"] == scores[:31]
    assert command("evaluate", "scripted", "--seed", 1)["scores"] != scores[:31]


def test_an_agent_votes_as_trained_unless_told(command):
    trained = command("evaluate", "paper")["mean"]
    assert command("evaluate", "paper", "--vote", "cvb")["mean"] == trained
    assert command("evaluate", "paper", "--vote", "none")["mean"] > trained


def test_a_replay_records_the_first_game_and_draws_like_it(command):
    game = ["paper", "--seed", 3, "--turns", 12]
    result = command("evaluate", *game, "--replay", "game.json")
    replay = json.loads(Path("game.json").read_text())
    assert (replay["format"], replay["score"]) == (1, result["scores"][0])
    assert set(replay["turns"][0]) == {"arrival", "legions", "barbarians", "pillage"}
    command("render", "game.json", "a.png", json=False)
    command("render", *game, "b.png", json=False)
    command("render", *game, "--versus", "idle", "--width", 200, "c.gif", json=False)
    with Image.open("a.png") as a, Image.open("b.png") as b, Image.open("c.gif") as gif:
        board = (0, 60, a.width, a.height)
        assert a.crop(board).tobytes() == b.crop(board).tobytes()
        assert gif.width == 400
        assert gif.n_frames > 12


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        (lambda file: file.update(format=3), "newer Legion Lab"),
        (lambda file: file.update(method="\ud800"), "is damaged"),
        (lambda file: file.pop("format"), "not a Legion Lab file"),
        (lambda file: file.update(world="chess"), "unknown world 'chess'"),
        (lambda file: file["rules"].update(radius=10**6), "radius"),
        (lambda file: file["network"]["weights"].pop(), "476 weights"),
        (lambda file: file["network"]["weights"].__setitem__(3, float("nan")), "weight 3 is NaN"),
    ],
)
def test_a_bad_champion_is_refused_by_name(refused, damage, named):
    file = json.loads((ROOT / "assets/agents/legion/paper.json").read_text())
    damage(file)
    Path("bad.json").write_text(json.dumps(file))
    message = refused("evaluate", "bad.json")
    assert "bad.json" in message
    assert named in message


def test_other_mistakes_are_refused(refused):
    Path("photo.json").write_bytes(b"\xff\xd8\xff\xe0")
    assert "photo.json is damaged" in refused("evaluate", "photo.json")
    assert "did you mean 'paper'" in refused("evaluate", "papr")
    assert ".gif or .png" in refused("render", "idle", "game.mp4")


def test_help_imports_nothing_heavy():
    code = "import sys, game.cli; print({'numpy', 'numba', 'pygame', 'neat'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b"set()"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_it_points_to_train():
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER", "XDG_RUNTIME_DIR")
    bare = {name: value for name, value in os.environ.items() if name not in hidden}
    done = subprocess.run(
        [sys.executable, ROOT / "main.py"], env=bare, capture_output=True, timeout=60
    )
    assert done.returncode == 2
    assert b"no display" in done.stderr
    assert b"train" in done.stderr


def test_a_processor_without_wide_vectors_gives_the_same_score():
    words = [sys.executable, ROOT / "main.py", "evaluate", "paper", "--json"]
    printed = subprocess.check_output(words, env=os.environ | {"NUMBA_CPU_NAME": "generic"})
    assert json.loads(printed)["mean"] == open_agent("paper").test_score
