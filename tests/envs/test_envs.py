import re
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from docs.examples.outside_learner import learn
from game import api
from game.envs import LegionEnv, policy
from game.training.evaluation import start_match
from game.worlds.foraging.replay import ACTION
from tests.makers import ROOT

NAMES = {"fruit": "LegionLab/Fruit-v0", "robots": "LegionLab/Robots-v0"}


def test_legion_passes_pettingzoos_checks():
    api_test(LegionEnv(turns=12, render_mode="rgb_array"), num_cycles=100)
    seed_test(lambda: LegionEnv(turns=12))


@pytest.mark.parametrize("name", ["paper", "paper-dvb"])
def test_a_team_scores_through_the_environment_what_evaluate_gives(name):
    agent, env, scores = api.load(name), LegionEnv(render_mode="rgb_array"), []
    act = policy(agent)
    for seed in (4, None, None):
        env.reset(seed=seed)
        paid = 0
        for legion in env.agent_iter():
            observation, reward, _, truncated, info = env.last()
            paid += reward * (legion == "legion_2")
            env.step(None if truncated else act(observation, info))
        assert agent.rules.score(-paid) == env.score
        scores.append(env.score)
    assert scores == api.evaluate(agent, 3, seed=4).scores.tolist()
    assert env.render().std() > 20


@pytest.mark.parametrize("world", NAMES)
def test_foraging_passes_gymnasiums_checks_and_pays_as_in_evaluate(world):
    env = gymnasium.make(NAMES[world], render_mode="rgb_array", noise=0.2)
    check_env(env.unwrapped)
    match = start_match(api.load(f"{world}:scripted").changed({"noise": 0.2}), 3)
    ticks = match.replay().ticks
    env.reset(seed=3)
    assert [env.step(int(a))[1] for a in match.trace[0, 1:, ACTION]] == [t.reward for t in ticks]
    with pytest.raises(ValueError, match="call reset"):
        env.step(0)


@pytest.mark.parametrize("world", NAMES)
def test_a_vector_of_environments_equals_single_ones(world):
    settings = {"ticks": 40} if world == "robots" else {"tables": 2, "table_ticks": 20}
    many, one = (
        gymnasium.make_vec(NAMES[world], 3, **settings),
        gymnasium.make(NAMES[world], **settings),
    )
    actions = np.random.default_rng(0).integers(0, 3, (40, 3))
    many.reset(seed=5)
    steps = [many.step(row) for row in actions]
    for index in range(3):
        one.reset(seed=None if index else 5)
        for row, together in zip(actions, steps, strict=True):
            alone = one.step(row[index])
            assert all(
                np.array_equal(a, b[index]) for a, b in zip(alone[:4], together, strict=False)
            )
    assert steps[-1][3].all()
    assert np.array_equal(many.step(actions[0])[0][0], one.reset()[0])
    for wrong in ([0, 9, 0], [0, 0.9, 0], [0, -0.5, 0], [1], 1, [[0], [1], [2]], ["1", "2", "0"]):
        with pytest.raises(ValueError, match="actions go from 0"):
            many.step(wrong)
    with pytest.raises(ValueError, match="no action"):
        one.step(0.9)


def test_a_vector_of_legion_games_equals_single_ones():
    settings = {"turns": 20, "radius": 3, "legions": 2, "render_mode": "rgb_array", "board": False}
    many, one = gymnasium.make_vec("LegionLab/Legion-v0", 3, **settings), LegionEnv(**settings)
    actions = np.random.default_rng(0).integers(0, 7, (40, 3))
    first = many.reset(seed=5)[0]
    steps = [many.step(row) for row in actions]
    for index in range(3):
        one.reset(seed=None if index else 5)
        assert np.array_equal(one.last()[0], first[index])
        for row, (sensors, rewards, _, ended, info) in zip(actions, steps, strict=True):
            one.step(row[index])
            assert np.array_equal(one.last()[0], sensors[index])
            assert one.last()[4] == {key: info[key][index] for key in info if key[0] != "_"}
            assert (one.rewards["legion_0"], one.last()[3]) == (rewards[index], ended[index])
        assert np.array_equal(one.render(), many.render()[index])
    one.reset()
    assert np.array_equal(many.step(actions[0])[0][0], one.last()[0])


@pytest.mark.parametrize(
    "code",
    re.findall(
        r"```python\n(.*?)```",
        "".join((ROOT / f"docs/{page}.md").read_text("utf-8") for page in ("python", "battle")),
        re.S,
    ),
    ids=lambda code: str(len(code)),
)
def test_the_documented_examples_run(code):
    if code.startswith("def act"):
        Path("agent.py").write_text(code)
        mine, idle = (api.evaluate(name, games=3).mean for name in ("agent.py", "idle"))
        assert mine < idle
        return
    assert "assert" in code
    exec(code, {})


def test_an_outside_learner_learns():
    assert learn(30) > 0.6


def test_bagging_is_exact_for_a_group_that_is_not_its_own_inverse():
    turns = [np.roll(range(12), shift).tolist() for shift in range(12)]
    matrix, sensors = (
        np.random.default_rng(0).normal(size=(12, 12)),
        np.random.default_rng(1).random(12),
    )
    for vote in ("cvb", "dvb"):
        totals = api.bag(lambda seen: np.tanh(matrix @ seen), turns, turns, vote)
        assert totals(np.roll(sensors, 5)).tolist() == np.roll(totals(sensors), 5).tolist()
    with pytest.raises(ValueError, match="needs 12 sensors"):
        totals([*sensors, 1])
    with pytest.raises(ValueError, match="must score 12 actions"):
        api.bag(lambda seen: [*seen, 1], turns, turns)(sensors)
    with pytest.raises(ValueError, match="permutation"):
        api.bag(np.tanh, [[0, 0]], [[0, 1]])
