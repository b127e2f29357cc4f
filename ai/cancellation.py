"""Cancelling long work from another thread.

Work that may last calls `check` now and then. Whoever starts it names the event that cancels it.
"""

import contextlib
import threading
from collections.abc import Iterator
from contextvars import ContextVar

_EVENTS: ContextVar[tuple[threading.Event, ...]] = ContextVar("cancelling events", default=())


class Cancelled(Exception):
    """The work was left unfinished, because it is no longer wanted."""


@contextlib.contextmanager
def cancelled_by(event: threading.Event) -> Iterator[None]:
    """Inside, `check` raises once this event, or that of an outer block, is set."""
    token = _EVENTS.set((*_EVENTS.get(), event))
    try:
        yield
    finally:
        _EVENTS.reset(token)


def check() -> None:
    if any(event.is_set() for event in _EVENTS.get()):
        raise Cancelled


def in_stretches(episodes: int, length: int, stretch: int) -> Iterator[tuple[slice, int, int]]:
    """Which episodes a kernel should play next, from which step and up to which.

    A kernel cannot be interrupted, so episodes longer than `stretch` are played in parts.
    """
    if length <= stretch or not episodes:
        yield slice(None), 0, length
        return
    for episode in range(episodes):
        for first in range(0, length, stretch):
            check()
            yield slice(episode, episode + 1), first, min(first + stretch, length)
