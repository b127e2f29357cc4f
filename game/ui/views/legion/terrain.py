"""Where the cells lie on screen, and the farmland that covers them."""

import functools
import math
import random
from collections.abc import Sequence

import pygame
from pygame import FRect, Surface, Vector2

from game.ui.canvas import Canvas, Point
from game.ui.theme import Colour, mix
from game.worlds.hexes.grid import Cell, cells_within, neighbours
from game.worlds.hexes.maps import Map, open_cells
from game.worlds.legion.settings import Rules

_Size = tuple[float, float]
ROOT_3 = math.sqrt(3)
ASPECT = 1.11  # of a map with its margin

HEDGE, _CLIFF, _PAVING = (122, 128, 78), (66, 56, 42), (206, 192, 160)
WHEAT, BARLEY, MEADOW = (222, 200, 128), (206, 196, 128), (172, 186, 116)
PASTURE, PLOUGHED = (184, 193, 124), (200, 176, 126)
_CROPS = (WHEAT, WHEAT, BARLEY, MEADOW, PASTURE, PASTURE, PLOUGHED)
ROCK, FOREST, _TRODDEN = (140, 136, 112), (112, 132, 80), (170, 146, 108)
_OVERSAMPLING = 3
_SNUG, _ROOMY = 18, 28  # sides of a cell
SMALL_SIDE = 8  # of a cell: on smaller ones, detail would hide the units


class HexLayout:
    """`side` is the length of a cell's side, and `span` its width."""

    def __init__(self, area: FRect, radius: int) -> None:
        self.side = min(area.w / (ROOT_3 * (2 * radius + 1.3)), area.h / (3 * radius + 2.9))
        self.span = self.side * ROOT_3
        (self._x, self._y) = area.center
        self._roominess = min(max((self.side - _SNUG) / (_ROOMY - _SNUG), 0), 1)

    def figure(self, snug: float, roomy: float) -> float:
        """A picture's width. On small cells it must overlap its neighbours in order to be seen."""
        return self.span * (snug + (roomy - snug) * self._roominess)

    def centre(self, cell: Sequence[float]) -> Point:
        return self._x + self.span * (cell[0] + cell[1] / 2), self._y + 1.5 * self.side * cell[1]

    def cell_at(self, point: Point) -> Cell:
        """The nearest, whether on the map or not."""
        r = round((point[1] - self._y) / (1.5 * self.side))
        near = round((point[0] - self._x) / self.span - r / 2), r
        return min([near, *neighbours(near)], key=lambda cell: math.dist(self.centre(cell), point))

    def corners(self, cell: Cell, size: float = 1) -> list[Point]:
        return hexagon(self.centre(cell), self.side * size)


def hexagon(centre: Point, side: float) -> list[Point]:
    spokes = (Vector2(0, side).rotate(60 * corner) for corner in range(6))
    return [(centre[0] + spoke.x, centre[1] + spoke.y) for spoke in spokes]


def terrain(size: _Size, scale: float, rules: Rules, cities: Sequence[Cell]) -> Canvas:
    """The land, with its mountains and gates."""
    return land(size, scale, rules.radius, rules.map or Map(), tuple(cities))


@functools.lru_cache(maxsize=16)
def land(size: _Size, scale: float, radius: int, drawn: Map, cities: tuple[Cell, ...]) -> Canvas:
    farms = _farms(size, scale, radius, cities)
    if not (drawn.mountains or drawn.gates):
        return farms
    canvas = Canvas(farms.surface.copy(), scale)
    board = HexLayout(FRect((0, 0), size), radius)
    walkable = set(open_cells(radius, drawn.mountains))
    mountains, gates = set(drawn.mountains), set(drawn.gates)
    wild = [cell for cell in cells_within(radius) if cell not in walkable or cell in gates]
    for cell in wild:
        colour = ROCK if cell in mountains else _TRODDEN if cell in gates else FOREST
        stamp(canvas, board.centre(cell), board.side * 0.97, colour)
    for cell in wild:
        x, y = board.centre(cell)
        if cell in mountains:
            peak = "crag" if (cell[0] * 7 + cell[1] * 3) % 5 < 2 else "mountain"
            canvas.sprite(peak, (x, y - 0.16 * board.span), board.figure(1.28, 1.12))
        elif cell in gates:
            canvas.sprite("gate", (x, y - 0.1 * board.span), board.figure(1.3, 0.85), None, 0.75)
        else:
            canvas.sprite("tree", (x, y - 0.12 * board.span), board.span * 1.3)
    return canvas


