"""Lesson 5: a robot whose world changes, with a fixed and with an adaptive learning rate."""

from pygame import FRect

from game.storage.agents import open_built_in
from game.ui import layout, theme
from game.ui.controls import Controls
from game.ui.screens.learn import claims
from game.ui.screens.learn.games import Games
from game.ui.screens.learn.lesson import TUCKER, Lesson, Page
from game.ui.shell import Shell
from game.ui.views.foraging.view import draw_learning
from game.ui.widgets import basic as widgets

_FIRST_REWARDS: tuple[float, ...] = (2, -2, 1)
_NEXT_REWARD: dict[float, float] = {2: -2, -2: 1, 1: 2}


class Adapting(Lesson):
    name = "Adapting"
    title = "When the world changes"
    source = TUCKER
    pages = (
        Page(
            (
                "A robot cannot see the numbers on the bushes, and they may change at any time. "
                "Evolution is too slow for that, so these robots also learn while they live.",
                "The learning rate says how much each reward changes the network. The left robot's "
                "is fixed. The right robot's is adaptive: it falls while things go well, and jumps "
                "when rewards turn bad. Tucker calls that QwALR.",
            ),
            "Once they have settled at a bush, swap the rewards. Watch the blue lines.",
        ),
        Page(
            (
                "Tucker claims that the adaptive rate earns more. Two robots cannot settle that, "
                "so the test evolves both kinds from nothing, many times.",
                "It takes about 15 seconds, and the result may go against the paper.",
            ),
            "Test his claim.",
        ),
    )

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.games, self._rewards = Games(shell, 1), _FIRST_REWARDS
        sides = (
            ("Fixed rate", "rtNEAT+Q", "rtneat-q"),
            ("Adaptive rate", "rtNEAT+QwALR", "rtneat-qwalr"),
        )
        pinned = {"rewards": self._rewards}
        self.games.show(
            [
                (title, line, open_built_in(f"robots:{name}").changed(pinned))
                for title, line, name in sides
            ]
        )

    def update(self, seconds: float) -> None:
        self.games.update(seconds)

    def draw_stage(self, ui: Controls, area: FRect) -> None:
        plots = layout.columns(layout.bottom(area, 170, 6), 2, 2 * theme.GAP)
        self.games.draw(ui, area)
        for panel, plot in zip(self.games.panels, plots, strict=True):
            if panel.game:
                inside = widgets.panel(ui, plot).inflate(0, 14)
                draw_learning(ui, inside, panel.game, 0, int(self.games.playback.time))

    def draw_controls(self, ui: Controls, area: FRect) -> None:
        box, swap = layout.top(area, 36, 8), self._swap if self.games.are_ready else None
        tip = "The best bush becomes the worst"
        widgets.button(ui, box, "Swap the rewards", tip, "H", swap, icon="shuffle")
        if self.page:
            self.draw_test(ui, area, "Test the claim", claims.compare_learning_rates)

    def _swap(self) -> None:
        self._rewards = tuple(_NEXT_REWARD[reward] for reward in self._rewards)
        self.games.revise({"rewards": self._rewards})
        if self.page == 0:
            self.did_task()
