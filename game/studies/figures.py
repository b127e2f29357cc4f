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
    rows = -(-len(brains) // 3)
    figure = Figure((9, 2 * rows))
    for index, (label, brain) in enumerate(brains.items(), 1):
        axes = figure.add_subplot(rows, 3, index)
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
