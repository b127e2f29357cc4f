"""Intervals, tests, effect sizes and ratings."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import optimize, special, stats

from ai.compiled import Array
from game.training.evaluation import Evaluation

SIGNIFICANCE = 0.05
RESAMPLES = 2000
_ELO = 400 / math.log(10)  # rating points for each unit of log odds


class Verdict(NamedTuple):
    word: str  # holds, fails or undecided
    p: float | None  # that of the claim


class Estimate(NamedTuple):
    value: float
    low: float  # of its 95% interval
    high: float


def mean_and_margin(scores: Sequence[float] | Array) -> str:
    if not len(scores):
        return "no runs"
    sample = Evaluation(np.array(scores), 0)
    return f"{sample.mean:.3f}" + ("" if sample.margin is None else f" ± {sample.margin:.3f}")


def band(curves: Array) -> tuple[Array, Array]:
    """Of [run, point]: the mean, and half the width of its 95% interval, which one run lacks."""
    if len(curves) < 2:
        return curves[0], np.zeros(curves.shape[1])
    errors = curves.std(axis=0, ddof=1) / math.sqrt(len(curves))
    return curves.mean(axis=0), stats.t.ppf(0.975, len(curves) - 1) * errors


def interquartile_mean(scores: Sequence[float]) -> Estimate:
    """The mean of the middle half (Agarwal and others, 2021), with a percentile bootstrap."""

    def middle(sample: Array, axis: int = -1) -> Array:
        return stats.trim_mean(sample, 0.25, axis=axis)

    value = float(middle(np.array(scores)))
    if len(set(scores)) < 2:
        return Estimate(value, value, value)
    found = stats.bootstrap(
        [scores], middle, n_resamples=RESAMPLES, method="percentile", rng=np.random.default_rng(0)
    )
    return Estimate(value, *map(float, found.confidence_interval))


def judge(better: Sequence[float], worse: Sequence[float], *, lower_is_better: bool) -> Verdict:
    """By a one-tailed Welch test. A claim fails only when its opposite is significant."""
    if min(len(better), len(worse)) < 2:
        return Verdict("undecided", None)
    moments = [
        m for side in (better, worse) for m in (np.mean(side), np.std(side, ddof=1), len(side))
    ]
    tail = "less" if lower_is_better else "greater"
    p = float(stats.ttest_ind_from_stats(*moments, equal_var=False, alternative=tail).pvalue)
    return Verdict("undecided", None) if math.isnan(p) else Verdict(_word_for(p, 1 - p), p)


def corrected(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """All the claims of a study, by Holm's method. Their opposites are corrected likewise."""
    ps = [0.5 if verdict.p is None else verdict.p for verdict in verdicts]
    pairs = zip(verdicts, holm(ps), holm([1 - p for p in ps]), strict=True)
    return [
        verdict if verdict.p is None else Verdict(_word_for(p, opposite), p)
        for verdict, p, opposite in pairs
    ]


def holm(ps: Sequence[float]) -> list[float]:
    """The adjusted p-values (Holm, 1979), in the same order."""
    order, adjusted = np.argsort(ps), np.empty(len(ps))
    scaled = np.take(ps, order) * np.arange(len(ps), 0, -1)
    adjusted[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return adjusted.tolist()


def hedges_g(first: Sequence[float], second: Sequence[float]) -> float | None:
    """The difference of the means, in pooled standard deviations, without a small sample's bias."""
    freedom = len(first) + len(second) - 2
    if min(len(first), len(second)) < 2:
        return None
    squares = sum(float(np.var(side)) * len(side) for side in (first, second))
    if not squares:
        return None
    correction = special.poch((freedom - 1) / 2, 0.5) / math.sqrt(freedom / 2)
    return float((np.mean(first) - np.mean(second)) / math.sqrt(squares / freedom) * correction)


def elo(wins: Array) -> Array:
    """The likeliest ratings (Bradley and Terry), with a mean of 0, from [winner, loser].

    A draw is half a win for each. Each pair gets one more, or a clean sweep would be infinite.
    """
    wins = wins + 0.5 * (1 - np.eye(len(wins)))

    def surprise(strengths: Array) -> tuple[float, Array]:
        gaps = strengths[:, None] - strengths
        upsets = wins * special.expit(-gaps)
        return -np.sum(wins * special.log_expit(gaps)), upsets.sum(axis=0) - upsets.sum(axis=1)

    found: Array = optimize.minimize(surprise, np.zeros(len(wins)), jac=True, method="L-BFGS-B").x
    return _ELO * (found - found.mean())


def _word_for(p: float, opposite: float) -> str:
    return "holds" if p < SIGNIFICANCE else "fails" if opposite < SIGNIFICANCE else "undecided"
