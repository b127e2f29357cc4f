"""The menu, beside a game that plays on."""

import functools
from typing import Any

from pygame import FRect

from game import __version__
from game.storage.agents import open_built_in
from game.training.config import random_seed
from game.ui import layout, theme
from game.ui.controls import Controls
from game.ui.game_panel import COMPILING, GamePanel
from game.ui.shell import Screen
from game.ui.widgets import basic as widgets
from game.ui.widgets.playback import Playback

_EVOLVED = "evolved"  # by selection and mutation alone, as the tagline says
_DOORS = (
    ("Learn", "bulb", "E", "Five short lessons on how it all works"),
    ("Watch", "eye", "W", "See trained agents at work, and look inside their heads"),
    ("Train", "curve", "T", "Evolve legions or robots of your own, and coach them"),
    ("Play", "unit", "P", "Hold the frontier in a campaign, or fight evolved armies"),
    ("Library", "books", "L", "Your teams, runs, maps, replays and games"),
)
_STILL_TURN = 40.0  # that is shown to a user who wants less motion


class Home(Screen):
    _panel: GamePanel | None = None

    def enter(self, *details: Any) -> None:
        if not self._panel:
            self._new_game()

    def update(self, seconds: float) -> None:
        if self.shell.memory.now.less_motion:
            self._playback.seek(_STILL_TURN)
        elif self._panel and self._panel.game:
            self._playback.update(seconds)
            if self._playback.ended:
                self._new_game()

    def draw(self, ui: Controls) -> None:
        canvas = ui.canvas
        area = layout.inset(ui.canvas.area, 24)
        menu = layout.left(area, max(area.w - area.h * 1.11, 470)).inflate(-80, 0)
        if self._panel and self._panel.game:
            self._panel.prepare(self._playback.time)
            stage = layout.fitted(area, self._panel.view.aspect)
            self._panel.view.draw(canvas, stage, self._panel.game, self._playback.time, None)
        else:
            widgets.waiting(ui, area, COMPILING)
        footer = layout.bottom(menu, 34)
        self.draw_help_button(ui, layout.left(footer, 34, 8))
        settings = functools.partial(self.shell.go, "settings")
        tip = "Sound, screen, text and motion"
        widgets.button(
            ui, layout.left(footer, 112, 8), "Settings", tip, "S", settings, icon="sliders"
        )
        widgets.button(
            ui, layout.left(footer, 70, 14), "Quit", "Save and close", "Q", self.shell.quit
        )
        canvas.text(f"Version {__version__}", footer.midleft, theme.SMALL, theme.FAINT)

        menu = FRect(menu.x, menu.centery - 80 - 42 * len(_DOORS), 400, 600)
        canvas.text("Legion Lab", layout.top(menu, 84, 8).midleft, theme.BANNER, theme.GOLD)
        tagline = "Nobody told these legions how to defend a province. They evolved."
        canvas.paragraph(tagline, layout.top(menu, 40, 22).topleft, 330, colour=theme.MUTED)
        for door in _DOORS:
            self._draw_door(ui, menu, *door)

    def _draw_door(
        self, ui: Controls, menu: FRect, name: str, icon: str, key: str, tip: str
    ) -> None:
        is_new = not self.shell.memory.now.has_seen_lessons
        is_first = name == ("Learn" if is_new else "Train")
        door = layout.left(layout.top(menu, 48, 5), 330)
        enter = name.lower()
        widgets.button(
            ui,
            door,
            name,
            tip,
            key,
            functools.partial(self.shell.go, enter),
            icon=icon,
            primary=is_first,
            style=theme.FIGURE,
        )
        news = self.shell.screens[enter].activity()
        if is_first and is_new:
            news = "New here? Start with these five short lessons."
        ink = theme.GOLD if news else theme.MUTED
        ui.canvas.text(news or tip, layout.top(menu, 18, 12).midleft, theme.SMALL, ink, width=420)

    def _new_game(self) -> None:
        agent = open_built_in(_EVOLVED)
        self._panel = GamePanel(self.shell, _EVOLVED, agent, random_seed())
        self._playback = Playback(self._panel.view.steps_a_second)
        self._playback.restart(agent.rules.length)
