import runpy
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import gymnasium
import numpy as np
import onnxruntime
import pytest
from msgspec.structs import replace

from ai.brains import Graph
from game import api
from game.envs import BattleEnv, ForagingEnv, LegionEnv

COUNT = 10_000
TIE = 1e-4  # a few of the smallest votes


def seen_by(agent, count):
    """Each observation of some real games, with its info and the agent's action."""
    act, steps = agent.policy(), []
    sensors = agent.network.sensors
    while len(steps) < count:
        act.reset()
        if agent.world in ("legion", "battle"):
            env = (
                LegionEnv(sensors=sensors)
                if agent.world == "legion"
                else BattleEnv(sensors=sensors)
            )
            env.reset(seed=len(steps))
            for _ in env.agent_iter():
                observation, _, ended, cut, info = env.last()
                env.step(action := None if ended or cut else act(observation, info))
                steps += [] if action is None else [(observation, {}, action, False)]
            continue
        is_gym = agent.world.startswith("gym:")
        env = gymnasium.make(agent.world[4:]) if is_gym else ForagingEnv(agent.world)
        (observation, info), is_over, is_first = env.reset(seed=len(steps)), False, True
        while not is_over:
            steps.append((observation, info, action := act(observation, info), is_first))
            observation, _, ended, cut, info = env.step(action)
            is_over, is_first = ended or cut, False
    return steps[:count]


def check_exports(agent, count):
    api.export(agent, "net.py")
    api.export(agent, "net.onnx")
    file, model = runpy.run_path("net.py"), onnxruntime.InferenceSession("net.onnx")
    memory, differing, actions = np.zeros((1, *file["_memory"].shape), np.float32), 0, set()
    for observation, info, action, is_first in seen_by(agent, count):
        if is_first:
            file["reset"]()
            memory[:] = 0
        feed = {"observation": file["_flat"](observation, info)[None]}
        feed |= {"memory": memory} if memory.size else {}
        if "action_mask" in info:
            feed["action_mask"] = info["action_mask"][None].astype(np.float32)
        by_model, totals, *rest = model.run(None, feed)
        memory = rest[0] if rest else memory
        for chosen in (by_model[0], file["act"](observation, info)):
            assert np.shape(chosen) == np.shape(action)
            if np.ndim(action):
                assert chosen == pytest.approx(action, abs=1e-3)
            elif chosen != action:
                differing += 1
                assert totals[0, action] == pytest.approx(totals[0, chosen], abs=TIE)
        actions.add(str(action))
    assert len(actions) > 1
    return differing / 2 / count


@pytest.mark.parametrize(
    ("name", "count", "ties"),
    [
        ("paper", COUNT, 0.02),
        ("best", COUNT, 0.001),
        ("paper-dvb", 2000, 0.3),
        ("paper-none", 2000, 0.001),
        ("paper-mirror", 2000, 0.01),
        ("battle:best", 2000, 0.02),
        ("robots:rtneat", 2000, 0.01),
        ("fruit:rtneat", 2000, 0.01),
    ],
)
def test_exports_of_shipped_agents_choose_as_they_do(name, count, ties):
    assert check_exports(api.load(name), count) <= ties


GROWING = {"add_node": 0.8, "add_link": 0.9, "population": 10}


@pytest.mark.parametrize(
    ("world", "method", "settings"),
    [
        ("legion", "rtneat", GROWING | {"turns": 5, "generations": 20}),
        ("robots", "rtneat", GROWING | {"recurrent": "on", "vote": "cvb", "reward_sensor": "on"}),
        ("gym:CartPole-v1", "rtneat", GROWING | {"vote": "dvb", "generations": 8}),
        ("gym:Pendulum-v1", "best", {"vote": "cvb", "generations": 2}),
        ("gym:Pendulum-v1", "esp", {"generations": 1}),
        ("gym:Taxi-v4", "esp", {"generations": 1, "ticks": 20}),
        ("gym:Blackjack-v1", "esp", {"generations": 8}),
        ("gym:CartPole-v1", "q", {"training_ticks": 3000}),
    ],
)
def test_exports_of_every_kind_of_network_choose_as_they_do(world, method, settings):
    if world.startswith("gym:Taxi"):
        world = "gym:" + next(name for name in gymnasium.registry if name.startswith("Taxi"))
    assert check_exports(api.train(world, method, seed=2, **settings), 1000) < 0.5


def test_hidden_units_of_any_depth_and_order_are_exported():
    links = [(1, 40, 2.0), (20, 41, -3.0), (40, 41, 1.5), (23, 42, 4.0), (0, 42, -1.0)]
    links += [
        (source, 43 + n, (-1) ** n * 2.0) for n, source in enumerate([40, 41, 42, 21, 41, 22])
    ]
    agent = replace(api.load("paper-none"), network=Graph(39, 3, 7, tuple(links)))
    assert check_exports(agent, 1000) < 0.01


@pytest.mark.parametrize(("name", "world"), [("evolved", "legion"), ("battle:cohort", "battle")])
def test_a_python_export_is_an_agent_and_needs_only_numpy(command, name, world):
    command("export", name, "net.py", json=False)
    played = [
        command("evaluate", each, "--world", world, "--games", 4) for each in (name, "net.py")
    ]
    assert played[1]["mean"] == pytest.approx(played[0]["mean"], rel=0.35)
    code = "import net, sys; assert not {'game', 'ai', 'numba'} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("robots:rtneat-qwalr", "learns and explores"),
        ("fruit:best", "memory outside"),
        ("imperator", "--lookahead 0"),
        ("scripted", "written by hand"),
    ],
)
def test_what_cannot_be_frozen_is_refused_with_the_reason(refused, name, reason):
    assert reason in refused("export", name, "net.onnx")
    assert not Path("net.onnx").exists()


@pytest.mark.parametrize("file", ["a.py", "a.onnx", "a.svg"])
def test_an_export_replaces_only_an_export(command, refused, file):
    for _ in range(2):
        command("export", "imperator", file, "--lookahead", 0, json=False)
    edited = b"# mine" + (b"" if file == "a.onnx" else Path(file).read_bytes())
    Path(file).write_bytes(edited)
    assert "is not an export" in refused("export", "paper", file)
    assert Path(file).read_bytes() == edited


def test_a_drawing_names_the_sensors_and_the_actions(command):
    command("export", "robots:rtneat-qwalr", "net.svg", json=False)
    texts = set(ElementTree.parse("net.svg").getroot().itertext())
    assert {"bush 2: ahead", "both wheels"} <= texts


def test_each_named_sensor_reads_what_its_name_says():
    drawn = {"radius": 4, "cities": [[0, 0]], "legions": [[0, 0], [-3, 0]], "gates": [[1, -1]]}
    expected = {
        "paper": {"cities: here", "warbands: next NE", "legions: far W"},
        "near": {
            "warbands: NE",
            "warbands: 1,-1",
            "legions yet to move: W",
            "the number of warbands",
        },
    }
    for sensors, names in expected.items():
        env = LegionEnv(map=drawn, sensors=sensors)
        env.reset(seed=1)
        pairs = zip(api.sensor_names("legion", sensors), env.last()[0], strict=True)
        lit = {name for name, value in pairs if value and not name.startswith("the edge")}
        assert names <= lit <= names | {"guarded cities: here"}
