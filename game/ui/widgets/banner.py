"""A kept team's banner."""

from collections.abc import Sequence

from game.agent import Banner
from game.ui import theme
from game.ui.canvas import Canvas, Point

CLOTHS = {
    "crimson": (190, 38, 48),
    "azure": (48, 112, 200),
    "forest": (38, 128, 84),
    "violet": (128, 70, 184),
    "amber": (206, 116, 28),
    "sable": (74, 80, 96),
}


def draw_banner(canvas: Canvas, centre: Point, size: float, banner: Banner) -> None:
    canvas.sprite("banner", centre, size, CLOTHS[banner.colour])
    canvas.sprite("banner-pole", centre, size)
    spot = centre[0], centre[1] - 0.03 * size
    canvas.sprite(f"emblems/{banner.emblem}", spot, 0.42 * size, theme.BRIGHT_GOLD)


def draw_pennants(canvas: Canvas, places: Sequence[Point], size: float, banner: Banner) -> None:
    """Each member of the team carries it in small."""
    for x, y in places:
        draw_banner(canvas, (x + 0.5 * size, y - 0.6 * size), size, banner)
