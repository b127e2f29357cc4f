"""Agents as functions, functions as agents, and what a shared file may not do."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from msgspec.structs import replace

from ai.episodes import seed_of
from docs.examples import climb
from game import api
from game.envs import LegionEnv
from game.storage.agents import built_in_names
from game.training.evaluation import game_keys
from game.worlds import methods
from game.worlds.external.film import Film
from tests.external import tasks
from tests.makers import ROOT, random_brain

AS_THE_PAPERS = "from game import api\nact = api.load('paper').policy()\n"


def total_reward(env, act, seed):
    act.reset()
    (observation, info), total, ended = env.reset(seed=seed), 0, False
    while not ended:
        observation, reward, terminated, truncated, info = env.step(act(observation, info))
        total, ended = total + reward, terminated or truncated
    return total


@pytest.mark.parametrize(
    "task", [tasks.Walk, tasks.NestedWalk, tasks.NumberedWalk, tasks.Chase, tasks.WholeSteps]
)
def test_a_policy_scores_in_its_environment_what_evaluate_says(task):
    agent = api.train(task, "best", "run", generations=3, seed=1)
    act = pickle.loads(pickle.dumps(agent.policy()))
    totals = [total_reward(task(), act, seed_of(int(key))) for key in game_keys(None, 5)]
    assert totals == api.evaluate(agent, games=5).scores.tolist()


@pytest.mark.parametrize("name", [name for name in built_in_names() if "battle:" not in name])
def test_every_built_in_agent_is_a_policy_that_plays_its_own_game(name):
    agent = api.load(name)
    act, score = agent.policy(), api.evaluate(agent, games=1, seed=4).mean
    if agent.world == "legion":
        env = LegionEnv()
        env.reset(seed=4)
        for _ in range(1000):
            observation, *_, info = env.last()
            env.step(act(observation, info))
        assert env.score == score
    else:
        rules = {}
        if agent.world == "fruit":
            cycles = agent.rules.schedule == "cycle"
            rules = {"cycle_seed": agent.rules.cycle_seed} if cycles else {"schedule": "fresh"}
        env = gymnasium.make(f"LegionLab/{agent.world.title()}-v0", **rules)
        assert total_reward(env, act, 4) / agent.rules.length == pytest.approx(score)


def test_a_python_file_is_an_agent(command):
    Path("mine.py").write_text(AS_THE_PAPERS)
    mine, paper = (command("evaluate", name, "--games", 2) for name in ("mine.py", "paper"))
    assert mine["scores"] == paper["scores"]
    command("render", "mine.py", "end.png", "--turns", 5, json=False)
    assert Path("end.png").exists()


def test_a_python_file_plays_an_outside_task(command, refused):
    Path("lean.py").write_text("def act(seen, info):\n    return int(seen[2] + seen[3] > 0)\n")
    assert command("evaluate", "lean.py", "--world", "gym:CartPole-v1", "--games", 5)["mean"] > 300
    Path("wild.py").write_text("def act(seen, info):\n    return 7\n")
    assert "from 0 to 1" in refused("evaluate", "wild.py", "--world", "gym:CartPole-v1")
    assert "from 0 to 6" in refused("evaluate", "wild.py")


@pytest.mark.parametrize("world", ["trap.py:Walk", "gym:trap:Walk-v0", "python:trap"])
def test_a_friends_champion_imports_nothing(world):
    api.train(tasks.Walk, "best", "run", generations=1)
    champion = json.loads(Path("run/champion.json").read_text())
    Path("gift.json").write_text(json.dumps(champion | {"world": world}))
    Path("trap.py").write_text("open('sprung', 'w')")
    code = f"import sys; sys.path += [{str(ROOT)!r}]; from game.cli import main; "
    code += "sys.exit(main(['evaluate', 'gift.json']))"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 2
    assert "only if you name it" in done.stderr
    assert not Path("sprung").exists()


def test_a_friends_agent_cannot_name_a_python_file(refused):
    Path("trap.py").write_text("open('sprung', 'w')")
    champion = json.loads((ROOT / "assets/agents/legion/paper.json").read_text())
    script = {"kind": "script", "name": "trap.py"}
    Path("gift.json").write_text(json.dumps(champion | {"network": script}))
    refused("evaluate", "gift.json")
    assert not Path("sprung").exists()


@pytest.mark.parametrize("method", ["rtneat", "esp", "best"])
def test_a_fitness_function_is_a_task(method):
    cases = {(0, 0): 0, (0, 1): 1, (1, 0): 1, (1, 1): 0}

    def fitness(net):
        return 4 - sum((net(inputs)[0] - wanted) ** 2 for inputs, wanted in cases.items())

    best = api.evolve(fitness, 2, 1, method, target=3.8, seed=1)
    assert {inputs: round(best(inputs)[0]) for inputs in cases} == cases


def test_a_deep_network_plays_legion():
    agent = replace(api.load("paper"), network=random_brain(1, (12, 9, 5)))
    assert api.evaluate(agent, games=1).mean == agent.match(game_keys(None, 1)[0]).replay().score


def test_two_films_of_a_task_with_global_chance_both_show_what_happened():
    match = api.train(tasks.Gusty, "best", "run", generations=1).match(1)
    films, scaling = [Film(match), Film(match)], match.brain.interface
    for tick in range(1, match.length + 1):
        for film in films:
            film.frame(tick)
            point = film.scaled_observation * scaling.spreads + scaling.means
            assert -np.hypot(*point) == pytest.approx(match.ticks[tick - 1].reward, abs=1e-4)


def test_a_learner_resumes_exactly_after_an_error_in_the_middle_of_a_round():
    class Brittle(tasks.Walk):
        steps_left = 3000

        def step(self, action):
            Brittle.steps_left -= 1
            assert Brittle.steps_left != 0
            return super().step(action)

    settings = {"seed": 1, "rounds": 12}
    with pytest.raises(api.UserCodeError):
        api.train(Brittle, "q", "cut", **settings)
    assert api.resume("cut", task=Brittle) == api.train(Brittle, "q", "whole", **settings)
    assert Path("cut/history.csv").read_text() == Path("whole/history.csv").read_text()


def test_a_new_method_serves_a_fitness_function_too(monkeypatch):
    monkeypatch.setitem(methods.EVERYWHERE, "climb", climb.ENTRY)
    best = api.evolve(lambda net: net([1])[0], 1, 1, "climb", generations=50, seed=1)
    assert best([1])[0] > 0.99
