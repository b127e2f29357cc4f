"""The bar under a run: starting and stopping it, how far it is, and where its champion can go."""

import functools

from pygame import FRect

from game.play.challenge import PLAYABLE, usual_game
from game.ui import layout, theme
from game.ui.controls import Action, Controls
from game.ui.screens.train.training import Training
from game.ui.shell import Shell
from game.ui.widgets import basic as widgets


def draw_switches(
    ui: Controls, area: FRect, training: Training, start: Action, resume: Action
) -> None:
    first, second = layout.columns(area, 2, 6)
    if runner := training.runner:
        name, icon = ("Resume", "play") if runner.paused else ("Pause", "pause")
        pause = None if runner.stopping else functools.partial(runner.pause, not runner.paused)
        widgets.button(ui, first, name, "Pause or resume", "Space", pause, icon=icon)
        widgets.button(ui, second, "Stop", "Save the run and stop", "X", runner.stop, icon="stop")
        return
    tip = "Start a new run with these settings, from nothing"
    widgets.button(
        ui, first, "Start", tip, "Space", start, icon="play", primary=not training.current
    )
    tip = "Go on with the run on screen"
    widgets.button(
        ui, second, "Resume", tip, "R", resume if training.current else None, icon="forward"
    )


def draw_ways_on(
    ui: Controls, bar: FRect, shell: Shell, training: Training, *, leads_to_keeping: bool
) -> None:
    """Takes its space off the right end of the bar."""
    run = training.current

    def keep() -> None:
        assert run
        shell.go("keep", run.progress.published_champion)

    def play() -> None:
        assert run
        shell.go("play", usual_game(run.path.name, run.progress.champion))

    def watch() -> None:
        assert run
        shell.go("watch", [(str(run.path), run.progress.published_champion)])

    buttons = [("Watch", "eye", "Take the champion to the Watch screen", "C", watch, 96)]
    if verb := PLAYABLE.get(training.form.world):
        buttons += [
            (verb, "unit", f"{verb} the champion; training goes on", "D", play, 80),
            ("Name and keep", "flag", "Give the champion a name, and play it", "Enter", keep, 150),
        ]
    for name, icon, tip, key, act, width in reversed(buttons):
        box = layout.right(bar, width, 8)
        is_next = act is keep and leads_to_keeping
        widgets.button(ui, box, name, tip, key, act if run else None, icon=icon, primary=is_next)


def draw_status(ui: Controls, area: FRect, training: Training, text: str) -> None:
    done = training.current.progress.fraction_done if training.current else 0
    widgets.meter(ui, layout.bottom(area, 5, 2), done)
    ink = theme.EMBER if training.error else theme.TEXT
    ui.canvas.text(training.error or text, area.midleft, colour=ink, width=area.w)


def status(training: Training, *, is_timed: bool, is_waiting: bool) -> str:
    runner = training.runner
    if runner and not runner.run:
        return "Stopping, once compiled…" if runner.stopping else "Compiling the trainer…"
    if not training.current:
        return "Ready"
    progress = training.current.progress
    if not runner:
        state = "Finished" if progress.finished else "Stopped"
    elif runner.paused:
        state = "Paused"
    else:
        state = "Held while you look" if is_waiting else "Training"
    return f"{state}: {progress.summary(timed=is_timed, running=bool(runner))}"
