"""A member of a population: its network in small, and where its weights came from."""

import functools
import math
from collections.abc import Callable
from typing import TYPE_CHECKING

import pygame
from pygame import FRect, Surface

from ai.brains import Network
from game.ui import layout, theme
from game.ui.canvas import Canvas
from game.ui.controls import Controls
from game.ui.widgets import basic as widgets
from game.ui.widgets.network import draw_topology

if TYPE_CHECKING:
    from ai.population import Individual, Lineage

# In the order of `ai.population`'s sources.
_SOURCES = (
    ("first parent", theme.FAINT),
    ("second parent", theme.SKY),
    ("mutated", theme.GOLD),
    ("new", theme.SERIES[1]),
)


def member_name(member: "Individual", kind: str = "") -> str:
    return f"{kind.title() or 'No.'} {member.number:,}"


def member_colour(member: "Individual") -> theme.Colour:
    return theme.FAINT if member.species is None else theme.species_colour(member.species)


def member_facts(member: "Individual", game: str) -> str:
    """`game` is the world's word for one."""
    facts = [] if member.species is None else [f"Species {member.species + 1}"]
    if member.age is not None:
        facts.append(f"has played {member.age:,.3g} {game}{'' if member.age == 1 else 's'}")
    if member.fitness is not None:
        facts.append(f"fitness {member.fitness:.2f}")
    return " · ".join(facts)


def draw_small_network(canvas: Canvas, area: FRect, network: Network) -> None:
    canvas.paste(_small_network(_Same(network), area.size, canvas.scale), area.topleft)


class _Same:
    """A cache key for one object, since hashing a network's weights is slow."""

    def __init__(self, network: Network) -> None:
        self.network = network

    def __hash__(self) -> int:
        return id(self.network)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.network is self.network


@functools.lru_cache(maxsize=40)
def _small_network(same: _Same, size: tuple[float, float], scale: float) -> Canvas:
    layer = Canvas(Surface((1, 1)), scale).layer(FRect((0, 0), size))
    draw_topology(layer, layout.inset(layer.area, 6), same.network)
    return layer


def lineage_of(member: "Individual") -> "Lineage":
    return _lineage(member.lineage)


@functools.lru_cache(maxsize=4)
def _lineage(find: "Callable[[], Lineage]") -> "Lineage":
    return find()


def draw_lineage(ui: Controls, area: FRect, member: "Individual", height: float) -> None:
    """Takes the story, and a patch of about that height with a square for each weight."""
    story, sources = lineage_of(member)
    widgets.note(ui, area, story, theme.TEXT)
    if not len(sources):
        return
    columns = math.ceil(math.sqrt(len(sources) * area.w / height))
    rows = math.ceil(len(sources) / columns)
    side = min(area.w / columns, 12)
    patch = layout.top(area, side * rows, 4)
    squares = Surface((columns, rows))
    squares.fill(theme.PANEL)
    for index, source in enumerate(sources.tolist()):
        squares.set_at((index % columns, index // columns), _SOURCES[source][1])
    pixels = ui.canvas.pixels(FRect(patch.topleft, (side * columns, patch.h)))
    ui.canvas.surface.blit(pygame.transform.scale(squares, pixels.size), pixels)
    key = layout.top(area, 18, 8)
    for name, colour in (_SOURCES[source] for source in sorted(set(sources.tolist()))):
        ui.canvas.box(layout.left(key, 10, 4).inflate(0, -8), colour, 2)
        layout.left(key, ui.canvas.text(name, key.midleft, theme.SMALL, theme.MUTED).w, 10)
