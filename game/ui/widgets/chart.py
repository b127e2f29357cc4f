"""Curves over a run's steps."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from pygame import FRect

from game.ui import layout, theme
from game.ui.canvas import Canvas, Point
from game.ui.theme import Colour

POINTS = 200  # of a curve, at most
_MARKS, _NAMED_MARKS = 40, 3  # the latest that are drawn, and that are labelled
LEFT, MARGINS = 36, 58  # around the plot: on its left, and on both sides together


class Curve(NamedTuple):
    label: str
    colour: Colour
    points: Sequence[Point]
    width: float = 1


def thinned(rows: Sequence[Sequence[Any]], column: int) -> list[Point]:
    """Evenly spread points of a column, the first and last among them."""
    count = len(rows)
    picks = {(count - 1) * index // (POINTS - 1) for index in range(POINTS if count else 0)}
    return [(pick + 1, rows[pick][column]) for pick in sorted(picks)]


def draw_chart(
    canvas: Canvas,
    area: FRect,
    curves: Sequence[Curve],
    steps: int,
    marks: Sequence[tuple[int, str]],
    species: Sequence[Sequence[tuple[int, int]]],
    *,
    logarithmic: bool,
) -> float:
    """The first `steps` of each curve. A mark is a step and a word on what changed there.

    Returns the step at the right end of the axis.
    """
    _draw_key(canvas, area, curves)
    across = _even_ticks(0, steps)
    if species:
        band = layout.bottom(area, 62, 2)
        canvas.text("SPECIES", layout.top(band, 18, 2).midleft, theme.LABEL, theme.MUTED)
        _draw_species(
            canvas,
            FRect(band.x + LEFT, band.y, (band.w - MARGINS) * len(species) / across[-1], band.h),
            species,
        )
    plot = FRect(area.x + LEFT, area.y + 12, area.w - MARGINS, area.h - 34)
    shown = [[point for point in curve.points if point[0] <= across[-1]] for curve in curves]
    values = [value for points in shown for _, value in points]
    warp = (lambda value: math.log(max(value, 0.01))) if logarithmic else float
    low, high = (min(values), max(values)) if values else (2, 100) if logarithmic else (0, 1)
    if all(isinstance(value, int) for value in values):
        high = max(high, low + 5)
    up = _log_ticks(low, high) if logarithmic else _even_ticks(low, high)
    bottom = warp(up[0])
    height = warp(up[-1]) - warp(up[0])

    def place(step: float, value: float) -> Point:
        share = min(max((warp(value) - bottom) / height, 0), 1)
        return plot.x + plot.w * step / across[-1], plot.bottom - plot.h * share

    for value in up:
        y = place(0, value)[1]
        canvas.box(FRect(plot.x, y, plot.w, 1), theme.RAISED, 0)
        canvas.text(f"{value:g}", (plot.x - 6, y), theme.SMALL, theme.MUTED, "midright")
    for step in across:
        x = place(step, up[0])[0]
        canvas.text(f"{step:,.0f}", (x, plot.bottom + 12), theme.SMALL, theme.MUTED, "center")
    for step, _ in marks[-_MARKS:]:
        canvas.box(FRect(place(step, 1)[0], plot.y, 1, plot.h), theme.EMBER, 0)
    for curve, points in zip(curves, shown, strict=True):
        canvas.line([place(*point) for point in points], curve.colour, curve.width)
        if len(points) == 1:
            canvas.circle(place(*points[0]), 2 * curve.width, curve.colour)
    for index, (step, word) in enumerate(marks[-_NAMED_MARKS:]):
        _draw_flag(canvas, plot, (place(step, 1)[0], plot.y + 19 * index), word)
    return across[-1]


def _draw_flag(canvas: Canvas, plot: FRect, point: Point, word: str) -> None:
    """A label that flies from its mark, to the left if there is room."""
    flag = FRect(point, (min(canvas.measure(word, theme.LABEL)[0] + 10, plot.w / 2), 17))
    if flag.x - flag.w > plot.x:
        flag.right = flag.x + 1
    canvas.box(flag, theme.EMBER, 0)
    canvas.text(word, flag.center, theme.LABEL, theme.NIGHT, "center", flag.w - 4)


def _draw_species(
    canvas: Canvas, area: FRect, species: Sequence[Sequence[tuple[int, int]]]
) -> None:
    band = canvas.pixels(area)
    count = min(len(species), POINTS // 2)
    for index in range(count):
        sizes = species[index * len(species) // count]
        above = 0
        left, right = (band.x + band.w * edge // count for edge in (index, index + 1))
        unit = band.h / max(sum(size for _, size in sizes), 1)
        for number, size in sizes:
            top = int(above * unit)
            above = above + size
            strip = left, band.y + top, right - left, int(above * unit) - top
            canvas.surface.fill(theme.species_colour(number), strip)


def _draw_key(canvas: Canvas, area: FRect, curves: Sequence[Curve]) -> None:
    row = FRect()
    for curve in reversed([curve for curve in curves if curve.label]):
        width = canvas.measure(curve.label, theme.SMALL)[0]
        if row.w < width + 20:
            row = layout.top(area, 19)
        canvas.box(layout.left(row, 14, 5).inflate(0, 3 - row.h), curve.colour, 1)
        canvas.text(curve.label, layout.left(row, width, 12).midleft, theme.SMALL, theme.MUTED)


def _round_numbers(around: float, count: int) -> list[float]:
    power = math.floor(math.log10(around))
    return [
        digit * 10.0**exponent for exponent in range(power, power + count) for digit in (1, 2, 5)
    ]


def _even_ticks(low: float, high: float) -> list[float]:
    span = max(high - low, 0.05)
    gap = next(gap for gap in _round_numbers(span / 5, 2) if gap >= span / 5)
    first = math.floor(low / gap)
    return [
        round(index * gap, 9) for index in range(first, max(math.ceil(high / gap), first + 1) + 1)
    ]


def _log_ticks(low: float, high: float) -> list[float]:
    low = max(low, 0.01)
    ticks = _round_numbers(low, 8)
    first = max(index for index, tick in enumerate(ticks) if tick <= low or not index)
    last = next((index for index, tick in enumerate(ticks) if tick >= high), len(ticks) - 1)
    return ticks[first : max(last, first + 1) + 1]
