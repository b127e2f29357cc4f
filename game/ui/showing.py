"""One game on screen: an agent playing, or a replay."""

import functools
from pathlib import Path
from typing import Any

from pygame import FRect

from ai.brains import Script
from ai.settings import Voting
from game.training.agents import CHAMPION_FILE, Agent
from game.training.catalog import build
from game.training.options import values_of
from game.ui import layout, theme, widgets
from game.ui.canvas import Canvas
from game.ui.controls import Controls
from game.ui.shell import Shell
from game.ui.views import VIEWS, View

HEADER = 44
COMPILING = "Compiling the game. Only the first start takes long."
_START_MATCH = "game.training.evaluation:start_match"


def short_name(name: str) -> str:
    path = Path(name)
    return (path.parent.name if path.name == CHAMPION_FILE else path.name) or name


def caption(name: str, shown: Any) -> tuple[str, str]:
    """A game's title, and the line under it."""
    if not isinstance(shown, Agent):
        return short_name(name), "replay"
    return short_name(name), "script" if isinstance(shown.network, Script) else str(shown.voting)


def draw_header(
    canvas: Canvas, area: FRect, title: tuple[str, str], facts: list[tuple[str, str]]
) -> None:
    """A game's name on the left, and its figures on the right."""
    for label, figure in reversed(facts):
        width = max(canvas.measure(label, theme.SMALL)[0], 11.5 * len(figure))
        if area.w - width < 130:
            break
        cell = layout.right(area, width, 16)
        canvas.text(figure, (cell.right, cell.y + 12), theme.FIGURE, anchor="midright")
        canvas.text(label, (cell.right, cell.y + 32), theme.SMALL, theme.MUTED, "midright")
    canvas.text(title[0], (area.x, area.y + 12), theme.FIGURE, width=area.w)
    canvas.text(title[1], (area.x, area.y + 32), theme.SMALL, theme.GOLD, width=area.w)


class Showing:
    """An agent's game is made on another thread, since the first one has to be compiled."""

    def __init__(self, shell: Shell, name: str, shown: Any, seed: int | None) -> None:
        self.name, self.shown, self._shell = name, shown, shell
        self.agent = shown if isinstance(shown, Agent) else None
        self.view: View = VIEWS[shown.world]()
        self.game: Any = None if self.agent else shown
        self.inspectable = False
        if self.agent:
            shell.later(functools.partial(build, _START_MATCH, shown, seed), self._receive)

    @property
    def has_network(self) -> bool:
        return self.agent is not None and not isinstance(self.agent.network, Script)

    def switch_voting(self, voting: Voting, step: int) -> None:
        if self.agent and self.has_network and voting != self.agent.voting:
            self.agent = self.shown = self.agent.changed(values_of(voting))
            if self.game:
                self.game.switch_voting(voting, step)

    def replay(self) -> Any:
        return self.game.replay() if self.agent else self.game

    def prepare(self, time: float) -> None:
        """Play as far as a frame at this time will draw."""
        if self.agent and self.game:
            self.game.play_to(int(time) + 1)

    def draw(
        self, ui: Controls, area: FRect, time: float, selected: int | None = None
    ) -> FRect | None:
        """Returns where the game itself went, once there is one."""
        if not self.game:
            widgets.waiting(ui, area, COMPILING)
            return None
        self.prepare(time)
        stage = layout.fitted(
            FRect(area.x, area.y + HEADER, area.w, area.h - HEADER), self.view.aspect
        )
        header = FRect(stage.x, stage.y - HEADER, stage.w, HEADER)
        facts = self.view.facts(self.game, int(time))
        draw_header(ui.canvas, header, caption(self.name, self.shown), facts)
        self.view.draw(ui.canvas, stage, self.game, time, selected if self.inspectable else None)
        return stage

    def _receive(self, game: Any) -> None:
        assert self.agent
        self.game = game
        if self.has_network:
            game.switch_voting(self.agent.voting, 0)
            self._shell.later(game.prepare_decisions, lambda _: setattr(self, "inspectable", True))
