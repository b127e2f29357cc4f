"""The Train screen's right side: this run's curves, and earlier runs to compare or go on with."""

import contextlib
import functools
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from pygame import FRect

from game.refusal import Refusal
from game.storage.agents import list_runs
from game.training.folder import read_progress
from game.training.progress import Progress, Row
from game.ui import layout, theme
from game.ui.canvas import Canvas
from game.ui.controls import Controls
from game.ui.screens.train.form import Form
from game.ui.shell import Shell
from game.ui.widgets import basic as widgets
from game.ui.widgets.chart import Curve, draw_chart, thinned

_LISTED = 30
_REDRAW_SECONDS = 0.25
_TEST = Row._fields.index("test_score")
_OWN_CURVES = (
    ("population_score", "", theme.FAINT, 1),
    ("validation_score", "champion, validation", theme.SKY, 1),
    ("test_score", "champion, test", theme.GOLD, 2),
)


class KeptRun(NamedTuple):
    path: Path
    progress: Progress


class Curves:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self.earlier: list[KeptRun] = []
        self._compared: dict[Path, bool] = {}
        self._drawn: tuple[object, int, float, Canvas] | None = None

    def refresh(self) -> None:
        self._shell.later(_read_runs, lambda runs: setattr(self, "earlier", runs), slot=self)

    def draw(
        self,
        ui: Controls,
        area: FRect,
        form: Form,
        current: KeptRun | None,
        open_run: Callable[[KeptRun], None] | None,
    ) -> None:
        world = form.world
        others = [
            run
            for run in self.earlier
            if run.progress.config.world == world and not (current and run.path == current.path)
        ]
        # Unasked, only curves from the same games and of the same kind of step stand together.
        alike = [run.path for run in others if form.compares_with(run.progress.config)][:2]
        shown = [run for run in others if self._compared.get(run.path, run.path in alike)]
        colours = {run.path: theme.SERIES[i % len(theme.SERIES)] for i, run in enumerate(shown)}
        listing = layout.bottom(area, 24 + 33 * min(max(len(others), 1.4), 4.5), 8)
        better = "lower" if form.home.lower_is_better else "higher"
        widgets.heading(ui, area, f"Score by {form.entry.step} · {better} is better")
        self._draw_chart(ui, area, form, current, [(run, colours[run.path]) for run in shown])
        widgets.heading(ui, listing, "Earlier runs")
        if not others:
            widgets.note(ui, listing, "Each run is kept, to compare with or to go on from.")
        with widgets.scrolling(ui, listing, "Earlier runs") as rows:
            for run in others:
                self._draw_run(ui, layout.top(rows, 28, 5), run, colours.get(run.path), open_run)

    def _draw_chart(
        self,
        ui: Controls,
        area: FRect,
        form: Form,
        current: KeptRun | None,
        shown: list[tuple[KeptRun, theme.Colour]],
    ) -> None:
        world, players = form.world, form.entry.players
        history = current.progress.history[:] if current else []
        changes = current.progress.changes if current else []
        runs = [(run.path, run.progress.step) for run, _ in shown]
        key = (
            tuple(area),
            ui.canvas.scale,
            world,
            players,
            current and current.path,
            changes[-12:],
            runs,
        )
        old_key, steps, drawn_at, layer = self._drawn or (None, 0, 0, ui.canvas)
        now = time.perf_counter()
        if key != old_key or (steps != len(history) and now - drawn_at > _REDRAW_SECONDS):
            # Earlier runs are cut to the part that is worth comparing with this one.
            longest = max([10] + [step for _, step in runs])
            steps = max(len(history), min(longest, 2 * len(history) + 50) if current else longest)
            curves = [
                Curve("", colour, thinned(run.progress.history[: 2 * steps], _TEST), 1.4)
                for run, colour in shown
            ]
            for column, label, colour, width in _OWN_CURVES:
                curves.append(
                    Curve(
                        label or players, colour, thinned(history, Row._fields.index(column)), width
                    )
                )
            layer = ui.canvas.layer(area)
            layer.surface.fill(theme.PANEL)
            marks = [(change.step, change.label) for change in changes]
            logarithmic = form.home.logarithmic
            species = [row.species for row in history] if history and history[0].species else []
            draw_chart(
                layer, layer.area.copy(), curves, steps, marks, species, logarithmic=logarithmic
            )
            self._drawn = (key, len(history), now, layer)
        ui.canvas.paste(layer, area.topleft)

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
        facts, champion = f"{progress.step:,} {progress.step_word}s", progress.champion
        if champion.test_score is not None:
            facts += f" · {champion.test_score:.2f}"
        if champion.conditions:
            name += f" ({champion.conditions})"
        end = ui.canvas.text(facts, row.midright, theme.SMALL, theme.MUTED, "midright")
        ui.canvas.text(name, row.midleft, theme.SMALL, width=row.w - end.w - 8)


def _read_runs() -> list[KeptRun]:
    runs = []
    for path in list_runs()[:_LISTED]:
        with contextlib.suppress(Refusal):
            runs.append(KeptRun(path, read_progress(path)))
    return runs
