"""The ladder in the lobby: shipped opponents and the person's own, strongest first."""

import functools
from collections import Counter
from collections.abc import Callable, Mapping
from typing import NamedTuple

from pygame import FRect

from game.agent import Agent, short_name
from game.play.challenge import team_name
from game.play.ladder import in_words
from game.storage.agents import list_kept
from game.ui import layout, theme
from game.ui.controls import Control, Controls
from game.ui.shell import Shell
from game.ui.widgets import basic as widgets
from game.ui.widgets.banner import draw_banner

_ROW = (56, 76)  # the least and the most height


class Rung(NamedTuple):
    name: str
    agent: Agent
    figure: float
    line: str  # how it was made
    key: str = ""  # a shipped one has its number


class OwnRungs:
    """The teams that a person has kept. They are measured one at a time, on another thread."""

    def __init__(self, shell: Shell, world: str) -> None:
        self._shell, self._world = shell, world
        self._agents: dict[str, Agent] = {}
        self._figures: dict[tuple[str, object], tuple[Agent, float]] = {}
        self._is_measuring = False

    def refresh(self) -> None:
        def receive(agents: dict[str, Agent]) -> None:
            self._agents = {
                name: each for name, each in agents.items() if each.world == self._world
            }
            known = self._figures.items()
            self._figures = {key: pair for key, pair in known if agents.get(key[0]) == pair[0]}

        self._shell.later(list_kept, receive, slot=self)

    def rungs(self, measure: Callable[[Agent], float], terms: object = None) -> list[Rung]:
        """Those that are measured so far. A figure is kept for its `terms`."""

        def receive(key: tuple[str, object], agent: Agent, figure: float) -> None:
            self._figures[key], self._is_measuring = (agent, figure), False

        def give_up(name: str, _: BaseException) -> None:
            self._agents.pop(name, None)
            self._is_measuring = False

        rungs = []
        for name, agent in self._agents.items():
            if (name, terms) in self._figures:
                rungs.append(Rung(name, agent, self._figures[name, terms][1], "One of your own"))
            elif not self._is_measuring:
                self._is_measuring = True
                then = functools.partial(receive, (name, terms), agent)
                self._shell.later(
                    functools.partial(measure, agent), then, functools.partial(give_up, name)
                )
        return rungs


def draw_ladder(
    ui: Controls,
    area: FRect,
    rungs: list[Rung],
    records: Mapping[str, Counter[str]],
    chosen: str,
    choose: Callable[[str, Agent], None],
    meaning: str,
) -> None:
    """`meaning` is that of the figures."""
    height = min(max(area.h / len(rungs), _ROW[0]), _ROW[1]) - 6
    with widgets.scrolling(ui, area, "Ladder") as rows:
        for rung in rungs:
            title, box = team_name(rung.name), layout.top(rows, height, 6)
            name = title if rung.key else f"Own team {title}"
            act = functools.partial(choose, rung.name, rung.agent)
            tip = f"Play against: {title}"
            card = widgets.card(ui, box, name, tip, rung.key, act, rung.name == chosen)
            figure = layout.right(card, 70)
            ui.add(Control(f"Figure of {name}", figure.copy(), meaning))
            ui.canvas.text(f"{rung.figure:,.0f}", figure.midright, theme.FIGURE, anchor="midright")
            _draw_rung(ui, card, rung, records.get(short_name(rung.name)))


def _draw_rung(ui: Controls, card: FRect, rung: Rung, record: Counter[str] | None) -> None:
    canvas, mark = ui.canvas, layout.left(card, 48, 8)
    if rung.agent.banner:
        draw_banner(canvas, mark.center, min(card.h + 12, 58), rung.agent.banner)
    else:
        canvas.text(rung.key, mark.center, theme.TITLE, theme.MUTED, "center")
    above, below = card.centery - 10, card.centery + 12
    room = card.w
    if record:
        ink = theme.GOLD if record["won"] else theme.MUTED
        room -= canvas.text(in_words(record), (card.right, above), theme.STRONG, ink, "midright").w
    ink = theme.TEXT if rung.key else theme.BRIGHT_GOLD
    canvas.text(team_name(rung.name), (card.x, above), theme.FIGURE, ink, width=room - 10)
    canvas.text(rung.line, (card.x, below), theme.SMALL, theme.MUTED, width=card.w)
