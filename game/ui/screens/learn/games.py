"""Games that play on in a lesson, side by side on the same seed."""

from collections.abc import Sequence

from pygame import FRect

from game.agent import Agent
from game.training.config import random_seed
from game.ui import layout, theme
from game.ui.controls import Controls
from game.ui.game_panel import GamePanel
from game.ui.shell import Shell
from game.ui.widgets.playback import Playback


class Games:
    def __init__(self, shell: Shell, speed: float, seed: int | None = None) -> None:
        self._shell = shell
        self.playback = Playback(1, speed)
        self.panels: list[GamePanel] = []
        self.seed = random_seed() if seed is None else seed

    @property
    def are_ready(self) -> bool:
        return all(panel.game for panel in self.panels)

    def show(self, sides: Sequence[tuple[str, str, Agent]]) -> None:
        """Each side has a title, a line under it, and an agent."""
        self.panels = [GamePanel(self._shell, name, agent, self.seed) for name, _, agent in sides]
        for panel, (_, subtitle, _) in zip(self.panels, sides, strict=True):
            panel.subtitle = subtitle
        self.playback.steps_a_second = self.panels[0].view.steps_a_second
        self.playback.restart(sides[0][2].rules.length)

    def update(self, seconds: float) -> None:
        """At their end the games begin again."""
        if self.playback.ended:
            self.show([(each.name, each.subtitle, each.shown) for each in self.panels])
        elif self.are_ready:
            self.playback.update(seconds)

    def revise(self, values: dict[str, object]) -> None:
        for panel in self.panels:
            panel.revise(values, self.playback.next_step)

    def draw(self, ui: Controls, area: FRect) -> None:
        clock = f"{self.panels[0].view.unit} {int(self.playback.time)} of {self.playback.length}"
        ui.canvas.text(clock, layout.bottom(area, 18).center, theme.SMALL, theme.MUTED, "center")
        parts = layout.columns(area, len(self.panels), 2 * theme.GAP)
        for index, (panel, part) in enumerate(zip(self.panels, parts, strict=True), 1):
            panel.draw(ui, part, self.playback.time, f"Game {index}", None, lambda _: None, None)
