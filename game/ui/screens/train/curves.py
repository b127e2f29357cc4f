"""A run's curves, and earlier runs to compare with or to go on from."""

import contextlib
import functools
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from pygame import FRect

from game.options import values_of
from game.refusal import Refusal
from game.storage.agents import list_runs
from game.training.folder import read_progress
from game.training.progress import Progress, Row, last_of_each_drag
from game.ui import layout, theme
from game.ui.canvas import Canvas
from game.ui.controls import Controls
from game.ui.screens.train.form import Form
from game.ui.shell import Shell
from game.ui.widgets import basic as widgets
from game.ui.widgets.chart import Curve, draw_chart, thinned

_LISTED = 30
_REDRAW_SECONDS = 0.25
_DRAG_SHARE = 0.03  # of a run's steps: nearer changes of one setting share a mark
_POPULATION, _VALIDATION, _TEST = map(
    Row._fields.index, ("population_score", "validation_score", "test_score")
)


class KeptRun(NamedTuple):
    path: Path
    progress: Progress


class Curves:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self.earlier: list[KeptRun] = []
        self.axis = 1.0  # the step at the chart's right end
        self._compared: dict[Path, bool] = {}
        self._drawn: tuple[object, int, float, Canvas] | None = None

    def refresh(self) -> None:
        self._shell.later(_read_runs, lambda runs: setattr(self, "earlier", runs), slot=self)

    def draw_chart(
        self, ui: Controls, area: FRect, form: Form, current: KeptRun | None, *, in_full: bool
    ) -> None:
        """`in_full` adds the validation score, and the earlier runs that are ticked."""
        better = "lower" if form.home.lower_is_better else "higher"
        name = "Reward missed" if current and current.progress.was_drilled else form.home.score_name
        name = form.home.rating_name or name
        widgets.heading(ui, area, f"{name} by {form.entry.step} · {better} is better")
        colours = self._colours(form, current) if in_full else {}
        shown = [run for run in self.earlier if run.path in colours]
        count = current.progress.step if current else 0
        key = (
            (tuple(area), ui.canvas.scale, ui.canvas.text_size, in_full, form.world, form.method),
            current and (current.path, len(current.progress.changes)),
            [(run.path, run.progress.step) for run in shown],
        )
        old_key, steps, drawn_at, layer = self._drawn or (None, 0, 0, ui.canvas)
        now = time.perf_counter()
        if key != old_key or (steps != count and now - drawn_at > _REDRAW_SECONDS):
            layer = ui.canvas.layer(area)
            layer.surface.fill(theme.PANEL)
            others = [(run.progress, colours[run.path]) for run in shown]
            self.axis = _draw(layer, form, current and current.progress, others, in_full)
            self._drawn = (key, count, now, layer)
        ui.canvas.paste(layer, area.topleft)

    def draw_earlier_runs(
        self,
        ui: Controls,
        area: FRect,
        form: Form,
        current: KeptRun | None,
        open_run: Callable[[KeptRun], None] | None,
    ) -> None:
        others = self._others(form, current)
        colours = self._colours(form, current)
        widgets.heading(ui, area, "Earlier runs")
        if not others:
            widgets.note(ui, area, "Each run is kept, to compare with or to go on from.")
        with widgets.scrolling(ui, area, "Earlier runs") as rows:
            for run in others:
                self._draw_run(ui, layout.top(rows, 28, 5), run, colours.get(run.path), open_run)

    def _others(self, form: Form, current: KeptRun | None) -> list[KeptRun]:
        same_world = (run for run in self.earlier if run.progress.config.world == form.world)
        return [run for run in same_world if not (current and run.path == current.path)]

    def _colours(self, form: Form, current: KeptRun | None) -> dict[Path, theme.Colour]:
        """Unasked, only curves from the same games and of the same kind of step stand together."""
        others = self._others(form, current)
        alike = [
            run.path
            for run in others
            if form.compares_with(run.progress.config) and not run.progress.had_other_rules
        ][:2]
        shown = [run for run in others if self._compared.get(run.path, run.path in alike)]
        return {run.path: theme.SERIES[i % len(theme.SERIES)] for i, run in enumerate(shown)}

    def _draw_run(
        self,
        ui: Controls,
        row: FRect,
        run: KeptRun,
        colour: theme.Colour | None,
        open_run: Callable[[KeptRun], None] | None,
    ) -> None:
        name, progress = run.path.name, run.progress
        flip = functools.partial(self._compared.__setitem__, run.path, not colour)
        box = layout.left(row, 28, 8)
        widgets.icon_button(ui, box, "plus", f"Compare with {name}", "", flip)
        if colour:
            ui.canvas.box(layout.inset(box, 2), colour, 5)
            ui.canvas.sprite("icons/check", box.center, 18, theme.NIGHT)
        opening = functools.partial(open_run, run) if open_run else None
        widgets.icon_button(
            ui, layout.right(row, 34, 8), "eye", f"Open {name}, to go on with it", "", opening
        )
        facts = f"{progress.step:,} {progress.step_word}s"
        champion = progress.champion
        if champion.test_score is not None:
            facts += f" · {champion.test_score:.2f}"
        if champion.conditions:
            name += f" ({champion.conditions})"
        end = ui.canvas.text(facts, row.midright, theme.SMALL, theme.MUTED, "midright")
        ui.canvas.text(name, row.midleft, theme.SMALL, width=row.w - end.w - 8)


