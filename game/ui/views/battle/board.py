"""A battle in motion, worked out from two positions that follow each other."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from pygame import FRect

from game.ui import theme
from game.ui.canvas import Canvas, Point
from game.ui.theme import Colour, eased
from game.ui.views.legion.terrain import HexLayout, land
from game.ui.views.legion.units import Figure, stepped, walk
from game.worlds.battle.replay import Board
from game.worlds.hexes.grid import Cell
from game.worlds.hexes.maps import Map

# By side.
SPRITES, TOKENS = ("legion", "legion-blue"), ("legion-token", "blue-token")
COLOURS: tuple[Colour, Colour] = ((208, 38, 47), (38, 120, 224))
INKS: tuple[Colour, Colour] = ((255, 128, 120), theme.SKY)  # on a dark panel
_WALK, _BLOW = (0.0, 0.7), 0.55  # as shares of a step


class Moment(NamedTuple):
    before: Board
    after: Board
    phase: float  # from 0 to 1

    @property
    def shown(self) -> Board:
        """The one whose owners and points hold."""
        return self.after if self.phase >= _BLOW else self.before


def moment_of(game: Any, time: float) -> Moment:
    """In a match or a replay, where the steps of a round share its time."""
    turn = min(int(time), game.length - 1)
    boards = [game.turns[turn - 1][-1] if turn else game.start, *game.turns[turn]]
    return moment_among(boards, (time - turn) * (len(boards) - 1))


def moment_among(boards: list[Board], time: float) -> Moment:
    index = min(int(time), len(boards) - 1)
    if time <= index or index == len(boards) - 1:
        return Moment(boards[index], boards[index], 1)
    return Moment(boards[index], boards[index + 1], time - index)


def events(before: Board, after: Board) -> set[str]:
    """What happens in a step, by the names of its sounds."""
    enemy = 1 - before.side
    is_move = before.side == after.side
    happened = {
        "rout": is_move and before.legions[enemy] != after.legions[enemy],
        "clash": len(after.warbands) < len(before.warbands),
        "capture": is_move and before.owners != after.owners,
        "sack": not is_move and before.owners != after.owners,
        "tribute": not is_move and before.points != after.points,
    }
    return {name for name, did in happened.items() if did}


def draw_ground(canvas: Canvas, area: FRect, drawn: Map, board: Board) -> HexLayout:
    """The land, the camps, and the colour of each city's owner."""
    assert drawn.radius
    hexes = HexLayout(area, drawn.radius)
    canvas.paste(
        land(area.size, canvas.scale, drawn.radius, drawn, drawn.cities or ()), area.topleft
    )
    for city, owner in zip(drawn.cities or (), board.owners, strict=True):
        if owner is not None:
            canvas.polygon(hexes.corners(city), theme.mix(COLOURS[owner], theme.TEXT, 0.25))
            corners = hexes.corners(city)
            canvas.line([*corners, corners[0]], COLOURS[owner], max(hexes.side / 10, 1))
    for side, camp in enumerate(drawn.camps or ()):
        tint = theme.mix(COLOURS[side], theme.TEXT, 0.45)
        canvas.sprite("camp", hexes.centre(camp), hexes.span * 0.85, tint)
    return hexes


def draw_units(canvas: Canvas, hexes: HexLayout, drawn: Map, moment: Moment) -> None:
    span, shown = hexes.span, moment.shown
    cities = sorted(zip(drawn.cities or (), shown.owners, strict=True), key=lambda pair: pair[0][1])
    for city, _ in cities:
        x, y = hexes.centre(city)
        canvas.sprite("city", (x, y - 0.12 * span), span * 1.0)
    for y, x, sprite, size, opacity in sorted(_figures(hexes, moment, canvas.calm)):
        canvas.sprite(sprite, (x, y - 0.04 * span), span * stepped(size), None, opacity)
    for city, owner in cities:
        x, y = hexes.centre(city)
        if owner is not None:
            canvas.sprite(TOKENS[owner], (x + 0.3 * span, y + 0.3 * span), span * 0.32)
        elif city in shown.warbands:
            canvas.sprite("flame", (x + 0.28 * span, y - 0.25 * span), span * 0.5)
    if moment.before is not moment.after:
        _draw_effects(canvas, hexes, drawn, moment)


