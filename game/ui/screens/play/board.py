"""A person's board: the selection, legal moves, orders, and each warband's likely step."""

from typing import TYPE_CHECKING

from pygame import FRect, Vector2

from game.ui import theme
from game.ui.canvas import Canvas, Point
from game.ui.theme import Colour
from game.ui.views.legion import units
from game.ui.views.legion.terrain import HexLayout, terrain
from game.worlds.hexes.grid import Cell, length, neighbours

if TYPE_CHECKING:
    from game.play.contest import Contest

_OWN, _FOE, _HINT = (150, 24, 28), (24, 52, 110), (96, 40, 170)
_BADGES = {"hold": "icons/shield", "network": "icons/network"}


def draw_board(
    canvas: Canvas,
    area: FRect,
    contest: "Contest",
    time: float,
    marks: tuple[Cell | None, Cell | None, Cell | None] | None,
) -> None:
    """`marks` are the selected unit, the cursor and the hint; there are none while units move."""
    radius = contest.rules.radius
    board = HexLayout(area, radius)
    canvas.paste(terrain(area.size, canvas.scale, contest.rules, contest.cities), area.topleft)
    if not marks:
        units.draw_units(canvas, board, contest, time)
        return
    selected, cursor, hint = marks
    for cell in _legal_cells(contest, selected):
        canvas.sprite("cell", board.centre(cell), board.side * 2)
    if selected:
        canvas.sprite("cell", board.centre(selected), board.side * 2, theme.NIGHT)
    if cursor and length(*cursor) <= radius:
        corners = board.corners(cursor, 0.94)
        canvas.line([*corners, corners[0]], theme.NIGHT, 2)
    for here, order in contest.orders.items():
        if order.cell:
            draw_route(
                canvas,
                board,
                contest.preview.legions.get(here, here),
                order.cell,
                _FOE if contest.raid else _OWN,
            )
    units.draw_units(canvas, board, contest, time)
    for moves, colour in ((contest.preview.warbands, _FOE), (contest.shown_steps, _OWN)):
        for start, end in moves.items():
            danger = colour == _FOE and end in contest.cities
            units.draw_step(canvas, board, start, end, theme.EMBER if danger else colour)
    if hint and selected:
        canvas.circle(board.centre(hint), board.side * 0.95, _HINT, 4)
    _draw_badges(canvas, board, contest, selected)


def _legal_cells(contest: "Contest", selected: Cell | None) -> list[Cell]:
    if not selected:
        return contest.gates if contest.raid else []
    others = (end for start, end in contest.preview.legions.items() if start != selected)
    taken = {*others, *(contest.now.barbarians if contest.raid else ())}
    near = neighbours(selected)
    return [cell for cell in near if cell in contest.rules.land and cell not in taken]


def draw_route(canvas: Canvas, board: HexLayout, start: Cell, goal: Cell, colour: Colour) -> None:
    here, there = Vector2(board.centre(start)), Vector2(board.centre(goal))
    dots = int(here.distance_to(there) / (board.side * 0.55))
    for dot in range(1, dots - 1):
        canvas.circle(here.lerp(there, dot / dots), board.side * 0.09, colour)
    canvas.circle(there, board.side * 0.82, colour, 2)


def _draw_badges(
    canvas: Canvas, board: HexLayout, contest: "Contest", selected: Cell | None
) -> None:
    size = min(max(board.side * 0.42, 7), 11)
    for number, cell in enumerate(contest.own_units, 1):
        x, y = board.centre(cell)
        order = contest.orders.get(cell)
        corner = (x - board.side * 0.7, y - board.side * 0.65)
        if not contest.raid:
            fill = theme.GOLD if cell == selected else theme.NIGHT if order else theme.TEXT
            draw_disc(canvas, corner, size, fill)
            ink = theme.TEXT if fill == theme.NIGHT else theme.NIGHT
            canvas.text(str(number), corner, theme.LABEL, ink, "center")
        if order and order.kind in _BADGES:
            spot = (x + board.side * 0.7, y + board.side * 0.6)
            draw_disc(canvas, spot, size, theme.NIGHT)
            canvas.sprite(_BADGES[order.kind], spot, size * 1.5, theme.TEXT)


def draw_disc(canvas: Canvas, centre: Point, radius: float, fill: Colour) -> None:
    canvas.circle(centre, radius + 1.2, theme.NIGHT)
    canvas.circle(centre, radius, fill)
