"""Legion II for the screens: the board, its figures, and its legend."""

from typing import Any

from pygame import FRect

from game.ui import theme
from game.ui.canvas import Canvas, Point
from game.ui.controls import Controls
from game.ui.shell import Shell
from game.ui.views.legion import units
from game.ui.views.legion.inspector import Inspector
from game.ui.views.legion.terrain import ASPECT, HexLayout, terrain
from game.ui.views.legion.yard import LegionYard
from game.ui.views.view import DrillYard, View
from game.ui.widgets import basic as widgets

_LEGEND = (
    ("legion", "Legion", "Removes a warband by marching onto it. One network drives them all."),
    ("warband", "Warband", "One arrives each turn, and pillages 1 a turn until it is caught."),
    ("city", "City", "Draws the warbands. A legion inside keeps them out."),
    ("city-sacked", "Sacked city", "A warband inside pillages 100 a turn, by the usual rules."),
)


class LegionView(View):
    aspect = ASPECT
    unit = "turn"
    steps_a_second = 3.0
    training_speed = 4
    agent = sprite = "legion"
    voting_advice = "For a fair test, watch a team that trained without it: paper-none."
    member = "team"
    standing_name = "pillage"
    miniature_key = (
        ("legion-token", "legion"),
        ("warband-token", "warband"),
        ("city", "city"),
        ("flame", "sacked"),
    )

    def __init__(self) -> None:
        self._inspector = Inspector()

    def draw(
        self, canvas: Canvas, area: FRect, game: Any, time: float, selected: int | None
    ) -> None:
        board = HexLayout(area, game.rules.radius)
        land = terrain(area.size, canvas.scale, game.rules, game.cities)
        canvas.paste(land, area.topleft)
        if selected is None:
            units.draw_units(canvas, board, game, time)
            return
        turn = units.moment(game, time)[0]
        self._inspector.draw_slices(canvas, area, land, game, turn, selected)
        canvas.circle(self.places(area, game, time)[selected], board.side * 1.05, theme.NIGHT, 2.5)
        units.draw_units(canvas, board, game, time)
        self._inspector.draw_readings(canvas, area, game, turn, selected)

    def draw_miniature(self, canvas: Canvas, area: FRect, game: Any, time: float) -> None:
        canvas.paste(terrain(area.size, canvas.scale, game.rules, game.cities), area.topleft)
        units.draw_tokens(canvas, HexLayout(area, game.rules.radius), game, time)

    def standing(self, game: Any, step: int) -> int:
        return sum(turn.pillage for turn in game.turns[:step])

    def drill_yard(self, shell: Shell) -> DrillYard:
        return LegionYard(shell)

    def facts(self, game: Any, step: int) -> list[tuple[str, str]]:
        turns = game.turns[:step]
        pillage = sum(turn.pillage for turn in turns)
        at_large = len(turns[-1].barbarians) if turns else 0
        slain = sum(len(turn.arrivals) for turn in turns) - at_large
        figures = {"at large": at_large, "slain": slain, "pillage": pillage}
        score = ("lost so far", f"{game.rules.score(pillage):.2f}%")
        return [(label, f"{figure:,}") for label, figure in figures.items()] + [score]

    def draw_marks(self, canvas: Canvas, area: FRect, game: Any) -> None:
        """A bar for the warbands at large; a full one, in orange, while a city is sacked."""
        stride = 1 + game.length // 250
        width = area.w * stride / game.length
        for index, turn in enumerate(game.turns[::stride]):
            sacked = turn.pillage > len(turn.barbarians)
            height = area.h * (1 if sacked else min(len(turn.barbarians) / 40, 0.8))
            bar = FRect(area.x + index * width, area.bottom - height, width, height).clip(area)
            canvas.surface.fill(theme.EMBER if sacked else theme.FAINT, canvas.pixels(bar))

    def places(self, area: FRect, game: Any, time: float) -> list[Point]:
        return units.legion_places(HexLayout(area, game.rules.radius), game, time)

    def draw_legend(self, ui: Controls, area: FRect) -> None:
        widgets.legend(ui, area, "The province", _LEGEND)
        widgets.heading(ui, area, "The score")
        text = "Pillage, as a percentage of the most that a whole game allows. Lower is better."
        widgets.note(ui, area, text)

    def prepare_inspector(self, game: Any) -> None:
        game.prepare_decisions()

    def draw_inspector(
        self, ui: Controls, area: FRect, game: Any, step: int, selected: int
    ) -> None:
        self._inspector.draw_panel(ui, area, game, min(step, game.length - 1), selected)
