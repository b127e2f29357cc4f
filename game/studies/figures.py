"""A report's figures, as SVG."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from ai.brains import BIAS, Graph

_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#222222")
_DASHES = ("-", "--", ":")
STYLE: Any = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "figure.constrained_layout.use": True,
}
Line = tuple[Sequence[float], Sequence[float]]


@mpl.rc_context(STYLE)
def box_plot(scores: Mapping[str, Sequence[float]], label: str, logarithmic: bool) -> str:
    axes = Figure((9, 1 + 0.35 * len(scores))).subplots()
    axes.boxplot(list(scores.values()), tick_labels=list(scores), orientation="horizontal")
    axes.set(xlabel=label)
    if logarithmic:
        axes.set_xscale("log")
        _number_plainly(axes.xaxis)
    axes.invert_yaxis()
    return _svg(axes.figure)


@mpl.rc_context(STYLE)
def lines(curves: Mapping[str, Line], across: str, up: str, logarithmic: bool = False) -> str:
    axes = Figure((9, 4)).subplots()
    for index, curve in enumerate(curves.values()):
        dashes, colour = divmod(index, len(_COLOURS))
        axes.plot(*curve, color=_COLOURS[colour], linestyle=_DASHES[dashes % len(_DASHES)])
    axes.set(xlabel=across, ylabel=up)
    if logarithmic:
        axes.set_yscale("log")
        _number_plainly(axes.yaxis)
    axes.figure.legend(axes.lines, list(curves), loc="outside right upper", frameon=False)
    return _svg(axes.figure)


@mpl.rc_context(STYLE)
def networks(brains: Mapping[str, Graph]) -> str:
    """Inputs at the top. Orange links excite, and blue ones inhibit."""
    figure = _panels(len(brains))
    for axes, (label, brain) in zip(figure.axes, brains.items(), strict=True):
        places = [(0.0, 0.0)] + [
            ((n + 0.5) / count, height + 0.15 * (n % 2) * (height == 0.45))
            for count, height in ((brain.inputs, 1), (brain.hidden, 0.45), (brain.outputs, 0))
            for n in range(count)
        ]
        for source, target, weight in brain.links:
            if source != BIAS:
                ends = np.transpose([places[source], places[target]])
                axes.plot(*ends, color=_COLOURS[weight > 0], linewidth=min(abs(weight), 3) / 2)
        axes.plot(*np.transpose(places[1:]), "o", color="#222222", markersize=4)
        axes.set_title(label, fontsize=10)
        axes.set_axis_off()
    return _svg(figure)


@mpl.rc_context(STYLE)
def median_runs(
    runs: Mapping[str, tuple[Sequence[float], Sequence[int]]], step: str, logarithmic: bool
) -> str:
    """Each has its champion's test score by step, and the steps at which validation improved."""
    figure = _panels(len(runs))
    for axes, (label, (scores, gains)) in zip(figure.axes, runs.items(), strict=True):
        axes.step(range(1, len(scores) + 1), scores, color=_COLOURS[0], where="post")
        axes.vlines(gains, 0, 0.06, _COLOURS[1], transform=axes.get_xaxis_transform())
        axes.set(xlabel=step, ylabel="test score")
        axes.set_title(label, fontsize=10)
        if logarithmic:
            axes.set_yscale("log")
            _number_plainly(axes.yaxis)
    return _svg(figure)


@mpl.rc_context(STYLE)
def episodes(traces: Mapping[str, tuple[int, Sequence[float], Sequence[float]]]) -> str:
    """Each has its length, and its rewards and learning rates over that time."""
    figure = _panels(len(traces))
    for axes, (label, (length, rewards, rates)) in zip(figure.axes, traces.items(), strict=True):
        ticks = np.linspace(0, length, len(rewards))
        axes.plot(ticks, rewards, color=_COLOURS[0], linewidth=1)
        axes.plot(ticks, rates, color=_COLOURS[1], linewidth=1)
        axes.set(xlabel="tick")
        axes.set_title(label, fontsize=10)
    names = ["reward", "learning rate"]
    figure.legend(figure.axes[0].lines, names, loc="outside upper right", ncols=2, frameon=False)
    return _svg(figure)


def _panels(count: int) -> Figure:
    rows = -(-count // 3)
    figure = Figure((9, 2.4 * rows))
    for index in range(count):
        figure.add_subplot(rows, 3, index + 1)
    return figure


def _number_plainly(axis: Any) -> None:
    """A log axis writes powers as mathematics, which is off so that users' labels stay text."""
    axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axis.set_major_formatter("{x:g}")
    axis.set_minor_formatter(NullFormatter())


def _svg(figure: Any) -> str:
    text = io.StringIO()
    figure.savefig(
        text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
    )
    return text.getvalue()[text.getvalue().index("<svg") :]
