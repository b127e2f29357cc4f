"""The drill yard: sliders for what is rewarded, and a brush for the province."""

import functools
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from pygame import FRect

from game.agent import Agent
from game.options import make_group, values_of
from game.refusal import Refusal
from game.storage.maps import list_maps, save_map
from game.ui import layout, theme
from game.ui.canvas import Point
from game.ui.controls import Control, Controls
from game.ui.shell import Shell
from game.ui.views.foraging.editor import Edit
from game.ui.views.legion.style_card import measure_style
from game.ui.views.legion.terrain import HexLayout
from game.ui.widgets import basic as widgets
from game.ui.widgets.maps import map_menu, name_map
from game.worlds.hexes.grid import Cell, length, neighbours
from game.worlds.hexes.maps import Map
from game.worlds.legion.painting import painted
from game.worlds.legion.settings import DRILLS, MAX_ARRIVALS, Drill, Rules

if TYPE_CHECKING:
    from game.worlds.legion.style import Style

_TABS = {False: "Rewards", True: "Province"}
_SLIDERS = {  # by measure: its name, and how the champion's figure is put
    "pillage": ("Less pillage", "loses {pillage:.0f}%"),
    "kills": ("Kills", "slays {kills:.0%}"),
    "garrison": ("Guarding cities", "guards {garrison:.0%}"),
    "together": ("Keeping together", "{spread:.1f} cells apart"),
    "march": ("Marching", "moves {march:.0%}"),
}
_DRILL_TIPS = {
    "Garrison": "Reward holding the cities, and standing still",
    "Hunter": "Reward chasing warbands, whatever becomes of the cities",
    "Balanced": "Reward only less pillage, which takes both garrisons and hunters",
}
_BRUSHES = {  # by what it paints: its name, its sprite and its meaning
    "mountains": ("Mountain", "mountain", "Nothing enters a mountain. Drag to paint a ridge."),
    "cities": ("City", "city", "A city draws the warbands, and must be guarded."),
    "gates": ("Gate", "gate", "Warbands arrive at the gates. With none, they arrive anywhere."),
    "legions": ("Start", "standard", "One legion starts at each flag."),
    "": ("Erase", "icons/eraser", "Clear a cell. A right click does that with any brush."),
}
_ARROWS = {"Right": 0, "Up": 2, "Left": 3, "Down": 5}  # the sides that they step to
_WORTHS = (1, 5, 10, 25, 50, 100, 200, 500, 1000)


