import numpy as np
import pytest

from ai.esp import Esp
from ai.settings import EspSettings

SIZES = [4, 4, 3]


def make(**settings):
    return Esp(EspSettings(**{"population": 200, **settings}), SIZES, key=1)


def test_each_neuron_plays_once_in_each_trial():
    esp = make()
    for trial in esp.networks(0, esp.size).reshape(3, 200, -1):
        for column in (0, 4, 8):
            assert sorted(trial[:, column]) == sorted(esp.pool[:, column])
        assert not np.array_equal(
            np.sort(trial[:, 0] + trial[:, 4]), np.sort(esp.pool[:, 0] + esp.pool[:, 4])
        )


def test_the_nominal_best_has_the_neurons_with_the_lowest_mean_cost():
    esp = make()
    pool, networks = esp.pool.copy(), esp.networks(0, esp.size)
    costs = np.random.default_rng(0).integers(0, 10**6, esp.size)
    expected = []
    for start, stop in ((0, 4), (4, 8), (8, 11)):
        means = [costs[networks[:, start] == neuron[start]].mean() for neuron in pool]
        expected += list(pool[np.argmin(means), start:stop])
    assert list(esp.tell(costs)) == expected


def test_without_mutation_the_best_neuron_survives_and_genes_come_from_parents():
    esp = make(mutation_chance=0)
    before = esp.pool.copy()
    best = esp.tell(np.arange(esp.size))
    assert (esp.pool[:, :4] == best[:4]).all(axis=1).any()
    assert all(set(esp.pool[:, gene]) < set(before[:, gene]) for gene in range(11))


def test_a_tenth_of_the_weights_mutate_by_a_fifth_either_way():
    esp = make(population=5000, initial_spread=0)
    esp.tell(np.zeros(esp.size, np.int64))
    steps = esp.pool[esp.pool != 0]
    assert len(steps) / esp.pool.size == pytest.approx(0.1, abs=0.005)
    assert np.abs(steps).mean() == pytest.approx(0.2, abs=0.01)
    assert steps.mean() == pytest.approx(0, abs=0.02)


def test_it_finds_a_target():
    esp, target = make(), np.linspace(-2, 2, 11)
    for _ in range(60):
        best = esp.tell(np.abs(esp.networks(0, esp.size) - target).sum(axis=1))
    assert np.abs(best - target).max() < 0.35
