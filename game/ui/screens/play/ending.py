"""The panel at a game's end: the result, where the difference came from, and the coach."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from pygame import FRect

from game.play import honours
from game.play.coach.accounts import Account
from game.play.coach.lessons import Coach, Lesson, Step
from game.play.missions import ASSISTED_STARS, figure_of, mission_of
from game.play.saves import Save, SavedGame
from game.ui import layout, theme
from game.ui.controls import Action, Controls
from game.ui.screens.play.coaching import Coaching
from game.ui.shell import Shell
from game.ui.widgets import basic as widgets
from game.ui.widgets.stars import draw_stars
from game.worlds.hexes.grid import action_between

Buttons = Mapping[str, tuple[str, str, str, Action]]  # by name: icon, tip, key and action
VERDICTS = {"won": "Victory", "tied": "A draw", "lost": "Defeat"}
WIDTH = 396
_MOVES = ("east", "north-east", "north-west", "west", "south-west", "south-east", "stays")


class Summary(NamedTuple):
    verdict: str
    text: str
    names: tuple[str, str]  # of the two sides
    accounts: Sequence[Account]


class Ending:
    """It lasts as long as its game, since the coach works while that is played."""

    def __init__(
        self,
        shell: Shell,
        save: SavedGame,
        coach: Coach | None,
        begin: Callable[[SavedGame], None],
    ) -> None:
        self._save, self._begin = save, begin
        self.coaching = Coaching(shell, coach, save) if coach else None
        self.mission = mission_of(save)
        self.best = honours.best_feat(self.mission) if self.mission else None  # before this game
        self.lesson: Lesson | None = None  # that the boards show

    @property
    def earned(self) -> int:
        """The stars of earlier games."""
        return self.best.stars if self.best else 0

    @property
    def stars(self) -> int:
        """Of this game, which is over."""
        assert self.mission
        return self.mission.stars_for(figure_of(self._save), assisted=self._save.assisted)

    def update(self) -> None:
        if self.coaching:
            self.coaching.update()

    def draw(self, ui: Controls, area: FRect, summary: Summary, buttons: Buttons) -> None:
        area = widgets.panel(ui, area)
        self._draw_verdict(ui, area, summary)
        _draw_accounts(ui, area, summary)
        _draw_buttons(ui, area, buttons)
        if self.coaching:
            self._draw_lessons(ui, area, self.coaching)

    def _draw_verdict(self, ui: Controls, area: FRect, summary: Summary) -> None:
        save, mission, row = self._save, self.mission, layout.top(area, 52)
        assert save.result
        verdict, is_won = summary.verdict, save.result.verdict == "won"
        if mission and mission.stars:
            draw_stars(ui.canvas, layout.right(row, 116).center, 36, self.stars)
            verdict, is_won = "Victory" if self.stars else "Not yet", self.stars > 0
        ink = theme.GOLD if is_won else theme.TEXT
        ui.canvas.text(verdict, row.midleft, theme.BANNER._replace(size=46), ink)
        ui.canvas.text(summary.text, layout.top(area, 24, 2).midleft, theme.READING, width=area.w)
        widgets.note(ui, area, self._remark())

    def _remark(self) -> str:
        save, mission = self._save, self.mission
        if not mission:
            return "Assisted, so it does not count in your record." if save.assisted else ""
        figure = figure_of(save)
        stars = mission.stars_for(figure)
        if save.assisted and stars > ASSISTED_STARS:
            return "The third star is for a game without hints."
        if stars < len(mission.stars):
            return f"For the next star: {mission.goals[stars].lower()}."
        if self.best and mission.reaches(self.best.figure, figure):
            return f"Your best so far: {mission.in_words(self.best.figure)}."
        return "That is your best yet."

    def _draw_lessons(self, ui: Controls, area: FRect, coaching: Coaching) -> None:
        widgets.heading(ui, area, "The coach: the turns that cost most")
        if coaching.failure:
            widgets.note(ui, area, coaching.failure, theme.EMBER)
            return
        if coaching.turns_left:
            widgets.waiting(ui, layout.top(area, 120), "The coach is going over your last turns")
            return
        lessons = coaching.lessons
        if not lessons:
            widgets.prose(ui, area, "The coach found no turn with a clearly better move.")
            return
        for number, lesson in enumerate(lessons, 1):
            self._draw_card(ui, layout.top(area, 50, 5), number, lesson)
        why = self.lesson.why if self.lesson else "Click a turn to see it on the board."
        ui.canvas.text(why, layout.top(area, 24, 4).midleft, colour=theme.GOLD, width=area.w)
        row = layout.top(area, 34)
        lesson = self.lesson or lessons[0]
        retry = functools.partial(self._retry, coaching.coach, lesson)
        tip = "Go on from that turn as a new game, with the better move already ordered"
        box = layout.right(row, 150, 10)
        widgets.button(ui, box, "Retry from here", tip, "Y", self.lesson and retry, icon="branch")
        if self.lesson:
            widgets.note(ui, row, "Red was your move. A retry begins with the violet one.")

    def _draw_card(self, ui: Controls, area: FRect, number: int, lesson: Lesson) -> None:
        is_legion, is_shown = isinstance(self._save, Save), lesson is self.lesson
        title = f"Turn {lesson.turn + 1}" if is_legion else f"Round {lesson.turn // 2 + 1}"
        show = functools.partial(setattr, self, "lesson", None if is_shown else lesson)
        tip = "Show this turn on the board; again to see the end"
        card = widgets.card(ui, area, f"Lesson {number}", tip, str(number), show, is_shown)
        cost = f"{lesson.cost:,.0f} in pillage" if is_legion else f"{lesson.cost:.1f} points"
        ui.canvas.text(title, (card.x, card.y + 6), theme.STRONG)
        corner = card.right, card.y + 6
        ui.canvas.text(f"cost about {cost}", corner, theme.SMALL, theme.GOLD, "midright")
        text = f"Better: {', '.join(map(_in_words, lesson.changes))}"
        ui.canvas.text(text, (card.x, card.y + 25), theme.SMALL, theme.MUTED, width=card.w)

    def _retry(self, coach: Coach, lesson: Lesson) -> None:
        self._begin(coach.retry(lesson))


def _in_words(step: Step) -> str:
    return f"legion {step.legion + 1} {_MOVES[action_between(step.start, step.end)]}"


def _draw_accounts(ui: Controls, area: FRect, summary: Summary) -> None:
    """The better of each two figures is gold."""
    row = layout.top(area, 20, 2)
    for name, width in zip(summary.names[::-1], (120, 70), strict=True):
        cell = layout.right(row, width)
        ui.canvas.text(name, cell.midright, theme.SMALL, theme.MUTED, "midright", width - 6)
    for name, figures, more_is_better in summary.accounts:
        row = layout.top(area, 24, 2)
        ui.canvas.box(row, theme.RAISED, 4)
        better = (max if more_is_better else min)(figures) if len(set(figures)) > 1 else None
        for figure, width in zip(figures[::-1], (120, 70), strict=True):
            corner = layout.right(row, width).right - 8, row.centery
            ink = theme.GOLD if figure == better else theme.TEXT
            ui.canvas.text(f"{figure:,}", corner, theme.STRONG, ink, "midright")
        ui.canvas.text(name, (row.x + 8, row.centery), width=row.w + 10)
    layout.top(area, 12)


def _draw_buttons(ui: Controls, area: FRect, buttons: Buttons) -> None:
    names = list(buttons)
    for start in reversed(range(0, len(names), 2)):
        cells = layout.columns(layout.bottom(area, 38, 6), len(names[start : start + 2]), 6)
        for name, cell in zip(names[start:], cells, strict=False):
            icon, tip, key, act = buttons[name]
            widgets.button(ui, cell, name, tip, key, act, icon=icon, primary=name == names[0])