def draw_tokens(canvas: Canvas, hexes: HexLayout, drawn: Map, moment: Moment) -> None:
    """For a board that is too small for figures."""
    for city in drawn.cities or ():
        canvas.sprite("city", hexes.centre(city), hexes.span * 1.2)
    tokens = dict(zip(SPRITES, TOKENS, strict=True))
    for y, x, sprite, _, opacity in _figures(hexes, moment, calm=True):
        canvas.sprite(tokens.get(sprite, "wild-token"), (x, y), hexes.span * 0.8, None, opacity)


def legion_places(hexes: HexLayout, moment: Moment, side: int, calm: bool) -> list[Point | None]:
    """None for one that is away throughout."""
    share, places = eased(moment.phase, *_WALK), []
    for start, end in zip(moment.before.legions[side], moment.after.legions[side], strict=True):
        first, last = start or end, end or start
        places.append(walk(hexes, [(first, last)], share, calm)[0] if first and last else None)
    return places


def _figures(hexes: HexLayout, moment: Moment, calm: bool) -> Iterator[Figure]:
    before, after, phase = moment
    leaving, coming = 1 - eased(phase, _BLOW - 0.15, _BLOW + 0.15), eased(phase, 0.3, 1)
    for side, sprite in enumerate(SPRITES):
        for legion, place in enumerate(legion_places(hexes, moment, side, calm)):
            start, end = before.legions[side][legion], after.legions[side][legion]
            if place:
                opacity = 1 if start and end else leaving if start else coming
                yield Figure(place[1], place[0], sprite, 0.9, opacity)
    if before.side == after.side:
        moves = [(cell, cell) for cell in before.warbands]
        opacities = [1 if cell in after.warbands else leaving for cell in before.warbands]
    else:
        newcomers = after.warbands[len(before.warbands) :]
        moves = list(zip(before.warbands + newcomers, after.warbands, strict=False))
        opacities = [1] * len(before.warbands) + [coming] * len(newcomers)
    places = walk(hexes, moves, eased(phase, *_WALK), calm)
    for (x, y), opacity in zip(places, opacities, strict=False):
        yield Figure(y, x, "warband-wild", 0.8, opacity)


def _draw_effects(canvas: Canvas, hexes: HexLayout, drawn: Map, moment: Moment) -> None:
    before, after, phase = moment
    happened, side = events(before, after), before.side
    late = (phase - _BLOW + 0.15) / (1 - _BLOW + 0.15)
    if late <= 0:
        return
    moved = [cell for cell in after.legions[side] if cell and cell not in before.legions[side]]
    for cell in moved if before.side == after.side else ():
        if happened & {"rout", "clash"} and not canvas.calm:
            size = hexes.span * stepped(0.7 + 0.9 * late)
            canvas.sprite("clash", hexes.centre(cell), size, None, 1 - eased(late, 0.3, 1))
        if "capture" in happened and not canvas.calm:
            canvas.circle(hexes.centre(cell), hexes.side * (1 + late), COLOURS[side], 5 - 4 * late)
        if happened:
            word = "Routed!" if "rout" in happened else "+1" if "clash" in happened else "Taken"
            draw_tag(canvas, hexes, cell, word, late)
    for city, owner in zip(drawn.cities or (), after.owners, strict=True):
        if (
            "tribute" in happened
            and owner is not None
            and after.points[owner] > before.points[owner]
        ):
            draw_tag(canvas, hexes, city, "+1", late)


def draw_tag(canvas: Canvas, hexes: HexLayout, cell: Cell, text: str, age: float = 0) -> None:
    x, y = hexes.centre(cell)
    tag = FRect(0, 0, canvas.measure(text, theme.STRONG)[0] + 14, 22)
    tag.center = x, y - hexes.span * (0.7 + (0 if canvas.calm else 0.35 * math.sqrt(age)))
    canvas.box(tag, theme.GOLD, 11, theme.NIGHT)
    canvas.text(text, tag.center, theme.STRONG, theme.NIGHT, "center")
