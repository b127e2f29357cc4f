"""What the screens ask of a world's look. A game is a match that is being played, or a replay."""

from typing import Any, Protocol

from pygame import FRect

from game.ui.canvas import Canvas, Point
from game.ui.controls import Controls
from game.ui.legion.view import LegionView


class View(Protocol):
    aspect: float
    unit: str  # what a step of a game is called
    steps_a_second: float
    agent: str  # what the things that can be inspected are called

    def draw(
        self, canvas: Canvas, area: FRect, game: Any, time: float, selected: int | None
    ) -> None: ...

    def facts(self, game: Any, step: int) -> list[tuple[str, str]]:
        """Labelled figures after so many steps, the most important last."""

    def draw_marks(self, canvas: Canvas, area: FRect, game: Any) -> None:
        """The game so far, along a timeline."""

    def places(self, area: FRect, game: Any, time: float) -> list[Point]:
        """Where each agent is drawn."""

    def draw_legend(self, ui: Controls, area: FRect) -> None: ...

    def draw_inspector(
        self, ui: Controls, area: FRect, game: Any, step: int, selected: int
    ) -> None: ...


VIEWS: dict[str, type[View]] = {"legion": LegionView}
