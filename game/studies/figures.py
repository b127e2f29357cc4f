"""A report's figures."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure

from ai.brains import Graph
from ai.compiled import Array
from game.figures.curves import number_plainly
from game.figures.network import draw_network
from game.figures.style import COLOURS, STYLE
from game.studies.statistics import band

_DASHES = ("-", "--", ":")
_MOST_DOTS = 200  # beside a box


class Curves(NamedTuple):
    across: Array
    runs: Array  # [run, point]


@mpl.rc_context(STYLE)
def box_plot(scores: Mapping[str, Sequence[float]], label: str, logarithmic: bool) -> Figure:
    """Each score is a dot too."""
    figure = Figure((9, 1 + 0.35 * len(scores)))
    axes, chance = figure.subplots(), np.random.default_rng(0)
    is_dotted = max(map(len, scores.values())) <= _MOST_DOTS
    axes.boxplot(
        list(scores.values()),
        tick_labels=list(scores),
        orientation="horizontal",
        showfliers=not is_dotted,
        widths=0.6,
    )
    for place, own in enumerate(scores.values() if is_dotted else (), 1):
        heights = place + chance.uniform(-0.2, 0.2, len(own))
        axes.scatter(own, heights, s=10, color=COLOURS[0], alpha=0.5, linewidths=0)
    axes.set(xlabel=label)
    if logarithmic and min(map(min, scores.values())) > 0:
        axes.set_xscale("log")
        number_plainly(axes.xaxis)
    axes.invert_yaxis()
    return figure


@mpl.rc_context(STYLE)
def lines(curves: Mapping[str, Curves], across: str, up: str, logarithmic: bool = False) -> Figure:
    """Each is a mean over runs, in the band of its 95% interval."""
    figure = Figure((9, 4))
    axes = figure.subplots()
    for index, (steps, runs) in enumerate(curves.values()):
        dashes, colour = divmod(index, len(COLOURS))
        mean, margin = band(runs)
        axes.plot(steps, mean, color=COLOURS[colour], linestyle=_DASHES[dashes % len(_DASHES)])
        low = np.maximum(mean - margin, mean / 10) if logarithmic else mean - margin
        axes.fill_between(steps, low, mean + margin, color=COLOURS[colour], alpha=0.18, linewidth=0)
    axes.set(xlabel=across, ylabel=up)
    if logarithmic:
        axes.set_yscale("log")
        number_plainly(axes.yaxis)
    figure.legend(axes.lines, list(curves), loc="outside right upper", frameon=False)
    return figure


@mpl.rc_context(STYLE)
def networks(brains: Mapping[str, Graph]) -> Figure:
    figure = _panels(len(brains))
    for axes, (label, brain) in zip(figure.axes, brains.items(), strict=True):
        draw_network(axes, brain)
        axes.set_title(label, fontsize=10)
    return figure


@mpl.rc_context(STYLE)
def median_runs(
    runs: Mapping[str, tuple[Sequence[float], Sequence[int]]], step: str, logarithmic: bool
) -> Figure:
    """Each has its champion's test score by step, and the steps at which validation improved."""
    figure = _panels(len(runs))
    for axes, (label, (scores, gains)) in zip(figure.axes, runs.items(), strict=True):
        axes.step(range(1, len(scores) + 1), scores, color=COLOURS[0], where="post")
        axes.vlines(gains, 0, 0.06, COLOURS[1], transform=axes.get_xaxis_transform())
        axes.set(xlabel=step, ylabel="test score")
        axes.set_title(label, fontsize=10)
        if logarithmic:
            axes.set_yscale("log")
            number_plainly(axes.yaxis)
    return figure


@mpl.rc_context(STYLE)
def episodes(traces: Mapping[str, tuple[int, Sequence[float], Sequence[float]]]) -> Figure:
    """Each has its length, and its rewards and learning rates over that time."""
    figure = _panels(len(traces))
    for axes, (label, (length, rewards, rates)) in zip(figure.axes, traces.items(), strict=True):
        ticks = np.linspace(0, length, len(rewards))
        axes.plot(ticks, rewards, color=COLOURS[0], linewidth=1)
        axes.plot(ticks, rates, color=COLOURS[1], linewidth=1)
        axes.set(xlabel="tick")
        axes.set_title(label, fontsize=10)
    names = ["reward", "learning rate"]
    figure.legend(figure.axes[0].lines, names, loc="outside upper right", ncols=2, frameon=False)
    return figure


def _panels(count: int) -> Figure:
    rows = -(-count // 3)
    figure = Figure((9, 2.4 * rows))
    for index in range(count):
        figure.add_subplot(rows, 3, index + 1)
    return figure
