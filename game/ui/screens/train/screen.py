"""The Train screen: settings, a run on its own thread, and its champion at play."""

import contextlib
import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace
from pygame import FRect

from ai.brains import Script
from game.agent import Agent, script_agent
from game.budget import Budget
from game.options import options_of
from game.play.challenge import PLAYED_WORLD, TAUGHT_METHOD, make_challenge
from game.refusal import Refusal, in_words
from game.training.config import random_seed
from game.training.folder import new_run_folder, read_progress
from game.training.runner import Runner, run_class
from game.training.workers import cores
from game.ui import layout, theme
from game.ui.controls import Controls
from game.ui.screens.train.champion_feed import ChampionFeed
from game.ui.screens.train.curves import Curves, KeptRun
from game.ui.screens.train.form import Form
from game.ui.screens.train.population_feed import PopulationFeed
from game.ui.screens.train.preview import TrainPreview
from game.ui.shell import Screen, Shell
from game.ui.widgets import basic as widgets
from game.worlds.world import Replay

if TYPE_CHECKING:
    from game.training.run import Run

_WATCHED_STEP_SECONDS = 3.0
_PACES = {True: "Watching speed", False: "Flat out"}


class Train(Screen):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.form, self.curves = Form(), Curves(shell)
        self.preview = TrainPreview(self._change)
        self._champions = ChampionFeed(shell, self.preview)
        self._population = PopulationFeed(shell, self.preview)
        self.runner: Runner | None = None
        self.current: KeptRun | None = None  # the run on screen, alive or not
        self.error, self._training = "", Path()
        self._paces: dict[tuple[str, str], bool] = {}
        self._world_preview: tuple[object, Agent | None] = (None, None)

    def enter(self, run: Path | None = None, examples: Sequence[Replay] = ()) -> None:
        self.curves.refresh()
        if (run or examples) and self.runner:
            if not (self.current and self.current.path == run):
                raise Refusal("Another run is training. Stop it first.")
        elif run:
            self._open(KeptRun(run, read_progress(run)))
        elif examples:
            self.form.choose(PLAYED_WORLD, TAUGHT_METHOD)
            self._start(examples)
            self.shell.tell("Each newborn team studies the moves of your Duels.")

    def update(self, seconds: float) -> None:
        self._follow()
        runner = self.runner
        if self.current and not runner and not self.form.describes(self.current.progress.config):
            self.current = None
        if runner and runner.run and self.form.entry.is_realtime:
            self._champions.forget()
            self._population.show(runner, self._watching, seconds)
        else:
            self._population.forget()
            if self.current:
                self._champions.show(self.current.progress.champion, seconds)
            else:
                self._champions.show(self._previewed(), 0)
        self._set_pace(self._watching)

    def close(self) -> None:
        if self.runner and (error := self.runner.close()):
            raise error

    def release(self, path: Path) -> None:
        if self.runner and self._training == path:
            raise Refusal("That run is training. Stop it first.")
        if self.current and self.current.path == path:
            self.current = None

    def poll(self) -> None:
        if self.runner and not self.runner.alive:
            self._ended(self.runner.error)

    def draw(self, ui: Controls) -> None:
        area = self.draw_frame(ui, "Train", self.current.path.name if self.current else "")
        self._draw_run_bar(ui, widgets.panel(ui, layout.bottom(area, 56, theme.GAP)).inflate(0, 8))
        settings = widgets.panel(ui, layout.left(area, 270, theme.GAP))
        seed = self.current.progress.config.seed if self.current else None
        self.form.draw(ui, settings, self._change if self.runner else None, seed)
        chart = widgets.panel(ui, layout.right(area, max(400, area.w * 0.4), theme.GAP))
        may_edit = not self.runner or bool(self.runner.run)
        self.preview.draw(ui, area, started=bool(self.current or self.runner), may_edit=may_edit)
        if self.preview.selected is None:
            opening = None if self.runner else self._open
            self.curves.draw(ui, chart, self.form, self.current, opening)
        else:
            if self._population.runner:
                self._population.draw_buttons(ui, chart)
            self.preview.draw_inspector(ui, chart)

    @property
    def _watching(self) -> bool:
        """At first only where there is something to see: agents that adapt within minutes."""
        form = self.form
        return self._paces.get((form.world, form.method), form.entry.kind == "realtime")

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
        if self.form.world == PLAYED_WORLD:
            duel, tip = self._duel if self.current else None, "Duel the champion; training goes on"
            widgets.button(ui, layout.right(bar, 90, 8), "Duel", tip, "D", duel, icon="unit")
        tip = "Rest between steps so that each can be seen, or train at full speed"
        widgets.choice(
            ui,
            layout.right(bar, 220, 20),
            "Pace",
            tip,
            "F",
            _PACES,
            self._watching,
            self._set_pace,
        )
        progress = self.current.progress if self.current else None
        widgets.meter(ui, layout.bottom(bar, 5, 2), progress.fraction_done if progress else 0)
        ink = theme.EMBER if self.error else theme.TEXT
        ui.canvas.text(self.error or self._status(), bar.midleft, colour=ink, width=bar.w)

    def _status(self) -> str:
        if self.runner and not self.runner.run:
            return "Stopping, once compiled…" if self.runner.stopping else "Compiling the trainer…"
        if not self.current:
            return "Ready"
        progress = self.current.progress
        if self.runner:
            summary = progress.summary(timed=not self._watching)
            return f"{'Paused' if self.runner.paused else 'Training'}: {summary}"
        state = "Finished" if progress.finished else "Stopped"
        return f"{state}: {progress.summary(running=False)}"

    def _follow(self) -> None:
        if self.runner and self.runner.run:
            self.current = KeptRun(self.runner.run.folder.path, self.runner.run.progress)

    def _ended(self, error: Exception | None) -> None:
        self._follow()
        self.runner = None
        self.curves.refresh()
        if error:
            self.error = f"Training stopped: {in_words(error)}"
            self.shell.warn(self.error + (". The last checkpoint is kept." if self.current else ""))

    def _previewed(self) -> Agent | None:
        """Before a run, the world that the settings describe."""
        settings = (self.form.world, dict(self.form.values))
        if self._world_preview[0] != settings:
            self._world_preview = (settings, self._world_preview[1])
            with contextlib.suppress(Refusal):
                script = script_agent(self.form.home, Script(self.form.home.scripts[0]))
                self._world_preview = (settings, replace(script, rules=self.form.config().rules))
        return self._world_preview[1]

    def _launch(self, path: Path, open_run: "Callable[[], Run]") -> None:
        self.error, self._training = "", path
        self.runner = Runner(open_run)
        self._set_pace(self._watching)

    def _start(self, examples: Sequence[Replay] = ()) -> None:
        config = self.form.config()
        path = new_run_folder(config)
        self.current = None
        self._launch(
            path, lambda: run_class().start(path, config, _workers(), None, examples, apart=True)
        )

    def _resume(self) -> None:
        assert self.current
        budget = {
            key: value for key, value in self.form.values.items() if key in options_of(Budget)
        }
        progress = self.current.progress.with_budget(budget)
        if progress.finished:
            raise Refusal("This run has used its budget. Raise that to go on.")
        self.form.show(progress.config)
        path = self.current.path
        self._launch(path, lambda: run_class().resume(path, _workers(), budget, apart=True))

    def _open(self, run: KeptRun) -> None:
        self.current, self.error = run, ""
        self.form.show(run.progress.config)

    def _change(self, values: dict[str, Any]) -> None:
        """Before a run, of its settings. During one, of the run itself."""
        self.form.set(values, checked=True)
        if self.runner:
            self.runner.change(values)

    def _set_pace(self, watching: bool) -> None:
        self._paces[self.form.world, self.form.method] = watching
        if not self.runner:
            return
        if not watching:
            self.runner.pace(0)
        elif not self.form.entry.is_realtime:
            self.runner.pace(_WATCHED_STEP_SECONDS)
        elif self.preview.live:
            self.runner.pace(*self._population.pace())
        else:
            self.runner.pace(_WATCHED_STEP_SECONDS, 1)  # until the population is on screen

    def _duel(self) -> None:
        assert self.current
        name, champion = self.current.path.name, self.current.progress.champion
        self.shell.go("play", make_challenge("duel", name, champion, random_seed(), {}))

    def _watch(self) -> None:
        assert self.current
        self.shell.go("watch", [(str(self.current.path), self.current.progress.published_champion)])


def _workers() -> int:
    return max(cores() - 1, 1)  # one is the window's
