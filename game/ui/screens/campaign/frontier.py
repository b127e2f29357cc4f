"""The drawn map of the frontier. `missions/frontier.txt` has a sign for each of its cells."""

import functools
import itertools
import random
from collections.abc import Sequence

from pygame import FRect, Vector2

from game.ui import layout, theme
from game.ui.canvas import Canvas, Point, asset
from game.ui.views.legion import terrain
from game.ui.views.legion.terrain import ROOT_3
from game.worlds.battle.settings import twin
from game.worlds.hexes.maps import Map

_WATER, _SHALLOWS, _ROAD = (74, 124, 160), (104, 152, 180), (96, 70, 44)
_GROUND = {  # by sign: its colours, and what may stand on it
    ".": ((terrain.WHEAT, terrain.BARLEY, terrain.PLOUGHED), ("haystack", "", "", "")),
    ",": ((terrain.PASTURE, terrain.MEADOW), ("cypress", "tree", "", "", "", "")),
    "t": ((terrain.FOREST,), ("tree",)),
    "^": ((terrain.ROCK,), ("mountain", "mountain", "crag")),
    "~": ((_WATER, _WATER, _SHALLOWS), ("",)),
}


@functools.cache
def _rows() -> list[str]:
    return asset("missions/frontier.txt").decode().split()


class Frontier:
    """Odd rows are shifted by half a cell."""

    def __init__(self, area: FRect) -> None:
        self._area = area
        self._columns, self._lines = len(_rows()[0]), len(_rows())
        self.side = min(area.w / ROOT_3 / (self._columns + 0.5), area.h / (1.5 * self._lines + 0.8))

    def centre(self, place: tuple[int, int]) -> Point:
        column, row = place
        across = column + row % 2 / 2 - (self._columns - 0.5) / 2
        down = row - (self._lines - 1) / 2
        return (
            self._area.centerx + across * self.side * ROOT_3,
            self._area.centery + down * self.side * 1.5,
        )

    def draw_land(self, canvas: Canvas) -> None:
        canvas.paste(_land(self._area.size, canvas.scale), self._area.topleft)

    def draw_road(self, canvas: Canvas, places: Sequence[tuple[int, int]], opened: int) -> None:
        """It is paved as far as so many places, and only staked out beyond."""
        points = [Vector2(self.centre(place)) for place in places]
        for ink, width in ((_ROAD, 8), (theme.BRIGHT_GOLD, 4)):
            canvas.line(points[:opened], ink, width)
        for start, end in itertools.pairwise(points[max(opened - 1, 0) :]):
            dots = round(start.distance_to(end) / 11)
            for dot in range(dots):
                canvas.circle(start.lerp(end, dot / dots), 2.2, _ROAD)


def draw_sketch(canvas: Canvas, area: FRect, drawn: Map, is_battle: bool) -> None:
    """A mission's own province, as it begins."""
    assert drawn.radius
    area = layout.fitted(area, terrain.ASPECT)
    board, cities = terrain.HexLayout(area, drawn.radius), drawn.cities or ()
    canvas.paste(terrain.land(area.size, canvas.scale, drawn.radius, drawn, cities), area.topleft)
    legions = drawn.legions or ()
    enemies = [twin(cell) for cell in legions] if is_battle else []
    for sprite, cells in (("city", cities), ("legion", legions), ("legion-blue", enemies)):
        for cell in cells:
            canvas.sprite(sprite, board.centre(cell), board.span * (1.4 if sprite == "city" else 1))


@functools.lru_cache(maxsize=2)
def _land(size: tuple[float, float], scale: float) -> Canvas:
    canvas = terrain.clear_canvas(size, scale)
    frontier, chance = Frontier(FRect((0, 0), size)), random.Random(0)
    side = frontier.side
    cells = [
        (frontier.centre((column, row)), sign)
        for row, line in enumerate(_rows())
        for column, sign in enumerate(line)
    ]
    for centre, sign in cells:
        terrain.stamp(canvas, centre, side * 1.08, _WATER if sign == "~" else terrain.HEDGE)
    for centre, sign in cells:
        furrows = chance.randrange(3) if sign == "." else None
        terrain.stamp(canvas, centre, side * 0.97, chance.choice(_GROUND[sign][0]), furrows)
    for (x, y), sign in cells:
        if sprite := chance.choice(_GROUND[sign][1]):
            is_wild = sign in "t^"
            canvas.sprite(sprite, (x, y - 0.2 * side * is_wild), side * (2.1 if is_wild else 0.7))
    return canvas
