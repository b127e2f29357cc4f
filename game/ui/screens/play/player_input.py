"""What the mouse and the keys do to a contest."""

from typing import TYPE_CHECKING

from game.play.saves import Order
from game.refusal import Refusal
from game.worlds.hexes.grid import Cell, length, neighbours

if TYPE_CHECKING:
    from game.play.contest import Contest


class PlayerInput:
    def __init__(self, contest: "Contest") -> None:
        self.contest = contest
        self.selected: Cell | None = None
        self.hint: Cell | None = None
        self.cursor: Cell = (0, 0)
        self.begin_turn()

    def begin_turn(self) -> None:
        self.select(next(iter(self.contest.idle_units), None))

    def select(self, unit: Cell | None) -> None:
        self.selected, self.hint, self.cursor = unit, None, unit or self.cursor

    def select_next(self) -> None:
        """After the last warband comes none, so that the gate can be moved."""
        units: list[Cell | None] = list(self.contest.own_units)
        if self.contest.raid:
            units.append(None)
        place = units.index(self.selected) + 1 if self.selected in units else 0
        self.select(units[place % len(units)])

    def click(self, cell: Cell) -> None:
        contest, unit = self.contest, self.selected
        if cell in contest.own_units and cell != unit and cell != self.hint:
            self.select(cell)
        elif unit:
            self.send(cell)
        elif contest.raid:
            contest.set_gate(cell)
            self.cursor = cell
        else:
            raise Refusal("First click one of your legions: they have numbers.")

    def send(self, cell: Cell) -> None:
        """Order the selected unit to a cell, and take up the next that has no orders."""
        if self.hint == cell:
            self.contest.follow(self._unit, cell)
        else:
            self.contest.command(self._unit, cell)
        self.begin_turn()

    def give(self, order: Order | None) -> None:
        self.contest.give(self._unit, order)
        self.begin_turn()

    def guard(self) -> None:
        self.contest.guard(self._unit)
        self.begin_turn()

    def steer(self, side: int) -> None:
        """The keyboard's cursor takes a step, and the selected unit's order follows it."""
        cell = neighbours(self.cursor)[side]
        if length(*cell) > self.contest.rules.radius:
            raise Refusal("That is outside the province.")
        self.cursor = cell
        if self.selected:
            self.contest.command(self.selected, cell)

    def press_centre(self) -> None:
        self.click(self.cursor)

    def ask_hint(self) -> None:
        """Asking again follows it."""
        if self.hint:
            self.send(self.hint)
        else:
            self.hint = self.contest.hint(self._unit)

    @property
    def _unit(self) -> Cell:
        if not self.selected:
            raise Refusal("First select one of your units.")
        return self.selected
