"""The middle of the Train screen: the champion at play, or a foraging population as it lives."""

import functools
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

from pygame import FRect

from ai.settings import Voting
from game.options import values_of
from game.storage.agents import Agent, save_agent
from game.training.config import random_seed
from game.training.runner import Runner
from game.ui import layout, theme
from game.ui.controls import Controls
from game.ui.game_panel import COMPILING, GamePanel
from game.ui.shell import Shell
from game.ui.views.foraging.view import ForagingView, Resident
from game.ui.widgets import basic as widgets
from game.ui.widgets.playback import Playback, draw_speed
from game.ui.widgets.voting import VotingSwitch, mismatch
from game.worlds.registry import WORLDS, build, step_word

if TYPE_CHECKING:
    from game.training.trainer import Habitat

_LEAST_SHOWN_SECONDS = 5.0  # before a better champion takes the stage
_WATCHED_STEP_SECONDS = 3.0


class TrainPreview:
    """At watching speed a foraging population is the run's own. Flat out, it is a recent copy."""

    def __init__(self, shell: Shell, change: Callable[[dict[str, Any]], None]) -> None:
        self._shell, self._change = shell, change
        self.panel: GamePanel | None = None
        self.selected: int | None = None
        self.playback, self.switch = Playback(1), VotingSwitch(self._switch_voting)
        self._next: GamePanel | None = None
        self._source: Any = None  # what the game shown was made from
        self._runner: Runner | None = None  # while its population is shown
        self._shown_for, self._trained_voting, self._live = 0.0, Voting(), False

    def pace(self) -> tuple[float, int | None]:
        """For a runner at watching speed."""
        if not (self._live and self.panel):
            return _WATCHED_STEP_SECONDS, 1
        rate = self.playback.steps_a_second * self.playback.speed
        return math.ceil(rate / 60) / rate, math.ceil(rate / 60)

    def show_agent(self, agent: Agent | None, seconds: float) -> None:
        """The game on screen stays until the next one is ready."""
        self._runner, self._live = None, False
        self._pass(seconds)
        if self._next:
            if self._next.failed:
                self._next = None
            elif self._next.game:
                self._put(self._next)
                self._switch_voting()
            return
        staged = self._source if isinstance(self._source, Agent) else None
        if not agent or (agent == staged and not self.playback.ended):
            return
        same = staged and all(getattr(staged, n) == getattr(agent, n) for n in ("seed", "voting"))
        early = not self.playback.ended and self._shown_for < _LEAST_SHOWN_SECONDS
        if same and agent.method and early:
            return
        if not same:
            self._follow_voting(agent.voting)
        step = f"{step_word(agent.world, agent.method)} {agent.step}"
        name, seed = (f"Best of {step}", random_seed()) if agent.method else ("Preview", 0)
        self._source, self._next = agent, GamePanel(self._shell, name, agent, seed)
        self._next.subtitle = "" if agent.method else "of the next run's world"

    def show_population(self, runner: Runner, live: bool, seconds: float) -> None:
        assert runner.run
        trainer = cast("Habitat", runner.run.trainer)
        simulation, playback = trainer.simulation, self.playback
        fresh = (
            self._source is not simulation or live != self._live or (playback.ended and not live)
        )
        self._runner, self._live, self._source, self._next = runner, live, simulation, None
        if fresh:
            copy = (
                simulation.rules,
                simulation.voting,
                [*map(simulation.heir, range(len(simulation.brains)))],
                random_seed(),
            )
            game = simulation if live else build(WORLDS[simulation.world].match, *copy)
            self._put(
                GamePanel(
                    self._shell, "Population" if simulation.brains[1:] else "Learner", game, None
                )
            )
        assert self.panel
        if fresh or simulation.voting != self._trained_voting:
            self._follow_voting(simulation.voting)
        if (live or fresh) and isinstance(self.panel.view, ForagingView):
            self.panel.view.meet([Resident(*facts) for facts in trainer.residents()])
        self.panel.subtitle = trainer.news() if live else "a copy, while the real one races on"
        if live:
            lag = (self.pace()[1] or 1) + 0.5
            moved = playback.time + seconds * playback.steps_a_second * playback.speed
            playback.time = min(max(moved, simulation.tick - lag), simulation.tick)
        else:
            self._pass(seconds)

    def draw(self, ui: Controls, area: FRect, *, started: bool, may_edit: bool) -> None:
        panel, row = self.panel, layout.bottom(area, theme.ROW, 6)
        draw_speed(ui, layout.right(row, 116, 10), self.playback)
        if not panel:
            widgets.waiting(ui, area, COMPILING)
            return
        world = WORLDS[panel.shown.world]
        if world.has_views:
            areas = [layout.left(row, 136, 6), layout.left(row, 96, 6)]
            areas += [layout.left(row, 140)] * ("symmetry" in world.live)
            self.switch.draw(ui, areas, enabled=panel.has_network)
        if world.has_views and not world.foraging:
            self._draw_advice(ui, layout.bottom(area, 36, 2), started)
        edit = self._edit if may_edit else None
        if edit:
            panel.draw_editor(ui, area, self.playback.time, edit)
        panel.draw(ui, area, self.playback.time, "Stage", self.selected, self._select, edit)
        if panel.inspectable:
            ui.shortcut(f"Look inside the next {panel.view.agent}", {"L": self._select_next})

    def draw_inspector(self, ui: Controls, area: FRect) -> None:
        assert self.panel
        assert self.selected is not None
        if self._runner:
            save, cull = layout.columns(layout.bottom(area, theme.ROW, 10), 2, 6)
            tip = "Keep this agent, to watch or to train from"
            widgets.button(ui, save, "Save", tip, "S", self._save, icon="save")
            tip = "Replace this agent with a newborn; at watching speed only"
            culling = self._cull if self._live and self._residents else None
            widgets.button(ui, cull, "Cull", tip, "Delete", culling, icon="bin")
        close = functools.partial(self._select, None)
        self.panel.draw_inspector(ui, area, self.playback.time, self.selected, close)

    def _draw_advice(self, ui: Controls, area: FRect, started: bool) -> None:
        if not started:
            widgets.note(
                ui, area, "Press Start. The best team so far plays here while training goes on."
            )
        elif warning := mismatch(self._trained_voting, self.switch.voting):
            widgets.note(ui, area, warning, theme.EMBER)
        else:
            text = "V switches voting in this game only. Vote, on the left, changes the run itself."
            widgets.note(ui, area, text)

    @property
    def _residents(self) -> list[Resident]:
        return getattr(self.panel and self.panel.view, "residents", [])

    def _pass(self, seconds: float) -> None:
        if self.panel:
            self.playback.update(seconds)
            self._shown_for += seconds

    def _put(self, panel: GamePanel) -> None:
        if not self.panel or self.panel.shown.world != panel.shown.world:
            self.playback.speed = panel.view.training_speed
        self.panel, self._next, self._shown_for = panel, None, 0.0
        self.playback.steps_a_second = panel.view.steps_a_second
        self.playback.restart(panel.game.length)
        if self.selected is not None and self.selected >= panel.count:
            self.selected = None

    def _follow_voting(self, voting: Voting) -> None:
        self._trained_voting = voting
        self.switch.follow(voting)

    def _switch_voting(self) -> None:
        if self._live:
            self._change({"vote": self.switch.voting.vote})
        elif self.panel and self.panel.has_network:
            self.panel.revise(values_of(self.switch.voting), self.playback.next_step)

    def _edit(self, values: dict[str, Any]) -> None:
        self._change(values)
        if self.panel and not self._live:
            self.panel.revise(values, self.playback.next_step)

    def _select(self, agent: int | None) -> None:
        self.selected = agent

    def _select_next(self) -> None:
        assert self.panel
        following = 0 if self.selected is None else self.selected + 1
        self.selected = following if following < self.panel.count else None

    def _cull(self) -> None:
        assert self._runner
        self._runner.cull(self._residents[self.selected or 0].serial)

    def _save(self) -> None:
        assert self._runner
        assert self._runner.run
        assert self.panel
        body, run = self.selected or 0, self._runner.run
        brain = self.panel.game.heir(body)
        self._shell.later(
            lambda: save_agent(run.scored(brain), run.folder.path.name),
            lambda path: self._shell.tell(f"Saved {path}"),
        )
