"""The Settings screen. Each choice takes effect at once, and is remembered."""

import functools

from pygame import FRect

from game.storage.files import data_folder
from game.ui import layout, theme
from game.ui.controls import Controls
from game.ui.preferences import TEXT_SIZES
from game.ui.shell import Screen
from game.ui.widgets import basic as widgets


class Settings(Screen):
    def draw(self, ui: Controls) -> None:
        area = self.draw_frame(ui, "Settings")
        rows = widgets.panel(ui, area.inflate(640 - area.w, 420 - area.h)).inflate(-24, -16)
        memory = self.shell.memory
        now = memory.now

        def row(title: str, meaning: str) -> FRect:
            """Returns the space for its control."""
            words = layout.top(rows, 64, 10)
            control = layout.right(words, 230, 16).inflate(0, -28)
            ui.canvas.text(title, layout.top(words, 34).midleft, theme.FIGURE)
            widgets.note(ui, words, meaning)
            return control

        box = row("Volume", "The sounds of a game that you play.")
        volume = 0 if now.muted else now.volume
        widgets.slider(ui, box, "Volume", "How loud", volume, (0, 1), self._set_volume)
        ui.shortcut("Sound on or off", {"V": self.shell.sounds.toggle})

        box = row("Full screen", "F11 switches it on any screen.")
        flip = functools.partial(memory.set, full_screen=not now.full_screen)
        widgets.switch(ui, box, "Full screen", "Fill the screen", "F", now.full_screen, flip)

        box = row("Text size", "A larger window makes everything larger.")
        sizes = {name: name.title() for name in TEXT_SIZES}
        tip = "The size of small text"
        choose = functools.partial(self._set, "text_size")
        widgets.choice(ui, box, "Text size", tip, "T", sizes, now.text_size, choose)

        box = row("Motion", "With less, nothing slides, hops or flickers just for show.")
        amounts = {False: "Full", True: "Less"}
        choose = functools.partial(self._set, "less_motion")
        widgets.choice(ui, box, "Motion", "Calm the screens", "M", amounts, now.less_motion, choose)

        layout.top(rows, 14)
        widgets.note(ui, rows, f"Your teams, runs, maps and games are kept in {data_folder()}")

    def _set(self, name: str, value: object) -> None:
        self.shell.memory.set(**{name: value})

    def _set_volume(self, volume: float) -> None:
        self.shell.memory.set(volume=volume, muted=False)
        self.shell.sounds.play("order")
