"""What a coach says of a turn, and what the window asks of a coach."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from game.play.saves import SavedGame
from game.worlds.hexes.grid import Cell

SHOWN = 3  # lessons, at a game's end


class Step(NamedTuple):
    legion: int
    start: Cell
    end: Cell  # the same, for one that stays


class Lesson(NamedTuple):
    turn: int  # its place among the save's turns
    cost: float  # in pillage, or in points of lead
    made: list[Step]
    better: list[Step]  # in the order in which they are taken
    why: str
    warbands: Mapping[Cell, Cell] = {}  # where they would then step
    coming: Sequence[Sequence[Cell]] = ()  # the next turns' arrivals, if the person saw them

    @property
    def changes(self) -> list[Step]:
        return [step for step in self.better if step not in self.made]


class Coach(Protocol):
    def question(self, turn: int) -> Callable[[], Lesson | None]:
        """The work of judging a turn, which one other thread at a time may do as play goes on."""

    def retry(self, lesson: Lesson) -> SavedGame:
        """A new game from the start of that turn, with the better move ordered."""


def reason(made: Mapping[str, int], better: Mapping[str, int]) -> str:
    """The first of some merits, each in words, of which the better move has more."""
    gains = [words for words in better if better[words] > made[words]]
    return f"That {gains[0]}." if gains else "That pays off only in the turns that follow."


def costliest(lessons: Iterable[Lesson | None]) -> list[Lesson]:
    return sorted(filter(None, lessons), key=lambda lesson: -lesson.cost)[:SHOWN]
