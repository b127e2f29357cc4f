"""An outside task: the environment's own picture, and the network lit up below it."""

import itertools
from typing import Any

import numpy as np
import pygame
from pygame import FRect, Surface

from ai.brains import Script
from ai.interface import Choices
from game.ui import layout, theme
from game.ui.canvas import Canvas
from game.ui.controls import Controls
from game.ui.views.view import View
from game.ui.widgets import basic as widgets
from game.ui.widgets.network import draw_network

_MOST_LABELLED = 12  # actions; more share the row without figures
_LEGEND = (
    ("The picture", "The environment draws itself. One that cannot shows its numbers as bars."),
    (
        "The network",
        "What it observes enters at the top, and its choice comes out at the bottom. "
        "A link is brighter the harder it pushes.",
    ),
    ("The score", "The total reward of an episode. Higher is better."),
)


class ExternalView(View):
    aspect = 0.98
    sprite = "task"
    training_speed = 1

    def __init__(self) -> None:
        self._film: Any = None
        self._picture: tuple[object, Surface | None] = (None, None)

    def rate(self, game: Any) -> float:
        return game.ticks_a_second

    def draw(
        self, canvas: Canvas, area: FRect, game: Any, time: float, selected: int | None
    ) -> None:
        tick, rest = min(int(time), game.length), area.copy()
        has_network = hasattr(game, "brain") and not isinstance(game.brain, Script)
        self._draw_picture(
            canvas, layout.top(rest, area.h * 0.62, 8) if has_network else rest, game, tick
        )
        if has_network:
            canvas.box(rest, theme.PANEL, 10)
            _draw_activations(canvas, layout.inset(rest, 10), game, min(tick, game.length - 1))

    def facts(self, game: Any, step: int) -> list[tuple[str, str]]:
        return [("reward so far", f"{sum(tick.reward for tick in game.ticks[:step]):,.1f}")]

    def draw_marks(self, canvas: Canvas, area: FRect, game: Any) -> None:
        """The total reward as it grows or falls."""
        totals = list(itertools.accumulate((tick.reward for tick in game.ticks), initial=0))
        low, high = min(totals), max(totals)
        points = [
            (
                area.x + area.w * tick / game.length,
                area.bottom - area.h * (total - low) / (high - low or 1),
            )
            for tick, total in list(enumerate(totals))[:: 1 + game.length // 120]
        ]
        canvas.line(points, theme.FAINT)

    def draw_legend(self, ui: Controls, area: FRect) -> None:
        for title, text in _LEGEND:
            widgets.heading(ui, area, title)
            widgets.note(ui, area, text)

    def _draw_picture(self, canvas: Canvas, area: FRect, game: Any, tick: int) -> None:
        from game.worlds.external.film import Film

        if not self._film or not self._film.is_of(game):
            self._film = Film(game)
        key = (self._film, tick, canvas.pixels(area).size)
        if key != self._picture[0]:
            frame = self._film.frame(tick)
            self._picture = key, None if frame is None else _scaled(frame, canvas.pixels(area))
        canvas.box(area, theme.PANEL, 10)
        if picture := self._picture[1]:
            canvas.surface.blit(picture, picture.get_rect(center=canvas.pixels(area).center))
        else:
            _draw_bars(canvas, layout.inset(area, 16), self._film.scaled_observation)


def _scaled(frame: Any, room: pygame.Rect) -> Surface:
    size = frame.shape[1::-1]
    image = pygame.image.frombuffer(frame.tobytes(), size, "RGB")
    fitted = pygame.Rect((0, 0), size).fit(room.inflate(-8, -8))
    # A small frame is cells or pixel art, which smoothing would blur.
    scale = pygame.transform.scale if fitted.w >= 3 * size[0] else pygame.transform.smoothscale
    return scale(image, fitted.size)


def _draw_bars(canvas: Canvas, area: FRect, values: Any) -> None:
    canvas.text("WHAT IT OBSERVES", layout.top(area, 18, 6).midleft, theme.LABEL, theme.MUTED)
    shown = np.tanh(values[:100] / 2).tolist()
    for cell, value in zip(layout.columns(area, len(shown), 2), shown, strict=True):
        height = max(abs(value) * cell.h / 2, 1)
        bar = FRect(0, cell.centery - (height if value > 0 else 0), min(cell.w, 60), height)
        bar.centerx = cell.centerx
        canvas.box(bar, theme.GOLD if value > 0 else theme.SKY, 2)


def _draw_activations(canvas: Canvas, area: FRect, game: Any, tick: int) -> None:
    brain, (signals, ballots) = game.brain, game.activations[tick]
    actions, taken = brain.interface.actions, game.ticks[tick].action
    row = layout.bottom(area, 38, 2)
    label = f"{len(ballots)} views vote" if len(ballots) > 1 else "Actions"
    canvas.text(label, layout.left(row, 84).midleft, theme.LABEL, theme.MUTED)
    cells = layout.columns(row, brain.outputs, 4 if brain.outputs <= _MOST_LABELLED else 0)
    for output, (cell, vote) in enumerate(zip(cells, ballots.mean(axis=0).tolist(), strict=True)):
        if isinstance(actions, Choices):
            action = np.ravel(actions.action(output)).tolist()
            lit, name = action == taken, " ".join(map(str, action))
            figure = "ruled out" if vote < -2000 else f"{vote:.2f}"
        else:
            lit, name, figure = True, f"action {output + 1}", f"{taken[output]:+.2f}"
        box = layout.top(cell, 22)
        canvas.box(box, theme.GOLD if lit else theme.RAISED, 4)
        if brain.outputs <= _MOST_LABELLED:
            ink = theme.NIGHT if lit else theme.TEXT
            canvas.text(figure, box.center, theme.LABEL, ink, "center", box.w)
            canvas.text(name, cell.center, theme.SMALL, theme.MUTED, "center", cell.w)
    groups, xs = [("what it observes", brain.inputs)], [cell.centerx for cell in cells]
    draw_network(canvas, area, brain, np.tanh(signals).tolist(), groups, xs)
