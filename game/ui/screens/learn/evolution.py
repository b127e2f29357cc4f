"""Lesson 2: one run of evolution, from its first generation to its last, on one map."""

import functools
import random

from msgspec import structs
from pygame import FRect

from ai.brains import Layered
from ai.settings import EspSettings
from game.agent import Agent
from game.storage.agents import open_built_in
from game.ui import layout
from game.ui.controls import Controls
from game.ui.screens.learn import claims
from game.ui.screens.learn.games import Games
from game.ui.screens.learn.lesson import BRYANT, Lesson, Page
from game.ui.shell import Shell
from game.ui.widgets import basic as widgets

_TEAMS = {10: "paper-gen10", 20: "paper-gen20", 100: "paper-gen100", 5000: "paper"}


class Evolution(Lesson):
    name = "Evolution"
    title = "From hopeless to good"
    source = BRYANT
    pages = (
        Page(
            (
                "All five legions share one network. At first its weights are random, so the team "
                "wanders or stands still while the cities burn.",
                "Evolution tries thousands of such networks. Those that lose less to pillage have "
                "children, which mix their parents' weights and mutate a little. That is one "
                "generation.",
                "Here is one real run, always in the same province. Its score is the share of "
                "the province that is lost to pillage, so lower is better.",
            ),
            "Pick later generations. When do the legions start to guard the cities?",
            "By generation 100 few cities burn. After that, they mainly get better at hunting.",
        ),
        Page(
            (
                "Nobody told them to guard the cities, or to share out the work. They were only "
                "told how much was pillaged.",
                "Bryant found that the team divides itself: some legions stay in the cities, and "
                "the others hunt.",
                "His kind of evolution is called ESP, for Enforced Sub-Populations, because each "
                "neuron of the network breeds in a population of its own.",
            ),
            "One game may be luck. Test both teams on many.",
        ),
    )

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.games = Games(shell, 4)
        self.generation = 0
        self.turn_to(0)

    def turn_to(self, page: int) -> None:
        super().turn_to(page)
        self.games.show([_side(each) for each in ((10, 5000) if page else (self.generation,))])

    def update(self, seconds: float) -> None:
        self.games.update(seconds)

    def draw_stage(self, ui: Controls, area: FRect) -> None:
        self.games.draw(ui, area)

    def draw_controls(self, ui: Controls, area: FRect) -> None:
        if self.page:
            teams = (_TEAMS[5000], "generation 5,000"), (_TEAMS[10], "generation 10")
            self.draw_test(ui, area, "Test them", functools.partial(claims.compare_teams, *teams))
            return
        widgets.heading(ui, area, "Generation")
        labels = {generation: f"{generation:,}" for generation in (0, *_TEAMS)}
        box = layout.top(area, 38)
        tip = "Watch the best team after so many generations"
        widgets.choice(ui, box, "Generation", tip, "G", labels, self.generation, self._choose)

    def _choose(self, generation: int) -> None:
        self.generation = generation
        self.turn_to(0)
        self.did_task()


def _side(generation: int) -> tuple[str, str, Agent]:
    agent = open_built_in(_TEAMS.get(generation, "paper"))
    if generation:
        return f"Generation {generation:,}", "the best team so far", agent
    assert isinstance(agent.network, Layered)
    chance = random.Random(0)
    spread = EspSettings().initial_spread
    weights = tuple(chance.gauss(0, spread) for _ in agent.network.weights)
    network = structs.replace(agent.network, weights=weights)
    return "Generation 0", "random weights", structs.replace(agent, network=network)
