"""What a lesson is: a few pages of text, each with something to do on the real simulation."""

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

from pygame import FRect

from game.ui import layout, theme
from game.ui.controls import Controls
from game.ui.shell import Shell
from game.ui.widgets import basic as widgets

BRYANT = "From Bobby D. Bryant's paper “Virtual Bagging for an Evolved Agent Controller”."
TUCKER = "From Nathaniel Tucker's paper “Evolving Adaptive Intelligence”."


class Page(NamedTuple):
    text: Sequence[str]  # paragraphs
    task: str


class Lesson:
    name: str  # on its tab
    title: str
    source: str
    pages: Sequence[Page]

    def __init__(self, shell: Shell) -> None:
        """It is made when it is first opened."""
        self.shell = shell
        self.page = 0
        self.done: set[int] = set()  # the pages whose task has been carried out
        self.finding = ""  # what a test that was run on this page has found
        self._is_testing = False

    def turn_to(self, page: int) -> None:
        self.page, self.finding = page, ""

    def update(self, seconds: float) -> None:
        """Time passes while it is shown."""

    def draw_stage(self, ui: Controls, area: FRect) -> None:
        raise NotImplementedError

    def draw_controls(self, ui: Controls, area: FRect) -> None:
        """Under the page's text."""

    def did_task(self) -> None:
        self.done.add(self.page)

    def draw_test(self, ui: Controls, area: FRect, name: str, test: Callable[[], str]) -> None:
        """A button that plays games on another thread, and the sentence that comes of them."""

        def receive(page: int, finding: str) -> None:
            self._is_testing = False
            self.done.add(page)
            self.finding = finding if page == self.page else ""

        def run() -> None:
            self._is_testing, self.finding = True, ""
            failed = lambda _: setattr(self, "_is_testing", False)  # noqa: E731
            self.shell.later(test, functools.partial(receive, self.page), failed)

        label, act = ("Playing…", None) if self._is_testing else (name, run)
        tip = "Play new games now, and say what came out"
        widgets.button(ui, layout.top(area, 36, 10), label, tip, "T", act, icon="dice")
        if self.finding:
            widgets.prose(ui, area, self.finding, theme.GOLD)
