"""The shipped fonts, and the system's own for letters that those lack, as in a team's name."""

import functools
import io
from pathlib import Path

import pygame
import pygame.freetype

from game.storage.files import ASSETS

# Those that Windows, macOS and Linux come with. Each system has only some.
_SYSTEM_FONTS = (
    "segoeui",
    "malgungothic",
    "yugothicui",
    "yugothic",
    "microsoftyahei",
    "applesdgothicneo",
    "hiraginosans",
    "hiraginosansgb",
    "arialunicodems",
    "notosanscjkjp",
    "notosanscjkkr",
    "wenquanyimicrohei",
    "droidsansfallback",
    "dejavusans",
)


def font_for(text: str, name: str, size: int) -> tuple[pygame.Font, str]:
    """And the text, in which a letter that no font has is given by its Unicode number."""
    path = ASSETS / "fonts" / name
    if not text.isascii() and _lacking(path, text):
        path = min([path, *_system_fonts()], key=lambda each: len(_lacking(each, text)))
        text = text.translate({ord(sign): f"[{ord(sign):X}]" for sign in _lacking(path, text)})
    return _font(path, size), text


@functools.lru_cache(maxsize=64)
def _font(path: Path, size: int) -> pygame.Font:
    pygame.font.init()
    pygame.register_quit(_font.cache_clear)  # closing a Gymnasium environment frees all fonts
    return pygame.Font(io.BytesIO(_bytes_of(path)), max(size, 4))


@functools.cache
def _bytes_of(path: Path) -> bytes:
    return path.read_bytes()


@functools.cache
def _system_fonts() -> list[Path]:
    pygame.font.init()
    return [Path(path) for path in map(pygame.font.match_font, _SYSTEM_FONTS) if path]


def _lacking(path: Path, text: str) -> set[str]:
    return {sign for sign in text if not (sign.isascii() or _has(path, sign))}


@functools.lru_cache(maxsize=4096)
def _has(path: Path, sign: str) -> bool:
    pygame.freetype.init()
    face = pygame.freetype.Font(io.BytesIO(_bytes_of(path)), 12)
    return face.get_metrics(sign)[0] is not None
