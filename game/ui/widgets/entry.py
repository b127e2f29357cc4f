"""A line to type in."""

import time
from collections.abc import Callable

from pygame import FRect

from game.ui import theme
from game.ui.canvas import Canvas, Point
from game.ui.controls import Control, Controls
from game.ui.text_field import Typing
from game.ui.theme import FAINT, GOLD, MUTED, NIGHT, TEXT


def text_entry(
    ui: Controls,
    area: FRect,
    name: str,
    tip: str,
    key: str,
    text: str,
    commit: Callable[[str], object] | None,
    blank: str = "",
) -> None:
    """`commit` may refuse it. The first click selects all, and later ones place the caret."""
    typing = ui.typing if ui.typing and ui.typing.name == name else None
    inside = area.inflate(-18, 0)

    def begin() -> None:
        assert commit
        ui.typing = Typing(name, text, commit)
        ui.focus = name

    def point_at(point: Point, extend: bool = False) -> None:
        if typing:
            x = point[0] - inside.x + typing.scroll
            gaps = [
                abs(_width(ui.canvas, typing.text[:n]) - x) for n in range(len(typing.text) + 1)
            ]
            typing.move(gaps.index(min(gaps)), extend=extend)
        else:
            begin()
            ui.held = ""  # so that a hand that slips does not undo the selection

    control = Control(name, area, tip, typed_into=True)
    if commit:
        control.keys = {key: begin} if key else {}
        control.activate = begin
        control.click = point_at
        control.drag = lambda point: point_at(point, extend=True)
    hovered = ui.add(control) and commit
    edge = GOLD if typing else TEXT if ui.focus == name else FAINT if hovered else None
    ui.canvas.box(area, NIGHT, edge=edge)
    if typing:
        _draw_typing(ui.canvas, inside, typing)
    else:
        ink = TEXT if commit and text else MUTED if text else FAINT
        ui.canvas.text(text or blank, inside.midleft, theme.BODY, ink, width=inside.w)


def _draw_typing(canvas: Canvas, area: FRect, typing: Typing) -> None:
    caret, anchor = (_width(canvas, typing.text[:n]) for n in (typing.caret, typing.anchor))
    typing.scroll = min(max(typing.scroll, caret - area.w), caret)
    left = area.x - typing.scroll
    with canvas.clipped(area.inflate(6, 0)):
        selection = FRect(left + min(caret, anchor), area.y + 4, abs(caret - anchor), area.h - 8)
        canvas.box(selection.clip(area), theme.mix(NIGHT, theme.SKY, 0.45), 0)
        canvas.text(typing.text, (left, area.centery))
        if canvas.calm or time.perf_counter() % 1 < 0.6:
            canvas.box(FRect(left + caret, area.y + 5, 1.5, area.h - 10), GOLD, 0)


def _width(canvas: Canvas, text: str) -> float:
    return canvas.measure(text)[0] if text else 0
