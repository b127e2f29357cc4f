"""A small board on which the learner places warbands, and a trained legion answers at once."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING

from pygame import FRect

from ai.brains import Script
from game.storage.agents import open_built_in
from game.ui import theme
from game.ui.canvas import Canvas, Point
from game.ui.controls import AROUND, CENTRE, Control, Controls
from game.ui.shell import Shell
from game.ui.views.legion.terrain import HexLayout
from game.worlds.hexes.grid import DIRECTIONS, STAY, Cell, length, neighbours

if TYPE_CHECKING:
    from game.worlds.legion.still import Puzzle

RADIUS = 4
LEGION: Cell = (0, 0)


class Sandbox:
    def __init__(
        self, shell: Shell, team: str, warbands: list[Cell], edited: Callable[[], None]
    ) -> None:
        self._shell = shell
        self._agent = open_built_in(team)
        self._edited = edited
        self.cities = [(-2, 3)]
        self.warbands = warbands
        self.puzzle: Puzzle | None = None
        self._cursor: Cell | None = None  # once the keys have been used
        self._solve()

    def declare(self, ui: Controls, area: FRect) -> None:
        """Let clicks and keys add and remove warbands on the board that is drawn there."""
        board = HexLayout(area, RADIUS)

        def click(point: Point) -> None:
            self._cursor = None
            self._toggle(board.cell_at(point))

        def steer(side: int) -> None:
            if length(*(cell := neighbours(self._cursor or LEGION)[side])) <= RADIUS:
                self._cursor = cell

        ui.add(Control("Sandbox", area, click=click))
        keys = {key: functools.partial(steer, side) for side, key in enumerate(AROUND)}
        ui.shortcut("Move the pointer with the six keys around S", keys)
        ui.shortcut(
            "Add or remove a warband there", {CENTRE: lambda: self._toggle(self._cursor or LEGION)}
        )
        if length(*(pointed := self._cursor or board.cell_at(ui.mouse))) <= RADIUS:
            ui.canvas.sprite("cell", board.centre(pointed), board.side * 2, None, 0.6)

    def _toggle(self, cell: Cell) -> None:
        if cell != LEGION and length(*cell) <= RADIUS:
            others = [other for other in self.warbands if other != cell]
            self.warbands = others if cell in self.warbands else [*others, cell]
            self._solve()
            self._edited()

    def _solve(self) -> None:
        agent, warbands = self._agent, self.warbands

        def solve() -> "Puzzle":
            from game.worlds.legion.still import Puzzle  # slow to import

            assert not isinstance(agent.network, Script)
            return Puzzle(RADIUS, self.cities, [LEGION], warbands, agent.voting, agent.network)

        self._shell.later(solve, functools.partial(setattr, self, "puzzle"), slot=self)


def draw_move(canvas: Canvas, board: HexLayout, action: int, size: float = 1.25) -> None:
    """A gold arrow from the legion, or a ring if it stays."""
    if action == STAY:
        canvas.circle(board.centre(LEGION), board.side * 1.1, theme.NIGHT, 5)
        canvas.circle(board.centre(LEGION), board.side * 1.1 - 1, theme.BRIGHT_GOLD, 3)
        return
    reach = 0.45 + 0.3 * size
    spot = board.centre([reach * part for part in DIRECTIONS[action]])
    canvas.sprite("arrow", spot, board.side * size * 1.3, theme.NIGHT, angle=60 * action)
    canvas.sprite("arrow", spot, board.side * size, theme.BRIGHT_GOLD, angle=60 * action)
