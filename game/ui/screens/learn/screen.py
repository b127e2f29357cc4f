"""The Learn screen: a lesson's text on the left, and its simulation on the right."""

import functools

from pygame import FRect

from game.ui import layout, theme
from game.ui.controls import Controls
from game.ui.screens.learn.adapting import Adapting
from game.ui.screens.learn.births import Births
from game.ui.screens.learn.evolution import Evolution
from game.ui.screens.learn.lesson import Lesson
from game.ui.screens.learn.senses import Senses
from game.ui.screens.learn.voting import Voting
from game.ui.shell import Screen, Shell
from game.ui.widgets import basic as widgets

LESSONS: tuple[type[Lesson], ...] = (Senses, Evolution, Voting, Births, Adapting)
_HINT = "On any screen, rest the mouse on a word that is new to you, and it is explained."


class Learn(Screen):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._opened: dict[int, Lesson] = {}
        done = shell.memory.now.lessons_done
        self.index = next((n for n, lesson in enumerate(LESSONS) if lesson.name not in done), 0)

    @property
    def lesson(self) -> Lesson:
        if self.index not in self._opened:
            self._opened[self.index] = LESSONS[self.index](self.shell)
        return self._opened[self.index]

    def update(self, seconds: float) -> None:
        lesson, memory = self.lesson, self.shell.memory
        lesson.update(seconds)
        memory.set(has_seen_lessons=True)
        if len(lesson.done) == len(lesson.pages):
            memory.set(lessons_done=memory.now.lessons_done | {lesson.name})

    def draw(self, ui: Controls) -> None:
        area = self.draw_frame(ui, "Learn", tools=functools.partial(self._draw_tabs, ui))
        self._draw_text(ui, widgets.panel(ui, layout.left(area, 400, theme.GAP)).inflate(-8, 0))
        self.lesson.draw_stage(ui, area)

    def _draw_tabs(self, ui: Controls, bar: FRect) -> None:
        cells = layout.columns(layout.right(bar, 700, 8), len(LESSONS), 6)
        for index, (cell, lesson) in enumerate(zip(cells, LESSONS, strict=True)):
            widgets.button(
                ui,
                cell,
                f"{index + 1}. {lesson.name}",
                lesson.title,
                str(index + 1),
                functools.partial(self._go_to, index, 0),
                icon="check" if lesson.name in self.shell.memory.now.lessons_done else "",
                primary=index == self.index,
            )

    def _draw_text(self, ui: Controls, area: FRect) -> None:
        lesson = self.lesson
        page = lesson.pages[lesson.page]
        is_done = lesson.page in lesson.done
        back, on = layout.columns(layout.bottom(area, 38, 8), 2, 8)
        previous = self._back if self.index or lesson.page else None
        widgets.button(ui, back, "Back", "The page before", "Left", previous, icon="back")
        is_last = lesson.page == len(lesson.pages) - 1
        name = (
            "Next"
            if not is_last
            else "Next lesson"
            if lesson.name != LESSONS[-1].name
            else "Now train"
        )
        widgets.button(ui, on, name, "Go on", "Right", self._next, icon="forward", primary=is_done)
        ui.canvas.text(lesson.title, layout.top(area, 34).midleft, theme.TITLE, theme.GOLD)
        widgets.heading(ui, area, f"Page {lesson.page + 1} of {len(lesson.pages)}")
        with widgets.scrolling(ui, area, f"{lesson.name} {lesson.page}") as rows:
            for paragraph in page.text:
                widgets.prose(ui, rows, paragraph)
            _draw_task(ui, rows, page.task, is_done)
            lesson.draw_controls(ui, rows)
            layout.top(rows, 10)
            if is_done and page.answer:
                widgets.prose(ui, rows, page.answer, theme.GOLD)
            widgets.note(ui, rows, lesson.source)
            if not (self.index or lesson.page):
                widgets.note(ui, rows, _HINT, theme.SKY)

    def _go_to(self, index: int, page: int) -> None:
        self.index = index
        self.lesson.turn_to(page % len(self.lesson.pages))

    def _back(self) -> None:
        page = self.lesson.page
        self._go_to(self.index if page else self.index - 1, page - 1)

    def _next(self) -> None:
        lesson = self.lesson
        if lesson.page + 1 < len(lesson.pages):
            lesson.turn_to(lesson.page + 1)
        elif self.index + 1 < len(LESSONS):
            self._go_to(self.index + 1, 0)
        else:
            self.shell.go("train")


def _draw_task(ui: Controls, area: FRect, task: str, is_done: bool) -> None:
    height = ui.canvas.measure(task, theme.STRONG, area.w - 56)[1]
    box = layout.top(area, height + 22, 12)
    ui.canvas.box(box, theme.RAISED, 8, None if is_done else theme.GOLD)
    icon = "icons/check" if is_done else "icons/bulb"
    ui.canvas.sprite(icon, (box.x + 23, box.centery), 22, theme.GOLD)
    ui.canvas.paragraph(task, (box.x + 44, box.y + 11), box.w - 56, theme.STRONG)
