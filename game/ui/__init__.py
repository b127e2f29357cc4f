"""The window. Nothing here imports compiled code at start-up, so the window opens at once."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
# Draw in real pixels on dense screens. SDL reads this before it opens a window.
os.environ.setdefault("SDL_WINDOWS_DPI_SCALING", "1")
