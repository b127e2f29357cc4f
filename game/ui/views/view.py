"""What the screens ask of a world's look. A game is a match that is being played, or a replay."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

if TYPE_CHECKING:
    from pygame import FRect

    from game.agent import Agent
    from game.ui.canvas import Canvas, Point
    from game.ui.controls import Control, Controls
    from game.ui.shell import Shell
    from game.ui.views.foraging.editor import Edit


class View:
    """Only `draw` is needed. With `agent`, `places` and `draw_inspector` it has an inspector."""

    aspect = 1.0
    unit = "tick"  # what a step of a game is called
    steps_a_second = 30.0
    training_speed = 2  # times that, on the Train screen
    sprite = "robot"  # in the Library
    agent = ""  # what the things that can be inspected are called
    voting_advice = ""  # for when an agent votes otherwise than it was trained to
    flies_pennants = True  # whether each agent carries its team's banner
    inspects_all = False  # scripts and replays too
    member = "network"  # what a member of a population is called
    # A view that has `draw_miniature` and `standing` names the figure, and its tokens' sprites.
    standing_name = ""
    standing_leader = "least"  # or "largest"
    miniature_key: Sequence[tuple[str, str]] = ()

    def draw(
        self, canvas: Canvas, area: FRect, game: Any, time: float, selected: int | None
    ) -> None:
        raise NotImplementedError

    def draw_miniature(self, canvas: Canvas, area: FRect, game: Any, time: float) -> None:
        """The game on one of a dozen small boards."""
        raise NotImplementedError

    def standing(self, game: Any, step: int) -> int:
        """What those boards are ranked by, after so many steps."""
        raise NotImplementedError

    def drill_yard(self, shell: Shell) -> DrillYard | None:
        """For a world whose reward the user can choose."""
        return None

    def rate(self, game: Any) -> float:
        """Steps a second, at the plain speed."""
        return self.steps_a_second

    def meet(self, residents: Sequence[Any]) -> None:
        """Who lives in each body of a real-time population now."""

    def facts(self, game: Any, step: int) -> list[tuple[str, str]]:
        """Labelled figures after so many steps, the most important last."""
        return []

    def places(self, area: FRect, game: Any, time: float) -> list[Point]:
        """Where each agent is drawn."""
        return []

    def draw_marks(self, canvas: Canvas, area: FRect, game: Any) -> None:
        """The game so far, along a timeline."""

    def draw_legend(self, ui: Controls, area: FRect) -> None:
        """What the things on the stage are."""

    def prepare_inspector(self, game: Any) -> None:
        """Anything slow that the inspector needs first. It runs on another thread."""

    def draw_inspector(
        self, ui: Controls, area: FRect, game: Any, step: int, selected: int
    ) -> None:
        """What one agent senses, and how it decides."""


class DrillYard(Protocol):
    """The controls with which a user coaches a run. `values` are the run's settings."""

    def follow(self, champion: Agent | None) -> None:
        """Called at each frame."""

    def draw(self, ui: Controls, area: FRect, values: Mapping[str, Any], edit: Edit) -> None: ...

    @property
    def is_painting(self) -> bool: ...

    def paint(
        self, ui: Controls, stage: FRect, game: Any, values: Mapping[str, Any], edit: Edit
    ) -> None:
        """Lay the brush over the game that is drawn on the stage."""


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
