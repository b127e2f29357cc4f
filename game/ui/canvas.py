"""Drawing in layout units. Text and art are made at the screen's own resolution, and kept."""

import contextlib
import functools
import io
import itertools
import unicodedata
from collections.abc import Iterator, Sequence

import pygame
from pygame import FRect, Rect, Surface

from game.storage.files import ASSETS
from game.ui.fonts import font_for
from game.ui.theme import BODY, FIGURE, TEXT, Colour, Style

Point = tuple[float, float] | pygame.Vector2


@functools.cache
def asset(path: str) -> bytes:
    return (ASSETS / path).read_bytes()


@functools.lru_cache(maxsize=1024)
def _lettering(text: str, name: str, size: int, colour: Colour, width: int, wrap: bool) -> Surface:
    text = "".join(letter if letter.isprintable() else " " for letter in text[:600])
    font, text = font_for(unicodedata.normalize("NFC", text), name, size)
    if width and not wrap and font.size(text)[0] > width:
        while text and font.size(text + "…")[0] > width:
            text = text[:-1]
        text += "…"
    return font.render(text, True, colour, wraplength=width * wrap)


def _width_of(text: str, name: str, size: int) -> int:
    return _lettering(text, name, size, TEXT, 0, False).width


@functools.lru_cache(maxsize=1024)
def picture(name: str, size: int, tint: Colour | None = None, angle: float = 0) -> Surface:
    if angle:
        return pygame.transform.rotozoom(picture(name, 2 * size, tint), angle, 0.5)
    image = pygame.image.load_sized_svg(io.BytesIO(asset(f"art/{name}.svg")), (max(size, 1),) * 2)
    # Blits are several times faster from the channel order that new surfaces have.
    image = image.convert(Surface((1, 1), pygame.SRCALPHA)) if pygame.display.get_init() else image
    if tint:
        image.fill(tint, special_flags=pygame.BLEND_RGB_MULT)
    return image


class Canvas:
    def __init__(
        self, surface: Surface, scale: float, text_size: float = 1, calm: bool = False
    ) -> None:
        """A `calm` canvas is for a user who wants no motion that is only for show."""
        self.surface, self.scale = surface, scale
        self.text_size, self.calm = text_size, calm
        self.written: list[tuple[FRect, str]] = []
        self.area = FRect(0, 0, surface.width / scale, surface.height / scale)

    def pixels(self, area: FRect) -> Rect:
        left, top = self._pixel(area.topleft)
        right, bottom = self._pixel(area.bottomright)
        return Rect(left, top, right - left, bottom - top)

    def layer(self, area: FRect) -> "Canvas":
        """A clear canvas of that size, to draw on once and `paste` many times."""
        width, height = self.pixels(area).size
        surface = Surface((max(width, 1), max(height, 1)), pygame.SRCALPHA)
        return Canvas(surface, self.scale, self.text_size, self.calm)

    def paste(self, layer: "Canvas", corner: Point) -> None:
        self.surface.blit(layer.surface, self._pixel(corner))
        self.written += [(area.move(corner), text) for area, text in layer.written]

    @property
    def visible(self) -> FRect:
        return FRect([edge / self.scale for edge in self.surface.get_clip()])

    @contextlib.contextmanager
    def clipped(self, area: FRect) -> Iterator[None]:
        before = self.surface.get_clip()
        self.surface.set_clip(self.pixels(area).clip(before))
        try:
            yield
        finally:
            self.surface.set_clip(before)

    def box(self, area: FRect, fill: Colour, radius: float = 6, edge: Colour | None = None) -> None:
        rect = self.pixels(area)
        corner = round(radius * self.scale)
        if edge:
            self._rounded(rect, edge, corner)
            inset = max(round(self.scale), 1)
            rect = rect.inflate(-2 * inset, -2 * inset)
            corner = corner - inset
        self._rounded(rect, fill, corner)

    def circle(self, centre: Point, radius: float, colour: Colour, width: float = 0) -> None:
        thickness = width and max(round(width * self.scale), 1)
        point = (centre[0] * self.scale, centre[1] * self.scale)
        pygame.draw.aacircle(self.surface, colour, point, radius * self.scale, int(thickness))

    def line(self, points: Sequence[Point], colour: Colour, width: float = 1) -> None:
        scaled = [(x * self.scale, y * self.scale) for x, y in points]
        thickness = max(round(width * self.scale), 1)
        for start, end in itertools.pairwise(scaled):
            pygame.draw.aaline(self.surface, colour, start, end, thickness)

    def polygon(self, points: Sequence[Point], colour: Sequence[int]) -> None:
        scaled = [(x * self.scale, y * self.scale) for x, y in points]
        pygame.draw.polygon(self.surface, colour, scaled)

    def sprite(
        self,
        name: str,
        centre: Point,
        size: float,
        tint: Colour | None = None,
        opacity: float = 1,
        angle: float = 0,
    ) -> None:
        image = picture(name, round(size * self.scale), tint, angle)
        image.set_alpha(round(255 * opacity))
        self.surface.blit(image, image.get_rect(center=self._pixel(centre)))

    def text(
        self,
        text: str,
        point: Point,
        style: Style = BODY,
        colour: Colour = TEXT,
        anchor: str = "midleft",
        width: float = 0,
    ) -> FRect:
        """One line, cut short to fit a width. Returns where it went."""
        return self._place(
            text, self._letters(text, style, colour, width, wrap=False), point, anchor
        )

    def paragraph(
        self, text: str, corner: Point, width: float, style: Style = BODY, colour: Colour = TEXT
    ) -> FRect:
        image = self._letters(text, style, colour, width, wrap=True)
        return self._place(text, image, corner, "topleft")

    def measure(self, text: str, style: Style = BODY, wrap_at: float = 0) -> Point:
        image = self._letters(text, style, TEXT, wrap_at, wrap=True)
        return image.width / self.scale, image.height / self.scale

    def _letters(
        self, text: str, style: Style, colour: Colour, width: float, wrap: bool
    ) -> Surface:
        points = style.size * (self.text_size if style.size < FIGURE.size else 1)
        size = round(points * self.scale)
        pixels = max(int(width * self.scale), 0)
        if (
            pixels
            and not wrap
            and self.text_size > 1
            and _width_of(text, style.font, size) > pixels
        ):
            size = round(
                style.size * self.scale
            )  # whole at its usual size is better than cut short
        return _lettering(text, style.font, size, colour, pixels, wrap)

    def _place(self, text: str, image: Surface, point: Point, anchor: str) -> FRect:
        rect = image.get_rect(**{anchor: self._pixel(point)})
        drawn = self.surface.blit(image, rect)
        self.written.append((FRect([edge / self.scale for edge in drawn]), text))
        return FRect([edge / self.scale for edge in rect])

    def _pixel(self, point: Point) -> tuple[int, int]:
        return round(point[0] * self.scale), round(point[1] * self.scale)

    def _rounded(self, rect: Rect, colour: Colour, radius: int) -> None:
        radius = max(min(radius, (rect.w - 1) // 2, (rect.h - 1) // 2), 0)
        if radius:
            for x in (rect.left + radius, rect.right - radius - 1):
                for y in (rect.top + radius, rect.bottom - radius - 1):
                    pygame.draw.aacircle(self.surface, colour, (x, y), radius)
            for top in (rect.top, rect.bottom - radius):
                self.surface.fill(colour, (rect.left + radius, top, rect.w - 2 * radius, radius))
        self.surface.fill(colour, rect.inflate(0, -2 * radius))
