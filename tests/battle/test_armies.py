"""Armies through the commands, the Python interface and the environment."""

import itertools
import json
from pathlib import Path

import pytest
from pettingzoo.test import api_test

from game import api
from game.envs import BattleEnv
from game.play.battles import ARMIES
from game.play.ladder import ratings
from game.training.config import make_config
from game.training.evaluation import game_keys
from game.training.folder import read_progress, read_state
from game.training.run import Run
from tests.benchmarks.battle import share_of_first_orders
from tests.makers import finish

SCRIPTS = [f"battle:{name}" for name in ("grab", "sit", "march", "spread")]
AS_THE_GRABBER = """
from game import api
policy = api.load("battle:grab").policy()
def act(observation, info):
    return policy(None, info)
"""


def share(name, rival, maps=100, **settings):
    return api.evaluate(name, maps, 1, versus=rival, **settings).mean


def test_the_mean_is_a_share_of_two_games_on_each_map(command):
    def scores(*words):
        return command("evaluate", *words, "--games", 20)["scores"]

    assert scores("battle:evolved", "--versus", "battle:evolved") == [0.5] * 20
    there = scores("battle:sit")
    back = scores("battle:grab", "--versus", "battle:sit")
    assert [a + b for a, b in zip(there, back, strict=True)] == [1] * 20
    assert {0, 0.5, 1} <= set(there) <= {0, 0.25, 0.5, 0.75, 1}


@pytest.mark.parametrize("script", SCRIPTS)
def test_the_evolved_army_beats_each_script(script):
    assert share("battle:evolved", script, 300) > 0.85


@pytest.mark.parametrize(("lower", "higher"), list(itertools.pairwise(ARMIES)))
def test_each_rung_beats_the_one_below(lower, higher):
    assert share(higher, lower, 4 if higher == "battle:imperator" else 200) > 0.65
    assert ratings()[higher] > ratings()[lower]


def test_doing_nothing_loses_to_the_lowest_rung():
    assert share("battle:idle", next(iter(ARMIES))) == 0


@pytest.mark.parametrize("method", ["es", "esp", "rtneat", "best"])
def test_every_method_learns_by_self_play(method, tmp_path):
    budget = {"generations": 1, "hidden": 16} if method == "best" else {"games": 4000}
    config = make_config("battle", method, {"seed": 1, "validation_games": 20, **budget})
    untrained = Run.start(tmp_path, config, 2)
    untrained.advance(lambda: False)
    first = untrained.progress.champion.validation_score
    assert finish(untrained).progress.champion.validation_score > first + 20
    assert "rivals" in read_state(tmp_path)


def test_training_against_one_army_is_scored_against_it(command, refused):
    words = ["train", "battle", "--method", "es", "--generations", 2, "--population", 16]
    result = command(*words, "--versus", "battle:militia", "--out", "run")
    assert read_progress(Path("run")).config.rules.versus.name == "battle:militia"
    scored = command("evaluate", "run", "--versus", "battle:militia")
    assert scored["mean"] == result["test_score"] == command("evaluate", "run")["mean"]
    assert "too slow" in refused(*words, "--versus", "battle:imperator")
    assert "no second side" in refused(*words, "--versus", "paper")
    assert "versus" in refused("evaluate", "paper", "--versus", "best")


def test_a_drill_changes_how_an_army_fights():
    from game.ui.views.battle.yard import measure_style

    def drilled(weight):
        rewards = {"fitness_victory": 0, "fitness_routs": weight, "fitness_cities": 0.1}
        settings = {"seed": 1, "population": 64, "generations": 24, "validation_games": 10}
        return measure_style(api.train("battle", "es", f"run{weight}", **settings, **rewards))

    assert drilled(1).routs > 2 + drilled(-1).routs


def test_a_python_file_fights_on_either_side(command):
    Path("mine.py").write_text(AS_THE_GRABBER)
    flags = ["--games", 2, "--turns", 8]
    expected = command("evaluate", "battle:grab", "--versus", "battle:militia", *flags)["scores"]
    assert (
        command("evaluate", "mine.py", "--versus", "battle:militia", *flags)["scores"] == expected
    )
    back = command("evaluate", "battle:militia", "--versus", "mine.py", *flags)["scores"]
    assert back == [1 - score for score in expected]


def test_a_replay_opens_and_is_drawn_and_a_damaged_one_is_refused(command, refused):
    game = ["battle:evolved", "--versus", "battle:sit", "--turns", 4, "--seed", 1]
    command("evaluate", *game, "--replay", "game.json")
    command("render", "game.json", "game.gif", "--width", 200, json=False)
    command("render", *game, "end.png", json=False)
    assert min(Path(name).stat().st_size for name in ("game.gif", "end.png")) > 5000
    replay = json.loads(Path("game.json").read_text())
    replay["turns"][1][0]["warbands"] = [[9, 9]]
    Path("game.json").write_text(json.dumps(replay))
    assert "round 2" in refused("render", "game.json", "end.png")


def test_a_map_belongs_to_one_game(refused):
    Path("camps.json").write_text('{"camps": [[-5, 0], [5, 0]]}')
    assert "for battle" in refused("evaluate", "paper", "--map", "camps.json")


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_environment_passes_pettingzoos_own_test():
    api_test(BattleEnv(turns=4), 200)


@pytest.mark.parametrize("name", ["battle:best", "battle:evolved", "battle:march"])
def test_policies_play_the_environment_as_their_armies_do(name):
    agent = api.load(name).changed({"turns": 10})
    acts = {"red": agent.policy(), "blue": api.load("battle:grab").policy()}
    env, earned = BattleEnv("rgb_array", turns=10), 0
    env.reset(seed=4)
    for legion in env.agent_iter():
        observation, reward, is_over, _, info = env.last()
        earned += reward * (legion == "red_0")
        env.step(None if is_over else acts[legion.partition("_")[0]](observation, info))
    last = agent.match(game_keys(4, 1)[0]).replay().turns[-1][-1]
    assert (env.points, earned) == (last.points, last.lead(0))
    assert env.render().shape[2] == 3


def test_the_inspector_shows_the_moves_that_were_made():
    agent = api.load("battle:best").against("rival", api.load("battle:evolved"))
    match = agent.match(5)
    for turn, side in itertools.product(range(12), range(2)):
        decisions = [match.decision(turn, side, legion) for legion in range(5)]
        boards = [match.turns[turn - 1][-1] if turn else match.start, *match.turns[turn][:-1]]
        own = [board.legions[side] for board in boards if board.side == side]
        for decision, start, end in zip(decisions, own[0], own[-1], strict=True):
            assert (start != end) == bool(decision and decision.move != 6)


def test_a_policy_that_looks_ahead_follows_the_board_to_another_map():
    odd = {"camps": [[-5, 0], [4, 1]], "mountains": [[5, 0], [0, 1]], "gates": [[0, 5]]}
    odd["enemies"] = [[4, 1], [3, 1], [3, 2], [4, 0], [4, -1]]
    army = api.load("battle:imperator").changed({"map": odd, "turns": 4})
    act = army.policy()
    for drawn in (None, odd):
        env = BattleEnv(map=drawn, turns=4)
        env.reset(seed=1)
        for legion in env.agent_iter():
            _, _, is_over, _, info = env.last()
            env.step(None if is_over else act(None, info) if "red" in legion else 6)
        match = army.changed({"map": drawn}).against("idle", api.load("battle:idle"))
        assert env.points == match.match(game_keys(1, 1)[0]).replay().turns[-1][-1].points


def test_orders_in_the_first_turn_alone_lose_to_the_lowest_rung():
    assert share_of_first_orders(20) < 0.35
