"""The wider sensors and the actor-critic gradient, each beside a plain version."""

from pathlib import Path

import numpy as np
import pytest

from ai.brains import Layered, neuron_sizes
from ai.settings import Voting
from ai.task import Hyperparameters
from game.storage.agents import open_agent
from game.training.config import make_config
from game.training.folder import read_state
from game.training.run import Run
from game.worlds.hexes.grid import WIDE_KINDS, WIDE_SIZES, cells_within
from game.worlds.legion.demonstrations import examples_of
from game.worlds.legion.match import Match
from game.worlds.legion.rollouts import RolloutPlayer
from game.worlds.legion.settings import Drill, Rules
from game.worlds.legion.wide_sensors import WIDE_VIEWS
from tests import oracle
from tests.makers import finish

INPUTS = sum(WIDE_SIZES)


def plain_wide_sensors(radius, cities, legions, legion, warbands):
    here, distance = legions[legion], oracle.distance
    free = [cell for cell in legions if cell not in cities]
    unguarded = [city for city in cities if city not in legions]
    kinds = [
        warbands,
        legions[:legion],
        legions[legion + 1 :],
        [city for city in unguarded if city not in warbands],
        [city for city in cities if city in legions],
        [city for city in cities if city in warbands],
        [c for c in unguarded if all(distance(c, at) >= distance(c, here) for at in free)],
    ]
    values = []
    for objects, reach in zip(kinds, WIDE_KINDS.values(), strict=False):
        values += [min(total // 128, 2048) for total in oracle.slices(here, objects, 1)]
        near = sorted(cells_within(reach), key=lambda cell: distance(cell, (0, 0)))
        values += [512 * ((here[0] + q, here[1] + r) in objects) for q, r in near]
    for q, r in oracle.STEPS[:6]:
        line = [(here[0] + q * n, here[1] + r * n) for n in range(40)]
        values.append(512 // sum(distance(cell, (0, 0)) <= radius for cell in line))
    return [*values, min(len(warbands) * 512 // 24, 2048)]


@pytest.mark.parametrize("rules", [Rules(), Rules(radius=1, cities=2, legions=2), Rules(3, 6, 3)])
def test_the_wider_sensors_agree_with_a_plain_version(rules):
    match = Match(rules, Voting("none"), open_agent("best").network, 5)
    match.play_to(60)
    for turn in range(1, 60, 3):
        before, now, legion = match.turns[turn - 1], match.turns[turn], turn % rules.legions
        legions = now.legions[:legion] + before.legions[legion:]
        alive = [cell for cell in [*before.barbarians, now.arrival] if cell and cell not in legions]
        sensed = match.decision(turn, legion).signals[0, 1 : 1 + INPUTS] * 512
        assert sensed.tolist() == plain_wide_sensors(
            rules.radius, match.cities, legions, legion, alive
        )


def test_the_gradient_is_that_of_the_drawn_actions_and_their_entropy():
    rules, hidden, count = Rules(radius=3, turns=5), 4, sum(neuron_sizes(INPUTS, 4, 7))
    weights = np.zeros(count + 1 + hidden + 2, np.float32)  # a critic of 0 adds nothing to it
    weights[:count] = np.random.default_rng(1).integers(-60, 61, count) / 256
    shape = Layered(INPUTS, hidden, 7, (0,) * count, activation="rectified", sensors="wide")
    player, gradient = RolloutPlayer([rules], Voting(), shape, Drill()), np.zeros_like(weights)
    player(weights, 3, Hyperparameters(0.9, 0.8, 0.3), gradient)
    rollout, rewards = player.rollout, player.rewards

    def objective(flat):
        first, second = flat[: hidden * (INPUTS + 1)].reshape(hidden, -1), flat[-35:].reshape(7, -1)
        totals = np.zeros((25, 7))
        for sensors, actions in zip(WIDE_VIEWS.sensors, WIDE_VIEWS.actions, strict=True):
            units = np.maximum(rollout.inputs[:, sensors] / 512 @ first[:, :-1].T + first[:, -1], 0)
            totals[:, actions] += 1 / (1 + np.exp(-(units @ second[:, :-1].T + second[:, -1])))
        logs = 2 * totals - np.log(np.exp(2 * totals).sum(axis=1, keepdims=True))
        return (
            rollout.advantages @ logs[np.arange(25), rollout.actions]
            - 0.3 * (np.exp(logs) * logs).sum()
        )

    flat = weights[:count].astype(float)
    slopes = (
        np.array([objective(flat + n) - objective(flat - n) for n in np.eye(count) * 1e-6]) / 2e-6
    )
    assert np.linalg.norm(gradient[:count] - slopes) < 0.08 * np.linalg.norm(slopes)
    returns = [sum(r * 0.72**n for n, r in enumerate(rewards[turn:4])) for turn in range(5)]
    assert rollout.advantages[::5] == pytest.approx(returns)


def test_best_learns_within_a_few_hundred_games(tmp_path):
    config = make_config("legion", "best", {"seed": 1, "hidden": 16, "batch": 4, "generations": 3})
    assert finish(Run.start(tmp_path, config, 2)).progress.champion.test_score < 15


def test_examples_hold_what_each_legion_sensed_and_did():
    paper = open_agent("paper")
    match = Match(Rules(turns=20), paper.voting, paper.network, 1)
    examples = examples_of([match.replay()])
    decisions = [match.decision(turn, legion) for turn in range(20) for legion in range(5)]
    assert examples[:, :-1].tolist() == [decision.sensors.tolist() for decision in decisions]
    assert all(e in (d.action, 6) for e, d in zip(examples[:, -1], decisions, strict=True))
    assert len(set(examples[:, -1])) == 7


def test_teaching_helps_and_survives_resuming(command):
    command("evaluate", "scripted", "--seed", 1, "--replay", "shown.json")
    train = ["train", "legion", "--method", "rtneat", "--seed", 1, "--population", 6]
    alone = command(*train, "--generations", 5)
    taught = command(*train, "--generations", 5, "--teach", "shown.json", "--out", "whole")
    assert taught["test_score"] < alone["test_score"] / 2
    command(*train, "--generations", 3, "--teach", "shown.json", "--out", "parts")
    command("train", "--resume", "parts", "--generations", 5)
    states = [read_state(Path(name))["evolution"].tobytes() for name in ("whole", "parts")]
    assert states[0] == states[1]


def test_a_start_that_freezes_begins_again(tmp_path):
    config = make_config("legion", "best", {"seed": 6, "generations": 1})
    frozen = finish(Run.start(tmp_path, config, 2)).progress
    assert frozen.history[0].population_score > 85
    resumed = finish(Run.resume(tmp_path, 2, {"generations": 4})).progress
    assert resumed.champion.test_score < 15
