"""A game's position, in cells, to be moved from Python by the kernels that training uses."""

from collections.abc import Mapping, Sequence

import numpy as np

from ai.compiled import Array, exposed
from game.worlds.hexes.grid import SENSORS, Cell, cells_within
from game.worlds.legion import rules, scripted, sensors
from game.worlds.legion import turn as play
from game.worlds.legion.board import NOWHERE, Game, Province, make_game, make_province, to_squares
from game.worlds.legion.settings import Rules
from game.worlds.legion.stepping import observe
from game.worlds.legion.teams import Team

_enter, _move_legion = exposed(rules.enter), exposed(rules.move_legion)
_rank_directions, _step_warbands = exposed(rules.rank_directions), exposed(rules.step_warbands)
_arrive, _play_moves = exposed(rules.arrive), exposed(play.play_moves)
_march = exposed(scripted.march)


class Position:
    def __init__(self, settings: Rules, key: int, game: Game | None = None) -> None:
        """The start of the key's game, unless a `game` is given that is under way."""
        self._province, self._key = make_province(settings), key
        self._game = game or make_game(settings)
        squares = self._province.squares.tolist()
        self._cell_of = dict(zip(squares, cells_within(settings.radius), strict=True))
        if not game:
            rules.set_up(self._province, self._game, key)
        self.cities = self._cells(self._game.cities)

    @property
    def records(self) -> tuple[Province, Game]:
        return self._province, self._game

    @property
    def legions(self) -> list[Cell]:
        return self._cells(self._game.legions)

    @property
    def warbands(self) -> list[Cell]:
        return self._cells(self._game.warbands[: self._game.warband_count[0]])

    def found(self, cities: Sequence[Cell]) -> None:
        """Move the cities. It takes effect when the units are next placed."""
        self.cities, self._game.cities[:] = list(cities), to_squares(self._province, cities)

    def sense(self, legion: int) -> Array:
        """The paper's 39 sensors."""
        readings, values = np.zeros(sensors.READINGS, np.int16), np.zeros(SENSORS, np.float32)
        observe(self._province, self._game, readings, values, legion)
        return values

    def place(self, legions: Sequence[Cell], warbands: Sequence[Cell]) -> None:
        self._game.legions[:] = to_squares(self._province, legions)
        self._game.warbands[: len(warbands)] = to_squares(self._province, warbands)
        self._game.warband_count[0] = len(warbands)
        rules.arrange(self._province, self._game)

    def arrive(self, turn: int) -> Cell | None:
        square = _arrive(self._province, self._game, self._key, turn)
        return None if square == NOWHERE else self._cell_of[square]

    def enter(self, cell: Cell) -> None:
        """A warband arrives on this free cell."""
        _enter(self._province, self._game, self._square(cell))

    def decide(self, team: Team, turn: int, legion: int) -> int:
        return play.decide(self._province, self._game, team, self._key, turn, legion)

    def march(self, legion: int, goal: Cell) -> int:
        """The action that takes a legion toward a cell."""
        here = int(self._game.legions[legion])
        return _march(self._province, self._game, here, self._square(goal))

    def move_legion(self, legion: int, action: int) -> None:
        _move_legion(self._province, self._game, legion, action)

    def move_warbands(self, choices: Mapping[Cell, Sequence[Cell]]) -> int:
        """Some may be given their two choices of cell. Returns the turn's pillage."""
        game = self._game
        _rank_directions(self._province, game)
        for here, cells in choices.items():
            square, both = self._square(here), to_squares(self._province, cells)
            game.first_choices[square], game.second_choices[square] = both
        game.formation[0] += 1  # or the next warband there would follow these orders
        return _step_warbands(self._province, game)

    def play_moves(self, team: Team, turn: int) -> int:
        return _play_moves(self._province, self._game, team, self._key, turn)

    def _square(self, cell: Cell) -> int:
        return int(to_squares(self._province, [cell])[0])

    def _cells(self, squares: Array) -> list[Cell]:
        return [self._cell_of[square] for square in squares.tolist()]
