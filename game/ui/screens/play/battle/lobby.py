"""Choosing a battle: a side, a map, and an army from the ladder or the user's own."""

import functools
from collections import Counter
from collections.abc import Iterable
from typing import Any

from pygame import FRect

from game.agent import Agent
from game.play.battles import ARMIES, BATTLE, Battle, BattleSave, make_battle, ratings
from game.play.challenge import team_name
from game.storage.agents import list_agents, open_built_in
from game.training.config import random_seed
from game.ui import layout, theme
from game.ui.controls import Control, Controls, Item
from game.ui.game_panel import caption
from game.ui.shell import Shell
from game.ui.widgets import basic as widgets
from game.ui.widgets.banner import draw_banner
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

    def draw_ladder(self, ui: Controls, area: FRect, saves: Iterable[object]) -> None:
        widgets.heading(ui, area, "The ladder · your record, and each army's rating")
        name, agent = self.opponent
        records = _records(saves)
        own = layout.bottom(area, 36, 8)
        shown = "Another army, or one that you trained…"
        if name not in ARMIES:
            shown = team_name(name)
            if agent.banner:
                draw_banner(ui.canvas, layout.left(own, 36, 6).center, 38, agent.banner)
            if record := records.get(shown):
                shown += f" ({_in_words(record)})"
        tip = "Any army can be the opponent"
        widgets.dropdown(ui, own, "Other army", tip, "T", shown, self._list_armies)
        height = area.h / len(ARMIES) - 6
        for rung, (rival, army) in reversed(list(enumerate(self._ladder.items(), 1))):
            choose = functools.partial(self.choose, rival, army)
            title = ARMIES[rival]
            box = layout.top(area, height, 6)
            is_chosen = rival == name and self.side != "both"
            card = widgets.card(ui, box, title, f"Fight the {title}", str(rung), choose, is_chosen)
            _draw_rung(ui, card, rival, army, records.get(rival, Counter()))

    def _list_armies(self) -> list[Item]:
        return [
            Item(
                team_name(name), caption(name, army)[1], functools.partial(self.choose, name, army)
            )
            for name, army in list_agents().items()
            if army.world == BATTLE and name not in ARMIES
        ]


def _draw_rung(ui: Controls, card: FRect, name: str, army: Agent, record: Counter[str]) -> None:
    canvas = ui.canvas
    if army.banner:
        draw_banner(canvas, layout.left(card, 52, 10).center, min(card.h + 10, 58), army.banner)
    rating = layout.right(card, 70)
    ui.add(Control(f"Rating of {ARMIES[name]}", rating.copy(), _RATING))
    canvas.text(str(ratings()[name]), rating.midright, theme.FIGURE, anchor="midright")
    if record:
        ink = theme.GOLD if record["won"] else theme.MUTED
        canvas.text(
            _in_words(record), (card.right, card.centery - 10), theme.STRONG, ink, "midright"
        )
    canvas.text(ARMIES[name], (card.x, card.centery - 10), theme.FIGURE)
    canvas.text(
        _how_made(army), (card.x, card.centery + 12), theme.SMALL, theme.MUTED, width=card.w
    )


def _how_made(army: Agent) -> str:
    steps = f"{army.trained_for:,} {army.home.step_word(army.method)}s"
    if army.voting.lookahead:
        return "The army below, which now tries its moves in imagined futures first"
    if army.method == "best":
        return f"Not evolved, but trained by gradient learning, for {steps} of practice"
    return f"Evolved by fighting its ancestors for {steps}"


def _records(saves: Iterable[object]) -> dict[str, Counter[str]]:
    """By opponent: how the battles ended that a person fought alone, and without help."""
    records: dict[str, Counter[str]] = {}
    for save in saves:
        if not isinstance(save, BattleSave) or save.assisted or save.guided:
            continue
        if save.result and save.side != "both":
            records.setdefault(save.name, Counter())[save.result.verdict] += 1
    return records


def _in_words(record: Counter[str]) -> str:
    return ", ".join(f"{record[word]} {word}" for word in ("won", "tied", "lost") if record[word])
