"""The wider sensors and the actor-critic gradient, each beside a plain version."""

from pathlib import Path

import numpy as np
import pytest

from ai.brains import Layered, neuron_sizes
from ai.critic import LinearCritic
from ai.matrices import orthonormal, product, solve
from ai.settings import Voting
from ai.soap import Soap
from ai.task import Gradients, Hyperparameters, Parameters
from game import api
from game.storage.agents import open_agent
from game.training.config import make_config
from game.training.folder import read_state
from game.training.run import Run
from game.worlds.hexes.grid import cells_within
from game.worlds.legion.critic_features import CRITIC_FEATURES
from game.worlds.legion.demonstrations import examples_of
from game.worlds.legion.match import Match
from game.worlds.legion.position import Position
from game.worlds.legion.rollouts import RolloutPlayer
from game.worlds.legion.sensor_sets import make_sensors
from game.worlds.legion.settings import REACHES, SENSOR_COUNTS, Drill, Rules
from game.worlds.legion.wide_sensors import wide_views
from tests import oracle
from tests.makers import finish

INPUTS = SENSOR_COUNTS["wide"]


def plain_headings(radius, cities, legions, warband):
    """Its best directions, or if all of those are blocked, its next best."""
    if warband in cities:
        return [warband]
    pulls, fears = oracle.slices(warband, cities, 1), oracle.slices(warband, legions, 1)
    urges = [100 * pulls[side] + 90 * fears[(side + 3) % 6] for side in range(6)]
    for urge in sorted(set(urges), reverse=True)[:2]:
        cells = [oracle.step(warband, side) for side in range(6) if urges[side] == urge]
        on_map = [cell for cell in cells if oracle.distance(cell, (0, 0)) <= radius]
        if free := [cell for cell in on_map if cell not in legions]:
            return free
    return [warband]


