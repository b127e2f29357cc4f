"""What all screens share: moving between them, messages, and work that must not hold a frame."""

import contextlib
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from pygame import FRect

from ai.cancellation import cancelled_by
from game.refusal import in_words
from game.ui import layout, theme
from game.ui.controls import Action, Controls
from game.ui.preferences import Memory
from game.ui.sound import Sounds
from game.ui.theme import Colour
from game.ui.widgets import basic as widgets


class Screen:
    def __init__(self, shell: "Shell") -> None:
        self.shell = shell

    def enter(self, *details: Any) -> None:
        """The screen is about to be shown."""

    def update(self, seconds: float) -> None:
        """Time passes on the screen that is shown."""

    def poll(self) -> None:
        """Called at each frame, even while another screen is shown."""

    def draw(self, ui: Controls) -> None:
        raise NotImplementedError

    def activity(self) -> str:
        """What it is doing behind the other screens, if anything."""
        return ""

    def close(self) -> None:
        """The window has closed."""

    def release(self, path: Path) -> None:
        """Stop using a file or a run, which is about to be renamed or deleted."""

    def renamed(self, old: Path, new: Path) -> None:
        """A file or a run of the Library now has another name."""

    def draw_frame(
        self,
        ui: Controls,
        title: str,
        subtitle: str = "",
        back: tuple[str, Action] | None = None,
        tools: Callable[[FRect], None] | None = None,
    ) -> FRect:
        """The bar along the top. Returns the space under it. `tools` cuts from its right end."""
        area = layout.inset(ui.canvas.area, theme.GAP)
        bar = layout.top(area, 34, theme.GAP - 2)
        home = layout.left(bar, 92, 16)
        name, leave = back or ("Home", self.shell.go)
        widgets.button(
            ui, home, name, "Back to the menu; nothing is lost", "Esc", leave, icon="back"
        )
        self.draw_help_button(ui, layout.right(bar, 34, 8))
        if tools:
            tools(bar)
        end = ui.canvas.text(title, bar.midleft, theme.TITLE).right
        corner = (end + 14, bar.centery + 2)
        width = max(bar.right - end - 24, 1)
        ui.canvas.text(subtitle, corner, theme.BODY, theme.MUTED, width=width)
        return area

    def draw_help_button(self, ui: Controls, area: FRect) -> None:
        widgets.icon_button(ui, area, "help", "List the keys", "?", self.shell.toggle_keys)


class Shell:
    def __init__(self) -> None:
        self.screens: dict[str, Screen] = {}
        self.screen, self.running, self.keys_shown = "home", True, False
        self.memory = Memory()
        self.sounds = Sounds(self.memory)
        self._message = ("", theme.GOLD, 0.0)
        self._pool = ThreadPoolExecutor(4, "background")
        self._closing = threading.Event()
        self._pending: dict[
            Hashable,
            tuple[Future[Any], Callable[[Any], object], Callable[[BaseException], object] | None],
        ] = {}

    def go(self, screen: str = "home", *details: Any) -> None:
        self.screens[screen].enter(*details)
        self.screen = screen

    def release(self, path: Path) -> None:
        for screen in self.screens.values():
            screen.release(path)

    def renamed(self, old: Path, new: Path) -> None:
        for screen in self.screens.values():
            screen.renamed(old, new)

    def quit(self) -> None:
        self.running = False

    def toggle_keys(self) -> None:
        self.keys_shown = not self.keys_shown

    def tell(self, text: str, colour: Colour = theme.GOLD) -> None:
        self._message = (text, colour, time.perf_counter())

    def warn(self, text: str) -> None:
        self.tell(text, theme.EMBER)

    @property
    def message(self) -> tuple[str, Colour, float] | None:
        """Its text, colour and age, for as long as it takes to read."""
        text, colour, since = self._message
        age = time.perf_counter() - since
        return (text, colour, age) if text and age < 3 + len(text) / 20 else None

    @property
    def busy(self) -> bool:
        return bool(self._pending)

    def later(
        self,
        work: Callable[[], Any],
        then: Callable[[Any], object] = lambda _: None,
        failed: Callable[[BaseException], object] | None = None,
        *,
        slot: Hashable = None,
    ) -> None:
        """Do the work on another thread, and hand its result over on this one.

        Earlier work for the same `slot` is dropped, so that quick clicks build no backlog.
        """
        if slot in self._pending:
            self._pending.pop(slot)[0].cancel()
        self._pending[slot or object()] = self._pool.submit(self._do, work), then, failed

    def collect(self) -> None:
        for screen in self.screens.values():
            screen.poll()
        for slot, (future, then, failed) in list(self._pending.items()):
            if future.done() and self._pending.get(slot, [None])[0] is future:
                del self._pending[slot]
                if error := future.exception():
                    self.warn(in_words(error))
                    if failed:
                        failed(error)
                else:
                    then(future.result())

    def close(self) -> None:
        """Work that would only be shown is cancelled. Files that are being made are finished."""
        self._closing.set()
        with contextlib.ExitStack() as closing:  # all of them, even if one fails
            closing.callback(self._pool.shutdown)
            closing.callback(self.memory.save)
            for screen in self.screens.values():
                closing.callback(screen.close)

    def finish_later(self, work: Callable[[], Path]) -> None:
        """Make a file on another thread, even if the window closes meanwhile."""
        done = self._pool.submit(work)
        self._pending[object()] = done, lambda path: self.tell(f"Saved {path}"), None

    def _do(self, work: Callable[[], Any]) -> Any:
        with cancelled_by(self._closing):
            return work()
