"""A drawing of a network, from its inputs on the left to its outputs on the right."""

from collections.abc import Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from ai.brains import BIAS, Network
from game.figures.style import COLOURS, STYLE
from game.worlds.wiring import depths_of

MOST_LINKS = 400  # the strongest are drawn
_MOST_NAMES = 48


@mpl.rc_context(STYLE)
def network_figure(
    brain: Network, title: str, inputs: Sequence[str] = (), outputs: Sequence[str] = ()
) -> Figure:
    """With the names of its inputs and outputs, if they are known and few."""
    names = [each if len(each) <= _MOST_NAMES else () for each in (inputs, outputs)]
    figure = Figure((7.5, max(3.2, 1 + 0.14 * max(map(len, names)))))
    axes = figure.subplots()
    places = draw_network(axes, brain)
    for (x, y), name in zip(places[1:], names[0], strict=False):
        axes.text(x - 0.02, y, name, ha="right", va="center", fontsize=7)
    for (x, y), name in zip(places[-brain.outputs :], names[1], strict=False):
        axes.text(x + 0.02, y, name, va="center", fontsize=8)
    links = sum(source != BIAS for source, _, _ in brain.links)
    shown = f"The strongest {MOST_LINKS} of its {links:,} links are shown. " * (links > MOST_LINKS)
    axes.set_title(title, fontsize=10)
    figure.supxlabel(f"{shown}Orange links excite, and blue ones inhibit.", fontsize=8)
    return figure


def draw_network(axes: Any, brain: Network) -> Any:
    """Returns each node's place."""
    depths = depths_of(brain)
    last = max(depths, default=0) + 1
    columns = np.array([-1, *[0] * brain.inputs, *depths, *[last] * brain.outputs])
    places = np.zeros((len(columns), 2))
    for column in range(last + 1):
        count = np.sum(columns == column)
        places[columns == column, 0] = column / last
        places[columns == column, 1] = 1 - (np.arange(count) + 0.5) / max(count, 1)
    links = np.array([link for link in brain.links if link[0] != BIAS]).reshape(-1, 3)
    links = links[np.argsort(np.abs(links[:, 2]), kind="stable")[-MOST_LINKS:]]
    strengths = np.abs(links[:, 2]) / np.abs(links[:, 2]).max(initial=1e-9)
    colours = [COLOURS[weight > 0] for weight in links[:, 2].tolist()]
    ends = places[links[:, :2].astype(int)]
    axes.add_collection(
        LineCollection(list(ends), colors=colours, linewidths=0.1 + 1.4 * strengths, alpha=0.65)
    )
    sizes = np.clip(600 / np.bincount(columns[1:])[columns[1:]], 2, 30)
    axes.scatter(*places[1:].T, s=sizes, color=COLOURS[-1], zorder=3)
    axes.set(xlim=(-0.02, 1.02), ylim=(0, 1))
    axes.set_axis_off()
    return places
