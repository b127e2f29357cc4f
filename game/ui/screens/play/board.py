"""A person's board: the selection, legal moves, orders, and each warband's likely step."""

import math
from collections.abc import Sequence
from time import perf_counter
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

OWN, FOE, HINT = (150, 24, 28), (24, 52, 110), (96, 40, 170)
_BADGES = {"hold": "icons/shield", "guard": "icons/guard", "network": "icons/network"}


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
                FOE if contest.raid else OWN,
            )
    draw_coming(canvas, board, contest.coming)
    for city in contest.threatened:
        _draw_alarm(canvas, board, city)
    units.draw_units(canvas, board, contest, time)
    for moves, colour in ((contest.preview.warbands, FOE), (contest.shown_steps, OWN)):
        for start, end in moves.items():
            units.draw_step(canvas, board, start, end, colour)
    for city, start in contest.threatened.items():
        draw_bold_step(canvas, board, start, city, theme.NIGHT, theme.TEXT)
        draw_warning(canvas, board, city, start, is_good=contest.raid)
    for cell in set(contest.shown_steps.values()).intersection(contest.now.barbarians):
        x, y = board.centre(cell)
        canvas.sprite(
            "swords", (x + 0.5 * board.side, y - 0.5 * board.side), 2 * _badge_size(board)
        )
    if hint and selected:
        canvas.circle(board.centre(hint), board.side * 0.95, HINT, 4)
    _draw_badges(canvas, board, contest, selected)
    draw_waits(canvas, board, contest.coming)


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
    size = _badge_size(board)
    for number, cell in enumerate(contest.own_units, 1):
        x, y = board.centre(cell)
        order = contest.orders.get(cell)
        if not contest.raid:
            fill = theme.GOLD if cell == selected else theme.NIGHT if order else theme.TEXT
            draw_number(canvas, board, cell, number, fill)
        if order and order.kind in _BADGES:
            spot = (x + board.side * 0.7, y + board.side * 0.6)
            draw_disc(canvas, spot, size, theme.NIGHT)
            canvas.sprite(_BADGES[order.kind], spot, size * 1.5, theme.TEXT)


def draw_number(canvas: Canvas, board: HexLayout, cell: Cell, number: int, fill: Colour) -> None:
    x, y = board.centre(cell)
    corner = x - board.side * 0.65, y - board.side * 0.6
    draw_disc(canvas, corner, _badge_size(board), fill)
    ink = theme.TEXT if fill == theme.NIGHT else theme.NIGHT
    canvas.text(str(number), corner, theme.LABEL, ink, "center")


def draw_bold_step(
    canvas: Canvas, board: HexLayout, start: Cell, end: Cell, colour: Colour, edge: Colour
) -> None:
    units.draw_step(canvas, board, start, end, edge, 1.9)
    units.draw_step(canvas, board, start, end, colour, 1.45)


def _draw_alarm(canvas: Canvas, board: HexLayout, city: Cell) -> None:
    """Rings that are larger than the city's picture, and differ from it in lightness."""
    swell = 0 if canvas.calm else 0.12 * math.sin(5 * perf_counter())
    radius = max(board.side * 1.6, 22) * (1 + swell)
    for ink, width, more in ((theme.NIGHT, 11, 3), (theme.TEXT, 5, 0)):
        canvas.circle(board.centre(city), radius + more, ink, width)


def draw_warning(
    canvas: Canvas, board: HexLayout, city: Cell, attacker: Cell, *, is_good: bool = False
) -> None:
    """On the side of the city that is away from the warband."""
    x, y = board.centre(city)
    text, icon = ("Yours!", "flame") if is_good else ("It falls!", "warning")
    tag = FRect(0, 0, canvas.measure(text, theme.STRONG)[0] + 40, 26)
    tag.center = x, y + max(board.side * 1.2, 34) * (1 if attacker[1] < city[1] else -1)
    canvas.box(tag, theme.NIGHT, 13, theme.TEXT)
    canvas.sprite(icon, (tag.x + 17, tag.centery - 1), 20)
    canvas.text(text, (tag.x + 30, tag.centery), theme.STRONG)


def draw_coming(canvas: Canvas, board: HexLayout, coming: Sequence[Sequence[Cell]]) -> None:
    for cell in {cell for cells in coming for cell in cells}:
        canvas.sprite("warband", board.centre(cell), board.figure(0.8, 0.62), None, 0.55)


def draw_waits(canvas: Canvas, board: HexLayout, coming: Sequence[Sequence[Cell]]) -> None:
    """Under each faint warband, the number of turns until it arrives."""
    waits: dict[Cell, list[str]] = {}
    for wait, cells in enumerate(coming, 1):
        for cell in cells:
            waits.setdefault(cell, []).append(str(wait))
    for cell, numbers in waits.items():
        x, y = board.centre(cell)
        text = f"in {', '.join(numbers)} turn{'' if numbers == ['1'] else 's'}"
        tag = FRect(0, 0, canvas.measure(text, theme.LABEL)[0] + 12, 17)
        tag.center = x, y + board.side * 0.72
        canvas.box(tag, FOE, 8)
        canvas.text(text, tag.center, theme.LABEL, anchor="center")


def _badge_size(board: HexLayout) -> float:
    return min(max(board.side * 0.42, 7), 11)


def draw_disc(canvas: Canvas, centre: Point, radius: float, fill: Colour) -> None:
    canvas.circle(centre, radius + 1.2, theme.NIGHT)
    canvas.circle(centre, radius, fill)
