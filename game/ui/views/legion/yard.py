"""Legion II's drill yard."""

import functools
from collections.abc import Sequence
from typing import Any

from pygame import FRect

from game.agent import Agent
from game.ui import layout, theme
from game.ui.controls import Controls
from game.ui.views.foraging.editor import Edit
from game.ui.views.legion.style_card import measure_style
from game.ui.views.yard import ERASER, Yard
from game.ui.widgets import basic as widgets
from game.worlds.hexes.grid import Cell
from game.worlds.hexes.maps import Map
from game.worlds.legion.painting import painted
from game.worlds.legion.settings import DRILLS, MAX_ARRIVALS, Drill, Rules

_WORTHS = (1, 5, 10, 25, 50, 100, 200, 500, 1000)


class LegionYard(Yard):
    rules, drill, drills = Rules, Drill, DRILLS
    sliders = (
        ("pillage", "Less pillage", "loses {pillage:.0f}%"),
        ("kills", "Kills", "slays {kills:.0%}"),
        ("garrison", "Guarding cities", "guards {garrison:.0%}"),
        ("together", "Keeping together", "{spread:.1f} cells apart"),
        ("march", "Marching", "moves {march:.0%}"),
    )
    drill_tips = (
        "Reward holding the cities, and standing still",
        "Reward chasing warbands, whatever becomes of the cities",
        "Reward only less pillage, which takes both garrisons and hunters",
    )
    brushes = (
        ("mountains", "Mountain", "mountain", "Nothing enters a mountain. Drag to paint a ridge."),
        ("cities", "City", "city", "A city draws the warbands, and must be guarded."),
        ("gates", "Gate", "gate", "Warbands arrive at the gates. With none, they arrive anywhere."),
        ("legions", "Start", "standard", "One legion starts at each flag."),
        ERASER,
    )

    def measure(self, champion: Agent) -> Any:
        return measure_style(champion)

    def painted(self, rules: Rules, game: Any, cell: Cell, kind: str | None) -> Map:
        return painted(rules, game.cities, game.legions, cell, kind)

    def draw_rules(self, ui: Controls, area: FRect, rules: Rules, edit: Edit) -> None:
        counts = range(1, MAX_ARRIVALS + 1)
        _draw_stepper(ui, area, "Warbands a turn", "arrivals", rules.arrivals, counts, edit)
        _draw_stepper(ui, area, "A city's worth", "city_pillage", rules.city_pillage, _WORTHS, edit)
        widgets.note(ui, area, "A warband takes 1 a turn in the fields, and that much in a city.")


def _draw_stepper(
    ui: Controls, area: FRect, name: str, setting: str, value: int, steps: Sequence[int], edit: Edit
) -> None:
    row = layout.top(area, 30, 6)
    more, figure, fewer = (layout.right(row, width) for width in (32, 48, 32))
    ui.canvas.text(name, row.midleft, theme.STRONG)
    ui.canvas.text(str(value), figure.center, theme.STRONG, anchor="center")
    lower = max((step for step in steps if step < value), default=None)
    higher = min((step for step in steps if step > value), default=None)
    for box, icon, word, step in ((fewer, "minus", "less", lower), (more, "plus", "more", higher)):
        take = None if step is None else functools.partial(edit, {setting: step})
        widgets.icon_button(ui, box, icon, f"{name}: {word}", "", take)
