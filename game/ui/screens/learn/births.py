"""Lesson 4: rtNEAT's deaths and births, and networks that grow."""

import functools
import math
from typing import TYPE_CHECKING

from pygame import FRect

from game.training.config import make_config, random_seed
from game.ui import layout, theme
from game.ui.controls import Controls
from game.ui.game_panel import COMPILING
from game.ui.screens.learn.lesson import Lesson, Page
from game.ui.shell import Shell
from game.ui.views.foraging.robots import RobotsView
from game.ui.widgets import basic as widgets
from game.ui.widgets import members

if TYPE_CHECKING:
    from ai.population import Individual
    from game.training.trainers.realtime import RealtimeNeatTrainer

_COUNT = 12
# Networks grow far more readily than usual, and the same bush always pays, so that progress shows.
_SETTINGS = {
    "population": _COUNT,
    "species": 3,
    "ticks": 600,
    "maturity": 2,
    "rewards": (2, -1, 0),
    "recurrent": "off",
    "add_node": 0.12,
    "add_link": 0.4,
    "mutation_size": 0.4,
}
_TICKS_A_SECOND = 50
_LEAP, _LEAP_TICKS_A_FRAME = 100, 600  # births
_NEWBORN_SECONDS = 2.5


class Births(Lesson):
    name = "Births"
    title = "One birth at a time"
    source = "rtNEAT is by Kenneth O. Stanley, Bobby D. Bryant and Risto Miikkulainen (2005)."
    pages = (
        Page(
            (
                "Legion Lab has a second world, with robots. These 12 earn reward near the "
                "bushes that show +2. Each has a network of its own, which feels bushes and "
                "drives two wheels.",
                "There are no generations here. The world never stops, so a game could go on while "
                "its characters evolve. Every few seconds, one "
                "of the worst robots is removed, and a child of better ones takes its place. "
                "Newborns are spared until they have had a fair chance.",
                "This is rtNEAT, which stands for real-time NeuroEvolution of Augmenting "
                "Topologies. That means networks that grow.",
            ),
            "Point at a network to find its robot. Click a network to remove it, or wait.",
            "A child's parents are the best of one species, which is drawn by lot. So the star of "
            "the moment is not always a parent.",
        ),
        Page(
            (
                "The first networks only link senses (top) straight to wheels (bottom). Now and "
                "then a child grows a new link, or a hidden unit: a large white dot.",
                "A new part seldom helps at once. So similar networks form a species, shown by "
                "colour, and members of a small species are removed last. That gives a new idea "
                "time. The species are drawn up again now and then, so colours change.",
            ),
            "Skip ahead a few times. See the networks grow, and the robots find the bush.",
        ),
    )

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.trainer: RealtimeNeatTrainer | None = None
        self.members: list[Individual] = []
        self._view, self._ticks = RobotsView(), 0.0  # that are due
        self._leap_to = 0  # births
        self._newest: tuple[int, float] = (-1, 0)  # the body, and the seconds since its birth
        self._pointed: int | None = None  # the body whose network is under the mouse
        self._news = "The first birth is on its way."
        shell.later(_make_trainer, functools.partial(setattr, self, "trainer"))

    @property
    def births(self) -> int:
        return self.trainer.evolution.births - _COUNT if self.trainer else 0

    def update(self, seconds: float) -> None:
        if not self.trainer:
            return
        is_leaping = self.births < self._leap_to
        self._ticks += _LEAP_TICKS_A_FRAME if is_leaping else seconds * _TICKS_A_SECOND
        if ticks := int(self._ticks):
            self.trainer.advance(lambda: True, ticks)
            self._ticks -= ticks
        now = self.trainer.members(_COUNT)
        self._newest = self._newest[0], self._newest[1] + seconds
        for body, (old, new) in enumerate(zip(self.members, now, strict=False)):
            if old.serial != new.serial and not is_leaping:
                self._announce(body, old, new)
        self.members = now
        self._view.meet(now)

    def draw_stage(self, ui: Controls, area: FRect) -> None:
        if not (self.trainer and self.members):
            widgets.waiting(ui, area, COMPILING)
            return
        simulation = self.trainer.simulation
        left = layout.left(area, area.w * 0.46, theme.GAP)
        mean = sum(member.fitness or 0 for member in self.members) / _COUNT
        widgets.heading(ui, left, f"Births: {self.births:,} · mean reward a tick: {mean:.2f}")
        field = layout.top(left, left.w, 12)
        self._view.draw(ui.canvas, field, simulation, simulation.tick, self._pointed)
        self._pointed = None
        widgets.prose(ui, left, self._news)
        widgets.heading(ui, area, "Their networks, and their reward a tick")
        rows = [layout.top(area, height) for height in [math.floor(area.h / 4)] * 4]
        cells = [cell for row in rows for cell in layout.columns(row, 3)]
        for body, (cell, member) in enumerate(zip(cells, self.members, strict=True)):
            self._draw_member(ui, layout.inset(cell, 3), body, member)

    def draw_controls(self, ui: Controls, area: FRect) -> None:
        def leap() -> None:
            self._leap_to = self.births + _LEAP
            self._news = ""
            self.did_task()

        if self.page:
            box = layout.top(area, 36)
            act = leap if self.trainer else None
            widgets.button(
                ui, box, f"Skip {_LEAP} births", "Run flat out", "F", act, icon="forward"
            )

    def _draw_member(self, ui: Controls, box: FRect, body: int, member: "Individual") -> None:
        assert self.trainer
        canvas = ui.canvas
        colour = members.member_colour(member)
        is_new = self._newest[0] == body and self._newest[1] < _NEWBORN_SECONDS
        cull = functools.partial(self.trainer.cull, member.serial)
        name = f"Robot {body + 1}"
        tip = "Remove this robot, so that a child takes its place"
        inside = widgets.card(ui, box, name, tip, "", cull, is_new).inflate(6, 10)
        self._pointed = body if ui.hovered == name else self._pointed
        row = layout.top(inside, 20)
        footer = layout.bottom(inside, 16)
        canvas.text(members.member_name(member), row.midleft, theme.STRONG, colour)
        canvas.text(f"{member.fitness:.2f}", row.midright, theme.STRONG, anchor="midright")
        members.draw_small_network(canvas, inside, member.network)
        is_young = (member.age or 0) < self.trainer.evolution.settings.maturity
        word = "just born" if is_new else "too young to judge" if is_young else ""
        canvas.text(
            word, footer.center, theme.LABEL, theme.GOLD if is_new else theme.MUTED, "center"
        )

    def _announce(self, body: int, old: "Individual", new: "Individual") -> None:
        self._newest = body, 0
        self._news = (
            f"{members.member_name(old)} earned {old.fitness:.2f} a tick, and was removed. "
            f"{members.member_name(new)} took its place. {members.lineage_of(new).story}"
        )
        if self.page == 0:
            self.did_task()


def _make_trainer() -> "RealtimeNeatTrainer":
    """A little before its first birth."""
    from game.training.evaluator import Evaluator  # slow to import
    from game.training.trainers.realtime import RealtimeNeatTrainer

    config = make_config("robots", "rtneat", _SETTINGS | {"seed": random_seed()})
    trainer = RealtimeNeatTrainer(
        config, Evaluator(config.home, config.rules, config.voting, 1), None
    )
    while (wait := int(trainer.ticks_to_first_birth()) - 3 * _TICKS_A_SECOND) > 0:
        trainer.advance(lambda: True, wait)
    return trainer
