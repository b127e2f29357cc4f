"""The robots' field: bushes that show what they pay, and robots with radar cones and trails."""

import functools
import math
import random
from collections.abc import Callable
from typing import Any

import pygame
from pygame import FRect, Surface, Vector2

from game.ui import layout, theme
from game.ui.canvas import Canvas, Point
from game.ui.controls import Control, Controls
from game.ui.theme import MEADOW
from game.ui.views.foraging import editor
from game.ui.views.foraging.view import ForagingView, draw_reward, reward_colour
from game.ui.widgets import basic as widgets
from game.worlds.foraging.replay import HEADING, HEADINGS, RATE, X, Y, scene_at

_WALL = 0.03  # of the stage's width
_TRAIL_TICKS = 26
_RADAR_EDGES = (-45, -5.625, 5.625, 45)
_LEGEND = (
    ("robot", "Robot", "Two wheels, and three radars for each type of bush."),
    ("bush-0", "Bush", "Pays, or costs, its number for each tick inside its ring."),
    ("halo", "Glow", "The learning rate. It jumps when the rewards turn bad."),
)


def _ground(area: FRect) -> FRect:
    return layout.inset(area, area.w * _WALL)


def _on_screen(area: FRect, size: float, spots: Any) -> Any:
    """An array whose last axis starts with x and y, as points."""
    ground = _ground(area)
    return spots[..., [X, Y]] * (ground.w / size, -ground.h / size) + ground.bottomleft


@functools.lru_cache(maxsize=4)
def _meadow(size: Point, scale: float) -> Canvas:
    pixels = (max(math.ceil(size[0] * scale), 1), max(math.ceil(size[1] * scale), 1))
    canvas, chance = Canvas(Surface(pixels), scale), random.Random(1)
    canvas.surface.fill(theme.NIGHT)
    canvas.box(canvas.area, (66, 56, 42), 12)
    canvas.box(layout.inset(canvas.area, 4), MEADOW, 9, (122, 128, 78))
    ground = _ground(canvas.area)
    for stripe in layout.columns(ground, 12)[::2]:
        canvas.box(stripe, theme.mix(MEADOW, theme.TEXT, 0.1), 0)
    for _ in range(70):
        x, y = chance.uniform(ground.left, ground.right), chance.uniform(ground.top, ground.bottom)
        canvas.line([(x - 2, y - 4), (x, y), (x + 2, y - 5)], theme.mix(MEADOW, theme.NIGHT, 0.16))
    return canvas


