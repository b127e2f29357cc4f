"""The middle of the Train screen: one game, its speed, and the voting switch."""

import functools
from collections.abc import Callable
from typing import Any

from pygame import FRect

from ai.settings import Voting
from game.options import values_of
from game.ui import layout, theme
from game.ui.controls import Controls
from game.ui.game_panel import COMPILING, GamePanel
from game.ui.widgets import basic as widgets
from game.ui.widgets.playback import Playback, draw_speed
from game.ui.widgets.voting import VotingSwitch, mismatch


class TrainPreview:
    """Shows whatever a feed puts in it: a champion at play, or a population as it lives."""

    def __init__(self, change: Callable[[dict[str, Any]], None]) -> None:
        """`change` takes edits to the run's settings."""
        self._change = change
        self.panel: GamePanel | None = None
        self.selected: int | None = None
        self.playback = Playback(1)
        self.switch = VotingSwitch(self.apply_voting)
        self.trained_voting = Voting()
        self.live = False  # whether the game shown is the run's own
        self.shown_for = 0.0

    def put(self, panel: GamePanel) -> None:
        if not self.panel or self.panel.shown.world != panel.shown.world:
            self.playback.speed = panel.view.training_speed
        self.panel, self.shown_for = panel, 0.0
        self.playback.steps_a_second = panel.view.rate(panel.game)
        self.playback.restart(panel.game.length)
        if self.selected is not None and self.selected >= panel.count:
            self.selected = None

    def play(self, seconds: float) -> None:
        if self.panel:
            self.playback.fit(self.panel.game.length)
            self.playback.update(seconds)
            self.shown_for += seconds

    def follow_voting(self, voting: Voting) -> None:
        self.trained_voting = voting
        self.switch.follow(voting)

    def apply_voting(self) -> None:
        if self.live:
            self._change({"vote": self.switch.voting.vote})
        elif self.panel and self.panel.can_vote:
            self.panel.revise(values_of(self.switch.voting), self.playback.next_step)

    def draw(
        self, ui: Controls, area: FRect, advice: str, *, may_edit: bool, in_full: bool
    ) -> None:
        """`in_full` offers the kinds of voting too."""
        panel = self.panel
        row = layout.bottom(area, theme.ROW, 6)
        draw_speed(ui, layout.right(row, 116, 10), self.playback)
        if not panel:
            widgets.waiting(ui, area, COMPILING)
            return
        if "vote" in panel.world.live:
            areas = [layout.left(row, 136, 6)]
            if panel.can_count_votes:
                areas.append(layout.left(row, 96, 6))
            if "symmetry" in panel.world.live and row.w > 140:
                areas.append(layout.left(row, 140))
            self.switch.draw(ui, areas if in_full else areas[:1], enabled=panel.can_vote)
        if not panel.is_editable:
            self._draw_advice(ui, layout.bottom(area, 36, 2), panel, advice)
        edit = self._edit if may_edit else None
        if edit:
            panel.draw_editor(ui, area, self.playback.time, edit)
        panel.draw(ui, area, self.playback.time, "Stage", self.selected, self._select, edit)
        if panel.inspectable:
            ui.shortcut(f"Look inside the next {panel.view.agent}", {"L": self._select_next})

    def draw_inspector(self, ui: Controls, area: FRect) -> None:
        assert self.panel
        assert self.selected is not None
        close = functools.partial(self._select, None)
        self.panel.draw_inspector(ui, area, self.playback.time, self.selected, close)

    def _draw_advice(self, ui: Controls, area: FRect, panel: GamePanel, advice: str) -> None:
        if advice:
            widgets.note(ui, area, advice)
        elif panel.can_vote and (warning := mismatch(self.trained_voting, self.switch.voting)):
            widgets.note(ui, area, warning, theme.EMBER)
        elif panel.has_inspector:
            text = f"Click a {panel.view.agent} to look inside it."
            widgets.note(ui, area, f"{text} The Voting switch changes this game, not the run.")

    def _edit(self, values: dict[str, Any]) -> None:
        self._change(values)
        if self.panel and not self.live:
            self.panel.revise(values, self.playback.next_step)

    def _select(self, agent: int | None) -> None:
        self.selected = agent

    def _select_next(self) -> None:
        assert self.panel
        following = 0 if self.selected is None else self.selected + 1
        self.selected = following if following < self.panel.count else None
