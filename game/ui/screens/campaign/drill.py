"""A drill mission: the person sets the dials, a team trains in view, and then it sits an exam."""

import functools
from typing import Any, NamedTuple

from msgspec import structs
from pygame import FRect

from ai.brains import Script
from game.agent import Agent, script_agent
from game.play import honours
from game.play.drills import EXAM_GAMES, Exam, drill_config, examine, examinee, generations_in
from game.play.missions import Dial, Mission
from game.refusal import in_words
from game.training.runner import Runner, run_class
from game.ui import layout, theme
from game.ui.controls import Control, Controls
from game.ui.game_panel import COMPILING
from game.ui.screens.train.champion_feed import ChampionFeed
from game.ui.screens.train.preview import TrainPreview
from game.ui.shell import Screen
from game.ui.views import view_of
from game.ui.views.yard import Yard
from game.ui.widgets import basic as widgets
from game.ui.widgets.chart import Curve, draw_chart
from game.ui.widgets.playback import draw_speed
from game.ui.widgets.stars import draw_aim, draw_stars

_SECONDS = 5  # that training is stretched to, so that it can be seen. It changes no result.
_ATTEMPTS_SHOWN = 5
_VERDICTS = ("Not yet:", "Passed, with one star:", "Passed, with two stars:", "Three stars:")


class Attempt(NamedTuple):
    dials: dict[str, Any]
    champion: Agent
    exam: Exam
    curve: list[tuple[float, float]]  # the champion's validation score, by games


