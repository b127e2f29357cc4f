"""The controls' looks. Each call draws one, and declares its tip, its key and what it does."""

import contextlib
import functools
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeVar

from pygame import FRect

from game.ui import layout, theme
from game.ui.canvas import Point
from game.ui.controls import Action, Control, Controls, Item, Menu
from game.ui.theme import FAINT, GOLD, HOVER, MUTED, NIGHT, PANEL, RAISED, TEXT, Colour

Value = TypeVar("Value")


def declare(ui: Controls, area: FRect, name: str, tip: str, key: str, act: Action | None) -> bool:
    """A control that does one thing, or with no action, only explains itself."""
    if act is None:
        ui.add(Control(name, area, tip))
        return False
    keys = {key: act} if key else {}
    return ui.add(Control(name, area, tip, keys, click=lambda _: act(), activate=act))


def _plate(ui: Controls, area: FRect, name: str, fill: Colour) -> None:
    ui.canvas.box(area, fill, edge=TEXT if ui.focus == name else None)


def panel(ui: Controls, area: FRect) -> FRect:
    """Returns the space inside."""
    ui.canvas.box(area, PANEL, 10)
    return layout.inset(area, 14)


def heading(ui: Controls, area: FRect, text: str) -> None:
    ui.canvas.text(text.upper(), layout.top(area, 20, 4).midleft, theme.LABEL, MUTED, width=area.w)


def note(ui: Controls, area: FRect, text: str, colour: Colour = MUTED) -> None:
    layout.top(area, ui.canvas.paragraph(text, area.topleft, area.w, theme.SMALL, colour).h, 8)


def prose(ui: Controls, area: FRect, text: str, colour: Colour = TEXT) -> None:
    layout.top(area, ui.canvas.paragraph(text, area.topleft, area.w, theme.READING, colour).h, 10)


def button(
    ui: Controls,
    area: FRect,
    name: str,
    tip: str,
    key: str,
    act: Action | None,
    *,
    icon: str = "",
    labelled: bool = True,
    primary: bool = False,
    style: theme.Style = theme.STRONG,
) -> None:
    hovered = declare(ui, area, name, tip, key, act)
    fills = (GOLD, theme.BRIGHT_GOLD) if primary and act else (RAISED, HOVER)
    ink = FAINT if act is None else NIGHT if primary else TEXT
    _plate(ui, area, name, fills[hovered])
    icon_size = style.size * 1.35 if icon else 0
    gap = 7 if icon else 0
    if labelled and icon_size + gap + ui.canvas.measure(name, style)[0] > area.w - 8:
        icon, icon_size, gap = "", 0, 0  # large text needs its room
    text_width = ui.canvas.measure(name, style)[0] + gap if labelled else 0
    start = area.centerx - (icon_size + text_width) / 2
    if icon:
        ui.canvas.sprite(f"icons/{icon}", (start + icon_size / 2, area.centery), icon_size, ink)
    if labelled:
        ui.canvas.text(name, (start + icon_size + text_width, area.centery), style, ink, "midright")


def icon_button(
    ui: Controls, area: FRect, icon: str, name: str, key: str, act: Action | None
) -> None:
    button(ui, area, name, name, key, act, icon=icon, labelled=False)


def switch(
    ui: Controls, area: FRect, name: str, tip: str, key: str, on: bool, flip: Action | None
) -> None:
    hovered = declare(ui, area, name, tip, key, flip)
    _plate(ui, area, name, HOVER if hovered else RAISED)
    track = FRect(area.x + 8, area.centery - 9, 34, 18)
    ui.canvas.box(track, GOLD if on and flip else NIGHT, 9)
    knob = (track.right - 9.5 if on else track.left + 8.5, track.centery - 0.5)
    ui.canvas.circle(knob, 6, NIGHT if on and flip else MUTED)
    label = f"{name} {'on' if on else 'off'}"
    ui.canvas.text(label, (track.right + 8, area.centery), theme.STRONG, TEXT if flip else FAINT)


def choice(
    ui: Controls,
    area: FRect,
    name: str,
    tip: str,
    key: str,
    labels: Mapping[Value, str],
    value: Value,
    choose: Callable[[Value], object] | None,
) -> None:
    """A few alternatives in a row. Its key takes the next."""
    values = list(labels)
    parts = layout.columns(layout.inset(area, 2), len(labels))
    if choose:
        turn = functools.partial(choose, values[(values.index(value) + 1) % len(values)])

        def click(point: Point) -> None:
            choose(values[sum(point[0] > part.right for part in parts[:-1])])

        hovered = ui.add(Control(name, area, tip, {key: turn} if key else {}, click, activate=turn))
    else:
        hovered = declare(ui, area, name, tip, key, None)
    _plate(ui, area, name, NIGHT)
    for option, part in zip(values, parts, strict=True):
        chosen = option == value
        if chosen or (hovered and part.collidepoint(ui.mouse)):
            ui.canvas.box(part, HOVER if chosen and choose else RAISED, 5)
        ink = (GOLD if chosen else MUTED) if choose else (MUTED if chosen else FAINT)
        ui.canvas.text(labels[option], part.center, theme.SMALL, ink, "center", part.w)


