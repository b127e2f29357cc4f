"""Name and keep: a trained team gets a name and a banner, and meets the ladder."""

import functools
from pathlib import Path
from typing import Any, get_args

from msgspec import structs
from pygame import FRect

from game.agent import Agent, Banner, Colour, Emblem
from game.play import library
from game.play.challenge import PLAYABLE, usual_game
from game.storage import files
from game.storage.agents import saved_agents_folder
from game.training.config import random_seed
from game.ui import layout, theme
from game.ui.controls import Control, Controls
from game.ui.game_panel import GamePanel
from game.ui.screens.trials import Trial, trial_of
from game.ui.shell import Screen
from game.ui.widgets import basic as widgets
from game.ui.widgets.banner import CLOTHS, draw_banner
from game.ui.widgets.entry import text_entry
from game.ui.widgets.playback import Playback

_ORDINALS = ("First", "Second", "Third", "Fourth", "Fifth", "Sixth", "Seventh", "Eighth", "Ninth")


class Keep(Screen):
    def enter(self, agent: Agent) -> None:
        taken = {path.stem for path in saved_agents_folder().glob("*.json")}
        names = (f"{ordinal} Legion" for ordinal in _ORDINALS)
        self.name = next((name for name in names if name not in taken), "My legion")
        self.agent = structs.replace(agent, banner=Banner())
        self.path: Path | None = None  # once it is kept
        self.trial: Trial | None = None
        self._new_game()
        receive = functools.partial(setattr, self, "trial")
        self.shell.later(functools.partial(trial_of, agent), receive, slot=self)

    def update(self, seconds: float) -> None:
        if self._panel.game:
            self._playback.update(seconds)
            if self._playback.ended:
                self._new_game()

    def renamed(self, old: Path, new: Path) -> None:
        if getattr(self, "path", None) == old:
            self.path, self.name = new, new.stem

    def draw(self, ui: Controls) -> None:
        back = "Train", functools.partial(self.shell.go, "train")
        area = self.draw_frame(ui, "Name and keep", back=back)
        self._draw_bar(ui, widgets.panel(ui, layout.bottom(area, 64, theme.GAP)).inflate(0, 6))
        self._draw_identity(ui, widgets.panel(ui, layout.left(area, 300, theme.GAP)))
        self._draw_record(ui, widgets.panel(ui, layout.right(area, 350, theme.GAP)))
        self._panel.name, self._panel.agent = self.name, self.agent
        self._panel.draw(ui, area, self._playback.time, "Team", None, lambda _: None, None)

    def _draw_identity(self, ui: Controls, area: FRect) -> None:
        banner = self.agent.banner
        assert banner
        draw_banner(ui.canvas, layout.top(area, 240, 10).center, 230, banner)
        widgets.heading(ui, area, "Name")
        box = layout.top(area, 36, 12)
        text_entry(ui, box, "Name", "What the team is called", "N", self.name, self._set_name)
        for field, kind, key in (("colour", Colour, "C"), ("emblem", Emblem, "E")):
            widgets.heading(ui, area, field)
            options = get_args(kind)
            chosen = getattr(banner, field)
            following = options[(options.index(chosen) + 1) % len(options)]
            cells = layout.columns(layout.top(area, 42, 12), len(options), 4)
            for cell, option in zip(cells, options, strict=True):
                choose = functools.partial(self._set_banner, **{field: option})
                tip = f"The {field} {option}"
                own_key = key if option == following else ""
                inside = widgets.card(ui, cell, option, tip, own_key, choose, option == chosen)
                if field == "colour":
                    ui.canvas.box(inside.inflate(6, 6), CLOTHS[option], 5)
                else:
                    ui.canvas.sprite(f"emblems/{option}", cell.center, 26, theme.BRIGHT_GOLD)

    def _draw_record(self, ui: Controls, area: FRect) -> None:
        if not self.trial:
            widgets.waiting(ui, area, "Playing its trial games")
            return
        widgets.heading(ui, area, "Its style")
        for name, figure, share, tip in self.trial.traits:
            row = layout.top(area, 32, 6)
            ui.add(Control(name, row.copy(), tip))
            widgets.meter(ui, layout.bottom(row, 7, 2), min(share, 1))
            ui.canvas.text(name, row.midleft, theme.STRONG)
            ui.canvas.text(figure, row.midright, theme.SMALL, theme.MUTED, "midright")
        layout.top(area, 8)
        widgets.heading(ui, area, "Its place on the ladder")
        widgets.note(ui, area, self.trial.note)
        height = min(area.h / len(self.trial.ladder), 40)
        for rung, figure in self.trial.ladder:
            row = layout.top(area, height - 4, 4)
            ink = theme.TEXT if rung else theme.GOLD
            ui.canvas.box(row, theme.RAISED, 6, None if rung else theme.GOLD)
            row = row.inflate(-20, 0)
            ui.canvas.text(figure, layout.right(row, 60).midright, theme.STRONG, ink, "midright")
            ui.canvas.text(rung or self.name, row.midleft, theme.STRONG, ink, width=row.w)

    def _draw_bar(self, ui: Controls, bar: FRect) -> None:
        play = f"{PLAYABLE[self.agent.world]} it"
        buttons = (
            (play, "unit", "Keep it, and play against it", "Space", self._play),
            ("Share", "save", "Keep it, and copy its one file to Downloads", "S", self._share),
            ("Keep", "check", "Add it to your teams", "K", None if self.path else self._keep),
        )
        for name, icon, tip, key, act in buttons:
            is_next = name == (play if self.path else "Keep")
            widgets.button(
                ui, layout.right(bar, 140, 8), name, tip, key, act, icon=icon, primary=is_next
            )
        text = "A kept team is listed in Watch, Play and the Library."
        if self.path:
            text = f"{self.name} is kept, and listed in Watch, Play and the Library."
        ui.canvas.text(
            text, bar.midleft, colour=theme.GOLD if self.path else theme.MUTED, width=bar.w
        )

    def _new_game(self) -> None:
        self._panel = GamePanel(self.shell, self.name, self.agent, random_seed())
        self._playback = Playback(self._panel.view.steps_a_second, 2)
        self._playback.restart(self.agent.rules.length)

    def _set_name(self, typed: str) -> None:
        if self.path:
            old = self.path
            entry = library.Entry("agent", self.name, self.path)
            self.shell.release(old)
            self.shell.renamed(old, library.rename(entry, typed))
        self.name = library.checked_name(typed)

    def _set_banner(self, **choice: Any) -> None:
        assert self.agent.banner
        self.agent = structs.replace(
            self.agent, banner=structs.replace(self.agent.banner, **choice)
        )
        if self.path:
            files.write_record(self.path, self.agent)

    def _keep(self) -> Path:
        self.path = self.path or library.keep_team(self.agent, self.name)
        return self.path

    def _play(self) -> None:
        self.shell.go("play", usual_game(str(self._keep()), self.agent))

    def _share(self) -> None:
        entry = library.Entry("agent", self.name, self._keep())
        self.shell.finish_later(functools.partial(library.export, entry))