class RobotsView(ForagingView):
    sprite = "bush-0"
    agent = "robot"
    action_names = ("stop", "right", "left", "ahead")
    sensor_groups = tuple((name, 4) for name in editor.BUSH_NAMES)
    editor_height = 70.0

    def draw(
        self, canvas: Canvas, area: FRect, game: Any, time: float, selected: int | None
    ) -> None:
        scene, rules = scene_at(game.scenes, math.ceil(time)), game.rules
        unit, places = _ground(area).w / rules.size, self.places(area, game, time)
        centres = [self._bush_place(area, rules, bush) for bush in scene.bushes]
        size = min(max(unit * 8.5, 22), 64) * (0.7 if len(places) > 60 else 1)
        canvas.paste(_meadow(area.size, canvas.scale), area.topleft)
        with canvas.clipped(layout.inset(area, 5)):
            for centre, (_, _, kind) in zip(centres, scene.bushes, strict=True):
                colour = reward_colour(scene.rewards[kind] / rules.MOST_REWARD)
                canvas.sprite("halo", centre, min(2.08 * rules.reach * unit, 2 * area.w), colour)
                canvas.sprite(f"bush-{kind}", centre, self._bush_size(area, rules))
            for (x, y), (_, _, kind) in zip(centres, scene.bushes, strict=True):
                tag = (x, max(y - self._bush_size(area, rules) * 0.62, area.y + 12))
                draw_reward(canvas, tag, scene.rewards[kind], rules.MOST_REWARD)
            focus = 0 if len(places) == 1 else selected
            rows = game.trace[:, math.ceil(time)]
            angles = (rows[:, HEADING] * 360 / HEADINGS).tolist()
            if focus is not None:
                _draw_radars(canvas, area, places[focus], angles[focus])
            self._draw_trails(canvas, area, game, time, places)
            for body, (place, rate) in enumerate(zip(places, rows[:, RATE].tolist(), strict=True)):
                if rate > 0.27:  # above that of a robot which earns nothing
                    canvas.sprite("halo", place, size, theme.BRIGHT_GOLD, min(5 * (rate - 0.25), 1))
                canvas.sprite("robot", place, size, self.colour(body), angle=angles[body])
            if selected is not None:
                canvas.circle(places[selected], size * 0.55, theme.NIGHT, 2)
            self.draw_births(canvas, places, size)

    def places(self, area: FRect, game: Any, time: float) -> list[Point]:
        before, after = game.trace[:, int(time)], game.trace[:, math.ceil(time)]
        return _on_screen(area, game.rules.size, before + (after - before) * (time % 1)).tolist()

    def draw_legend(self, ui: Controls, area: FRect) -> None:
        widgets.legend(ui, area, "The field", _LEGEND)
        widgets.heading(ui, area, "The catch")
        text = "A robot never sees the numbers, and they change. Shuffle them, and see it adapt."
        widgets.note(ui, area, text)

    def draw_editor(
        self, ui: Controls, area: FRect, game: Any, time: float, edit: editor.Edit
    ) -> None:
        scene = scene_at(game.scenes, math.ceil(time))
        editor.draw_bush_controls(ui, layout.top(area, 32, 6), game.rules, scene, edit)
        editor.draw_reward_buttons(ui, area, game.rules, scene, edit)

    def handles(
        self, area: FRect, game: Any, time: float, edit: editor.Edit, click: Callable[[Point], None]
    ) -> list[Control]:
        bushes, rules, ground = (
            scene_at(game.scenes, math.ceil(time)).bushes,
            game.rules,
            _ground(area),
        )

        def put(index: int, point: Point | None) -> None:
            moved = []
            if point:
                shares = (point[0] - ground.x) / ground.w, (ground.bottom - point[1]) / ground.h
                x, y = (min(max(share * rules.size, 0), int(rules.size)) for share in shares)
                moved = [(x, y, bushes[index][2])]
            edit(editor.layout_of([*bushes[:index], *moved, *bushes[index + 1 :]]))

        handles = []
        for index, bush in enumerate(bushes):
            box = FRect((0, 0), (self._bush_size(area, rules),) * 2)
            box.center = self._bush_place(area, rules, bush)
            drag = functools.partial(put, index)
            handles.append(Control(f"Bush {index + 1}", box, click=click, drag=drag))
            handles[-1].right_click = functools.partial(put, index, None)
        return handles

    def _bush_place(self, area: FRect, rules: Any, bush: Any) -> tuple[float, float]:
        ground = _ground(area)
        return ground.x + bush[X] * ground.w / rules.size, ground.bottom - bush[
            Y
        ] * ground.h / rules.size

    def _bush_size(self, area: FRect, rules: Any) -> float:
        return min(max(1.25 * rules.reach * _ground(area).w / rules.size, 16), 110)

    def _draw_trails(
        self, canvas: Canvas, area: FRect, game: Any, time: float, places: list[Point]
    ) -> None:
        ticks = _TRAIL_TICKS * (4 if len(places) == 1 else 1) // (1 + len(places) // 100)
        rows = game.trace[:, max(int(time) - ticks, 0) : int(time) + 1]
        trails = (_on_screen(area, game.rules.size, rows) * canvas.scale).tolist()
        for body, (trail, (x, y)) in enumerate(zip(trails, places, strict=True)):
            colour = theme.mix(self.colour(body), theme.NIGHT, 0.35)
            pygame.draw.aalines(
                canvas.surface, colour, False, [*trail, (x * canvas.scale, y * canvas.scale)]
            )


def _draw_radars(canvas: Canvas, area: FRect, place: Point, angle: float) -> None:
    layer, here = canvas.layer(area), Vector2(place) - area.topleft
    rays = [here + Vector2(3 * area.w, 0).rotate(-angle - edge) for edge in _RADAR_EDGES]
    for index, opacity in enumerate((46, 100, 46)):
        layer.polygon([here, rays[index], rays[index + 1]], (255, 255, 255, opacity))
    canvas.paste(layer, area.topleft)
