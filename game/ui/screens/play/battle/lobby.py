"""Choosing a battle: a side, a map, and an army from the ladder or the user's own."""

import functools
from collections.abc import Iterable
from typing import Any

from pygame import FRect

from game.agent import Agent
from game.play.battles import ARMIES, BATTLE, Battle, make_battle
from game.play.challenge import team_name
from game.play.ladder import rating_of, ratings, records
from game.play.saves import SavedGame
from game.storage.agents import list_agents, open_built_in
from game.training.config import random_seed
from game.ui import layout
from game.ui.controls import Controls, Item
from game.ui.game_panel import caption
from game.ui.screens.play.ladder import OwnRungs, Rung, draw_ladder
from game.ui.shell import Shell
from game.ui.widgets import basic as widgets
from game.ui.widgets.maps import map_menu
from game.worlds.battle.settings import Rules

_SIDES = {"red": "Red", "blue": "Blue", "both": "Two people"}
_LENGTHS = {12: "A skirmish of 12 rounds", 24: "24 rounds"}
_RATING = "An army that is rated 200 higher wins about three games in four"


class BattleLobby:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self.side, self.turns = "red", Rules().turns
        self.province: dict[str, Any] = {}  # the map, if one was chosen
        self._ladder = {name: open_built_in(name) for name in ARMIES}
        self.own = OwnRungs(shell, BATTLE)
        last = shell.memory.now.army
        rung = last if last in ARMIES else next(iter(ARMIES))
        self.opponent = rung, self._ladder[rung]

    def choose(self, name: str, agent: Agent) -> None:
        self.opponent = name, agent

    def battle(self) -> Battle:
        name, agent = self.opponent
        self._shell.memory.set(army=name)
        return make_battle(
            name, agent, random_seed(), self.province | {"side": self.side, "turns": self.turns}
        )

    def draw_options(self, ui: Controls, area: FRect) -> None:
        widgets.heading(ui, area, "Your side")
        tip = "Red moves first. Two people take turns at this screen"
        choose = functools.partial(setattr, self, "side")
        widgets.choice(ui, layout.top(area, 32, 8), "Side", tip, "Y", _SIDES, self.side, choose)
        widgets.heading(ui, area, "Length")
        choose = functools.partial(setattr, self, "turns")
        tip = "How long the battle is"
        widgets.choice(
            ui, layout.top(area, 32, 8), "Length", tip, "L", _LENGTHS, self.turns, choose
        )
        widgets.heading(ui, area, "Map")
        drawn = self.province.get("map", getattr(self.opponent[1].rules, "map", None))
        choose = functools.partial(setattr, self, "province")
        map_menu(ui, layout.top(area, 32, 8), "P", Rules, drawn, choose)

    def draw_ladder(self, ui: Controls, area: FRect, saves: Iterable[SavedGame]) -> None:
        widgets.heading(ui, area, "The ladder · your record, and each army's rating")
        name = self.opponent[0]
        rungs = [
            Rung(rival, army, ratings()[rival], _how_made(army), str(number))
            for number, (rival, army) in enumerate(self._ladder.items(), 1)
        ]
        rungs = sorted(rungs + self.own.rungs(rating_of), key=lambda rung: -rung.figure)
        shown = "Another army, or one of your runs…" if name in ARMIES else team_name(name)
        box, tip = layout.bottom(area, 36, 8), "Any army can be the opponent"
        widgets.dropdown(ui, box, "Other army", tip, "T", shown, self._list_armies)
        chosen = "" if self.side == "both" else name
        draw_ladder(
            ui, area, rungs, records(saves, BATTLE, self.turns), chosen, self.choose, _RATING
        )

    def _list_armies(self) -> list[Item]:
        return [
            Item(
                team_name(name), caption(name, army)[1], functools.partial(self.choose, name, army)
            )
            for name, army in list_agents().items()
            if army.world == BATTLE and name not in ARMIES
        ]


def _how_made(army: Agent) -> str:
    steps = f"{army.trained_for:,} {army.home.step_word(army.method)}s"
    if army.voting.lookahead:
        return "The Invincibles, who now try their moves in imagined futures first"
    if army.method == "best":
        return f"Not evolved, but trained by gradient learning, for {steps} of practice"
    return f"Evolved by fighting its ancestors for {steps}"
