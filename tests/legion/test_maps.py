"""Map files, the editor's strokes, and all that takes a map."""

import contextlib
import json
import random
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from game import api
from game.envs.legion import LegionEnv
from game.play.challenge import make_challenge, read_code
from game.play.contest import Contest
from game.play.saves import Save
from game.refusal import Refusal
from game.storage.maps import list_maps, save_map
from game.storage.records import open_file
from game.worlds.hexes.grid import cells_within, neighbours
from game.worlds.hexes.maps import Map
from game.worlds.legion.painting import PAINTS, painted
from game.worlds.legion.position import Position
from game.worlds.legion.settings import Rules

# The only way from the gate to the city leads around the ridge's southern end.
RIDGE = [[0, r] for r in range(-4, 4)]
PASS = {
    "radius": 4,
    "cities": [[2, -3]],
    "legions": [[4, -4]],
    "gates": [[-2, -2]],
    "mountains": RIDGE,
}
RING = [list(cell) for cell in neighbours((0, 0))]


@pytest.fixture
def file():
    Path("pass.json").write_text(json.dumps(PASS))
    return "pass.json"


def test_a_warband_finds_its_way_around_a_ridge(command, file):
    command("evaluate", "idle", "--map", file, "--fear", 0, "--turns", 20, "--replay", "game.json")
    replay = open_file(Path("game.json"))
    replay.check_moves()
    first = [turn.barbarians[0] for turn in replay.turns]
    assert (replay.turns[0].arrival, first.index((0, 4)), first.index((2, -3))) == ((-2, -2), 7, 14)
    assert json.loads(Path("game.json").read_text())["format"] == 2


def test_the_script_and_a_persons_order_go_around_it_too(file):
    drawn = PASS | {"legions": [[-1, -3]], "gates": [[4, 0]]}
    script = api.load("scripted").changed({"map": drawn, "turns": 20})
    assert (2, -3) in [turn.legions[0] for turn in script.match(1).replay().turns]
    contest = Contest(Save.of(make_challenge("duel", "scripted", script, 1, {})))
    with pytest.raises(Refusal, match="mountain"):
        contest.command((-1, -3), (0, 0))
    contest.command((-1, -3), (1, 3))
    for _ in range(9):
        contest.end_turn()
    assert contest.now.legions == [(1, 3)]


@pytest.mark.parametrize(
    ("drawn", "cause"),
    [
        ({"radius": 2, "cities": [[3, 0]]}, "the city at [3, 0] is off the board"),
        ({"mountains": [[9, 0]]}, "the mountain at [9, 0] is off the board"),
        ({"cities": [[0, 0]], "mountains": RING}, "the city at [0, 0] is walled in"),
        ({"gates": [[0, 0]], "mountains": RING}, "the gate at [0, 0] is walled in"),
        ({"legions": [[1, 0]], "mountains": RING}, "the legion at [1, 0] is on a mountain"),
        ({"radius": 1, "mountains": RING}, "no room"),
        ({"radius": 1, "mountains": RING[:3]}, "no room for 5 legions"),
        ({"gates": [[1, 1], [1, 1]]}, "listed twice"),
        ({"gates": [[1, 1]], "cities": [[1, 1]]}, "is in a city"),
        ({"hills": []}, "hills"),
        ({"cities": [[1, 2, 3]]}, "cities"),
        ([1], "object"),
    ],
)
def test_a_bad_map_is_refused_by_name(refused, drawn, cause):
    Path("bad.json").write_text(json.dumps(drawn))
    assert cause in refused("evaluate", "paper", "--map", "bad.json")


def test_a_flag_cannot_contradict_a_map(command, refused, file):
    assert "the map sets radius to 4" in refused("evaluate", "paper", "--map", file, "--radius", 8)
    assert "the map sets legions to 1" in refused("train", "legion", "--map", file, "--legions", 5)
    assert command("evaluate", "paper", "--map", file, "--radius", 4)["mean"] > 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_map_reads_as_windows_saves_it(command, file, encoding):
    Path("saved.json").write_text(json.dumps(PASS, indent=1), encoding, newline="\r\n")
    plain, saved = (command("evaluate", "paper", "--map", name) for name in (file, "saved.json"))
    assert plain["scores"] == saved["scores"]


def test_a_champion_keeps_its_map_and_a_config_finds_one_beside_it(command, file):
    Path("settings").mkdir()
    Path(file).rename("settings/own.json")
    Path("settings/run.toml").write_text('map = "own.json"\npreset = "quick"\ngenerations = 2')
    trained = command("train", "--config", "settings/run.toml", "--out", "run")
    Path("settings/own.json").unlink()
    assert command("evaluate", "run")["mean"] == trained["test_score"]
    assert command("evaluate", "run", "--map", "none")["mean"] != trained["test_score"]
    assert command("train", "--resume", "run", "--generations", 3)["generations"] == 3


