"""The Train screen: settings, a run on its own thread, and its champion at play."""

import contextlib
import functools
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from pygame import FRect

from ai.settings import Voting
from game.refusal import Refusal
from game.training.agents import Agent, open_built_in
from game.training.catalog import WORLDS, build
from game.training.folder import new_run_folder
from game.training.options import options_of, values_of
from game.training.recipe import Budget, random_seed
from game.training.runner import RESUME, START, Runner
from game.training.workers import cores
from game.ui import layout, theme, widgets
from game.ui.controls import Controls
from game.ui.curves import Curves, Earlier
from game.ui.form import Form
from game.ui.playback import Playback, draw_speed
from game.ui.shell import Screen, Shell
from game.ui.showing import COMPILING, Showing
from game.ui.voting import VotingSwitch, mismatch

_PACES = {3.0: "Watching speed", 0.0: "Flat out"}  # by the least seconds that a step takes
_LEAST_SHOWN_SECONDS = 5.0  # before a better champion takes the stage


class Train(Screen):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.form, self.curves = Form(), Curves(shell)
        self.runner: Runner | None = None
        self.current: Earlier | None = None  # the run on screen, alive or not
        self.showing: Showing | None = None
        self.playback, self.switch = Playback(1, speed=4), VotingSwitch(self._switch_voting)
        self.error, self._pace = "", 0.0
        self._staged: Agent | None = None
        self._next: Showing | None = None
        self._shown_for, self._trained_voting = 0.0, Voting()

    def enter(self, *details: Any) -> None:
        self.curves.refresh()

    def update(self, seconds: float) -> None:
        self._follow()
        if self.showing:
            self.playback.update(seconds if self.current else 0)
            self._shown_for += seconds
        self._stage(self.current.progress.champion if self.current else self._preview())

    def close(self) -> None:
        if self.runner:
            self.runner.stop()
            if error := self.runner.wait():
                raise error

    def draw(self, ui: Controls) -> None:
        area = self.draw_frame(ui, "Train", self.current.path.name if self.current else "")
        self._draw_run_bar(ui, widgets.panel(ui, layout.bottom(area, 56, theme.GAP)).inflate(0, 8))
        settings = widgets.panel(ui, layout.left(area, 270, theme.GAP))
        self.form.draw(ui, settings, self._change if self.runner else None)
        chart = widgets.panel(ui, layout.right(area, max(400, area.w * 0.4), theme.GAP))
        self.curves.draw(
            ui, chart, self.form.world, self.current, None if self.runner else self._open
        )
        self._draw_stage(ui, area)

    def _draw_stage(self, ui: Controls, area: FRect) -> None:
        row = layout.bottom(area, theme.ROW, 6)
        draw_speed(ui, layout.right(row, 116, 10), self.playback)
        areas = (layout.left(row, 136, 6), layout.left(row, 96, 6), layout.left(row, 140))
        self.switch.draw(ui, areas, enabled=bool(self.showing and self.showing.has_network))
        words = layout.bottom(area, 36, 2)
        if not self.current:
            widgets.note(
                ui, words, "Press Start. The best team so far plays here while the rest evolve."
            )
        elif warning := mismatch(self._trained_voting, self.switch.voting):
            widgets.note(ui, words, warning, theme.EMBER)
        else:
            text = "V switches voting in this game only. Vote, on the left, changes the run itself."
            widgets.note(ui, words, text)
        if self.showing:
            self.showing.draw(ui, area, self.playback.time)
        else:
            widgets.waiting(ui, area, COMPILING)

    def _draw_run_bar(self, ui: Controls, bar: FRect) -> None:
        runner = self.runner
        first, second = layout.columns(layout.left(bar, 242, 26), 2, 6)
        if runner:
            name, icon = ("Resume", "play") if runner.paused else ("Pause", "pause")
            pause = None if runner.stopping else functools.partial(runner.pause, not runner.paused)
            widgets.button(
                ui, first, name, "Pause or resume", "Space", pause, icon=icon, primary=True
            )
            widgets.button(
                ui, second, "Stop", "Save the run and stop", "X", runner.stop, icon="stop"
            )
        else:
            tip = "Start a new run with these settings"
            widgets.button(ui, first, "Start", tip, "Space", self._start, icon="play", primary=True)
            resume, tip = self._resume if self.current else None, "Go on with the run on screen"
            widgets.button(ui, second, "Resume", tip, "R", resume, icon="forward")
        watch, tip = self._watch if self.current else None, "Take the champion to the Watch screen"
        widgets.button(ui, layout.right(bar, 100, 8), "Watch", tip, "C", watch, icon="eye")
        tip = "Rest between steps so that each can be seen, or train at full speed"
        widgets.choice(
            ui, layout.right(bar, 220, 20), "Pace", tip, "F", _PACES, self._pace, self._set_pace
        )
        progress = self.current.progress if self.current else None
        widgets.meter(ui, layout.bottom(bar, 5, 2), progress.fraction_done if progress else 0)
        ink = theme.EMBER if self.error else theme.TEXT
        ui.canvas.text(self.error or self._status(), bar.midleft, colour=ink, width=bar.w)

    def _status(self) -> str:
        if self.runner and not self.runner.run:
            return "Compiling the trainer…"
        if not self.current:
            return "Ready"
        progress = self.current.progress
        if self.runner:
            return f"{'Paused' if self.runner.paused else 'Training'}: {progress.summary()}"
        return f"{'Finished' if progress.fraction_done >= 1 else 'Stopped'}: {progress.summary()}"

    def _follow(self) -> None:
        if self.runner and self.runner.run:
            self.current = Earlier(self.runner.run.folder.path, self.runner.run.progress)

    def _ended(self, error: Exception | None) -> None:
        self._follow()
        self.runner = None
        self.curves.refresh()
        if error:
            self.error = f"Training stopped: {error if isinstance(error, Refusal) else repr(error)}"
            self.shell.warn(self.error + ". The last checkpoint is kept." * bool(self.current))

    def _preview(self) -> Agent | None:
        """Before a run, the world that the settings describe."""
        with contextlib.suppress(Refusal):
            return open_built_in("idle").changed(values_of(self.form.recipe().rules))
        return self._staged

    def _stage(self, agent: Agent | None) -> None:
        """The game on screen stays until the next one is ready."""
        if self._next:
            if self._next.game:
                self.showing, self._next, self._shown_for = self._next, None, 0.0
                self.playback.steps_a_second = self.showing.view.steps_a_second
                self.playback.restart(self.showing.game.length)
                self._switch_voting()
            return
        staged = self._staged
        if not agent or (agent == staged and not self.playback.ended):
            return
        same_run = staged and (staged.seed, staged.voting) == (agent.seed, agent.voting)
        if (
            same_run
            and agent.method
            and not self.playback.ended
            and self._shown_for < _LEAST_SHOWN_SECONDS
        ):
            return
        if not same_run:
            self._trained_voting = agent.voting
            self.switch.follow(agent.voting)
        name = f"{WORLDS[agent.world].step.title()} {agent.step}" if agent.method else "Untrained"
        self._staged, self._next = agent, Showing(self.shell, name, agent, random_seed())

    def _switch_voting(self) -> None:
        if self.showing:
            self.showing.switch_voting(self.switch.voting, self.playback.next_step)

    def _launch(self, opener: str, path: Path, *details: Any) -> None:
        self.error = ""
        self.runner = Runner(functools.partial(build, opener, path, *details))
        self.runner.pace(self._pace)
        self.shell.later(self.runner.wait, self._ended)

    def _start(self) -> None:
        recipe = self.form.recipe()
        self.form.values["seed"], self.current = recipe.seed, None
        self._launch(START, new_run_folder(recipe), recipe, _workers())

    def _resume(self) -> None:
        assert self.current
        budget = {
            key: value for key, value in self.form.values.items() if key in options_of(Budget)
        }
        recipe = self.current.progress.recipe.changed(budget)
        if replace(self.current.progress, recipe=recipe).fraction_done >= 1:
            raise Refusal(f"This run has used its budget. Raise {' or '.join(budget)} to go on.")
        self.form.show(recipe)
        self._launch(RESUME, self.current.path, _workers(), budget)

    def _open(self, run: Earlier) -> None:
        self.current, self.error = run, ""
        self.form.show(run.progress.recipe)

    def _change(self, name: str, value: Any) -> None:
        assert self.runner
        self.form.values[name] = value
        self.runner.change({name: value})

    def _set_pace(self, seconds: float) -> None:
        self._pace = seconds
        if self.runner:
            self.runner.pace(seconds)

    def _watch(self) -> None:
        assert self.current
        self.shell.go("watch", [(str(self.current.path), self.current.progress.champion)])


def _workers() -> int:
    return max(cores() - 1, 1)  # one is the window's