class Drill(Screen):
    runner: Runner | None = None

    def enter(self, mission: Mission) -> None:
        self.close()
        self.mission, self._config = mission, drill_config(mission, {})
        plain = self._config.values() | mission.settings
        self._plain = {dial.setting: plain[dial.setting] for dial in mission.dials}
        self.dials = dict(self._plain)
        self.attempts: list[Attempt] = []
        self.shown: Attempt | None = None
        self.is_examining = False
        self._best = honours.best_feat(mission)
        self._preview = TrainPreview(lambda _: None)
        self._feed = ChampionFeed(self.shell, self._preview)
        yard = view_of(self._config.home).drill_yard(self.shell)
        self._yard = yard if isinstance(yard, Yard) else None  # which puts a style in words
        self._waited = 0.0

    def update(self, seconds: float) -> None:
        runner = self.runner
        if runner and runner.run:
            self._waited += seconds
            runner.hold(runner.run.progress.fraction_done > self._waited / _SECONDS)
            self._feed.show(runner.run.progress.champion, seconds)
        elif self.shown:
            self._feed.show(examinee(self.mission, self.shown.champion), seconds, "In the exam")
        else:
            home = self._config.home
            untrained = script_agent(home, Script("idle" if self._yard else home.scripts[0]))
            self._feed.show(structs.replace(untrained, rules=self._config.rules), seconds)
        if self._yard:
            self._yard.style = self.shown and self.shown.exam.style
        if runner and not runner.alive:
            self._end_training(runner)

    def close(self) -> None:
        if self.runner:
            self.runner.stop()
        self.runner = None

    def draw(self, ui: Controls) -> None:
        area = self.draw_frame(ui, self.mission.title, "Drill", ("Leave", self._leave))
        self._draw_dials(ui, widgets.panel(ui, layout.left(area, 300, theme.GAP)))
        self._draw_results(ui, widgets.panel(ui, layout.right(area, 320, theme.GAP)))
        preview = self._preview
        draw_speed(ui, layout.right(layout.bottom(area, theme.ROW, 6), 116), preview.playback)
        if preview.panel:
            time = preview.playback.time
            preview.panel.subtitle = self._caption
            preview.panel.draw(ui, area, time, "Stage", None, lambda _: None, None)
        else:
            widgets.waiting(ui, area, COMPILING)

    @property
    def _caption(self) -> str:
        if self.runner:
            return "the best so far, in training"
        return "one of its new games" if self.shown else "before any training"

    def _draw_dials(self, ui: Controls, area: FRect) -> None:
        widgets.heading(ui, area, "The idea")
        widgets.note(ui, area, self.mission.advice, theme.TEXT)
        widgets.heading(ui, area, "How they train")
        is_busy = self.runner or self.is_examining
        train, tip = None if is_busy else self._train, "Train a new team with these settings"
        box = layout.bottom(area, 44, 8)
        widgets.button(ui, box, "Train", tip, "Space", train, icon="curve", primary=True)
        progress = self.runner.run.progress if self.runner and self.runner.run else None
        widgets.meter(ui, layout.bottom(area, 6, 4), progress.fraction_done if progress else 0)
        text = f"A team trains for {self._config.budget.games:,} games."
        if "population" in self.dials and (
            steps := generations_in(self._config.changed(self.dials))
        ):
            text = f"{self._config.budget.games:,} games allow {steps:,} generations."
        if is_busy:
            text = "The exam is being sat." if self.is_examining else "A new team is training."
        ui.canvas.text(
            text, layout.bottom(area, 20).midleft, theme.SMALL, theme.MUTED, width=area.w
        )
        height = min(area.h / len(self.mission.dials), 68)
        for number, dial in enumerate(self.mission.dials, 1):
            self._draw_dial(ui, layout.top(area, height), number, dial)

    def _draw_dial(self, ui: Controls, area: FRect, number: int, dial: Dial) -> None:
        row, value = layout.top(area, 22, 2), self.dials[dial.setting]
        ui.canvas.text(dial.name, row.midleft, theme.STRONG)
        ui.add(Control(f"About {dial.name}", row.copy(), dial.tip))
        choose, box = functools.partial(self._set, dial.setting), layout.top(area, 28)
        if dial.choices:
            labels = {choice: label for label, choice in dial.choices.items()}
            widgets.choice(ui, box, dial.name, dial.tip, str(number), labels, value, choose)
            return
        widgets.slider(ui, box, dial.name, dial.tip, value, (-1, 1), choose)
        if self._yard and self._yard.style:
            figure = self._yard.figure_of(dial.setting)
            ui.canvas.text(figure, row.midright, theme.SMALL, theme.SKY, "midright")

    def _draw_results(self, ui: Controls, area: FRect) -> None:
        mission = self.mission
        draw_aim(ui, area, mission, self._best.stars if self._best else 0)
        if self._best and self._best.stars:
            box, tip = layout.bottom(area, 44, 8), "Choose the next mission"
            widgets.button(ui, box, "To the map", tip, "N", self._leave, icon="flag")
        if self.attempts and not self._has_sliders:
            self._draw_curves(ui, layout.bottom(area, 170, 4))
        widgets.heading(ui, area, f"Exams, of {EXAM_GAMES} new games each")
        if not (self.attempts or self.runner or self.is_examining):
            widgets.note(
                ui, area, "Press Train to see how the plain settings do. Then change them."
            )
        for number, attempt in list(enumerate(self.attempts, 1))[::-1][:_ATTEMPTS_SHOWN]:
            if area.h < 58:
                break
            recall = functools.partial(self._recall, attempt)
            name, tip = f"Team {number}", "Watch this team, and set the dials as they were"
            box = layout.top(area, 56, 5)
            card = widgets.card(ui, box, name, tip, "", recall, attempt is self.shown)
            row = layout.top(card, 18, 2)
            draw_stars(
                ui.canvas, layout.right(row, 54).center, 17, mission.stars_for(attempt.exam.figure)
            )
            ui.canvas.text(mission.in_words(attempt.exam.figure), row.midleft, theme.STRONG)
            text = self._changes_in(attempt.dials)
            ui.canvas.text(text, card.midleft, theme.SMALL, theme.MUTED, width=card.w)

    @property
    def _has_sliders(self) -> bool:
        """They change the reward, so the curves of two teams would measure different things."""
        return any(not dial.choices for dial in self.mission.dials)

    def _draw_curves(self, ui: Controls, area: FRect) -> None:
        world = self._config.home
        better = "lower" if world.lower_is_better else "higher"
        widgets.heading(ui, area, f"Score by games trained; {better} is better")
        curves = [Curve("", theme.FAINT, each.curve) for each in self.attempts[-_ATTEMPTS_SHOWN:]]
        curves += [Curve("", theme.GOLD, self.shown.curve, 2)] if self.shown else []
        games = self._config.budget.games or 1
        draw_chart(ui.canvas, area, curves, games, [], [], logarithmic=world.logarithmic)

    def _changes_in(self, dials: dict[str, Any]) -> str:
        changes = []
        for dial in self.mission.dials:
            if (value := dials[dial.setting]) != self._plain[dial.setting]:
                label = next((text for text, each in dial.choices.items() if each == value), None)
                changes.append(f"{dial.name} {label.lower() if label else f'{value:+.1f}'}")
        return ", ".join(changes) or "The plain settings"

    def _set(self, setting: str, value: object) -> None:
        self.dials[setting] = value

    def _recall(self, attempt: Attempt) -> None:
        self.shown, self.dials = attempt, dict(attempt.dials)

    def _train(self) -> None:
        self._trained = dict(self.dials)
        config = drill_config(self.mission, self._trained)
        self.runner = Runner(lambda: run_class().start(None, config, 1), held=True)
        self.shown, self._waited = None, 0

    def _end_training(self, runner: Runner) -> None:
        def receive(exam: Exam) -> None:
            stars = mission.stars_for(exam.figure)
            if attempts is self.attempts:  # or another drill has been opened meanwhile
                self.is_examining, self.shown = False, Attempt(dials, champion, exam, curve)
                attempts.append(self.shown)
            honours.record(mission, exam.figure)
            self._best = honours.best_feat(self.mission)
            self.shell.sounds.play("won" if stars else "lost")
            self.shell.tell(f"{_VERDICTS[stars]} {mission.in_words(exam.figure)}.")
            if self.shell.screen == "campaign":  # which must show the new stars
                self.shell.go("campaign", mission)

        self.runner = None
        if runner.error or not runner.run:
            self.shell.warn(in_words(runner.error) if runner.error else "Training has stopped.")
            return
        mission, attempts, dials = self.mission, self.attempts, self._trained
        champion = runner.run.progress.champion
        rows = runner.run.progress.history
        curve = [(float(row.games), row.validation_score) for row in rows[:: 1 + len(rows) // 100]]
        self.is_examining = True
        self.shell.later(
            functools.partial(examine, mission, champion),
            receive,
            lambda _: setattr(self, "is_examining", False),
        )

    def _leave(self) -> None:
        self.close()
        self.shell.go("campaign", self.mission)
