"""What a person is shown on their own turn: moves, routs, dangers, marches and warbands' steps."""

from typing import TYPE_CHECKING

from pygame import Vector2

from game.play.threats import Rout
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screens.play.board import draw_disc, draw_warning
from game.ui.views.battle.board import COLOURS, draw_tag
from game.ui.views.legion.terrain import HexLayout
from game.ui.views.legion.units import draw_step
from game.worlds.hexes.grid import Cell, distance

if TYPE_CHECKING:
    from game.play.fight import Fight

_WILD = (90, 56, 16)
_GOOD, _RISK, _HINT = (255, 214, 0), (255, 130, 40), (96, 40, 170)


class Marks:
    """Worked out once for a position and a selected legion."""

    def __init__(self, fight: "Fight", selected: int | None) -> None:
        self._fight, self.selected = fight, selected
        self.ready = fight.ready
        self.routs, self.threats = fight.routs(), fight.threats()
        self.warband_steps, self.arrivals = fight.forecast()
        self.recap = fight.recap()
        self.routes = {legion: fight.route(legion, goal) for legion, goal in fight.marches.items()}
        self.here = None if selected is None else fight.own_cells[selected]
        self.destinations: dict[Cell, list[Rout]] = {}  # and how it could be routed there
        if selected is not None:
            for cell in fight.destinations(selected):
                self.destinations[cell] = fight.threats((selected, cell)).get(cell, [])

    def draw_under(self, canvas: Canvas, hexes: HexLayout, pointed: Cell) -> None:
        fight = self._fight
        for cell in self.recap.fallen:
            canvas.sprite("fallen", hexes.centre(cell), hexes.span * 0.8)
        for cell, dangers in self.destinations.items():
            tint = _GOOD if self._leads_to_rout(cell) else _RISK if dangers else None
            canvas.sprite("cell", hexes.centre(cell), hexes.side * 2.1, tint)
        if self.here:
            canvas.sprite("cell", hexes.centre(self.here), hexes.side * 2.2, theme.NIGHT)
        if pointed in fight.land:
            corners = hexes.corners(pointed, 0.96)
            canvas.line([*corners, corners[0]], theme.NIGHT, 2)
        for cell in self.arrivals:
            canvas.sprite("warband-wild", hexes.centre(cell), hexes.span * 0.7, None, 0.4)
        for legion, way in self.routes.items():
            _draw_route(canvas, hexes, fight.own_cells[legion], way, COLOURS[fight.side])

    def draw_over(self, canvas: Canvas, hexes: HexLayout, pointed: Cell, hint: Cell | None) -> None:
        cities = self._fight.map.cities or ()
        for start, end in self.warband_steps.items():
            if start != end and end in cities:
                corners = hexes.corners(end)
                canvas.line([*corners, corners[0]], _WILD, 5)
                if self._fight.board.owners[cities.index(end)] == self._fight.side:
                    draw_warning(canvas, hexes, end, start)
            draw_step(canvas, hexes, start, end, theme.NIGHT)
        for cell in self.destinations.keys() & self._fight.board.warbands:
            draw_tag(canvas, hexes, cell, "+1")
        self._draw_what_is_pointed_at(canvas, hexes, pointed)
        risky = [cell for cell, dangers in self.destinations.items() if dangers]
        for cells, sprite in (([*self.threats, *risky], "warning"), (self.routs, "swords")):
            for cell in cells:
                x, y = hexes.centre(cell)
                down = 0.42 if cell in risky and sprite == "warning" else -0.42
                spot = x + 0.48 * hexes.side, y + down * hexes.side
                canvas.sprite(sprite, spot, hexes.side * 0.62)
        if hint:
            canvas.circle(hexes.centre(hint), hexes.side * 0.95, _HINT, 4)
        self._draw_numbers(canvas, hexes)

    def _leads_to_rout(self, cell: Cell) -> bool:
        """Whether the selected legion routs an enemy there, or lets a friend do so."""
        return cell in self.routs or any(
            distance(cell, victim) == 1 < distance(rout.helper, victim)
            and rout.attacker != self.here
            for victim, routs in self.routs.items()
            for rout in routs
        )

    def _draw_what_is_pointed_at(self, canvas: Canvas, hexes: HexLayout, pointed: Cell) -> None:
        """The two legions of a rout, or the way of a march."""
        fight = self._fight
        dangers = self.threats.get(pointed) or self.destinations.get(pointed)
        for routs, colour in ((self.routs.get(pointed), _GOOD), (dangers, _RISK)):
            if routs:
                rout = min(routs, key=lambda each: distance(each.helper, pointed))
                for cell in rout:
                    _draw_link(canvas, hexes, cell, pointed, colour)
        is_far = self.here and pointed in fight.land and distance(self.here, pointed) > 1
        is_goal = is_far and pointed not in (*fight.own_cells, *self.routs)
        if self.selected is not None and is_goal and (way := fight.route(self.selected, pointed)):
            _draw_route(canvas, hexes, self.here, way, theme.TEXT)
            draw_tag(canvas, hexes, pointed, f"March: {len(way)} turns")

    def _draw_numbers(self, canvas: Canvas, hexes: HexLayout) -> None:
        for legion, cell in enumerate(self._fight.own_cells):
            if cell:
                x, y = hexes.centre(cell)
                corner = x - hexes.side * 0.54, y - hexes.side * 0.44
                is_ready = legion in self.ready
                fill = theme.GOLD if cell == self.here else theme.TEXT if is_ready else theme.NIGHT
                draw_disc(canvas, corner, min(max(hexes.side * 0.27, 7), 10), fill)
                ink = theme.NIGHT if is_ready else theme.MUTED
                canvas.text(str(legion + 1), corner, theme.LABEL, ink, "center")


def _draw_route(
    canvas: Canvas, hexes: HexLayout, start: Cell | None, way: list[Cell], colour: theme.Colour
) -> None:
    if start and way:
        points = [hexes.centre(cell) for cell in (start, *way)]
        points[0] = Vector2(points[0]).lerp(points[1], 0.4)
        canvas.line(points, colour, 3)
        for point in points[1:]:
            draw_disc(canvas, point, 7 if point is points[-1] else 3.5, colour)


def _draw_link(
    canvas: Canvas, hexes: HexLayout, start: Cell, end: Cell, colour: theme.Colour
) -> None:
    """From a ring around one of the two attackers."""
    here, there = Vector2(hexes.centre(start)), Vector2(hexes.centre(end))
    ends = [here.move_towards(there, hexes.side * 0.85), there.move_towards(here, hexes.side * 0.3)]
    for ink, width in ((theme.NIGHT, 7), (colour, 4)):
        canvas.circle(here, hexes.side * 0.85 + width / 2, ink, width)
        canvas.line(ends, ink, width)
