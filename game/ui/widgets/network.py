"""A network lit up, from its inputs at the top to its outputs at the bottom."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from pygame import FRect

from ai.brains import BIAS, Network
from game.ui import layout, theme
from game.ui.canvas import Canvas, Point
from game.ui.theme import GOLD, MUTED, RAISED, SKY, TEXT, mix
from game.worlds.wiring import depths_of

_LINKS_DRAWN = 140  # those that push hardest


def draw_network(
    canvas: Canvas,
    area: FRect,
    brain: Network,
    signals: Sequence[float],
    groups: Sequence[tuple[str, int]],
    output_xs: Sequence[float],
) -> None:
    """`signals` is by node. `groups` names the runs of inputs, and gives their lengths."""
    ends, weights = _links_of(brain)
    row = layout.top(area, 18)
    whole = row.copy()
    points = [(0.0, 0.0)]
    slot = (row.w - 10 * (len(groups) - 1)) / brain.inputs
    for name, count in groups:
        group = layout.left(row, slot * count, 10)
        label = FRect(group.topleft, (canvas.measure(name, theme.LABEL)[0], group.h))
        label.centerx = group.centerx
        canvas.text(name, label.clamp(whole).center, theme.LABEL, MUTED, "center")
        points += [(cell.centerx, area.y + 6) for cell in layout.columns(group, count)]
    places: list[Point] = [*points, *_hidden_places(area, brain)]
    places += [(x, area.bottom - 10) for x in output_xs]

    # An idle link still shows faintly, so that the topology can be seen to grow.
    pushes = weights * (np.array(signals)[ends[:, 0]] + 0.02)
    strongest = np.abs(pushes).max(initial=1e-9)
    for index in np.argsort(np.abs(pushes))[-_LINKS_DRAWN:]:
        (source, target) = ends[index]
        push = pushes[index] / strongest
        colour = mix(RAISED, GOLD if push > 0 else SKY, abs(push) ** 0.7)
        if source == target:
            canvas.circle((places[source][0] + 9, places[source][1]), 8, colour, 1)
        else:
            canvas.line([places[source], places[target]], colour)
    radii = [min(max(slot / 2.4, 1.2), 5)] * brain.inputs
    radii += [min(7, area.w / max(brain.units, 1) / 2.2)] * brain.units + [7] * brain.outputs
    for point, radius, value in zip(places[1:], radii, signals[1:], strict=True):
        canvas.circle(point, radius, mix(theme.HOVER, TEXT, abs(value)))
    canvas.text("excites", (area.x, area.bottom - 22), theme.LABEL, GOLD)
    canvas.text("inhibits", (area.x, area.bottom - 8), theme.LABEL, SKY)


def draw_topology(canvas: Canvas, area: FRect, brain: Network) -> None:
    """Without signals or labels. Hidden units, which evolution may have added, stand out."""
    ends, weights = _links_of(brain)
    places: list[Point] = [(0, 0)]
    places += [(cell.centerx, area.y + 6) for cell in layout.columns(area, brain.inputs)]
    places += _hidden_places(area, brain)
    places += [(cell.centerx, area.bottom - 6) for cell in layout.columns(area, brain.outputs)]
    strongest = np.abs(weights).max(initial=1e-9)
    for index in np.argsort(np.abs(weights))[-_LINKS_DRAWN // 2 :]:
        (source, target) = ends[index]
        push = weights[index] / strongest
        colour = mix(RAISED, GOLD if push > 0 else SKY, 0.15 + 0.6 * abs(push))
        canvas.line([places[source], places[target]], colour)
    for node, point in enumerate(places[1:]):
        if node < brain.inputs:
            canvas.circle(point, min(area.w / brain.inputs / 2.4, 3), MUTED)
        elif node < brain.inputs + brain.units:
            canvas.circle(point, min(area.w / brain.units / 2.4, 5), TEXT)
        else:
            canvas.circle(point, min(area.w / brain.outputs / 2.4, 4), MUTED)


@functools.lru_cache(maxsize=2)
def _links_of(brain: Network) -> tuple[Any, Any]:
    """Their ends and weights, without the biases. A large network's are slow to list."""
    links = np.array([link for link in brain.links if link[0] != BIAS]).reshape(-1, 3)
    return links[:, :2].astype(int), links[:, 2]


def _hidden_places(area: FRect, brain: Network) -> list[Point]:
    depths = dict(enumerate(depths_of(brain)))
    gap = (area.h - 16) / (max(depths.values(), default=0) + 1)
    places = {}
    for depth in set(depths.values()):
        layer = [node for node in depths if depths[node] == depth]
        for node, cell in zip(layer, layout.columns(area, len(layer)), strict=True):
            places[node] = (cell.centerx, area.y + 6 + depth * gap)
    return [places[node] for node in depths]