def _draw(
    canvas: Canvas,
    form: Form,
    progress: Progress | None,
    others: list[tuple[Progress, theme.Colour]],
    in_full: bool,
) -> float:
    history = progress.history[:] if progress else []
    # Earlier runs are cut to the part that is worth comparing with this one.
    longest = max([10] + [other.step for other, _ in others])
    steps = max(len(history), min(longest, 2 * len(history) + 50) if progress else longest)
    compared = _VALIDATION if form.home.rating_name else _TEST
    curves = [
        Curve("", colour, thinned(other.history[: 2 * steps], compared), 1.4)
        for other, colour in others
    ]
    if form.home.rating_name:
        curves.append(
            Curve(f"{form.entry.players}, mean", theme.FAINT, thinned(history, _POPULATION))
        )
        label = "champion, against fixed opponents"
        curves.append(Curve(label, theme.GOLD, thinned(history, _VALIDATION), 2))
    elif progress and progress.was_drilled:
        curves.append(Curve(form.home.score_name, theme.FAINT, thinned(history, _TEST)))
        missed = thinned(history, _VALIDATION)
        curves.append(Curve("% of your reward missed", theme.GOLD, missed, 2))
    else:
        label = f"{form.entry.players}, mean"
        curves.append(Curve(label, theme.FAINT, thinned(history, _POPULATION)))
        if in_full:
            curves.append(Curve("champion, validation", theme.SKY, thinned(history, _VALIDATION)))
        curves.append(Curve("champion's test score", theme.GOLD, thinned(history, _TEST), 2))
    marks = _marks(progress, _DRAG_SHARE * steps) if progress else []
    species = [row.species for row in history] if history and history[0].species else []
    area = canvas.area.copy()
    return draw_chart(
        canvas, area, curves, steps, marks, species, logarithmic=form.home.logarithmic
    )


def _marks(progress: Progress, drag: float) -> list[tuple[int, str]]:
    """A change that leads to a ready-made reward is marked with its name."""
    changes = progress.changes[:]
    values = progress.config.values()
    labels = {}
    for change in reversed(changes):
        for name, reward in progress.config.home.rewards.items():
            weights = values_of(reward)
            if weights.keys() & change.values.keys() and weights.items() <= values.items():
                labels[id(change)] = name
        values |= change.before or {}
    shown = last_of_each_drag(changes, drag)
    return [(change.step, labels.get(id(change), change.label)) for change in shown]


def _read_runs() -> list[KeptRun]:
    runs = []
    for path in list_runs()[:_LISTED]:
        with contextlib.suppress(Refusal):
            runs.append(KeptRun(path, read_progress(path)))
    return runs