def clear_canvas(size: _Size, scale: float) -> Canvas:
    pixels = (max(math.ceil(size[0] * scale), 1), max(math.ceil(size[1] * scale), 1))
    return Canvas(Surface(pixels, pygame.SRCALPHA), scale)


def stamp(
    canvas: Canvas, centre: Point, side: float, colour: Colour, furrows: int | None = None
) -> None:
    tile = _tile(side * canvas.scale, colour, furrows)
    pixel = round(centre[0] * canvas.scale), round(centre[1] * canvas.scale)
    canvas.surface.blit(tile, tile.get_rect(center=pixel))


@functools.lru_cache(maxsize=16)
def _farms(size: _Size, scale: float, radius: int, cities: tuple[Cell, ...]) -> Canvas:
    """Their pattern is only for the eye, and is fixed by the cities."""
    canvas = clear_canvas(size, scale)
    board = HexLayout(FRect((0, 0), size), radius)
    chance = random.Random(str(cities))
    cells = cells_within(radius)
    side = board.side
    for cell in cells:
        if max(map(abs, (*cell, sum(cell)))) == radius:
            x, y = board.centre(cell)
            stamp(canvas, (x, y + side * 0.28), side * 1.12, _CLIFF)
    for cell in cells:
        stamp(canvas, board.centre(cell), side * 1.1, HEDGE)
    if board.side < SMALL_SIDE:
        for cell in cells:
            stamp(canvas, board.centre(cell), side * 1.03, BARLEY)
        return canvas
    estates: dict[Cell, Colour] = {}
    for q, r in cells:
        # A field often shares its crop with a neighbour, so the land falls into estates.
        beside = estates.get(chance.choice([(q - 1, r), (q, r - 1), (q + 1, r - 1)]))
        crop = estates[q, r] = beside if beside and chance.random() < 0.6 else chance.choice(_CROPS)
        grazed = crop in (MEADOW, PASTURE)
        if (q, r) in cities:
            stamp(canvas, board.centre((q, r)), side * 0.97, _PAVING)
            continue
        x, y = board.centre((q, r))
        stamp(canvas, (x, y), side * 0.97, crop, None if grazed else chance.randrange(3))
        for _ in range(chance.choice((0, 0, 1, 2) if grazed else (0, 0, 0, 0, 0, 1))):
            name = chance.choice(("tree", "tree", "cypress")) if grazed else "haystack"
            spot = Vector2(board.side * 0.42, 0).rotate(chance.uniform(0, 360))
            canvas.sprite(name, (x + spot.x, y + spot.y), board.side * (0.6 if grazed else 0.42))
    return canvas


@functools.lru_cache(maxsize=64)
def _tile(side: float, colour: Colour, furrows: int | None) -> Surface:
    """`furrows` is the pair of sides that they run between."""
    width = 2 * math.ceil(side + 1)
    tile = Surface((width * _OVERSAMPLING,) * 2, pygame.SRCALPHA)
    tile.fill((*colour, 0))
    corners = [Vector2(point) for point in hexagon(tile.get_rect().center, side * _OVERSAMPLING)]
    pygame.draw.polygon(tile, colour, corners)
    if furrows is not None:
        a, b, c, d, e, f = corners[furrows:] + corners[:furrows]
        halves = [(b, c, share) for share in (0, 0.4, 0.8)] + [(f, e, 0.4), (f, e, 0.8)]
        for near, far, share in halves:
            start = a.lerp(near, share)
            end = d.lerp(far, share)
            ends = start.lerp(end, 0.08), end.lerp(start, 0.08)
            pygame.draw.line(tile, mix(colour, _CLIFF, 0.11), *ends, round(side / 5) + 1)
    return pygame.transform.smoothscale(tile, (width, width))
