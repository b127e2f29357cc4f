"""Both sides' pillage as curves, and the panel at a game's end."""

import itertools
from collections.abc import Mapping
from typing import TYPE_CHECKING

from pygame import FRect

from game.ui import layout, theme
from game.ui.canvas import Canvas
from game.ui.controls import Action, Controls
from game.ui.widgets import basic as widgets
from game.ui.widgets.chart import Curve, draw_chart

if TYPE_CHECKING:
    from game.play.contest import Contest

Buttons = Mapping[str, tuple[str, str, str, Action]]  # by name: icon, tip, key and action
VERDICTS = {"won": "Victory", "tied": "A draw", "lost": "Defeat"}


def rival_name(contest: "Contest") -> str:
    title = contest.challenge.title
    return {"duel": title, "raid": "Par", "coop": f"{title} alone"}[contest.save.mode]


def draw_race(canvas: Canvas, area: FRect, contest: "Contest") -> None:
    sides = (
        (rival_name(contest), theme.SKY, contest.rival.turns),
        ("You", theme.GOLD, contest.save.played),
    )
    curves = []
    for name, colour, turns in sides:
        totals = itertools.accumulate((turn.pillage for turn in turns[: contest.turn]), initial=0)
        curves.append(Curve(name, colour, list(enumerate(totals)), 2))
    result = contest.save.result
    marks = []
    if result and result.verdict != "tied" and result.led_from > 1:
        marks = [(result.led_from, "last change of lead")]
    draw_chart(canvas, area, curves, contest.length, marks, [], logarithmic=False)


def draw_ending(ui: Controls, area: FRect, contest: "Contest", buttons: Buttons) -> None:
    save, canvas = contest.save, ui.canvas
    assert save.result
    verdict, own, rival, turn = save.result
    ink = theme.GOLD if verdict == "won" else theme.TEXT
    canvas.text(
        VERDICTS[verdict], layout.top(area, 72).midleft, theme.BANNER._replace(size=56), ink
    )
    verb = "took" if contest.raid else "lost"
    text = f"You {verb} {own:,} in pillage. {rival_name(contest)}: {rival:,}."
    canvas.text(text, layout.top(area, 28).midleft, theme.FIGURE, width=area.w)
    notes = [] if verdict == "tied" else [f"The lead never changed after turn {turn}."]
    if save.assisted:
        notes.append("Assisted, so it does not count on the ladder.")
    widgets.note(ui, area, " ".join(notes))
    names = list(buttons)
    for start in reversed(range(0, len(names), 3)):
        cells = layout.columns(layout.bottom(area, 38, 8), len(names[start : start + 3]), 8)
        for name, cell in zip(names[start:], cells, strict=False):
            icon, tip, key, act = buttons[name]
            widgets.button(ui, cell, name, tip, key, act, icon=icon, primary=name == names[0])
    widgets.heading(ui, area, "Pillage by turn")
    draw_race(canvas, area, contest)
