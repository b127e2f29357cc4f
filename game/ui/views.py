"""What the screens ask of a world's look. A game is a match that is being played, or a replay."""

from collections.abc import Callable
from typing import Any, Protocol, runtime_checkable

from pygame import FRect

from game.ui.canvas import Canvas, Point
from game.ui.controls import Control, Controls
from game.ui.foraging.editor import Edit
from game.ui.foraging.fruit import FruitView
from game.ui.foraging.robots import RobotsView
from game.ui.legion.view import LegionView


class View(Protocol):
    aspect: float
    unit: str  # what a step of a game is called
    steps_a_second: float
    agent: str  # what the things that can be inspected are called
    inspects_all: bool  # scripts and replays too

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


@runtime_checkable
class Editable(Protocol):
    """A view of a world that the user can change while it plays."""

    editor_height: float

    def draw_editor(
        self, ui: Controls, area: FRect, game: Any, time: float, edit: Edit
    ) -> None: ...

    def handles(
        self, area: FRect, game: Any, time: float, edit: Edit, click: Callable[[Point], None]
    ) -> list[Control]:
        """What can be dragged on the stage."""


VIEWS: dict[str, type[View]] = {"legion": LegionView, "robots": RobotsView, "fruit": FruitView}
