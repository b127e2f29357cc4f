"""Layout by cutting: each call takes a strip off one side of an area, which then shrinks."""

from pygame import FRect


def top(area: FRect, height: float, gap: float = 0) -> FRect:
    strip = FRect(area.x, area.y, area.w, height)
    area.y, area.h = area.y + height + gap, area.h - height - gap
    return strip


def bottom(area: FRect, height: float, gap: float = 0) -> FRect:
    strip = FRect(area.x, area.bottom - height, area.w, height)
    area.h -= height + gap
    return strip


def left(area: FRect, width: float, gap: float = 0) -> FRect:
    strip = FRect(area.x, area.y, width, area.h)
    area.x, area.w = area.x + width + gap, area.w - width - gap
    return strip


def right(area: FRect, width: float, gap: float = 0) -> FRect:
    strip = FRect(area.right - width, area.y, width, area.h)
    area.w -= width + gap
    return strip


def columns(area: FRect, count: int, gap: float = 0) -> list[FRect]:
    width = (area.w - gap * (count - 1)) / count
    return [FRect(area.x + index * (width + gap), area.y, width, area.h) for index in range(count)]


def inset(area: FRect, margin: float) -> FRect:
    return area.inflate(-2 * margin, -2 * margin)


def fitted(area: FRect, aspect: float) -> FRect:
    """The largest area of a shape, in the middle of another."""
    width = min(area.w, area.h * aspect)
    return area.inflate(width - area.w, width / aspect - area.h)
