"""What the Train screen opens on: the presets, in plain words."""

import functools
from collections.abc import Callable

from pygame import FRect

from game.ui import layout, theme
from game.ui.controls import Action, Controls
from game.ui.widgets import basic as widgets
from game.worlds.presets import PRESETS, Preset
from game.worlds.registry import find_world

_COLUMNS = 4


def draw_cards(
    ui: Controls,
    area: FRect,
    chosen: str,
    choose: Callable[[str], None],
    start: Action,
    unfold: Action,
    running: str,
) -> None:
    """`running` describes the run that would be stopped, if there is one."""
    area = area.inflate(min(1256 - area.w, 0), min(660 - area.h, 0))
    bar = widgets.panel(ui, layout.bottom(area, 64, theme.GAP)).inflate(0, 6)
    tip = f"Begin: {PRESETS[chosen].title}"
    widgets.button(
        ui, layout.right(bar, 170, 8), "Start", tip, "Space", start, icon="play", primary=True
    )
    tip = "Change any setting first, pick another world or method, or open an earlier run"
    widgets.button(ui, layout.left(bar, 150, 16), "All settings", tip, "A", unfold, icon="sliders")
    text = "Pick a card and press Start. Every run is kept, and goes on behind the other screens."
    if running:
        text = f"{running}. That run is saved and stopped if you start another."
    ui.canvas.text(text, bar.midleft, colour=theme.MUTED, width=bar.w)
    height = (area.h - theme.GAP) / 2
    rows = [layout.top(area, height, theme.GAP) for _ in range(2)]
    cells = [cell for row in rows for cell in layout.columns(row, _COLUMNS, theme.GAP)]
    for number, (cell, name) in enumerate(zip(cells, PRESETS, strict=False), 1):
        preset = PRESETS[name]
        pick = functools.partial(choose, name)
        tip = f"On the command line: train --preset {name}"
        inside = widgets.card(ui, cell, preset.title, tip, str(number), pick, name == chosen)
        _draw_card(ui, layout.inset(inside, 6), preset)


def _draw_card(ui: Controls, area: FRect, preset: Preset) -> None:
    head = layout.top(area, 84, 14)
    widgets.tile(ui, layout.left(head, 76, 12).inflate(0, -8), preset.picture)
    title = ui.canvas.paragraph(preset.title, head.topleft, head.w, theme.TITLE._replace(size=23))
    ui.canvas.text(
        preset.duration, (head.x, title.bottom + 13), theme.STRONG, theme.GOLD, width=head.w
    )
    method = find_world(preset.world).method(preset.method).title
    ui.canvas.text(f"Method: {method}", layout.bottom(area, 18).midleft, theme.SMALL, theme.MUTED)
    widgets.prose(ui, area, preset.summary)
