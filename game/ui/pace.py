"""How long the window may rest between two frames."""

import time
import zlib

import pygame

FRAME_RATE = 60
_STILL_SECONDS = 0.2  # between two frames of a still screen, unless an event comes first
_HIDDEN_SECONDS = 0.05  # in which a hidden window's training is looked after
_FRAMES_APART = 20  # that are compared, in order to tell whether anything moves


class Pace:
    """A screen is still when its picture has stopped changing, so no screen needs to say so."""

    def __init__(self) -> None:
        self.is_still = False
        self._due = time.perf_counter()
        self._quiet_frames = 0
        self._picture = 0  # a checksum

    def wake(self) -> None:
        self.is_still, self._quiet_frames = False, 0

    def look_at(self, surface: pygame.Surface) -> None:
        self._quiet_frames += 1
        if self.is_still or self._quiet_frames % _FRAMES_APART == 0:
            before, self._picture = self._picture, zlib.crc32(surface.get_buffer().raw)
            self.is_still = before == self._picture

    def rest(self, *, is_hidden: bool) -> list[pygame.Event]:
        """Returns the event that ended the rest, if one did."""
        if self.is_still or is_hidden:
            event = pygame.event.wait(
                round(1000 * (_HIDDEN_SECONDS if is_hidden else _STILL_SECONDS))
            )
            return [event] if event.type != pygame.NOEVENT else []
        now = time.perf_counter()
        self._due = max(self._due + 1 / FRAME_RATE, now)
        time.sleep(self._due - now)
        return []
