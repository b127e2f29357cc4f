import math
from types import SimpleNamespace

import numpy as np
import pytest
from msgspec.structs import replace
from neat.nn import FeedForwardNetwork, RecurrentNetwork

from ai.brains import Graph
from ai.compiled import kernel
from ai.genomes import Breeder
from ai.graph import Net, learned_graph
from ai.policies import act
from ai.q_learning import make_learners
from ai.settings import Adaptation, NeatSettings, QSettings, Voting
from ai.symmetry import Symmetry
from game.worlds.foraging import robots
from game.worlds.foraging.episode import reset_agents

GROWING = NeatSettings(add_node=0.4, add_link=0.9, mutation_size=0.1)


@kernel
def step(policy, sensors, reward, key):
    return act(policy, 0, sensors, reward, key)


def evolved(shape, births, seed):
    breeder = Breeder(GROWING, shape, biased=True)
    breeder.config.add_activation("logistic", lambda x: 1 / (1 + math.exp(-x)))
    genomes = [breeder.create(seed)]
    for serial in range(1, births):
        genomes.append(breeder.breed(genomes[-1], genomes[serial // 2], serial, seed + serial))
    return breeder, genomes[-1]


def learner(brain, symmetry=None, vote="none"):
    policy = make_learners([brain], symmetry or Symmetry.plain(brain.inputs, brain.outputs), False)
    reset_agents(policy, 0, 1)
    return policy.voting_by(Voting(vote))


def weights_of(graphs, network, brain):
    return learned_graph(graphs, network, brain).weights


def plain_outputs(brain, inputs):
    values = [1.0, *inputs]
    first_output = len(values) + brain.hidden
    for node in range(len(values), first_output + brain.outputs):
        total = sum(weight * values[a] for a, b, weight in brain.links if b == node)
        linear = brain.q.outputs == "linear" and node >= first_output
        values.append(total if linear else 1 / (1 + math.exp(-total)))
    return values[-brain.outputs :]


@pytest.mark.parametrize("recurrent", [False, True])
@pytest.mark.parametrize("births", [1, 12, 90])
def test_compiled_networks_agree_with_neat_pythons(births, recurrent):
    for seed in range(0, 5000, 1000):
        breeder, genome = evolved(Graph(5, 0, 3, recurrent=recurrent), births, seed)
        brain, kind = breeder.express(genome), RecurrentNetwork if recurrent else FeedForwardNetwork
        theirs = kind.create(genome, SimpleNamespace(genome_config=breeder.config))
        ours = Net(brain)
        for inputs in np.random.default_rng(seed).uniform(-2, 2, (12, 5)).tolist():
            assert ours(inputs) == pytest.approx(theirs.activate(inputs), abs=1e-4)
        if births == 90:
            assert brain.hidden > 16
            assert any(source >= target for source, target, _ in brain.links) == recurrent


@pytest.mark.parametrize("outputs", ["logistic", "linear"])
@pytest.mark.parametrize("gamma", [0, 0.4])
def test_a_learning_step_follows_the_numerical_gradient(outputs, gamma):
    q = QSettings(gamma=gamma, error_discount=1, outputs=outputs)
    breeder, genome = evolved(Graph(4, 0, 3, q=q), 40, 1)
    brain, (before, after) = breeder.express(genome), np.float32([[0.2, 1, 0, 0.7], [1, 0, 0.5, 0]])
    policy = learner(brain)
    action = step(policy, before, 0.5, 1)
    step(policy, after, 0.9, 2)
    target = (1 - gamma) * 0.9 + gamma * max(plain_outputs(brain, after.tolist()))

    def loss(index, nudge):
        links = [(a, b, w + nudge * (i == index)) for i, (a, b, w) in enumerate(brain.links)]
        return (
            target - plain_outputs(replace(brain, links=links), before.tolist())[action]
        ) ** 2 / 2

    slopes = [(loss(i, 1e-5) - loss(i, -1e-5)) / 2e-5 for i in range(len(brain.links))]
    moved = np.subtract(weights_of(policy.graphs, 0, brain), [link[2] for link in brain.links])
    assert brain.hidden > 8
    assert np.count_nonzero(np.abs(slopes) > 1e-4) > 10
    assert moved == pytest.approx(-0.5 * np.array(slopes), abs=2e-5)


def test_the_discount_halves_the_error_at_each_link_back():
    def moves(discount):
        links = ((1, 2, 0.5), (2, 3, 0.5), (3, 4, 0.5))
        brain = Graph(1, 2, 1, links, q=QSettings(error_discount=discount))
        policy = learner(brain)
        for _ in range(2):
            step(policy, np.float32([1]), 1.0, 1)
        return np.array(weights_of(policy.graphs, 0, brain)) - 0.5

    assert moves(0.5) / moves(1) == pytest.approx([0.25, 0.5, 1], rel=1e-2)


def rates_after(rewards, epsilon=0, **adaptation):
    policy = learner(
        Graph(1, 0, 2, q=QSettings(epsilon=epsilon), adaptation=Adaptation(**adaptation))
    )
    rates = []
    for tick, reward in enumerate([0.5, *rewards]):
        step(policy, np.float32([1]), float(reward), tick)
        rates.append(policy.rates[0])
    return rates


def test_the_learning_rate_follows_the_papers_formula_after_greedy_actions_only():
    rewards, expected = [1, 1, 0, 0.5], [0.5]
    for reward in rewards:
        expected.append(0.5 * (1 + (1 - 0.9) * (expected[-1] / 0.5 - 1) - 0.9 * reward))
    assert expected == pytest.approx([0.5, 0.05, 0.005, 0.4505, 0.27005])
    assert rates_after(rewards) == pytest.approx(expected)
    assert rates_after(rewards, epsilon=1) == [0.5] * 5


def test_a_learned_reward_model_ranks_a_reward_among_those_seen():
    rates = rates_after([0.6, 0.6, 0.6, 0.1], capriciousness=1, reward_model="learned")
    assert rates == [0.5, 0, 0, 0, 0.5 * (1 - 1 / 4)]


def test_rehearsing_one_step_equals_learning_it_again():
    def weight(rehearsals, ticks):
        brain = Graph(1, 0, 1, ((1, 2, 0.0),), q=QSettings(rehearsals=rehearsals))
        policy = learner(brain)
        for tick in range(ticks):
            step(policy, np.float32([1]), 1.0, tick)
        return weights_of(policy.graphs, 0, brain)

    assert weight(rehearsals=3, ticks=2) == weight(rehearsals=0, ticks=5) != weight(0, 2)


@pytest.mark.parametrize(
    "shape", [Graph(12, 0, 2), Graph(12, 0, 4), Graph(12, 0, 2, recurrent=True)], ids=str
)
@pytest.mark.parametrize("vote", ["cvb", "dvb", "none"])
def test_a_voting_robot_is_perfectly_symmetric(shape, vote):
    breeder, genome = evolved(shape, 30, 2)
    plain, mirrored = (learner(breeder.express(genome), robots.SYMMETRY, vote) for _ in "ab")
    same = []
    for sensors in np.random.default_rng(0).random((20, 13), np.float32):
        step(plain, sensors, 0.5, 0)
        step(mirrored, sensors[[2, 1, 0, 3, 6, 5, 4, 7, 10, 9, 8, 11, 12]], 0.5, 0)
        same.append(list(plain.totals[:4]) == list(mirrored.totals[[0, 2, 1, 3]]))
    assert all(same) == (vote != "none")
