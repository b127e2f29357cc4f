"""The coach at work on another thread while a game goes on, and its lessons on the board."""

from pygame import Vector2

from game.play.coach.lessons import Coach, Lesson, Step, costliest
from game.play.saves import SavedGame
from game.refusal import in_words
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screens.play.board import (
    FOE,
    HINT,
    OWN,
    draw_bold_step,
    draw_coming,
    draw_number,
    draw_waits,
)
from game.ui.shell import Shell
from game.ui.views.legion.terrain import HexLayout
from game.ui.views.legion.units import draw_step

_TURNS_AT_ONCE = 4  # when it has to catch up, as in a game that was opened again


class Coaching:
    def __init__(self, shell: Shell, coach: Coach, save: SavedGame) -> None:
        self._shell, self.coach, self._save = shell, coach, save
        self._judged: list[tuple[object, Lesson | None]] = []  # each turn, and what was found
        self._is_asking = False
        self.failure = ""  # after which it judges no more

    @property
    def turns_left(self) -> int:
        return len(self._save.played) - len(self._judged)

    @property
    def lessons(self) -> list[Lesson]:
        return costliest(lesson for _, lesson in self._judged)

    def update(self) -> None:
        played = self._save.played
        while self._judged and not self._is_kept(len(self._judged) - 1):
            self._judged.pop()
        if self.turns_left and not self._is_asking:
            turns = range(len(self._judged), len(played))[:_TURNS_AT_ONCE]
            asked = [(played[turn], self.coach.question(turn)) for turn in turns]
            self._is_asking = True
            self._shell.later(
                lambda: [(turn, answer()) for turn, answer in asked],
                lambda answers: self._receive(turns.start, answers),
                lambda error: setattr(self, "failure", in_words(error)),
            )

    def _is_kept(self, turn: int) -> bool:
        """Whether it has not been taken back since."""
        return turn < len(self._save.played) and self._save.played[turn] is self._judged[turn][0]

    def _receive(self, first: int, answers: list[tuple[object, Lesson | None]]) -> None:
        self._is_asking = False
        if first == len(self._judged):
            self._judged += answers


def draw_lesson(canvas: Canvas, board: HexLayout, lesson: Lesson) -> None:
    """The person's moves as thin arrows, and the better ones as bold arrows."""
    draw_coming(canvas, board, lesson.coming)
    for start, end in lesson.warbands.items():
        draw_step(canvas, board, start, end, FOE)
    for legion, start, _ in lesson.made:
        draw_number(canvas, board, start, legion + 1, theme.NIGHT)
    for _, start, end in lesson.made:
        draw_step(canvas, board, start, end, OWN)
    for step in lesson.changes:
        _draw_change(canvas, board, step)
    draw_waits(canvas, board, lesson.coming)


def _draw_change(canvas: Canvas, board: HexLayout, step: Step) -> None:
    centre = Vector2(board.centre(step.end))
    canvas.circle(centre, board.side + 2, theme.TEXT, 7)
    canvas.circle(centre, board.side + 0.5, HINT, 4)
    draw_bold_step(canvas, board, step.start, step.end, HINT, theme.TEXT)
