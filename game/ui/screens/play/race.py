"""A contest's two sides compared: their pillage as curves, and the result in words."""

import itertools
from typing import TYPE_CHECKING

from pygame import FRect

from game.play.coach.accounts import legion_accounts
from game.ui import theme
from game.ui.controls import Controls
from game.ui.screens.play.ending import VERDICTS, Summary
from game.ui.widgets import basic as widgets
from game.ui.widgets.chart import Curve, draw_chart

if TYPE_CHECKING:
    from game.play.contest import Contest


def rival_name(contest: "Contest") -> str:
    title = contest.challenge.title
    return {"duel": title, "raid": "Par", "coop": f"{title} alone"}[contest.save.mode]


def draw_race(ui: Controls, area: FRect, contest: "Contest", marked: int | None = None) -> None:
    """`marked` is a turn that the boards show."""
    sides = (
        (rival_name(contest), theme.SKY, contest.rival.turns),
        ("You", theme.GOLD, contest.save.played),
    )
    curves = []
    for name, colour, turns in sides:
        totals = itertools.accumulate((turn.pillage for turn in turns[: contest.turn]), initial=0)
        curves.append(Curve(name, colour, list(enumerate(totals)), 2))
    result, marks = contest.save.result, []
    if marked is not None:
        marks = [(marked + 1, f"turn {marked + 1}")]
    elif result and result.verdict != "tied" and result.led_from > 1:
        marks = [(result.led_from, "last change of lead")]
    widgets.heading(ui, area, "Pillage by turn")
    draw_chart(ui.canvas, area, curves, contest.length, marks, [], logarithmic=False)


def summary_of(contest: "Contest") -> Summary:
    assert contest.save.result
    verdict, own, rival, _ = contest.save.result
    verb, name = "took" if contest.raid else "lost", rival_name(contest)
    accounts = legion_accounts(
        contest.save.played, contest.rival.turns, contest.cities, raid=contest.raid
    )
    text = f"You {verb} {own:,} in pillage. {name}: {rival:,}."
    return Summary(VERDICTS[verdict], text, ("You", name), accounts)
