"""Letting a window draw its frame before Python code on other threads goes on.

Python runs one thread at a time. A frame hands that turn over hundreds of times, and beside a busy
thread it must wait to get it back each time.
"""

import contextlib
import threading
from collections.abc import Iterator

_LONGEST_WAIT = 0.02  # seconds, so that slow frames cannot starve the others
_calm = threading.Event()
_calm.set()


@contextlib.contextmanager
def urgent() -> Iterator[None]:
    """For the main thread. Inside, other threads wait where they `give_way`."""
    _calm.clear()
    try:
        yield
    finally:
        _calm.set()


def give_way() -> None:
    """For long loops of Python code. Compiled code runs beside a frame, and needs none."""
    if not _calm.is_set() and threading.current_thread() is not threading.main_thread():
        _calm.wait(_LONGEST_WAIT)
