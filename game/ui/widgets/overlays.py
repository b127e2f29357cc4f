"""What lies over a screen: an open menu, a tooltip, a message, and the list of keys."""

import functools
import time

from pygame import FRect, Surface

from game import glossary
from game.ui import layout, theme
from game.ui.controls import Action, Control, Controls, Menu, Question
from game.ui.theme import FAINT, GOLD, HOVER, MUTED, NIGHT, PANEL, RAISED, TEXT, Colour
from game.ui.widgets import basic as widgets

_TIP_DELAY = 0.45
_TIP_WIDTH = 320
_MENU_ROWS = 12


def _take_over(ui: Controls, close: Action, keys: dict[str, Action]) -> None:
    """Nothing underneath responds, and a click on it closes the overlay."""
    ui.canvas.written.clear()
    ui.declared = [Control("close", ui.canvas.area, "", {"Esc": close, **keys}, lambda _: close())]


def draw_menu(ui: Controls, menu: Menu) -> None:
    def close() -> None:
        ui.menu = None

    def move(rows: float) -> None:
        menu.index = min(max(menu.index + round(rows), 0), len(menu.items) - 1)

    def choose(index: int, *_: object) -> None:
        close()
        menu.items[index].choose()

    keys: dict[str, Action] = {"Up": lambda: move(-1), "Down": lambda: move(1)}
    _take_over(ui, close, keys | {"Enter": lambda: choose(menu.index)})
    ui.declared[0].scroll = move
    count = min(len(menu.items), _MENU_ROWS)
    menu.first = min(max(menu.first, menu.index - count + 1), menu.index)
    size = (max(menu.anchor.w, 430), count * theme.ROW + 8)
    area = FRect((menu.anchor.x, menu.anchor.bottom + 4), size).clamp(ui.canvas.area)
    ui.canvas.box(area, RAISED, 8, FAINT)
    if count < len(menu.items):
        share = area.h / len(menu.items)
        ui.canvas.box(
            FRect(area.right - 5, area.y + menu.first * share, 3, count * share), MUTED, 1
        )
    rows = layout.inset(area, 4)
    for index in range(menu.first, menu.first + count):
        item = menu.items[index]
        row = layout.top(rows, theme.ROW)
        hovered = ui.add(Control(f"item {item.label}", row, click=functools.partial(choose, index)))
        if hovered or index == menu.index:
            ui.canvas.box(row, HOVER, 5)
        end = (row.right - 10, row.centery)
        detail = ui.canvas.text(item.detail, end, theme.SMALL, MUTED, "midright")
        ink = GOLD if index == menu.index else TEXT
        ui.canvas.text(
            item.label, (row.x + 8, row.centery), colour=ink, width=row.w - detail.w - 28
        )


def draw_question(ui: Controls, question: Question) -> None:
    def close() -> None:
        ui.question = None

    def confirm() -> None:
        close()
        question.confirm()

    _take_over(ui, close, {})
    inside = _dialog(ui, 520, ui.canvas.measure(question.text, wrap_at=468)[1] + 116)
    keep, yes = layout.columns(layout.bottom(inside, 36), 2, 8)
    ui.canvas.paragraph(question.text, inside.topleft, inside.w)
    widgets.button(
        ui, keep, question.no, "Change nothing", "N", close, primary=not question.is_safe
    )
    widgets.button(ui, yes, question.yes, "Go ahead", "Y", confirm, primary=question.is_safe)


def _dialog(ui: Controls, width: float, height: float) -> FRect:
    """A panel over the dimmed screen. Returns the space inside."""
    shade = Surface(ui.canvas.surface.size)
    area = FRect(0, 0, width, height)
    shade.set_alpha(170)
    ui.canvas.surface.blit(shade)
    area.center = ui.canvas.area.center
    ui.canvas.box(area, PANEL, 12, HOVER)
    return layout.inset(area, 26)


def draw_tooltip(ui: Controls) -> None:
    """A control's own tip, or else the meaning of the terms in the text that is pointed at."""
    is_still = time.perf_counter() - ui.mouse_moved_at > _TIP_DELAY
    if ui.held or ui.typing or ui.clicked_at >= ui.mouse_moved_at or not is_still:
        return
    control = ui.find(ui.hovered)
    lines = []
    pointed = " ".join(text for area, text in ui.canvas.written if area.collidepoint(ui.mouse))
    if control and control.tip:
        keys = " ".join(control.keys) or ("Tab" if control.activate else "")
        lines.append(f"{control.tip}  [{keys}]" if keys else control.tip)
    lines += glossary.explain(pointed)[: 1 if lines else None]
    if not lines:
        return
    sizes = [ui.canvas.measure(line, theme.SMALL, _TIP_WIDTH) for line in lines]
    width = max(size[0] for size in sizes)
    height = sum(size[1] + 6 for size in sizes)
    area = FRect(ui.mouse[0] + 10, ui.mouse[1] + 20, width + 20, height + 8)
    if area.bottom > ui.canvas.area.bottom:
        area.bottom = ui.mouse[1] - 14
    area.clamp_ip(layout.inset(ui.canvas.area, 4))
    ui.canvas.box(area, NIGHT, 6, FAINT)
    y = area.y + 7
    for line in lines:
        y = ui.canvas.paragraph(line, (area.x + 10, y), _TIP_WIDTH, theme.SMALL).bottom + 6


def draw_message(ui: Controls, text: str, colour: Colour, age: float) -> None:
    width, height = ui.canvas.measure(text, theme.BODY, 640)
    area = FRect(0, 0, width + 32, height + 20)
    arrived = 1 if ui.canvas.calm else theme.eased(age, 0, 0.2)
    area.midtop = (ui.canvas.area.centerx, 10 - 40 * (1 - arrived))
    ui.canvas.box(area, RAISED, 8, colour)
    ui.canvas.paragraph(text, (area.x + 16, area.y + 10), 640)


def draw_keys(ui: Controls, close: Action) -> None:
    rows = [("  ".join(control.keys), control.tip) for control in ui.declared if control.keys]
    rows += [("Tab", "Go to the next control; Enter works it")]
    _take_over(ui, close, {"?": close})
    per_column = (len(rows) + 1) // 2
    inside = _dialog(ui, 1180, per_column * 34 + 104)
    ui.canvas.text("Keys", layout.top(inside, 36, 16).midleft, theme.TITLE)
    halves = layout.columns(inside, 2, 20)
    for index, (keys, tip) in enumerate(rows):
        row = layout.top(halves[index // per_column], 28, 6)
        cap = layout.left(row, max(96, ui.canvas.measure(keys, theme.LABEL)[0] + 14), 12)
        ui.canvas.box(cap, RAISED, 5)
        ui.canvas.text(keys, cap.center, theme.LABEL, GOLD, "center", cap.w)
        ui.canvas.text(tip, row.midleft, theme.SMALL, width=row.w)
