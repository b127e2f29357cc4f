import numpy as np
import pytest

from ai.cma_es import CmaEs
from ai.settings import CmaSettings, SettingGroups
from ai.task import Spaces


def search(fitness, generations, **settings):
    """Each generation's candidate."""
    method, found = CmaEs(None, Spaces(3, 1), SettingGroups([CmaSettings(**settings)]), 1), []
    for method.generation in range(generations):
        method.tell(fitness(method.ask(0, method.size).rows))
        found.append(method.nominate())
    return found


def test_it_finds_the_bottom_of_a_narrow_valley():
    bottom, steepness = np.array([1, -2, 3, 0.5]), np.array([1, 10, 100, 1000])
    found = search(lambda rows: -((rows - bottom) ** 2) @ steepness, 50, hidden=0)
    assert found[-1].weights == pytest.approx(bottom, abs=0.01)


def test_a_search_that_stalls_starts_over_with_the_other_size():
    found = search(lambda rows: np.zeros(len(rows)), 20, patience=2, hidden=5)
    assert [network.units for network in found] == [0] * 4 + [5] * 12 + [0] * 4


def test_mutations_shrink_beside_the_weights_where_only_their_direction_counts():
    def alignment(rows):
        return rows[:, 0] / np.linalg.norm(rows, axis=1)

    found = search(alignment, 40, hidden=0, population=256)
    assert alignment(np.array([found[-1].weights]))[0] > 0.999