class LegionYard:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self.is_painting = False
        self.brush = "mountains"
        self.style: Style | None = None
        self._measured: Agent | None = None
        self._is_measuring = False
        self._stroke: Cell | None = None  # the cell that the brush last touched
        self._cursor: Cell = (0, 0)

    def follow(self, champion: Agent | None) -> None:
        def receive(style: "Style") -> None:
            self.style, self._is_measuring = style, False

        if not champion:
            self.style = self._measured = None
        elif champion is not self._measured and not self._is_measuring:
            self._measured, self._is_measuring = champion, True
            self._shell.later(functools.partial(measure_style, champion), receive)

    def draw(self, ui: Controls, area: FRect, values: Mapping[str, Any], edit: Edit) -> None:
        tip = "Choose what is rewarded, or paint the province"
        choose = self._set_tab
        row = layout.top(area, 30, 12)
        widgets.choice(ui, row, "Yard", tip, "T", _TABS, self.is_painting, choose)
        if self.is_painting:
            self._draw_province(ui, area, make_group(Rules, values), edit)
        else:
            self._draw_rewards(ui, area, make_group(Drill, values), edit)

    def paint(
        self, ui: Controls, stage: FRect, game: Any, values: Mapping[str, Any], edit: Edit
    ) -> None:
        rules = make_group(Rules, values)
        board = HexLayout(stage, rules.radius)

        def stroke(cell: Cell, brush: str) -> None:
            if length(*cell) <= rules.radius and game.rules.radius == rules.radius:
                edit({"map": painted(rules, game.cities, game.legions, cell, brush or None)})

        def click(point: Point) -> None:
            self._stroke = board.cell_at(point)
            stroke(self._stroke, self.brush)

        def drag(point: Point) -> None:
            if board.cell_at(point) != self._stroke and self.brush in ("mountains", "gates", ""):
                click(point)

        def steer(side: int) -> None:
            if length(*(cell := neighbours(self._cursor)[side])) <= rules.radius:
                self._cursor = cell

        control = Control("Province", stage, click=click, drag=drag)
        control.right_click = lambda: stroke(board.cell_at(ui.mouse), "")
        control.activate = lambda: stroke(self._cursor, self.brush)
        pointed = board.cell_at(ui.mouse)
        if ui.focus == control.name:
            pointed = self._cursor
            control.tip = "The arrows move the brush, and Enter paints"
            control.keys = {key: functools.partial(steer, side) for key, side in _ARROWS.items()}
        ui.add(control)
        for cell in (rules.map and rules.map.legions) or ():
            ui.canvas.sprite("standard", board.centre(cell), board.span * 0.9)
        if length(*pointed) <= rules.radius:
            ui.canvas.sprite("cell", board.centre(pointed), board.side * 2)
            ui.canvas.sprite(_BRUSHES[self.brush][1], board.centre(pointed), board.span, None, 0.7)

    def _set_tab(self, is_painting: bool) -> None:
        self.is_painting = is_painting

    def _draw_rewards(self, ui: Controls, area: FRect, drill: Drill, edit: Edit) -> None:
        cells = layout.columns(layout.top(area, 32, 10), len(DRILLS), 4)
        for number, (cell, (name, preset)) in enumerate(zip(cells, DRILLS.items(), strict=True), 1):
            choose = functools.partial(edit, values_of(preset))
            tip = _DRILL_TIPS[name]
            widgets.button(ui, cell, name, tip, str(number), choose, primary=drill == preset)
        widgets.note(ui, area, "Slide right to reward it, and left to punish it.")
        for measure, (name, figure) in _SLIDERS.items():
            setting = f"fitness_{measure}"
            row = layout.top(area, 22)
            ui.canvas.text(name, row.midleft, theme.STRONG)
            if self.style:
                text = figure.format(**self.style._asdict())
                ui.canvas.text(text, row.midright, theme.SMALL, theme.SKY, "midright")
            widgets.slider(
                ui,
                layout.top(area, 28, 12),
                name,
                f"How much a team is rewarded for this: {name.lower()}",
                getattr(drill, setting),
                (-1, 1),
                functools.partial(_set, edit, setting),
            )
        if not any(values_of(drill).values()):
            widgets.note(ui, area, "Nothing is rewarded, so nothing is learned.", theme.EMBER)
        elif self.style:
            text = "The blue figures show how the champion plays now. They follow within seconds."
            widgets.note(ui, area, text, theme.SKY)

    def _draw_province(self, ui: Controls, area: FRect, rules: Rules, edit: Edit) -> None:
        cells = layout.columns(layout.top(area, 48, 6), len(_BRUSHES), 4)
        for number, (cell, brush) in enumerate(zip(cells, _BRUSHES, strict=True), 1):
            name, sprite, meaning = _BRUSHES[brush]
            choose = functools.partial(setattr, self, "brush", brush)
            widgets.card(ui, cell, name, meaning, str(number), choose, brush == self.brush)
            ui.canvas.sprite(sprite, cell.center, 36 if brush else 24)
        name, _, meaning = _BRUSHES[self.brush]
        ui.canvas.text(f"{name}: click the board", layout.top(area, 24).midleft, theme.STRONG)
        widgets.note(ui, layout.top(area, 56), meaning)

        counts = range(1, MAX_ARRIVALS + 1)
        _draw_stepper(ui, area, "Warbands a turn", "arrivals", rules.arrivals, counts, edit)
        _draw_stepper(ui, area, "A city's worth", "city_pillage", rules.city_pillage, _WORTHS, edit)
        widgets.note(ui, area, "A warband takes 1 a turn in the fields, and that much in a city.")

        layout.top(area, 8)
        widgets.heading(ui, area, "Map")
        map_menu(ui, layout.top(area, 32, 6), "O", rules.map, edit)
        save = functools.partial(self._save, rules.map) if rules.map else None
        tip = "Keep it as a file, for Watch, Play and the command line"
        widgets.button(ui, layout.top(area, 32), "Save the map", tip, "U", save, icon="save")

    def _save(self, drawn: Map) -> None:
        if drawn in list_maps().values():
            raise Refusal("That map is already in the Library.")
        name = save_map(drawn, "My province").stem
        name_map(drawn, name)
        self._shell.tell(f"Saved as {name}. You can rename it in the Library.")


def _set(edit: Edit, setting: str, value: object) -> None:
    edit({setting: value})


def _draw_stepper(
    ui: Controls, area: FRect, name: str, setting: str, value: int, steps: Any, edit: Edit
) -> None:
    row = layout.top(area, 30, 6)
    more, figure, fewer = (layout.right(row, width) for width in (32, 48, 32))
    ui.canvas.text(name, row.midleft, theme.STRONG)
    ui.canvas.text(str(value), figure.center, theme.STRONG, anchor="center")
    lower = max((step for step in steps if step < value), default=None)
    higher = min((step for step in steps if step > value), default=None)
    for box, icon, word, step in ((fewer, "minus", "less", lower), (more, "plus", "more", higher)):
        take = None if step is None else functools.partial(_set, edit, setting, step)
        widgets.icon_button(ui, box, icon, f"{name}: {word}", "", take)
