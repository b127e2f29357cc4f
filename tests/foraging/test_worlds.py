import itertools
import math

import numpy as np
import pytest

from ai.brains import Graph, Script
from ai.settings import Voting
from game.storage.agents import open_agent
from game.worlds.foraging.match import Match
from game.worlds.foraging.replay import ACTION, FRUIT, REWARD, scene_at
from game.worlds.foraging.settings import FruitRules, RobotRules
from game.worlds.foraging.simulation import Simulation
from tests.makers import scores

OFF, SCRIPT = Voting("none"), Script("scripted")
LEARNER = open_agent("robots:rtneat-qwalr").network


def plain_sensors(x, y, heading, bushes):
    sensors = [0.0] * 12
    for bush_x, bush_y, kind in bushes:
        distance = math.dist((x, y), (bush_x, bush_y))
        bearing = (
            math.degrees(math.atan2(bush_y - y, bush_x - x)) - 11.25 * heading + 180
        ) % 360 - 180
        for radar, (low, high) in enumerate([(5.625, 45), (-5.625, 5.625), (-45, -5.625)]):
            if low <= bearing <= high:
                closeness = 1 - distance / math.hypot(100, 100)
                sensors[4 * kind + radar] = max(sensors[4 * kind + radar], closeness)
        if distance <= 8:
            sensors[4 * kind + 3] = 1.0
    return sensors


@pytest.mark.parametrize("key", range(4))
def test_robots_sense_move_and_earn_as_in_a_plain_oracle(key):
    simulation = Simulation(RobotRules(), OFF, [LEARNER])
    simulation.begin(key)
    x, y, heading = simulation.trace[0, 0, :3]
    assert (x, y) == (50, 50)
    for tick in range(1000):
        simulation.live_to(tick + 1)
        scene, row = scene_at(simulation.scenes, tick), simulation.trace[0, tick + 1]
        assert simulation.look_inside(0)[1][1:13] == pytest.approx(
            plain_sensors(x, y, heading, scene.bushes), abs=1e-6
        )
        turn, pace = {0: (0, 0), 1: (-1, 1), 2: (1, 1), 3: (0, 2)}[row[ACTION]]
        heading = (heading + turn) % 32
        x = np.clip(x + pace * math.cos(math.radians(11.25 * heading)), 0, 100)
        y = np.clip(y + pace * math.sin(math.radians(11.25 * heading)), 0, 100)
        paid = [scene.rewards[kind] for *at, kind in scene.bushes if math.dist(at, (x, y)) <= 8]
        assert [*row[:3], row[REWARD]] == pytest.approx([x, y, heading, sum(paid)], abs=1e-5)


def test_each_episode_has_separate_bushes_and_rewards_that_really_change():
    for key in range(40):
        scenes = Match(RobotRules(), OFF, SCRIPT, key).scenes
        assert [scene.tick for scene in scenes] == [0, 400, 700]
        assert all(sorted(scene.rewards) == [-2, 1, 2] for scene in scenes)
        assert scenes[0].rewards != scenes[1].rewards != scenes[2].rewards
        pairs = itertools.combinations(scenes[0].bushes, 2)
        assert all(math.dist(a[:2], b[:2]) > 16 for a, b in pairs)


@pytest.mark.parametrize("schedule", ["cycle", "fresh"])
def test_fruit_pays_by_tables_that_repeat_only_in_a_cycle(schedule):
    first, second = (Match(FruitRules(schedule), OFF, SCRIPT, key) for key in (1, 2))
    assert (first.scenes == second.scenes) == (schedule == "cycle")
    assert [scene.tick for scene in first.scenes] == [0, 180, 360]
    first.play_to(540)
    for tick, (before, after) in enumerate(itertools.pairwise(first.trace[0])):
        table = np.reshape(scene_at(first.scenes, tick).rewards, (3, 3))
        assert np.sort(table).tolist() == [[-1, 0, 1]] * 3
        assert after[REWARD] == table[int(before[FRUIT]), int(after[ACTION])]


def test_regular_fruit_comes_in_turn():
    match = Match(FruitRules(order="regular"), OFF, SCRIPT, 1)
    match.play_to(6)
    assert list(match.trace[0, :7, FRUIT]) == [0, 1, 2, 0, 1, 2, 0]


def test_the_scripts_discover_the_rewards():
    keys = np.arange(300)
    assert scores(FruitRules("fresh"), OFF, SCRIPT, keys).mean() == pytest.approx(0.975, abs=0.002)
    assert scores(RobotRules(), OFF, SCRIPT, keys).mean() > 1.7


def test_noise_has_its_deviation():
    match = Match(FruitRules(rewards=(0.0,) * 9, noise=0.5), OFF, SCRIPT, 1)
    match.play_to(540)
    assert match.trace[0, 1:, REWARD].std() == pytest.approx(0.5, abs=0.05)


def test_a_match_wound_back_lives_its_edits_again():
    match, pinned = Match(RobotRules(), OFF, LEARNER, 5), RobotRules(rewards=(2.0, 2.0, 2.0))
    plain = match.replay()
    assert plain.score == scores(RobotRules(), OFF, LEARNER, np.array([5]))[0]
    match.revise(pinned, OFF, 300)
    edited = match.replay()
    assert edited.ticks[:300] == plain.ticks[:300]
    assert {tick.reward for tick in edited.ticks[300:]} == {0, 2}
    match.play_to(10)
    assert match.replay() == edited


def test_a_larger_newcomer_leaves_the_others_lives_unchanged():
    def lived(newcomer):
        simulation = Simulation(RobotRules(), OFF, [LEARNER, LEARNER])
        simulation.begin(1)
        simulation.live_to(200)
        simulation.adopt(0, newcomer)
        simulation.live_to(400)
        return simulation.trace[1].tolist()

    assert lived(Graph(12, 30, 4, q=LEARNER.q, adaptation=LEARNER.adaptation)) == lived(LEARNER)


def test_robots_on_a_cycle_meet_the_same_rewards_in_every_field(command):
    def scenes(key, **rules):
        return open_agent("robots:scripted").changed(rules).match(key).scenes

    cycled = [scenes(key, schedule="cycle", cycle_seed=3) for key in range(6)]
    assert len({str([scene.rewards for scene in each]) for each in cycled}) == 1
    assert len({str(each[0].bushes) for each in cycled}) == 6
    assert len({str(scenes(key)[0].rewards) for key in range(6)}) > 1
    flags = ["--method", "q", "--schedule", "cycle", "--episodes", 2, "--seed", 8, "--out", "run"]
    assert "fresh_test_score" in command("train", "robots", *flags)
    assert open_agent("run").rules.cycle_seed == 8
