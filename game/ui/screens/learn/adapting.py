"""Lesson 5: a robot whose world changes, with a fixed and with an adaptive learning rate."""

import functools

from msgspec import structs
from pygame import FRect

from ai.brains import Graph
from game.agent import Agent
from game.storage.agents import open_built_in
from game.ui import layout, theme
from game.ui.controls import Controls
from game.ui.screens.learn import claims
from game.ui.screens.learn.games import Games
from game.ui.screens.learn.lesson import TUCKER, Lesson, Page
from game.ui.shell import Shell
from game.ui.views.foraging.view import draw_learning
from game.ui.widgets import basic as widgets

_SIDES = (("Fixed rate", "rtneat-q"), ("Adaptive rate", "rtneat-qwalr"))
_FRUIT_PAGE = 2
_FIRST_REWARDS: tuple[float, ...] = (2, -2, 1)
_NEXT_REWARD: dict[float, float] = {2: -2, -2: 1, 1: 2}
_TICKS = 1800
_SEED = 7  # of a field in which both robots soon find the best bush
_EPSILON = 0.02  # with the paper's 0.1, random moves hide what a robot has learned


class Adapting(Lesson):
    name = "Adapting"
    title = "When the world changes"
    source = TUCKER
    pages = (
        Page(
            (
                "A robot feels bushes in its pale cones, but cannot see their numbers, which may "
                "change at any time. Evolution is too slow for that, so these two also learn from "
                "their rewards while they live. That is Q-learning.",
                "The learning rate says how much each reward changes the network. On the left it "
                "is fixed. On the right it falls while things go well, and jumps when they turn "
                "bad. Tucker calls that Q-learning with an adaptive learning rate, or QwALR.",
            ),
            "While the right robot earns +2, swap the rewards. Watch its lowest chart.",
            "Its rate leaps at the first bad reward, and sinks again once it has found a bush that "
            "pays. Neither robot looks further for the very best one.",
        ),
        Page(
            (
                "This field is an easy one, and in others either robot may get lost. Tucker "
                "claims that the adaptive rate earns more on the whole.",
                "To find out, the test evolves both kinds from nothing, ten times each. The result "
                "may go against the paper.",
            ),
            "Test his claim for robots.",
        ),
        Page(
            (
                "Tucker also tried a simpler task, with nothing to steer. Fruits come one by one, "
                "and for each kind one of three actions pays. Which one pays changes now and then.",
                "Here, quick learning is all that counts.",
            ),
            "Test his claim for fruit.",
        ),
    )

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.games = Games(shell, 1, _SEED)
        self._rewards = _FIRST_REWARDS
        self._world = ""
        self.turn_to(0)

    def turn_to(self, page: int) -> None:
        super().turn_to(page)
        world = "fruit" if page == _FRUIT_PAGE else "robots"
        if world != self._world:
            self._world, self._rewards = world, _FIRST_REWARDS
            self.games.show([(title, " ", _learner(world, name)) for title, name in _SIDES])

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
        if self.page:
            test = functools.partial(claims.compare_learning_rates, self._world)
            self.draw_test(ui, area, "Test the claim", test)
            return
        box = layout.top(area, 36, 8)
        swap = self._swap if self.games.are_ready else None
        tip = "The best bush becomes the worst"
        widgets.button(ui, box, "Swap the rewards", tip, "H", swap, icon="shuffle")

    def _swap(self) -> None:
        self._rewards = tuple(_NEXT_REWARD[reward] for reward in self._rewards)
        self.games.revise({"rewards": self._rewards})
        self.did_task()


def _learner(world: str, method: str) -> Agent:
    agent = open_built_in(f"{world}:{method}")
    if world == "fruit":
        return agent.on_unseen()
    network = agent.network
    assert isinstance(network, Graph)
    assert network.q
    network = structs.replace(network, q=structs.replace(network.q, epsilon=_EPSILON))
    return structs.replace(agent, network=network).changed(
        {"rewards": _FIRST_REWARDS, "ticks": _TICKS}
    )
