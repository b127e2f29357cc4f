"""A turn in motion, worked out from the recorded positions alone."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

from pygame import Vector2

from game.ui.canvas import Canvas, Point
from game.ui.theme import Colour, eased
from game.ui.views.legion.terrain import HexLayout
from game.worlds.hexes.grid import Cell
from game.worlds.legion.replay import units_at

ARRIVED = 0.2
# When each part of a turn happens, as shares of it.
_ARRIVAL, _LEGIONS, _CLASH, _WARBANDS = (0.0, ARRIVED), (ARRIVED, 0.6), (0.45, 0.95), (0.58, 1.0)
_FALLEN_TURNS = 4
_SIZE_STEPS = 8  # growing sprites take few sizes, since each size is drawn once and kept


class Figure(NamedTuple):
    y: float  # first, so that figures sort from back to front
    x: float
    sprite: str
    size: float
    opacity: float = 1


def moment(game: Any, time: float) -> tuple[int, float]:
    """The turn that is drawn at a time, and how far it has come."""
    turn = min(int(time), game.length - 1)
    return turn, time - turn


def legions_before(game: Any, turn: int) -> list[Cell]:
    return units_at(game.legions, game.turns, turn)[0]


def warbands_before(game: Any, turn: int) -> list[Cell]:
    """Those that the legions see, the turn's arrival included."""
    return units_at(game.legions, game.turns, turn)[1] + game.turns[turn].arrivals


def slain(game: Any, turn: int) -> set[Cell]:
    return set(game.turns[turn].legions).intersection(warbands_before(game, turn))


def legion_places(board: HexLayout, game: Any, time: float, calm: bool = False) -> list[Point]:
    turn, phase = moment(game, time)
    moves = zip(legions_before(game, turn), game.turns[turn].legions, strict=True)
    return walk(board, moves, eased(phase, *_LEGIONS), calm)


def draw_units(canvas: Canvas, board: HexLayout, game: Any, time: float) -> None:
    turn, phase = moment(game, time)
    now = game.turns[turn]
    span = board.figure(1, 0.8)
    before = warbands_before(game, turn)
    killed = slain(game, turn)
    holders = now.barbarians if phase > 0.85 else before[: len(before) - len(now.arrivals)]
    sacked = set(game.cities).intersection(holders) - (killed if phase > _LEGIONS[1] else set())

    for past in range(max(turn - _FALLEN_TURNS, 0), turn + 1):
        age = time - past - _LEGIONS[1]
        for cell in slain(game, past) if 0 < age < _FALLEN_TURNS else ():
            canvas.sprite(
                "fallen", board.centre(cell), span, None, 1 - eased(age, 2, _FALLEN_TURNS)
            )
    for city in sorted(game.cities, key=lambda cell: cell[1]):
        x, y = board.centre(city)
        sprite, size = "city-sacked" if city in sacked else "city", board.figure(1.5, 1.12)
        canvas.sprite(sprite, (x, y - size * 0.13), size)

    survivors = [cell for cell in before if cell not in killed]
    moves = zip(survivors, now.barbarians, strict=False)
    places = walk(board, moves, eased(phase, *_WARBANDS), canvas.calm)
    # An arrival shows faintly before its turn, since the legions' next moves already answer it.
    arrived = eased(phase, *_ARRIVAL)
    newcomer = 0.6 + 0.4 * arrived, 0.35 + 0.65 * arrived
    arrivals = now.arrivals
    figures = [
        Figure(y, x, "warband", *(newcomer if cell in arrivals else (1, 1)))
        for cell, (x, y) in zip(survivors, places, strict=False)
    ]
    for cell in killed if phase < _LEGIONS[1] else ():
        x, y = board.centre(cell)
        figures.append(Figure(y, x, "warband", 1, newcomer[1] if cell in arrivals else 1))
    figures += [
        Figure(y, x, "legion", 1.12) for x, y in legion_places(board, game, time, canvas.calm)
    ]
    for y, x, sprite, size, opacity in sorted(figures):
        canvas.sprite(sprite, (x, y - 0.06 * span), span * stepped(size), None, opacity)

    for city in sacked:
        x, y = board.centre(city)
        for index, (across, up) in enumerate(((-0.52, 0.3), (0.5, 0.36), (0.02, 0.78))):
            flicker = 0 if canvas.calm else math.sin(math.tau * (time + index / 3))
            size = stepped(0.6 + 0.13 * flicker)
            canvas.sprite(
                "flame", (x + across * span, y - (up + size / 2 - 0.25) * span), size * span
            )
    burst = (phase - _CLASH[0]) / (_CLASH[1] - _CLASH[0])
    for cell in killed if 0 < burst < 1 and not canvas.calm else ():
        size = span * stepped(0.7 + 0.9 * burst)
        canvas.sprite("clash", board.centre(cell), size, None, 1 - eased(burst, 0.3, 1))


def draw_tokens(canvas: Canvas, board: HexLayout, game: Any, time: float) -> None:
    """For a board that is too small for figures: large cities, and a plain token for each unit."""
    turn, phase = moment(game, time)
    now = game.turns[turn]
    killed = slain(game, turn)
    for city in game.cities:
        is_sacked = city in now.barbarians
        canvas.sprite("city-sacked" if is_sacked else "city", board.centre(city), board.span * 2.3)
        if is_sacked:
            x, y = board.centre(city)
            canvas.sprite("flame", (x, y - board.span), board.span * 2)
    survivors = [cell for cell in warbands_before(game, turn) if cell not in killed]
    for place in walk(board, zip(survivors, now.barbarians, strict=False), phase, calm=True):
        canvas.sprite("warband-token", place, board.span * 0.9)
    moves = zip(legions_before(game, turn), now.legions, strict=True)
    for place in walk(board, moves, phase, calm=True):
        canvas.sprite("legion-token", place, board.span * 1.2)


def draw_step(
    canvas: Canvas, board: HexLayout, start: Cell, end: Cell, colour: Colour, size: float = 0.95
) -> None:
    if start != end:
        here, there = Vector2(board.centre(start)), Vector2(board.centre(end))
        angle = round((there - here).angle_to((1, 0)))
        canvas.sprite("arrow", here.lerp(there, 0.66), board.side * size, colour, angle=angle)


def walk(
    board: HexLayout, moves: Iterable[tuple[Cell, Cell]], share: float, calm: bool
) -> list[Point]:
    hop = 0 if calm else board.side * 0.16 * math.sin(math.pi * share)
    places: list[Point] = []
    for start, end in moves:
        x, y = board.centre(start)
        if start != end:
            to_x, to_y = board.centre(end)
            x, y = x + (to_x - x) * share, y + (to_y - y) * share - hop
        places.append((x, y))
    return places


def stepped(size: float) -> float:
    return round(size * _SIZE_STEPS) / _SIZE_STEPS