def dropdown(
    ui: Controls,
    area: FRect,
    name: str,
    tip: str,
    key: str,
    shown: str,
    items: Callable[[], Sequence[Item]] | None,
) -> None:
    def unfold() -> None:
        assert items
        listed = items()
        labels = [item.label for item in listed]
        ui.menu = Menu(area.copy(), listed, labels.index(shown) if shown in labels else 0)

    hovered = declare(ui, area, name, tip, key, unfold if items else None)
    _plate(ui, area, name, HOVER if hovered else RAISED)
    ink = TEXT if items else MUTED
    ui.canvas.text(shown, (area.x + 10, area.centery), theme.STRONG, ink, width=area.w - 30)
    ui.canvas.sprite("icons/down", (area.right - 13, area.centery), 18, MUTED if items else FAINT)


def slider(
    ui: Controls,
    area: FRect,
    name: str,
    tip: str,
    value: float,
    limits: tuple[float, float],
    choose: Callable[[float], object],
) -> None:
    """A number in tenths. With the focus, arrows move it, and Enter takes the next whole one."""
    low, high = limits

    def take(number: float) -> None:
        if (number := round(min(max(number, low), high), 1) + 0.0) != value:
            choose(number)

    def slide(point: Point) -> None:
        take(low + (high - low) * (point[0] - track.x) / track.w)

    def turn() -> None:
        take(low if value >= high else value // 1 + 1)

    def place(number: float) -> float:
        return track.x + track.w * (number - low) / (high - low)

    figure = layout.left(area, 40)
    focused = ui.focus == name
    track = FRect(area.x + 8, area.centery - 2, area.w - 16, 5)
    keys = {"Left": lambda: take(value - 0.1), "Right": lambda: take(value + 0.1)}
    hovered = ui.add(Control(name, area, tip, keys if focused else {}, slide, slide, activate=turn))
    ui.canvas.box(track, HOVER, 2)
    start, end = sorted((place(0), place(value)))
    ui.canvas.box(
        FRect(start, track.y, end - start, track.h), GOLD if value > 0 else theme.POISON, 2
    )
    knob = (place(value), track.centery - 0.5)
    ui.canvas.circle(knob, 8 if hovered or focused else 6.5, GOLD if focused else TEXT)
    text = f"{value:.0%}" if low == 0 else f"{value:+.1f}".replace("-", "−") if value else "0"
    ui.canvas.text(text, figure.midleft, theme.STRONG)


def card(
    ui: Controls, area: FRect, name: str, tip: str, key: str, choose: Action, chosen: bool
) -> FRect:
    """One of several large alternatives. Returns the space inside."""
    hovered = declare(ui, area, name, tip, key, choose)
    ui.declared[-1].activate = choose if tip else None
    edge = TEXT if ui.focus == name else GOLD if chosen else None
    ui.canvas.box(area, HOVER if hovered or chosen else RAISED, 8, edge)
    return layout.inset(area, 10)


def tile(ui: Controls, area: FRect, sprite: str) -> None:
    ui.canvas.box(area, theme.MEADOW, 8)
    ui.canvas.sprite(sprite, area.center, area.h * 0.85)


def legend(ui: Controls, area: FRect, title: str, rows: Sequence[tuple[str, str, str]]) -> None:
    """A row is a sprite, its name and its meaning."""
    heading(ui, area, title)
    for sprite, name, meaning in rows:
        row = layout.top(area, 64, 8)
        tile(ui, layout.left(row, 64, 12), sprite)
        ui.canvas.text(name, layout.top(row, 22).midleft, theme.STRONG)
        note(ui, row, meaning)
        layout.top(area, max(row.y - area.y - 4, 0))  # large text may need another line
    layout.top(area, 6)


def meter(ui: Controls, area: FRect, share: float, colour: Colour = GOLD) -> None:
    ui.canvas.box(area, NIGHT, 3)
    ui.canvas.box(FRect(area.topleft, (area.w * share, area.h)), colour, 3)


def waiting(ui: Controls, area: FRect, text: str) -> None:
    for dot in range(3):
        glow = max(0.0, 1 - (time.perf_counter() * 3 - dot) % 3 / 1.5)
        centre = (area.centerx + 18 * (dot - 1), area.centery - 20)
        ui.canvas.circle(centre, 5, theme.mix(HOVER, GOLD, glow))
    ui.canvas.text(text, (area.centerx, area.centery + 10), theme.BODY, MUTED, "center", area.w)


@contextlib.contextmanager
def scrolling(ui: Controls, area: FRect, name: str) -> Iterator[FRect]:
    """Gives an area to cut rows from. Those that do not fit are reached by the wheel or Tab."""

    def scroll(notches: float) -> None:
        ui.scrolls[name] = ui.scrolls[name] + 40 * notches
        ui.focus = ""

    offset = ui.scrolls.setdefault(name, 0)
    ui.add(Control(name, area, scroll=scroll))
    rows = FRect(area.x, area.y - offset, area.w, 10_000)
    first = len(ui.declared)
    with ui.canvas.clipped(area):
        yield rows
    height = rows.y + offset - area.y
    for control in ui.declared[first:]:
        if control.name == ui.focus and control.area.h < 20:
            offset += 40 if control.area.centery > area.centery else -40
    ui.scrolls[name] = offset = min(max(offset, 0), max(height - area.h, 0))
    if height > area.h + 1:
        share = area.h / height
        ui.canvas.box(FRect(area.right + 5, area.y + offset * share, 4, area.h * share), FAINT, 2)
