"""The drill yard: sliders for what is rewarded, and a brush for the province."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from pygame import FRect

from ai.settings import Settings
from game.agent import Agent
from game.options import make_group, values_of
from game.refusal import Refusal
from game.storage.maps import list_maps, save_map
from game.ui import layout, theme
from game.ui.canvas import Point
from game.ui.controls import Control, Controls
from game.ui.shell import Shell
from game.ui.views.foraging.editor import Edit
from game.ui.views.legion.terrain import HexLayout
from game.ui.widgets import basic as widgets
from game.ui.widgets.maps import map_menu, name_map
from game.worlds.hexes.grid import Cell, length, neighbours
from game.worlds.hexes.maps import Map

_TABS = {False: "Rewards", True: "Province"}
ERASER = ("", "Erase", "icons/eraser", "Clear a cell. A right click does that with any brush.")
_ARROWS = {"Right": 0, "Up": 2, "Left": 3, "Down": 5}  # the sides that they step to


class Yard(ABC):
    """What the yards of both games on the grid share."""

    rules: ClassVar[type[Any]]
    drill: ClassVar[type[Settings]]
    drills: ClassVar[Mapping[str, Settings]]  # ready-made ones
    drill_tips: ClassVar[Sequence[str]]
    sliders: ClassVar[Sequence[tuple[str, str, str]]]  # a measure, its name, the champion's figure
    brushes: ClassVar[Sequence[tuple[str, str, str, str]]]  # a paint, its name, sprite and meaning

    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self.is_painting = False
        self.brush = "mountains"
        self.style: Any = None
        self._measured: Agent | None = None
        self._is_measuring = False
        self._stroke: Cell | None = None  # the cell that the brush last touched
        self._cursor: Cell = (0, 0)

    @abstractmethod
    def measure(self, champion: Agent) -> Any:
        """Its style, as a named tuple. It runs on another thread."""

    @abstractmethod
    def painted(self, rules: Any, game: Any, cell: Cell, kind: str | None) -> Map:
        """The map after one stroke on the game that is shown."""

    @abstractmethod
    def draw_rules(self, ui: Controls, area: FRect, rules: Any, edit: Edit) -> None:
        """What stands between the brushes and the list of maps."""

    def draw_opponent(self, ui: Controls, area: FRect, rules: Any, edit: Edit) -> None:
        """Above the rewards, in a world with two sides."""

    def follow(self, champion: Agent | None) -> None:
        def receive(style: Any) -> None:
            self.style, self._is_measuring = style, False

        if not champion:
            self.style = self._measured = None
        elif champion is not self._measured and not self._is_measuring:
            self._measured, self._is_measuring = champion, True
            self._shell.later(functools.partial(self.measure, champion), receive)

    def figure_of(self, setting: str) -> str:
        """How the champion does at what a slider rewards."""
        figure = next(text for measure, _, text in self.sliders if setting == f"fitness_{measure}")
        return figure.format(**self.style._asdict())

    def draw(self, ui: Controls, area: FRect, values: Mapping[str, Any], edit: Edit) -> None:
        tip = "Choose what is rewarded, or paint the province"
        choose = self._set_tab
        row = layout.top(area, 30, 12)
        widgets.choice(ui, row, "Yard", tip, "T", _TABS, self.is_painting, choose)
        if self.is_painting:
            self._draw_province(ui, area, make_group(self.rules, values), edit)
        else:
            self.draw_opponent(ui, area, make_group(self.rules, values), edit)
            self._draw_rewards(ui, area, make_group(self.drill, values), edit)

    def paint(
        self, ui: Controls, stage: FRect, game: Any, values: Mapping[str, Any], edit: Edit
    ) -> None:
        rules = make_group(self.rules, values)
        board = HexLayout(stage, rules.radius)

        def stroke(cell: Cell, brush: str) -> None:
            if length(*cell) <= rules.radius and game.rules.radius == rules.radius:
                edit({"map": self.painted(rules, game, cell, brush or None)})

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
            ui.canvas.sprite(self._brush[2], board.centre(pointed), board.span, None, 0.7)

    @property
    def _brush(self) -> tuple[str, str, str, str]:
        return next(brush for brush in self.brushes if brush[0] == self.brush)

    def _set_tab(self, is_painting: bool) -> None:
        self.is_painting = is_painting

    def _draw_rewards(self, ui: Controls, area: FRect, drill: Settings, edit: Edit) -> None:
        cells = layout.columns(layout.top(area, 32, 10), len(self.drills), 4)
        for number, (cell, (name, preset)) in enumerate(
            zip(cells, self.drills.items(), strict=True), 1
        ):
            choose = functools.partial(edit, values_of(preset))
            tip = self.drill_tips[number - 1]
            widgets.button(ui, cell, name, tip, str(number), choose, primary=drill == preset)
        widgets.note(ui, area, "Slide right to reward it, and left to punish it.")
        gap = min(max((area.h - 44) / len(self.sliders) - 50, 0), 12)
        for measure, name, _ in self.sliders:
            setting = f"fitness_{measure}"
            row = layout.top(area, 22)
            ui.canvas.text(name, row.midleft, theme.STRONG)
            if self.style:
                text = self.figure_of(setting)
                ui.canvas.text(text, row.midright, theme.SMALL, theme.SKY, "midright")
            widgets.slider(
                ui,
                layout.top(area, 28, gap),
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

    def _draw_province(self, ui: Controls, area: FRect, rules: Any, edit: Edit) -> None:
        cells = layout.columns(layout.top(area, 48, 6), len(self.brushes), 4)
        for number, (cell, details) in enumerate(zip(cells, self.brushes, strict=True), 1):
            brush, name, sprite, meaning = details
            choose = functools.partial(setattr, self, "brush", brush)
            widgets.card(ui, cell, name, meaning, str(number), choose, brush == self.brush)
            ui.canvas.sprite(sprite, cell.center, 36 if brush else 24)
        _, name, _, meaning = self._brush
        ui.canvas.text(f"{name}: click the board", layout.top(area, 24).midleft, theme.STRONG)
        widgets.note(ui, layout.top(area, 56), meaning)

        self.draw_rules(ui, area, rules, edit)
        layout.top(area, 8)
        widgets.heading(ui, area, "Map")
        map_menu(ui, layout.top(area, 32, 6), "O", self.rules, rules.map, edit)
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
