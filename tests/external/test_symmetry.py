"""Bagging on a symmetry of one's own."""

from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from ai.settings import Voting
from game import api
from game.cli import main
from game.worlds.registry import name_task
from tests.external import tasks
from tests.makers import ROOT


def random_policy(task, vote, seed):
    world = name_task(task)
    shape = world.task(world.usual_rules(), Voting(vote)).spaces.layered((6, 5), "clamped")
    weights = np.random.default_rng(seed).normal(0, 0.4, len(shape.weights))
    brain = replace(shape, weights=tuple(weights.tolist()))
    return world.policy(world.usual_rules(), Voting(vote), brain)


@pytest.mark.parametrize(
    ("task", "signs", "mirrored"),
    [
        ("gym:CartPole-v1", [-1, -1, -1, -1], lambda action: 1 - action),
        ("gym:Acrobot-v1", [1, -1, 1, -1, -1, -1], lambda action: 2 - action),
        ("gym:Pendulum-v1", [1, -1, -1], lambda action: -action),
    ],
)
def test_a_voting_policy_is_exactly_symmetric_and_a_plain_one_is_not(task, signs, mirrored):
    observations = np.random.default_rng(0).normal(0, 1, (100, len(signs))).astype(np.float32)

    def is_symmetric(vote, seed):
        act = random_policy(task, vote, seed)
        return all(np.array_equal(act(each * signs), mirrored(act(each))) for each in observations)

    votes = ["cvb"] if "Pendulum" in task else ["cvb", "dvb"]
    assert all(is_symmetric(vote, seed) for vote in votes for seed in range(5))
    assert not any(is_symmetric("none", seed) for seed in range(5))


def test_continuous_actions_turn_exactly_with_the_world():
    act = random_policy(tasks.Chase, "cvb", 1)
    for x, y in np.random.default_rng(0).normal(0, 2, (50, 2)):
        right, up = act([x, y])
        assert right != 0
        assert act([-y, x]).tolist() == [-up, right]
        assert act([x, -y]).tolist() == [right, -up]


def images(symmetry, values):
    views = zip(symmetry.sensors, symmetry.sensor_signs, strict=True)
    return {tuple(np.array(values)[places] * signs) for places, signs in views}


def test_a_grid_turns_with_its_vector_and_its_ring():
    grid, toward, ring = [0, 0, 1, 0, 0, 2, 0, 0, 0], [1, 0], [1, 0, 0, 0]  # 2 is east
    seen = images(api.square("grid:3 vector ring", "ring"), grid + toward + ring)
    assert len(seen) == 8
    for view in seen:
        row, column = divmod(view.index(2), 3)
        assert view[9:11] == (column - 1, 1 - row)
        assert view[9:11] == [(1, 0), (0, 1), (-1, 0), (0, -1)][view[11:].index(1)]


def test_a_hexagons_vector_turns_with_its_ring():
    seen = images(api.hexagon("vector ring", "ring fixed"), [1, 0, -1, 1, 2, 0, 0, 0, 0])
    assert len(seen) == 12
    assert len({(view[:3], view[3:].index(1)) for view in seen}) == 6


@pytest.mark.parametrize(
    "task",
    [
        "gym:CartPole-v1",
        "gym:Acrobot-v1",
        "gym:Pendulum-v1",
        tasks.Walk,
        tasks.Chase,
        tasks.Shifted,
    ],
)
def test_the_check_passes_a_true_symmetry(task):
    assert api.check_symmetry(task)


def test_the_check_names_what_breaks_a_false_one(capsys):
    assert main(["check", f"{ROOT}/tests/external/tasks.py:FalseMirror"]) == 1
    assert "observation 0" in capsys.readouterr().out


def test_a_champion_goes_on_with_a_symmetry_that_its_task_gained_later(command):
    text = (ROOT / "tests/external/tasks.py").read_text()
    Path("own.py").write_text(text + "Walk.symmetry = None")
    command("train", "own.py:Walk", "--generations", 1, "--out", "plain")
    Path("own.py").write_text(text)
    command(
        "train",
        "own.py:Walk",
        "--from",
        "plain",
        "--vote",
        "cvb",
        "--generations",
        1,
        "--out",
        "run",
    )
    assert api.load("run").can_vote
