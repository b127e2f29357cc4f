"""The window and its loop."""

import gc
import signal
import sys
import time
from collections import deque
from pathlib import Path

import pygame

from game.play import library
from game.play.saves import Save
from game.refusal import Refusal
from game.training.runner import stop_signals
from game.ui import theme
from game.ui.canvas import Canvas, picture
from game.ui.controls import Controls
from game.ui.screens.home import Home
from game.ui.screens.library import Library
from game.ui.screens.play.screen import Play
from game.ui.screens.train.screen import Train
from game.ui.screens.watch import Watch
from game.ui.shell import Shell
from game.ui.widgets import overlays

SIZE, MIN_SIZE = (1280, 720), (1024, 640)
FRAME_RATE = 60
_BARS = 90  # the height that a title bar and a task bar take


class App:
    def __init__(self) -> None:
        self.window = _open_window()
        self.ui, self.shell = Controls(), Shell()
        self.screens = self.shell.screens
        for screen in (Home, Watch, Train, Play, Library):
            self.screens[screen.__name__.lower()] = screen(self.shell)
        self._events: deque[pygame.Event] = deque()

    def run(self, screen: str, *details: object) -> None:
        self.shell.go(screen, *details)
        # A thread that holds the interpreter must hand it back within a fraction of a frame.
        sys.setswitchinterval(0.0005)
        gc.freeze()
        for number in stop_signals():
            signal.signal(number, lambda *_: self.shell.quit())
        due = last = time.perf_counter()
        try:
            while self.shell.running:
                now = time.perf_counter()
                self.frame(min(now - last, 0.1))
                last, due = now, max(due + 1 / FRAME_RATE, now)
                time.sleep(max(due - time.perf_counter(), 0))
        finally:
            self.close()

    def frame(self, seconds: float) -> None:
        surface = self.window.get_surface()
        canvas = Canvas(surface, min(surface.width / SIZE[0], surface.height / SIZE[1]))
        self._events.extend(pygame.event.get())
        try:
            self._take_events(canvas.scale * self.window.size[0] / surface.width)
            self.screens[self.shell.screen].update(seconds)
            self.shell.collect()
        except Refusal as refusal:
            self.shell.warn(str(refusal))
        self._draw(canvas)
        self.window.flip()

    def close(self) -> None:
        self.window.destroy()
        self.shell.close()

    def _take_events(self, points_per_unit: float) -> None:
        while self._events:
            event = self._events.popleft()
            if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                self.shell.quit()
            elif event.type == pygame.DROPFILE:
                self._open(Path(event.file))
            elif self.ui.handle(event, points_per_unit):
                return

    def _open(self, path: Path) -> None:
        opened = library.open_any(path)
        if self.shell.screen == "library":
            self.shell.go("library", library.take_in(path))
        elif isinstance(opened, Save):
            self.shell.go("play", library.take_in(path))
        else:
            self.shell.go("watch", [(str(path), opened)])

    def _draw(self, canvas: Canvas) -> None:
        ui, shell = self.ui, self.shell
        ui.begin(canvas)
        canvas.surface.fill(theme.NIGHT)
        self.screens[shell.screen].draw(ui)
        if ui.menu:
            overlays.draw_menu(ui, ui.menu)
        elif ui.question:
            overlays.draw_question(ui, ui.question)
        elif shell.keys_shown:
            overlays.draw_keys(ui, shell.toggle_keys)
        if message := shell.message:
            overlays.draw_message(ui, *message)
        overlays.draw_tooltip(ui)


def _open_window() -> pygame.Window:
    try:
        pygame.display.init()
        if pygame.display.get_driver() == "offscreen":
            raise pygame.error("no screen was found")
        # A laptop that magnifies by half has only 720 points from top to bottom.
        width, height = pygame.display.get_desktop_sizes()[0]
        cramped = height - _BARS < SIZE[1]
        window = pygame.Window(
            "Legion Lab", SIZE, resizable=True, allow_high_dpi=True, maximized=cramped
        )
    except pygame.error as error:
        raise Refusal(
            f"there is no display to open a window on ({error}); "
            "train, evaluate and render need none"
        ) from error
    window.minimum_size = min(MIN_SIZE[0], width), min(MIN_SIZE[1], height - _BARS)
    window.set_icon(picture("legion", 64))
    return window
