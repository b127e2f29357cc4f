"""The Train screen: the presets, and then a run with its population, its curve and its controls."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pygame import FRect

from game.play.challenge import PLAYED_WORLD, TAUGHT_METHOD, TAUGHT_SETTINGS
from game.refusal import Refusal
from game.training.folder import read_progress
from game.ui import layout, theme
from game.ui.controls import Action, Controls
from game.ui.screens.train import pacing, run_bar
from game.ui.screens.train.cards import draw_cards
from game.ui.screens.train.curves import Curves, KeptRun
from game.ui.screens.train.stage import Stage
from game.ui.screens.train.training import Training
from game.ui.shell import Screen, Shell
from game.ui.views import view_of
from game.ui.views.view import DrillYard
from game.ui.widgets import basic as widgets
from game.ui.widgets import chart
from game.worlds.presets import PRESETS, Pace
from game.worlds.world import Replay

_Side = Literal["settings", "yard"] | None  # what is unfolded on the left


class Train(Screen):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.curves = Curves(shell)
        self.training = Training(shell, self._ended)
        self.stage = Stage(shell, self.training)
        self.form = self.training.form
        self.is_choosing, self._title = True, ""
        self.side: _Side = None
        self._yards: dict[str, DrillYard | None] = {}  # by world
        self._paces: dict[tuple[str, str], Pace] = {}
        self._paced_from = 0  # the step at which the pace was chosen
        self._once_stopped: Action | None = None

    def enter(self, run: Path | None = None, replays: Sequence[Replay] = ()) -> None:
        """With a run to open, or with a person's games to learn from."""
        training = self.training
        self.curves.refresh()
        if (run or replays) and training.runner:
            if not (training.current and training.current.path == run):
                raise Refusal("Another run is training. Stop it first.")
        elif run:
            self._open(KeptRun(run, read_progress(run)))
        elif replays:
            self.form.choose(PLAYED_WORLD, TAUGHT_METHOD, TAUGHT_SETTINGS)
            self._set_pace("full")
            self._show_run("A team that studies your play", None)
            self._start(replays)

    def update(self, seconds: float) -> None:
        if not self.is_choosing:
            training, yard = self.training, self.yard
            training.update()
            self.stage.update(seconds, is_slow=self.pace == "slow", is_painting=self._is_painting)
            if yard and self.side == "yard":
                yard.follow(training.current.progress.champion if training.current else None)

    def poll(self) -> None:
        self.training.poll()
        runner, stage, is_shown = self.training.runner, self.stage, self._is_shown
        if not (runner and runner.run):
            return
        waits = bool(is_shown and stage.member)
        if not self.form.entry.is_realtime:
            gallery = stage.gallery if is_shown and stage.shows_gallery else None
            steps = runner.run.progress.step - self._paced_from
            waits |= pacing.pace_steps(runner, self.pace, steps, gallery)
            waits |= not runner.is_sampled
        elif self.pace == "full":
            runner.pace(0)
        elif stage.preview.live and stage.population.runner:
            runner.pace(*stage.population.pace())
        else:
            waits = is_shown  # until the population is on screen
        runner.hold(waits)

    def activity(self) -> str:
        training = self.training
        return self._status() if training.runner else ""

    def close(self) -> None:
        self.training.close()

    def release(self, path: Path) -> None:
        self.training.release(path)

    def draw(self, ui: Controls) -> None:
        if self.is_choosing:
            tools = functools.partial(self._draw_way_back, ui)
            area = self.draw_frame(ui, "Train", "What would you like to see?", tools=tools)
            start, unfold = map(self._after_stopping, (self._start_preset, self._unfold_preset))
            draw_cards(ui, area, self._preset, self._choose, start, unfold, self.activity())
            return
        training, yard = self.training, self.yard
        name = training.current.path.name if training.current else ""
        tools = functools.partial(self._draw_tools, ui)
        area = self.draw_frame(ui, self._title or "Train", name, tools=tools)
        self._draw_run_bar(ui, widgets.panel(ui, layout.bottom(area, 56, theme.GAP)).inflate(0, 8))
        if self.side == "settings":
            seed = training.current.progress.config.seed if training.current else None
            change = training.change if training.runner else None
            self.form.draw(ui, widgets.panel(ui, layout.left(area, 280, theme.GAP)), change, seed)
        elif self.side and yard:
            panel = widgets.panel(ui, layout.left(area, 280, theme.GAP))
            if self.form.checked():
                yard.draw(ui, panel, self.form.values, training.change)
            else:
                widgets.note(
                    ui, panel, "The settings do not fit together. Mend them under All settings."
                )
        right = widgets.panel(ui, layout.right(area, 370, theme.GAP))
        self.stage.draw(ui, area, in_full=self.side == "settings", is_painting=self._is_painting)
        shown = self.stage.preview.panel
        if yard and self._is_painting and shown and not self.stage.shows_gallery:
            yard.paint(ui, shown.stage, shown.game, self.form.values, training.change)
        if not self.stage.draw_details(ui, right):
            self._draw_progress(ui, right)

    @property
    def pace(self) -> Pace:
        return self._paces.get(
            (self.form.world, self.form.method), pacing.usual_pace(self.form.entry)
        )

    @property
    def yard(self) -> DrillYard | None:
        form = self.form
        if form.world not in self._yards:
            self._yards[form.world] = view_of(form.home).drill_yard(self.shell)
        return self._yards[form.world] if form.home.reward in form.entry.settings else None

    @property
    def _is_shown(self) -> bool:
        return self.shell.screen == "train" and not self.is_choosing

    @property
    def _is_painting(self) -> bool:
        yard = self.yard if self.side == "yard" and self.form.checked() else None
        return bool(yard and yard.is_painting)

    @property
    def _preset(self) -> str:
        name = self.shell.memory.now.preset
        return name if name in PRESETS else next(iter(PRESETS))

    def _draw_way_back(self, ui: Controls, bar: FRect) -> None:
        if self.training.runner or self.training.current:
            back = functools.partial(setattr, self, "is_choosing", False)
            tip = "The run that is open"
            widgets.button(
                ui, layout.right(bar, 160), "Back to the run", tip, "N", back, icon="curve"
            )

    def _draw_tools(self, ui: Controls, bar: FRect) -> None:
        def fold(name: str, icon: str, tip: str, key: str, side: _Side) -> None:
            flip = functools.partial(self._unfold, None if self.side == side else side)
            box = layout.right(bar, 132, 8)
            widgets.button(ui, box, name, tip, key, flip, icon=icon, primary=self.side == side)

        back = functools.partial(setattr, self, "is_choosing", True)
        tip = "Choose something else to train"
        widgets.button(ui, layout.right(bar, 112, 8), "New run", tip, "N", back, icon="cards")
        fold(
            "All settings",
            "sliders",
            "Show or hide every setting, and earlier runs",
            "A",
            "settings",
        )
        if self.yard:
            fold(
                "Drill yard", "flag", "Choose what is rewarded, and paint the province", "Y", "yard"
            )
        self.stage.draw_tabs(ui, bar)

    def _draw_progress(self, ui: Controls, area: FRect) -> None:
        training = self.training
        form = self.form
        in_full = self.side == "settings"
        current, word = training.current, form.entry.step
        if not in_full:
            widgets.heading(ui, area, "How it learns")
            story = form.entry.story or f"{form.entry.summary}."
            widgets.note(ui, area, f"{form.entry.title}: {story}", theme.TEXT)
        if training.agreement:
            widgets.prose(ui, area, training.agreement, theme.GOLD)
        if in_full:
            opening = None if training.runner else self._open
            self.curves.draw_earlier_runs(ui, layout.bottom(area, 150, 4), form, current, opening)
        elif form.home.has_milestones:
            training.scrubber.draw_milestones(ui, layout.bottom(area, 144, 2), word)
        track = layout.bottom(area, 40)
        self.curves.draw_chart(ui, area, form, current, in_full=in_full)
        if current:
            track = FRect(track.x + chart.LEFT, track.y, track.w - chart.MARGINS, track.h)
            training.scrubber.draw_track(ui, track, self.curves.axis, current.progress.step, word)

    def _draw_run_bar(self, ui: Controls, bar: FRect) -> None:
        training = self.training
        run_bar.draw_switches(ui, layout.left(bar, 222, 20), training, self._start, self._resume)
        is_done = not training.runner or self.side == "yard"
        run_bar.draw_ways_on(ui, bar, self.shell, training, leads_to_keeping=is_done)
        paces = pacing.paces_of(self.form.entry)
        tip = "How fast it trains; no pace changes the result"
        box = layout.right(bar, 84 * len(paces) + 14, 20)
        widgets.choice(ui, box, "Pace", tip, "F", paces, self.pace, self._set_pace)
        run_bar.draw_status(ui, bar, training, self._status())

    def _status(self) -> str:
        is_timed = self.side == "settings" and (self.pace == "full" or not self.training.runner)
        return run_bar.status(self.training, is_timed=is_timed, is_waiting=bool(self.stage.member))

    def _show_run(self, title: str, side: _Side) -> None:
        self.is_choosing, self._title, self.side = False, title, side

    def _unfold(self, side: _Side) -> None:
        self.side = side
        if side == "yard":
            self.stage.show(population=False)

    def _after_stopping(self, action: Action) -> Action:
        def act() -> None:
            if self.training.runner:
                self._once_stopped = action
                self.training.runner.stop()
            else:
                action()

        return act

    def _choose(self, preset: str) -> None:
        self.shell.memory.set(preset=preset)

    def _take_preset(self) -> None:
        preset = PRESETS[self._preset]
        self.training.forget()
        self.form.choose(preset.world, preset.method, preset.values)
        self._set_pace(preset.pace)
        self._show_run(preset.title, "yard" if preset.is_drill else None)

    def _start_preset(self) -> None:
        self._take_preset()
        self._start()

    def _unfold_preset(self) -> None:
        self._take_preset()
        self._show_run("", "settings")

    def _start(self, replays: Sequence[Replay] = ()) -> None:
        self.training.start(replays)
        self.stage.reset(population=self.side != "yard")
        self._paced_from = 0

    def _resume(self) -> None:
        self.training.resume()
        self.stage.show(population=self.side != "yard")

    def _open(self, run: KeptRun) -> None:
        self.training.open(run)
        self.stage.reset(population=False)
        self._show_run("", self.side)

    def _ended(self) -> None:
        self.curves.refresh()
        self.stage.wants_population = False
        following, self._once_stopped = self._once_stopped, None
        if following and not self.training.error:
            following()

    def _set_pace(self, pace: Pace) -> None:
        current = self.training.current
        self._paces[self.form.world, self.form.method] = pace
        self._paced_from = current.progress.step if current else 0
