"""The time of the games that are shown, and the bar that controls it."""

import math
from collections.abc import Callable

from pygame import FRect

from game.ui import layout, theme
from game.ui.canvas import Point
from game.ui.controls import Control, Controls
from game.ui.widgets import basic as widgets

SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16, 32)


class Playback:
    """`time` counts steps. At 2.5, step 2 is half drawn."""

    def __init__(self, steps_a_second: float, speed: float = 1) -> None:
        self.steps_a_second, self.speed = steps_a_second, speed
        self.length, self.time, self.paused, self._rest = 1, 0.0, False, 0

    @property
    def next_step(self) -> int:
        """The first of which nothing has been drawn."""
        return math.ceil(self.time)

    @property
    def ended(self) -> bool:
        return self.time >= self.length

    def restart(self, length: int) -> None:
        self.length = length
        self.seek(0)

    def fit(self, length: int) -> None:
        """A game that can end early changes its length when it is played another way."""
        if length != self.length:
            self.length = length
            self.time, self._rest = min(self.time, length), min(self._rest, length)

    def seek(self, step: float) -> None:
        self.time = self._rest = min(max(round(step), 0), self.length)

    def update(self, seconds: float) -> None:
        stride = seconds * self.steps_a_second * self.speed
        if self.paused:
            # A pause lets the step in motion finish, so that nothing stands between two cells.
            stride = max(stride, seconds * 5, abs(self._rest - self.time) - 1)
            near = abs(self._rest - self.time) <= stride
            self.time = (
                self._rest if near else self.time + math.copysign(stride, self._rest - self.time)
            )
        else:
            self.time = min(self.time + stride, self.length)
            self._rest = self.next_step

    def toggle(self) -> None:
        if self.ended:
            self.seek(0)
            self.paused = False
        else:
            self.paused = not self.paused

    def step(self, count: int) -> None:
        self.paused, self._rest = True, min(max(self._rest + count, 0), self.length)

    def shift_speed(self, notches: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + notches, 0), len(SPEEDS) - 1)]


def draw_transport(
    ui: Controls, area: FRect, playback: Playback, unit: str, marks: Callable[[FRect], None]
) -> None:
    """`marks` draws what has happened so far along the timeline."""
    bar = widgets.panel(ui, area).inflate(0, 8)
    icon = "again" if playback.ended else "play" if playback.paused else "pause"
    back, play, forward = (layout.left(bar, width, 6) for width in (36, 52, 36))
    widgets.icon_button(ui, back, "backward", f"Back one {unit}", "Left", lambda: playback.step(-1))
    tip, toggle = "Play or pause", playback.toggle
    widgets.button(ui, play, tip, tip, "Space", toggle, icon=icon, labelled=False, primary=True)
    widgets.icon_button(ui, forward, "forward", f"On one {unit}", "Right", lambda: playback.step(1))
    draw_speed(ui, layout.right(bar, 120, 10), playback)
    count = f"{unit.title()} {int(playback.time)} of {playback.length}"
    ui.canvas.text(count, layout.right(bar, 130, 6).center, theme.BODY, theme.MUTED, "center")
    _draw_timeline(ui, bar.inflate(-24, 0), playback, marks)


def draw_speed(ui: Controls, area: FRect, playback: Playback) -> None:
    slower, faster = layout.left(area, 36), layout.right(area, 36)
    widgets.icon_button(ui, slower, "minus", "Slower", "Down", lambda: playback.shift_speed(-1))
    widgets.icon_button(ui, faster, "plus", "Faster", "Up", lambda: playback.shift_speed(1))
    ui.canvas.text(f"{playback.speed:g}×", area.center, theme.STRONG, anchor="center")


def _draw_timeline(
    ui: Controls, area: FRect, playback: Playback, marks: Callable[[FRect], None]
) -> None:
    def scrub(point: Point) -> None:
        playback.seek((point[0] - area.x) / area.w * playback.length)

    ends = {"Home": lambda: playback.seek(0), "End": lambda: playback.seek(playback.length)}
    tip = "Timeline: drag it, or jump to either end"
    ui.add(Control("Timeline", area.inflate(16, 8), tip, ends, scrub, scrub))
    track = FRect(area.x, area.bottom - 8, area.w, 5)
    marks(FRect(area.x, area.y, area.w, area.h - 10))
    widgets.meter(ui, track, playback.time / playback.length)
    knob = (track.x + track.w * playback.time / playback.length, track.centery - 0.5)
    ui.canvas.circle(knob, 7, theme.TEXT)
