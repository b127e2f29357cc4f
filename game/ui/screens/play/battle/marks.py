"""What a person is shown on their own turn: moves, routs, dangers, marches and warbands' steps."""

from typing import TYPE_CHECKING

from pygame import Vector2

from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screens.play.board import draw_disc, draw_route
from game.ui.views.battle.board import COLOURS
from game.ui.views.legion.terrain import HexLayout
from game.ui.views.legion.units import draw_step
from game.worlds.hexes.grid import Cell, distance

if TYPE_CHECKING:
    from game.play.fight import Fight

_GOOD = (255, 214, 0)
_WILD, _HINT, _RISK = (60, 44, 20), (96, 40, 170), (255, 150, 60)


class Marks:
    """Worked out once for a position and a selected legion."""

    def __init__(self, fight: "Fight", selected: int | None) -> None:
        self._fight, self.selected = fight, selected
        self.ready = fight.ready
        self.routs, self.threats = fight.routs(), fight.threats()
        self.warband_steps = fight.warband_steps()
        self.here = None if selected is None else fight.own_cells[selected]
        self.destinations: dict[Cell, bool] = {}  # and whether it could be routed there
        if selected is not None:
            for cell in fight.destinations(selected):
                self.destinations[cell] = cell in fight.threats((selected, cell))

    def draw_under(self, canvas: Canvas, hexes: HexLayout, pointed: Cell | None) -> None:
        for cell, is_risky in self.destinations.items():
            tint = _GOOD if self._leads_to_rout(cell) else _RISK if is_risky else None
            canvas.sprite("cell", hexes.centre(cell), hexes.side * 2.1, tint)
        if self.here:
            canvas.sprite("cell", hexes.centre(self.here), hexes.side * 2.2, theme.NIGHT)
        if pointed in self._fight.land and pointed:
            corners = hexes.corners(pointed, 0.96)
            canvas.line([*corners, corners[0]], theme.NIGHT, 2)
        for legion, goal in self._fight.marches.items():
            if here := self._fight.own_cells[legion]:
                draw_route(canvas, hexes, here, goal, COLOURS[self._fight.side])

    def draw_over(
        self, canvas: Canvas, hexes: HexLayout, pointed: Cell | None, hint: Cell | None
    ) -> None:
        for start, end in self.warband_steps.items():
            is_sack = end in (self._fight.map.cities or ())
            draw_step(canvas, hexes, start, end, theme.EMBER if is_sack else _WILD)
        for cell in (cell for cell, is_risky in self.destinations.items() if is_risky):
            x, y = hexes.centre(cell)
            canvas.sprite("warning", (x, y + 0.3 * hexes.side), hexes.side * 0.5)
        self._draw_routs(canvas, hexes, pointed)
        if hint:
            canvas.circle(hexes.centre(hint), hexes.side * 0.95, _HINT, 4)
        self._draw_numbers(canvas, hexes)

    def _leads_to_rout(self, cell: Cell) -> bool:
        """Whether the selected legion routs an enemy there, or lets a friend do so."""
        helped = [v for v, routs in self.routs.items() if any(r.helper == self.here for r in routs)]
        return cell in self.routs or any(distance(cell, victim) == 1 for victim in helped)

    def _draw_routs(self, canvas: Canvas, hexes: HexLayout, pointed: Cell | None) -> None:
        """Lines show who would do it: for the selected legion, and for what is pointed at."""
        kinds = ((self.routs, "swords", theme.BRIGHT_GOLD), (self.threats, "warning", _RISK))
        for victims, sprite, colour in kinds:
            for victim, routs in victims.items():
                rout = min(
                    routs, key=lambda each: (self.here not in each, distance(each[1], victim))
                )
                if victim in (pointed, self.here) or self.here in rout:
                    for cell in rout:
                        _draw_link(canvas, hexes, cell, victim, colour)
                x, y = hexes.centre(victim)
                canvas.sprite(
                    sprite, (x + 0.62 * hexes.side, y - 0.68 * hexes.side), hexes.side * 0.8
                )

    def _draw_numbers(self, canvas: Canvas, hexes: HexLayout) -> None:
        for legion, cell in enumerate(self._fight.own_cells):
            if cell:
                x, y = hexes.centre(cell)
                corner = x - hexes.side * 0.66, y - hexes.side * 0.62
                is_ready = legion in self.ready
                fill = theme.GOLD if cell == self.here else theme.TEXT if is_ready else theme.NIGHT
                draw_disc(canvas, corner, min(max(hexes.side * 0.32, 7), 11), fill)
                ink = theme.NIGHT if is_ready else theme.MUTED
                canvas.text(str(legion + 1), corner, theme.LABEL, ink, "center")


def _draw_link(
    canvas: Canvas, hexes: HexLayout, start: Cell, end: Cell, colour: theme.Colour
) -> None:
    """Solid from a legion that is beside the victim, and dotted from one that must step up."""
    here, there = Vector2(hexes.centre(start)), Vector2(hexes.centre(end))
    ends = [here.move_towards(there, hexes.side * 0.5), there.move_towards(here, hexes.side * 0.5)]
    if distance(start, end) == 1:
        canvas.line(ends, theme.NIGHT, 7)
        canvas.line(ends, colour, 4)
        return
    for dot in range(6):
        draw_disc(canvas, ends[0].lerp(ends[1], dot / 5), 2.5, colour)
