"""The fruit task: the hidden table of rewards, and the stream of choices that agents make."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pygame
from pygame import FRect

from game.ui import layout, theme
from game.ui.canvas import Canvas, Point
from game.ui.controls import Control, Controls
from game.ui.views.foraging import editor
from game.ui.views.foraging.view import ForagingView, born_at, draw_reward, reward_colour
from game.ui.widgets import basic as widgets
from game.worlds.foraging.replay import ACTION, FRUIT, REWARD, scene_at
from game.worlds.foraging.settings import TYPES

_RECENT = 90  # ticks in each agent's strip
_SHADES = np.array([reward_colour(level / 8) for level in range(-8, 9)], np.uint8)
_LEGEND = (
    ("fruit-1", "Fruit", "One of three is shown at each tick."),
    ("robot", "Taster", "Bites, peels or cooks it, and learns from what that pays."),
)


def _parts(area: FRect) -> tuple[FRect, FRect, FRect]:
    """For the table, the stream and the strips."""
    rest = layout.inset(area, area.w * 0.035)
    return layout.top(rest, area.h * 0.35, 8), layout.top(rest, area.h * 0.27, 10), rest


def _strips(area: FRect, count: int) -> tuple[FRect, float]:
    """Where the agents' strips go, and the width that their pictures take on the right."""
    strips = _parts(area)[2]
    layout.top(strips, 22)
    strips.h = min(strips.h, 56 * count)
    return strips, layout.right(strips, min(max(strips.h / count, 16), 56), 4).w


class FruitView(ForagingView):
    aspect = 1.1
    steps_a_second = 5.0
    training_speed = 8
    sprite = "fruit-1"
    agent = "taster"
    action_names = ("bite", "peel", "cook")
    sensor_groups = (("grapes", 1), ("apple", 1), ("pear", 1))
    editor_height = 32.0

    def draw(
        self, canvas: Canvas, area: FRect, game: Any, time: float, selected: int | None
    ) -> None:
        canvas.box(area, theme.PANEL, 12)
        table, stream, rest = _parts(area)
        rows, tick = game.trace[selected or 0], math.ceil(time)
        self._draw_table(canvas, table, game, rows, tick)
        self._draw_stream(canvas, stream, rows, time, born_at(game, selected or 0))
        canvas.text(
            f"REWARDS OF THE LAST {_RECENT} TICKS",
            layout.top(rest, 18).midleft,
            theme.LABEL,
            theme.MUTED,
        )
        strips, size = _strips(area, len(game.trace))
        recent = game.trace[:, max(tick - _RECENT, 0) + 1 : tick + 1, REWARD]
        cells = np.full((_RECENT, len(recent), 3), theme.NIGHT, np.uint8)
        cells[_RECENT - recent.shape[1] :] = _SHADES[
            np.rint(recent.T.clip(-1, 1) * 8).astype(int) + 8
        ]
        for body in range(len(recent)):
            cells[: max(_RECENT - max(tick - born_at(game, body), 0), 0), body] = theme.NIGHT
        box = canvas.pixels(strips)
        canvas.surface.blit(
            pygame.transform.scale(pygame.surfarray.make_surface(cells), box.size), box
        )
        places = self.places(area, game, time)
        for body, place in enumerate(places):
            canvas.sprite("robot", place, size, self.colour(body), angle=180)
        if selected is not None:
            canvas.circle(places[selected], size * 0.55, theme.TEXT, 1.5)
        self.draw_births(canvas, places, size)

    def places(self, area: FRect, game: Any, time: float) -> list[Point]:
        count = len(game.trace)
        strips, size = _strips(area, count)
        return [
            (strips.right + 4 + size / 2, strips.y + strips.h * (n + 0.5) / count)
            for n in range(count)
        ]

    def draw_legend(self, ui: Controls, area: FRect) -> None:
        widgets.legend(ui, area, "The task", _LEGEND)
        widgets.heading(ui, area, "The catch")
        text = (
            "The taster never sees the table, and it changes. Shuffle it, and see the taster adapt."
        )
        widgets.note(ui, area, text)

    def draw_editor(
        self, ui: Controls, area: FRect, game: Any, time: float, edit: editor.Edit
    ) -> None:
        editor.draw_reward_buttons(
            ui, area, game.rules, scene_at(game.scenes, math.ceil(time)), edit
        )

    def handles(
        self, area: FRect, game: Any, time: float, edit: editor.Edit, click: Callable[[Point], None]
    ) -> list[Control]:
        return []

    def _draw_table(self, canvas: Canvas, area: FRect, game: Any, rows: Any, tick: int) -> None:
        rewards = scene_at(
            game.scenes, max(tick - 1, 0) if not game.rules.rewards else tick
        ).rewards
        heads = layout.columns(layout.top(area, 22), TYPES + 1)
        canvas.text("HIDDEN REWARDS", heads[0].midleft, theme.LABEL, theme.MUTED)
        for name, cell in zip(self.action_names, heads[1:], strict=True):
            canvas.text(name, cell.center, theme.STRONG, anchor="center")
        height = area.h / TYPES
        for fruit in range(TYPES):
            picture, *cells = layout.columns(layout.top(area, height), TYPES + 1)
            canvas.sprite(f"fruit-{fruit}", picture.center, height * 0.85)
            for action, cell in enumerate(cells):
                chosen = tick and (rows[tick - 1, FRUIT], rows[tick, ACTION]) == (fruit, action)
                canvas.box(layout.inset(cell, 2), theme.RAISED, 6, theme.TEXT if chosen else None)
                draw_reward(canvas, cell.center, rewards[fruit * TYPES + action], 1)

    def _draw_stream(self, canvas: Canvas, area: FRect, rows: Any, time: float, born: int) -> None:
        canvas.box(area, theme.MEADOW, 10)
        pitch, size = area.h * 0.58, area.h * 0.42
        belt = FRect(area.x, area.y + area.h * 0.5, area.w, area.h * 0.07)
        canvas.box(belt, (122, 96, 64), 0)
        with canvas.clipped(area.inflate(-8, 0)):
            for tick in range(max(int(time) - int(area.w / pitch), 0), math.ceil(time) + 1):
                x = area.right - 1.6 * pitch - (int(time) + theme.eased(time % 1) - tick) * pitch
                canvas.sprite(f"fruit-{int(rows[tick, FRUIT])}", (x, belt.y - size * 0.45), size)
                if born <= tick < time - 0.3:
                    name = self.action_names[int(rows[tick + 1, ACTION])]
                    canvas.text(
                        name, (x, area.y + area.h * 0.67), theme.LABEL, theme.NIGHT, "center"
                    )
                    draw_reward(canvas, (x, area.y + area.h * 0.86), rows[tick + 1, REWARD], 1)
