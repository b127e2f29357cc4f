"""Intervals and one-tailed Welch tests."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats

from game.training.evaluation import Evaluation

SIGNIFICANCE = 0.05


class Verdict(NamedTuple):
    word: str  # holds, fails or undecided
    p: float | None  # that of the claim


def mean_and_margin(scores: Sequence[float]) -> str:
    if not scores:
        return "no runs"
    sample = Evaluation(np.array(scores), 0)
    return f"{sample.mean:.3f}" + ("" if sample.margin is None else f" ± {sample.margin:.3f}")


def judge(better: Sequence[float], worse: Sequence[float], *, lower_is_better: bool) -> Verdict:
    """A claim fails only when its opposite is significant."""
    if min(len(better), len(worse)) < 2:
        return Verdict("undecided", None)
    moments = [
        m for side in (better, worse) for m in (np.mean(side), np.std(side, ddof=1), len(side))
    ]
    tail = "less" if lower_is_better else "greater"
    p = float(stats.ttest_ind_from_stats(*moments, equal_var=False, alternative=tail).pvalue)
    if math.isnan(p):
        return Verdict("undecided", None)
    return Verdict(
        "holds" if p < SIGNIFICANCE else "fails" if p > 1 - SIGNIFICANCE else "undecided", p
    )