@pytest.mark.parametrize("name", ["best", "scripted"])
def test_an_environment_takes_a_map_and_a_policy_sees_its_mountains(file, name):
    env, act = LegionEnv(map=file, turns=25, arrivals=2), api.load(name).policy()
    env.reset(seed=3)
    assert env.last()[4]["board"]["mountains"] == RIDGE
    for _ in env.agent_iter():
        observation, _, _, truncated, info = env.last()
        env.step(None if truncated else act(observation, info))
    assert env.score == api.evaluate(name, 1, 3, map=file, turns=25, arrivals=2).mean


def test_a_code_finds_its_map_in_the_library(file):
    values = {"map": file, "arrivals": 2, "city_pillage": 25}
    challenge = make_challenge("raid", "paper", api.load("paper"), 7, values)
    with pytest.raises(Refusal, match="you lack that code's map"):
        read_code(challenge.code)
    save_map(challenge.rules.map, "pass")
    assert read_code(challenge.code) == challenge


def test_the_shipped_maps_can_be_played():
    maps = [drawn for drawn in list_maps().values() if not drawn.is_for_battle]
    assert [api.evaluate("paper", 2, map=drawn).mean < 50 for drawn in maps] == [True] * 2
    (drawn,) = set(list_maps().values()).difference(maps)
    assert api.evaluate("battle:best", 10, map=drawn).mean > 0.8


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(st.sampled_from(cells_within(2)), st.sampled_from([*PAINTS, None])), min_size=30
    )
)
def test_no_strokes_make_a_map_that_cannot_be_played(strokes):
    agent = api.load("scripted").changed({"radius": 2, "cities": 2, "legions": 2, "turns": 3})
    for cell, kind in strokes:
        game = agent.match(1)
        with contextlib.suppress(Refusal):
            drawn = painted(agent.rules, game.cities, game.legions, cell, kind)
            assert kind is None or cell in getattr(drawn, kind)
            agent = replace(agent, rules=replace(agent.rules, map=drawn))
    agent.match(2).replay().check_moves()


def test_the_last_stone_of_a_wall_around_a_city_is_refused():
    rules = Rules(map=Map(8, ((0, 0),), mountains=tuple(neighbours((0, 0))[1:])))
    with pytest.raises(Refusal, match=r"the city at \[0, 0\] is walled in"):
        painted(rules, [(0, 0)], [], (1, 0), "mountains")


def test_a_resumed_runs_map_cannot_be_contradicted(command, refused, file):
    command("train", "--preset", "quick", "--map", file, "--generations", 1, "--out", "run")
    assert "the map sets cities" in refused("train", "--resume", "run", "--cities", 9)


def test_a_raid_brings_all_its_warbands_through_one_gate_and_no_city_takes_that():
    values = {"map": {"radius": 2, "gates": [[2, 0]]}, "arrivals": 3, "turns": 2}
    for seed in range(10):
        contest = Contest(Save.of(make_challenge("raid", "idle", api.load("idle"), seed, values)))
        contest.set_gate((2, 0))
        assert (2, 0) not in contest.cities
        assert len(contest.now.arrivals) == len(contest.rival.turns[0].arrivals) == 3


def test_a_study_sweeps_maps_that_lie_beside_it(command, file):
    Path("own").mkdir()
    Path(file).rename("own/a.json")
    Path("own/b.json").write_text('{"radius": 3}')
    Path("own/study.toml").write_text(
        """
        world = "legion"
        methods = ["esp"]
        runs = 2
        settings = {population = 4, turns = 5, generations = 1}
        sweep = {map = ["a.json", "b.json"]}
        claims = [{better = "esp, map=a.json", worse = "esp, map=b.json"}]
        """
    )
    first = command("study", "own/study.toml", "--out", "out", "--workers", 1)
    folders = set(Path("out").rglob("result.json"))
    assert (
        command("study", Path("own/study.toml").resolve(), "--out", "out", "--workers", 1) == first
    )
    assert (len(folders), set(Path("out").rglob("result.json"))) == (4, folders)


def test_a_voting_team_is_consistent_on_a_map_that_is_cut_in_half():
    agent = api.load("paper").changed(
        {"map": {"mountains": [[q, 0] for q in range(-8, 9)]}, "turns": 9}
    )
    assert agent.home.measure(agent.rules, agent.voting, agent.network, [1]).changed_moves == 0


@pytest.mark.parametrize("seed", range(30))
def test_from_every_cell_the_strongest_pull_leads_to_a_city(seed):
    mountains = tuple(random.Random(seed).sample(cells_within(8), 2 * seed + 1))
    province, game = Position(Rules(cities=4, map=Map(mountains=mountains)), seed).records
    squares = province.squares.astype(int)
    for _ in range(100):
        steps = province.steps[game.city_pull[squares, :6].argmax(axis=1)]
        squares = np.where(game.is_city[squares], squares, squares + steps)
    assert game.is_city[squares].all()
