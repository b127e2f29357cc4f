import numpy as np
import pytest
from scipy import stats

from game.studies.statistics import (
    Verdict,
    band,
    corrected,
    elo,
    hedges_g,
    holm,
    interquartile_mean,
)

# Student's sleep data of 1908.
FIRST = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]
SECOND = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]


def test_hedges_g_is_scipys_t_scaled_and_unbiased():
    cohens_d = stats.ttest_ind(SECOND, FIRST).statistic * np.sqrt(2 / 10)
    assert cohens_d == pytest.approx(0.8322, abs=1e-4)
    assert hedges_g(SECOND, FIRST) == pytest.approx(cohens_d * (1 - 3 / (4 * 18 - 1)), rel=1e-3)
    assert hedges_g([1, 1], [1, 1]) is None


def test_holms_correction_by_hand_and_beside_scipys_milder_one():
    ps = [0.01, 0.04, 0.03, 0.005]
    assert holm(ps) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert all(stats.false_discovery_control(ps) <= holm(ps))
    assert holm([0.6, 0.7]) == [1, 1]
    words = [each.word for each in corrected([Verdict("", p) for p in (0.001, 0.04, 0.999, None)])]
    assert words[:3] == ["holds", "undecided", "fails"]


def test_the_interquartile_mean_ignores_outliers_and_its_interval_covers_the_truth():
    assert interquartile_mean([-500, 1, 2, 3, 4, 5, 6, 900]).value == 3.5
    samples = stats.norm.rvs(7, size=(60, 31), random_state=1)
    estimates = [interquartile_mean(sample.tolist()) for sample in samples]
    assert 52 <= sum(low < 7 < high for _, low, high in estimates) < 60


def test_a_band_is_scipys_interval():
    mean, margin = band(np.transpose([FIRST, SECOND]))
    interval = stats.ttest_1samp(SECOND, 0).confidence_interval()
    assert (mean[1] - margin[1], mean[1] + margin[1]) == pytest.approx(interval)


def test_ratings_are_found_again_from_the_wins_that_they_predict():
    ratings = np.array([-300, 100, 200])
    wins = 10**5 / (1 + 10 ** ((ratings - ratings[:, None]) / 400)) * (1 - np.eye(3))
    assert elo(wins) == pytest.approx(ratings, abs=0.1)
