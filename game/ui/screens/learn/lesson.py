"""What a lesson is: a few pages of text, each with something to do on the real simulation."""

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

from pygame import FRect

from game.ui import layout, theme
from game.ui.controls import Controls
from game.ui.screens.learn.claims import Report
from game.ui.shell import Shell
from game.ui.widgets import basic as widgets

BRYANT = "From Bobby D. Bryant's paper “Virtual Bagging for an Evolved Agent Controller”."
TUCKER = "From Nathaniel Tucker's paper “Evolving Adaptive Intelligence”."


class Page(NamedTuple):
    text: Sequence[str]  # paragraphs
    task: str
    answer: str = ""  # that is shown once the task is done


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
        self.findings: dict[int, str] = {}  # by page, what its test has found
        self._testing: dict[int, float] = {}  # by page, the share of its test that is done

    def turn_to(self, page: int) -> None:
        self.page = page

    def update(self, seconds: float) -> None:
        """Time passes while it is shown."""

    def draw_stage(self, ui: Controls, area: FRect) -> None:
        raise NotImplementedError

    def draw_controls(self, ui: Controls, area: FRect) -> None:
        """Under the page's text."""

    def did_task(self) -> None:
        self.done.add(self.page)

    def draw_test(
        self, ui: Controls, area: FRect, name: str, test: Callable[[Report], str]
    ) -> None:
        """A button that plays games on another thread, and the sentence that comes of them."""
        page = self.page

        def receive(finding: str) -> None:
            del self._testing[page]
            self.done.add(page)
            self.findings[page] = finding

        def run() -> None:
            self._testing[page] = 0
            self.findings.pop(page, None)
            work = functools.partial(test, functools.partial(self._testing.__setitem__, page))
            self.shell.later(work, receive, lambda _: self._testing.pop(page))

        label, act = ("Playing…", None) if page in self._testing else (name, run)
        tip = "Play new games now, and say what came out"
        widgets.button(ui, layout.top(area, 36, 10), label, tip, "T", act, icon="dice")
        if page in self._testing:
            widgets.meter(ui, layout.top(area, 8, 10), self._testing[page])
        elif page in self.findings:
            widgets.prose(ui, area, self.findings[page], theme.GOLD)
