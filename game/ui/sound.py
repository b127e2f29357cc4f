"""A few short sounds, synthesised from notes. With no sound device they are silent."""

import contextlib
import functools

import numpy as np
import pygame

from game.ui.preferences import Memory

_RATE = 44_100
_TUNES = {  # notes of a pitch in Hz, or 0 for noise, and their seconds
    "order": ((660, 0.05),),
    "refusal": ((150, 0.07), (120, 0.12)),
    "turn": ((90, 0.09),),
    "clash": ((0, 0.04), (1480, 0.16)),
    "rout": ((0, 0.08), (220, 0.1), (110, 0.3)),
    "capture": ((523, 0.08), (784, 0.25)),
    "tribute": ((1319, 0.05), (1760, 0.16)),
    "sack": ((196, 0.18), (147, 0.45)),
    "won": ((392, 0.13), (523, 0.13), (659, 0.13), (784, 0.55)),
    "tied": ((392, 0.2), (392, 0.45)),
    "lost": ((330, 0.22), (311, 0.22), (262, 0.6)),
}


def waveform(name: str) -> np.ndarray:
    notes = []
    for pitch, seconds in _TUNES[name]:
        time = np.arange(int(seconds * _RATE)) / _RATE
        tone = sum(np.sin(2 * np.pi * pitch * n * time) / n**1.5 for n in range(1, 5))
        wave = tone if pitch else np.random.default_rng(0).uniform(-1, 1, len(time))
        notes.append(wave * np.minimum(time / 0.004, 1) * (1 - time / seconds) ** 2)
    return (np.concatenate(notes) * 5000).astype(np.int16)


@functools.cache
def _sounds() -> dict[str, pygame.mixer.Sound]:
    with contextlib.suppress(pygame.error):
        pygame.mixer.init(_RATE, -16, 1, allowedchanges=0)
        return {name: pygame.mixer.Sound(buffer=waveform(name).tobytes()) for name in _TUNES}
    return {}


class Sounds:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory

    @property
    def muted(self) -> bool:
        return self._memory.now.muted

    def toggle(self) -> None:
        self._memory.set(muted=not self.muted)

    def play(self, name: str) -> None:
        if not self.muted and (sound := _sounds().get(name)):
            sound.set_volume(self._memory.now.volume)
            sound.play()