def plain_wide_sensors(name, radius, cities, legions, legion, warbands):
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
    headings = [cell for each in warbands for cell in plain_headings(radius, cities, legions, each)]
    nearer = [sum(distance(at, c) < distance(here, c) for at in legions) for c in headings]
    ranked = list(zip(headings, nearer, strict=True))
    kinds += [[], headings, *([c for c, rank in ranked if rank == place] for place in (0, 1))]
    blocks = []
    for objects, reach in zip(kinds, REACHES[name], strict=False):
        near = sorted(cells_within(reach), key=lambda cell: distance(cell, (0, 0)))
        blocks.append([min(total // 128, 2048) for total in oracle.slices(here, objects, 1)])
        blocks[-1] += [512 * ((here[0] + q, here[1] + r) in objects) for q, r in near]
    for side, (q, r) in enumerate(oracle.STEPS[:6]):
        line = [(here[0] + q * n, here[1] + r * n) for n in range(40)]
        blocks[7][side] = 512 // sum(distance(cell, (0, 0)) <= radius for cell in line)
    blocks[7][6] = min(len(warbands) * 512 // 24, 2048)
    if name == "keen":
        blocks[8][6] = 512 * min(max(len(cities) + 2 - len(legions), 0), 4)
    return [value for block in blocks for value in block]


@pytest.mark.parametrize("name", REACHES)
@pytest.mark.parametrize("rules", [Rules(), Rules(radius=1, cities=2, legions=2), Rules(3, 6, 3)])
def test_our_own_sensors_agree_with_a_plain_version(rules, name):
    match = Match(rules, Voting("none"), open_agent("paper").network, 5)
    match.play_to(60)
    position, sensors = Position(rules, 5), make_sensors(rules, name)
    for turn in range(1, 60, 3):
        now, legion = match.turns[turn], turn % rules.legions
        position.place(now.legions, now.barbarians)
        assert (position.observe(sensors, legion) * 512).tolist() == plain_wide_sensors(
            name, rules.radius, match.cities, now.legions, legion, now.barbarians
        )


@pytest.mark.parametrize("name", ["best", "evolved"])
def test_our_own_teams_move_the_same_however_the_board_is_turned(name):
    agent = open_agent(name)
    assert agent.home.measure(agent.rules, agent.voting, agent.network, [3]).changed_moves == 0


def test_the_gradient_is_that_of_the_drawn_actions_and_their_entropy():
    rules, hidden, count = Rules(radius=3, turns=5), 4, sum(neuron_sizes(INPUTS, 4, 7))
    weights = (np.random.default_rng(1).integers(-60, 61, count) / 256).astype(np.float32)
    shape = Layered(INPUTS, hidden, 7, (0,) * count, activation="rectified", sensors="wide")
    player, views = RolloutPlayer([rules], Voting(), shape, Drill()), wide_views("wide")
    critic, gram = (
        np.zeros(CRITIC_FEATURES, np.float32),
        np.zeros((CRITIC_FEATURES,) * 2, np.float32),
    )
    out, rollout = Gradients(np.zeros_like(weights), critic.copy(), gram), player.rollout
    player(Parameters(weights, critic), 3, Hyperparameters(0.9, 0.8, 0.3), out)
    advantages, moves = rollout.advantages[:24], (np.arange(24), rollout.actions[:24])
    # A decision is kept by chance, and then counts for all those like it that were skipped.
    sizes = abs(advantages) * (1 - rollout.probabilities[moves]) / abs(advantages).mean()
    draws = [oracle.draw(oracle.draw(oracle.draw(3, 3), -1), n) / 2**64 for n in range(24)]
    counts = (draws <= sizes.clip(0.05, 1)) / sizes.clip(0.05, 1)
    assert 0 in counts

    def objective(flat):
        first, second = flat[: hidden * (INPUTS + 1)].reshape(hidden, -1), flat[-35:].reshape(7, -1)
        totals = np.zeros((24, 7))
        for sensors, actions in zip(views.sensors, views.actions, strict=True):
            sums = rollout.inputs[:24, sensors] / 512 @ first[:, :-1].T + first[:, -1]
            units = np.maximum(sums, 0)
            totals[:, actions] += 1 / (1 + np.exp(-(units @ second[:, :-1].T + second[:, -1])))
        logs = 2 * totals - np.log(np.exp(2 * totals).sum(axis=1, keepdims=True))
        return counts @ (advantages * logs[moves] - 0.3 * (np.exp(logs) * logs).sum(axis=1))

    nudges = np.eye(count) * 1e-6
    slopes = np.array([objective(weights + n) - objective(weights - n) for n in nudges]) / 2e-6
    assert np.linalg.norm(out.actor - slopes) < 0.08 * np.linalg.norm(slopes)
    decay = 0.98 * 0.96  # for each of five moves
    returns = [
        sum(r * decay**n for n, r in enumerate(rollout.rewards[move:24])) for move in range(24)
    ]
    assert rollout.advantages[:24] == pytest.approx(returns - np.mean(returns))


def test_the_linear_algebra_agrees_with_numpys():
    first, second = np.random.default_rng(1).normal(size=(2, 70, 70))
    assert product(first[:9], second[:, :67]) == pytest.approx(first[:9] @ second[:, :67], abs=1e-4)
    assert abs(orthonormal(first)) == pytest.approx(abs(np.linalg.qr(first.T).Q.T), abs=1e-5)
    square = first @ first.T + np.eye(70)
    assert solve(square, second[0]) == pytest.approx(np.linalg.solve(square, second[0]))


def test_the_optimiser_and_the_critic_fit_features_that_overlap():
    chance = np.random.default_rng(1)
    features = chance.normal(size=(200, 8)) + 10 * chance.normal(size=(200, 1))
    truth = chance.normal(size=(3, 8))
    gram = features.T @ features / 200
    soap, critic = Soap(np.zeros(24), [(3, 8)], 0.1), LinearCritic(8)
    for _ in range(400):
        soap.step(((truth - soap.weights.reshape(3, 8)) @ gram).ravel(), [0.02], 0)
        critic.step((truth[0] - critic.weights) @ gram, gram)
    assert soap.average == pytest.approx(truth.ravel(), abs=0.05)
    assert critic.weights == pytest.approx(truth[0], abs=1e-4)


def test_selection_and_mutation_alone_learn_within_seconds():
    settings = {"seed": 1, "generations": 64, "turns": 60, "validation_games": 10}
    assert api.train("legion", "es", "run", **settings).test_score < 12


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


@pytest.mark.parametrize("seed", [6, 7, 8])
def test_no_start_freezes(seed):
    assert api.train("legion", "best", "run", seed=seed, rounds=1, hidden=16).test_score < 60
