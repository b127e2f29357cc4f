"""The environments do what Gymnasium's own do when copied, seeded, limited, wrapped or closed."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics
from pettingzoo.test import render_test

from game.envs import LegionEnv

SINGLES = ["LegionLab/Fruit-v0", "LegionLab/Robots-v0"]
VECTORS = [*SINGLES, "LegionLab/Legion-v0"]
MAKERS = {
    "LegionEnv": LegionEnv,
    **{name: lambda name=name: gymnasium.make(name) for name in SINGLES},
    **{f"{name} vector": lambda name=name: gymnasium.make_vec(name, 2) for name in VECTORS},
}


def seen(env, steps=40):
    observations = []
    for step in range(steps):
        action = np.full(2, step % 3) if hasattr(env, "num_envs") else step % 3
        result = env.step(action) or env.last()
        observations.append(result[0].tolist())
    return observations


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda e: pickle.loads(pickle.dumps(e))])
@pytest.mark.parametrize("name", MAKERS)
def test_a_copy_goes_on_as_its_original_but_unseeded_copies_differ(name, duplicate):
    env = MAKERS[name]()
    twins = [duplicate(env), duplicate(env)]
    env.reset(seed=1)
    seen(env, 5)
    twin = duplicate(env)
    assert seen(twin) == seen(env)
    for each in (env, twin, *twins):
        each.reset()
    assert seen(twin) == seen(env)
    assert seen(twins[0], 200) != seen(twins[1], 200)


def test_a_generator_of_ones_own_fixes_the_games():
    envs = [gymnasium.make(SINGLES[0]) for _ in range(2)]
    for env in envs:
        env.reset()
        env.unwrapped.np_random = np.random.default_rng(5)
        env.reset()
    assert seen(envs[0]) == seen(envs[1])


@pytest.mark.parametrize("name", VECTORS)
def test_a_vector_takes_a_list_of_seeds_a_step_limit_and_wrappers(name):
    envs, one = gymnasium.make_vec(name, 2, max_episode_steps=7), gymnasium.make_vec(name, 1)
    assert np.array_equal(envs.reset(seed=[3, 8])[0][1], one.reset(seed=8)[0][0])
    assert np.array_equal(envs.reset()[0][1], one.reset()[0][0])
    wrapped = DictInfoToList(RecordEpisodeStatistics(envs))
    wrapped.reset()
    steps = [wrapped.step(np.zeros(2, int)) for _ in range(7)]
    assert [step[3].all() for step in steps] == [False] * 6 + [True]
    assert steps[-1][4][1]["episode"]["l"] == 7


@pytest.mark.parametrize("name", SINGLES)
def test_it_needs_a_reset_and_draws_after_another_environment_has_closed(name):
    env, other = (gymnasium.make(id, render_mode="rgb_array") for id in (name, "CartPole-v1"))
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)
    env.reset(seed=1)
    before = env.render()
    other.reset()
    other.render()
    other.close()
    env.close()
    env.reset(seed=1)
    env.step(1)
    assert env.render().shape == before.shape


def test_each_step_has_rewards_of_its_own():
    env = LegionEnv()
    env.reset(seed=1)
    env.step(0)
    env.rewards["legion_0"] = 99
    env.step(0)
    assert env.rewards["legion_0"] == 0


def test_legion_passes_pettingzoos_render_test(monkeypatch):
    monkeypatch.setitem(LegionEnv.metadata, "render_fps", 1000)
    render_test(LegionEnv)
