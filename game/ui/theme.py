"""The palette and the type. No meaning rests on red against green."""

from typing import NamedTuple

Colour = tuple[int, int, int]

NIGHT = (18, 21, 29)
PANEL = (28, 33, 44)
RAISED = (42, 49, 64)
HOVER = (58, 67, 86)
FAINT = (104, 113, 132)
MUTED = (160, 167, 182)
TEXT = (240, 234, 220)
GOLD = (236, 187, 84)
BRIGHT_GOLD = (250, 210, 122)
SKY = (112, 180, 240)
EMBER = (245, 128, 62)
POISON = (146, 96, 214)
MEADOW = (184, 193, 124)
# After Okabe and Ito's palette for colour-blind readers.
SERIES = ((204, 121, 167), (0, 178, 130), (230, 120, 40), (240, 228, 66), (150, 140, 250))


class Style(NamedTuple):
    font: str
    size: float


_SERIF, _PLAIN, _STRONG = "Quattrocento-Regular.otf", "Inter-Regular.otf", "Inter-SemiBold.otf"
BANNER = Style(_SERIF, 76)
TITLE = Style(_SERIF, 26)
FIGURE = Style(_STRONG, 19)
STRONG = Style(_STRONG, 14)
READING = Style(_PLAIN, 15.5)
BODY = Style(_PLAIN, 14)
SMALL = Style(_PLAIN, 12.5)
LABEL = Style(_STRONG, 11.5)

GAP = 12
ROW = 32


def mix(start: Colour, end: Colour, share: float) -> Colour:
    share = min(max(share, 0.0), 1.0)
    return (
        round(start[0] + (end[0] - start[0]) * share),
        round(start[1] + (end[1] - start[1]) * share),
        round(start[2] + (end[2] - start[2]) * share),
    )


def species_colour(number: int) -> Colour:
    colours = (SKY, *SERIES, TEXT)
    return colours[number % len(colours)]


def eased(time: float, start: float = 0, end: float = 1) -> float:
    """From 0 at `start` to 1 at `end`, slowly at both."""
    share = min(max((time - start) / (end - start), 0.0), 1.0)
    return share * share * (3 - 2 * share)
