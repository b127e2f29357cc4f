"""The window and its loop."""

import functools
import gc
import signal
import sys
import time
from collections import deque
from pathlib import Path

import pygame

from ai.priority import urgent
from game.play import library
from game.play.saves import SavedGame
from game.refusal import Refusal
from game.training.runner import stop_signals
from game.ui import theme, warm_up
from game.ui.canvas import Canvas, picture
from game.ui.controls import Controls
from game.ui.pace import Pace
from game.ui.preferences import TEXT_SIZES
from game.ui.screens.campaign.drill import Drill
from game.ui.screens.campaign.screen import Campaign
from game.ui.screens.home import Home
from game.ui.screens.keep import Keep
from game.ui.screens.learn.screen import Learn
from game.ui.screens.library import Library
from game.ui.screens.play.screen import Play
from game.ui.screens.redrill import Redrill
from game.ui.screens.settings import Settings
from game.ui.screens.train.screen import Train
from game.ui.screens.watch import Watch
from game.ui.shell import Shell
from game.ui.widgets import overlays
from game.worlds.hexes.maps import Map

SIZE, MIN_SIZE = (1280, 720), (1024, 640)
_LONGEST_FRAME = 0.25  # seconds that may pass in one, so that a stall skips no game
_HIDING = (pygame.WINDOWMINIMIZED, pygame.WINDOWHIDDEN)
_SHOWING = (pygame.WINDOWRESTORED, pygame.WINDOWMAXIMIZED, pygame.WINDOWSHOWN)
_KEY_REPEAT = (400, 35)  # milliseconds until the first, and between two
_OF_PLAY = (Campaign, Drill, Redrill)  # screens that are reached from Play
_BARS = 90  # the height that a title bar and a task bar take


class App:
    def __init__(self) -> None:
        self.ui = Controls()
        self.shell = Shell()
        self.window = _open_window(self.shell.memory.now.window or SIZE)
        self._is_full_screen = self._is_hidden = False
        self.pace = Pace()
        self.screens = self.shell.screens
        for screen in (Home, Learn, Watch, Train, Keep, Play, Library, Settings, *_OF_PLAY):
            self.screens[screen.__name__.lower()] = screen(self.shell)
        self._events: deque[pygame.Event] = deque()

    def run(self, screen: str, *details: object) -> None:
        self.shell.go(screen, *details)
        # A thread that holds the interpreter must hand it back within a fraction of a frame.
        sys.setswitchinterval(0.0005)
        gc.freeze()
        for number in stop_signals():
            signal.signal(number, lambda *_: self.shell.quit())
        compiler = warm_up.start()
        last = time.perf_counter()
        try:
            while self.shell.running:
                now = time.perf_counter()
                with urgent():
                    self.frame(min(now - last, _LONGEST_FRAME))
                last = now
                if events := self.pace.rest(is_hidden=self._is_hidden):
                    self._events.extend(events)
                    last = time.perf_counter()  # what an event sets in motion starts from now
        finally:
            self.close()
            compiler.kill()

    def frame(self, seconds: float) -> None:
        chosen = self.shell.memory.now
        self._set_full_screen(chosen.full_screen)
        surface = self.window.get_surface()
        scale = min(surface.width / SIZE[0], surface.height / SIZE[1])
        canvas = Canvas(surface, scale, TEXT_SIZES[chosen.text_size], chosen.less_motion)
        self._events.extend(pygame.event.get())
        if self._events or self.shell.busy:
            self.pace.wake()
        try:
            self._take_events(canvas.scale * self.window.size[0] / surface.width)
            self.screens[self.shell.screen].update(seconds)
            self.shell.collect()
            if not self.ui.held:
                self.shell.memory.save()
        except Refusal as refusal:
            self.shell.warn(str(refusal))
        if not self._is_hidden:
            self._draw(canvas)
            self.pace.look_at(surface)
            self.window.flip()

    def close(self) -> None:
        if not self._is_full_screen and min(self.window.size) >= MIN_SIZE[1] - _BARS:
            self.shell.memory.set(window=self.window.size)
        self.window.destroy()
        self.shell.close()

    def _set_full_screen(self, wanted: bool) -> None:
        if wanted and not self._is_full_screen:
            self.window.set_fullscreen(desktop=True)
        elif self._is_full_screen and not wanted:
            self.window.set_windowed()
        self._is_full_screen = wanted

    def _take_events(self, points_per_unit: float) -> None:
        while self._events:
            event = self._events.popleft()
            if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                self.shell.quit()
            elif event.type in _HIDING + _SHOWING:
                self._is_hidden = event.type in _HIDING
            elif event.type == pygame.DROPFILE:
                self._open(Path(event.file))
            elif self.ui.handle(event, points_per_unit):
                return

    def _open(self, path: Path) -> None:
        opened = library.open_any(path)
        if self.shell.screen == "library" or isinstance(opened, Map):
            self.shell.go("library", library.take_in(path))
        elif isinstance(opened, SavedGame):
            self.shell.go("play", library.take_in(path))
        else:
            self.shell.go("watch", [(str(path), opened)])

    def _draw(self, canvas: Canvas) -> None:
        ui, shell = self.ui, self.shell
        ui.begin(canvas)
        canvas.surface.fill(theme.NIGHT)
        try:
            self.screens[shell.screen].draw(ui)
        except Refusal as refusal:
            shell.warn(str(refusal))
        flip = functools.partial(shell.memory.set, full_screen=not self._is_full_screen)
        ui.shortcut("Full screen, or back", {"F11": flip})
        if (repeats := bool(ui.typing)) != any(pygame.key.get_repeat()):
            pygame.key.set_repeat(*(_KEY_REPEAT if repeats else ()))
        if ui.menu:
            overlays.draw_menu(ui, ui.menu)
        elif ui.question:
            overlays.draw_question(ui, ui.question)
        elif shell.keys_shown:
            overlays.draw_keys(ui, shell.toggle_keys)
        if message := shell.message:
            overlays.draw_message(ui, *message)
        overlays.draw_tooltip(ui)


def _open_window(size: tuple[int, int]) -> pygame.Window:
    try:
        pygame.display.init()
        if pygame.display.get_driver() == "offscreen":
            raise pygame.error("no screen was found")
        # A laptop that magnifies by half has only 720 points from top to bottom.
        width, height = pygame.display.get_desktop_sizes()[0]
        cramped = height - _BARS < size[1] or width < size[0]
        window = pygame.Window(
            "Legion Lab", size, resizable=True, allow_high_dpi=True, maximized=cramped
        )
    except pygame.error as error:
        raise Refusal(
            f"there is no display to open a window on ({error}); "
            "train, evaluate and render need none"
        ) from error
    window.minimum_size = min(MIN_SIZE[0], width), min(MIN_SIZE[1], height - _BARS)
    pygame.display.set_allow_screensaver(True)
    window.set_icon(picture("legion", 64))
    return window
