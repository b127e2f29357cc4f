"""Choosing a game: its mode, its length, and an opponent from the ladder or the user's own."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pygame import FRect

from game.agent import Agent
from game.play.battles import BATTLE, Battle, guided_battle
from game.play.challenge import (
    LADDER,
    LENGTHS,
    MODES,
    PLAYED_WORLD,
    Challenge,
    guided_challenge,
    make_challenge,
    read_code,
    team_name,
)
from game.play.honours import list_feats, stars_in
from game.play.ladder import ladder_pillage, mean_pillage, records
from game.play.missions import campaign
from game.play.saves import SavedGame, list_saves
from game.storage.agents import list_agents, open_built_in
from game.ui import layout, theme
from game.ui.controls import Controls, Item
from game.ui.game_panel import caption, origin
from game.ui.screens.play.battle.lobby import BattleLobby
from game.ui.screens.play.ladder import OwnRungs, Rung, draw_ladder
from game.ui.shell import Shell
from game.ui.widgets import basic as widgets
from game.ui.widgets.entry import text_entry
from game.ui.widgets.maps import map_menu
from game.ui.widgets.stars import draw_total
from game.worlds.legion.settings import Rules

_TITLES = {BATTLE: "Battle", **MODES}
_PITCHES = {
    BATTLE: ("battle", "Fight an evolved army for five cities. Two legions beat one."),
    "duel": (
        "legion",
        "You and the team defend the same province, side by side. Less pillage wins.",
    ),
    "raid": (
        "warband",
        "Lead the barbarians against the team, find its blind spots, and beat the par.",
    ),
    "coop": (
        "city",
        "Lead some legions while the network leads the rest. Do better than it does alone.",
    ),
}


_PILLAGE = "What it loses in a game of this length, on average. Less is stronger"


class Lobby:
    def __init__(
        self,
        shell: Shell,
        begin: Callable[[Challenge | Battle], None],
        resume: Callable[[Path], None],
    ) -> None:
        self._shell, self._begin, self._resume = shell, begin, resume
        last = shell.memory.now
        self.mode = last.mode if last.mode in MODES else BATTLE
        self.battles = BattleLobby(shell)
        self.turns = last.turns if last.turns in LENGTHS else LENGTHS[0]
        self.command = 2
        self.province: dict[str, Any] = {}  # the rules of the map that was chosen
        self._ladder = {name: open_built_in(name) for name in LADDER}
        rung = last.opponent if last.opponent in LADDER else next(iter(LADDER))
        self.opponent = rung, self._ladder[rung]
        self.saves: dict[Path, SavedGame] | None = None
        self._own, self._stars = OwnRungs(shell, PLAYED_WORLD), 0

    def refresh(self) -> None:
        self._shell.later(list_saves, lambda saves: setattr(self, "saves", saves), slot=self)
        self._shell.later(list_agents)  # so that the menus find them already read
        self._own.refresh()
        self.battles.own.refresh()
        self._stars = stars_in(list_feats())

    def choose(self, name: str, agent: Agent) -> None:
        self.opponent = (name, agent)

    def meet(self, name: str, agent: Agent) -> None:
        """Choose an opponent, with its own map, and a mode that it plays."""
        if agent.world == BATTLE:
            self.mode, self.battles.province = BATTLE, {}
            self.battles.choose(name, agent)
        else:
            self.mode, self.province = "duel" if self.mode == BATTLE else self.mode, {}
            self.choose(name, agent)

    def renamed(self, old: Path, new: Path) -> None:
        for chooser in (self, self.battles):
            name, agent = chooser.opponent
            if name == str(old):
                chooser.choose(str(new), agent)

    def draw(self, ui: Controls, area: FRect) -> None:
        area = area.inflate(min(1256 - area.w, 0), min(660 - area.h, 0))
        self._draw_bar(ui, widgets.panel(ui, layout.bottom(area, 64, theme.GAP)).inflate(0, 6))
        choices = widgets.panel(ui, layout.left(area, area.w * 0.4, theme.GAP))
        self._draw_modes(ui, choices)
        self._draw_campaign(ui, layout.top(area, 72, theme.GAP))
        if self.mode == BATTLE:
            self.battles.draw_options(ui, choices)
            self.battles.draw_ladder(ui, widgets.panel(ui, area), (self.saves or {}).values())
        else:
            self._draw_options(ui, choices)
            self._draw_ladder(ui, widgets.panel(ui, area))

    def _draw_modes(self, ui: Controls, area: FRect) -> None:
        widgets.heading(ui, area, "Mode")
        height = area.h
        for (mode, (sprite, pitch)), key in zip(_PITCHES.items(), "BDRO", strict=True):
            choose = functools.partial(setattr, self, "mode", mode)
            card = widgets.card(
                ui,
                layout.top(area, min((height - 200) / len(_PITCHES), 84) - 6, 6),
                _TITLES[mode],
                f"Play a {_TITLES[mode]}",
                key,
                choose,
                mode == self.mode,
            )
            widgets.tile(ui, layout.left(card, card.h, 14), sprite)
            ui.canvas.text(_TITLES[mode], layout.top(card, 28).midleft, theme.TITLE)
            widgets.note(ui, card, pitch)

    def _draw_options(self, ui: Controls, area: FRect) -> None:
        widgets.heading(ui, area, "Length")
        lengths = {n: f"{n} turns" for n in LENGTHS}
        choose_turns = functools.partial(setattr, self, "turns")
        widgets.choice(
            ui,
            layout.top(area, 32, 8),
            "Length",
            "How long the game is",
            "L",
            lengths,
            self.turns,
            choose_turns,
        )
        widgets.heading(ui, area, "Map")
        drawn = self.province.get("map", getattr(self.opponent[1].rules, "map", None))
        map_menu(
            ui,
            layout.top(area, 32, 8),
            "P",
            Rules,
            drawn,
            functools.partial(setattr, self, "province"),
        )
        if self.mode == "coop":
            row = layout.top(area, 30)
            ui.canvas.text("Legions that you command", layout.left(row, 210).midleft, theme.STRONG)
            counts = {n: str(n) for n in range(1, 5)}
            tip = "How many legions are yours"
            choose_count = functools.partial(setattr, self, "command")
            widgets.choice(ui, row, "Command", tip, "Y", counts, self.command, choose_count)

    def _draw_campaign(self, ui: Controls, area: FRect) -> None:
        tip = "Missions that teach one idea each, on a map of the frontier"
        enter = functools.partial(self._shell.go, "campaign")
        card = widgets.card(ui, area, "Campaign", tip, "M", enter, chosen=False)
        widgets.tile(ui, layout.left(card, card.h, 14), "standard")
        box = layout.right(card, 170, 16).inflate(0, -8)
        name = "Go on" if self._stars else "Begin here"
        widgets.button(ui, box, name, tip, "", enter, icon="flag", primary=True)
        draw_total(ui.canvas, card.midright, self._stars)
        ui.canvas.text("Campaign", layout.top(card, 30).midleft, theme.TITLE, theme.GOLD)
        text = f"Hold the frontier through {len(campaign())} short missions."
        ui.canvas.text(text, card.midleft, theme.SMALL, theme.MUTED)

    def _draw_ladder(self, ui: Controls, area: FRect) -> None:
        title = f"The ladder · your record, and what each loses in {self.turns} turns"
        widgets.heading(ui, area, title)
        name, agent = self.opponent
        pillage = ladder_pillage(self.turns)
        rungs = [
            Rung(rival, team, pillage[rival], origin(team), str(number))
            for number, (rival, team) in enumerate(self._ladder.items(), 1)
        ]
        rungs += self._own.rungs(functools.partial(mean_pillage, turns=self.turns), self.turns)
        shown = "Another team, or one of your runs…" if name in LADDER else team_name(name)
        if rules := agent.changed({"turns": Rules().turns}).conditions:
            shown += f" ({rules})"
        box, tip = layout.bottom(area, 36, 8), "Any team can be the opponent"
        widgets.dropdown(ui, box, "Other team", tip, "T", shown, self._list_teams)
        rungs.sort(key=lambda rung: rung.figure)
        record = records((self.saves or {}).values(), self.mode, self.turns)
        draw_ladder(ui, area, rungs, record, name, self.choose, _PILLAGE)

    def _draw_bar(self, ui: Controls, bar: FRect) -> None:
        def enter_code(text: str) -> None:
            if text.strip():
                self._begin(read_code(text))

        def guided() -> None:
            self._begin(guided_battle() if self.mode == BATTLE else guided_challenge(self.mode))

        start, learn = layout.right(bar, 150, 8), layout.right(bar, 170, 16)
        widgets.button(
            ui,
            start,
            "Start",
            "Begin this game",
            "Space",
            self._start,
            icon="play",
            primary=True,
        )
        tip = "A guided first game, in two minutes"
        widgets.button(ui, learn, "Learn to play", tip, "G", guided, icon="bulb")
        tip = "Type or paste a friend's code to play the same game"
        text_entry(
            ui, layout.right(bar, 280, 16), "Code", tip, "K", "", enter_code, "A friend's code"
        )
        for path, save in [pair for pair in (self.saves or {}).items() if not pair[1].result][:1]:
            resume = functools.partial(self._resume, path)
            widgets.button(
                ui,
                layout.left(bar, 130, 12),
                "Continue",
                "Go on with your last game",
                "C",
                resume,
                icon="forward",
            )
            ui.canvas.text(str(save), bar.midleft, colour=theme.MUTED, width=bar.w)

    def _list_teams(self) -> list[Item]:
        return [
            Item(
                team_name(name),
                caption(name, agent)[1],
                functools.partial(self.choose, name, agent),
            )
            for name, agent in list_agents().items()
            if agent.world == PLAYED_WORLD and name not in LADDER
        ]

    def _start(self) -> None:
        if self.mode == BATTLE:
            self._shell.memory.set(mode=self.mode)
            self._begin(self.battles.battle())
            return
        name, agent = self.opponent
        values = {"turns": self.turns} | ({"command": self.command} if self.mode == "coop" else {})
        self._shell.memory.set(mode=self.mode, turns=self.turns, opponent=name)
        opponent = agent.changed(self.province)
        self._begin(make_challenge(self.mode, name, opponent, None, values))
