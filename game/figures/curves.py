"""One run's curves."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from game.figures.style import COLOURS, STYLE, file_of, inline


class ShownFigure(Figure):
    """A notebook shows it, whether or not pyplot has been imported there."""

    def _repr_html_(self) -> str:
        return inline(file_of(self, "svg"))


@mpl.rc_context(STYLE)
def learning_curves(
    curves: Mapping[str, Sequence[float]], step: str, score: str, logarithmic: bool
) -> Figure:
    figure = ShownFigure((7, 3.5))
    axes = figure.subplots()
    for colour, (label, scores) in zip(COLOURS, curves.items(), strict=False):
        axes.plot(range(1, len(scores) + 1), scores, color=colour, label=label)
    axes.set(xlabel=step, ylabel=score)
    if logarithmic:
        axes.set_yscale("log")
        number_plainly(axes.yaxis)
    axes.legend(frameon=False)
    return figure


def number_plainly(axis: Any) -> None:
    """A log axis writes powers as mathematics, which is off so that users' labels stay text."""
    axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axis.set_major_formatter("{x:g}")
    axis.set_minor_formatter(NullFormatter())
