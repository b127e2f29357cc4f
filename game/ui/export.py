"""Replays as a GIF or a PNG, drawn as the window draws them."""

import io
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pygame
from PIL import GifImagePlugin, Image

from game.agent import Agent
from game.ui import layout, theme
from game.ui.canvas import Canvas
from game.ui.game_panel import HEADER, caption, draw_header, start_match
from game.ui.views import view_of
from game.worlds.world import World

Side = tuple[tuple[str, str], Any]  # a caption and a replay

_WIDTH = 560  # of one game, in layout units
_FRAME_MILLISECONDS, _SPEED = 50, 2
_UNCHANGED, _KEEP = 255, 1  # a colour that is clear; a frame that stays under the next
_MAX_PIXELS = 250_000_000  # in all frames: a longer or larger GIF plays faster


def played(sides: Sequence[tuple[str, Any]], seed: int | None) -> list[Side]:
    """Agents or replays by name, as whole games with their captions."""
    games = []
    for name, shown in sides:
        game = start_match(shown, seed) if isinstance(shown, Agent) else shown
        if isinstance(shown, Agent):
            game.play_to(game.length)
        games.append((caption(name, shown), game))
    return games


def drawn(kind: str, world: World[Any], sides: Sequence[Side], width: int = _WIDTH) -> bytes:
    """A whole game as a "GIF", or its end as a "PNG"."""
    views = [view_of(world) for _ in sides]
    view, length = views[0], max(game.length for _, game in sides)
    height = HEADER + 2 * theme.GAP + (_WIDTH - 2 * theme.GAP) / view.aspect
    scale = width / _WIDTH
    canvas = Canvas(pygame.Surface((width * len(sides), round(height * scale))), scale)

    def frame(time: float) -> Image.Image:
        canvas.surface.fill(theme.NIGHT)
        columns = layout.columns(canvas.area, len(sides))
        for (title, game), own_view, column in zip(sides, views, columns, strict=True):
            area, now = layout.inset(column, theme.GAP), min(time, game.length)
            facts = [(view.unit, str(int(now))), *view.facts(game, int(now))]
            draw_header(canvas, layout.top(area, HEADER), title, facts)
            own_view.draw(canvas, area, game, now, None)
        pixels = pygame.image.tobytes(canvas.surface, "RGB")
        return Image.frombytes("RGB", canvas.surface.size, pixels)

    file = io.BytesIO()
    if kind == "PNG":
        frame(length).save(file, "PNG")
    else:
        wanted = length / (view.rate(sides[0][1]) * _SPEED) * 1000 / _FRAME_MILLISECONDS
        room = _MAX_PIXELS / (canvas.surface.width * canvas.surface.height)
        count = max(round(min(wanted, room, 1000)), 1)
        times = [length * index / count for index in range(count + 1)]
        _write_gif(file, _in_one_palette(frame, times), [_FRAME_MILLISECONDS] * count + [2000])
    return file.getvalue()


def _write_gif(file: io.BytesIO, frames: Iterator[Image.Image], pauses: list[int]) -> None:
    """Each frame holds only what has changed. Pillow's own `save` would keep them all in memory."""
    before = None
    for frame, pause in zip(frames, pauses, strict=True):
        pixels = np.asarray(frame)
        if before is None:
            palette = (frame.getpalette() or []) + [0] * 768
            frame.putpalette(palette[:768])
            file.writelines(GifImagePlugin.getheader(frame, info={"loop": 0})[0])
        changed = pixels != before if before is not None else np.ones(pixels.shape, bool)
        box = Image.fromarray(changed).getbbox() or (0, 0, 1, 1)
        patch = Image.fromarray(np.where(changed, pixels, np.uint8(_UNCHANGED))).crop(box)
        details = {"duration": pause, "transparency": _UNCHANGED, "disposal": _KEEP}
        parts = GifImagePlugin.getdata(patch, box[:2], **details)
        file.writelines(parts)
        parts.clear()  # Pillow keeps the list until its garbage is collected
        before = pixels
    file.write(b";")


def _in_one_palette(frame: Any, times: list[float]) -> Iterator[Image.Image]:
    """With one palette and no dithering, a frame differs from the last only where units moved."""
    samples = [frame(time) for time in times[:: 1 + len(times) // 7]]
    sheet = Image.new("RGB", (samples[0].width, samples[0].height * len(samples)))
    for index, sample in enumerate(samples):
        sheet.paste(sample, (0, index * sample.height))
    palette = sheet.quantize(255, Image.Quantize.FASTOCTREE)
    return (frame(time).quantize(palette=palette, dither=Image.Dither.NONE) for time in times)
