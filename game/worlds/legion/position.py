"""A game's position, in cells, to be moved from Python by the kernels that training uses."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ai.brains import Brain, Script
from ai.compiled import Array, Bound, exposed, kernel
from ai.settings import Voting
from game.worlds.hexes.grid import ACTIONS, STAY, Cell, distance
from game.worlds.legion import paths, scripted, sensor_sets, start, turn, warbands
from game.worlds.legion.board import (
    Game,
    Province,
    cells_by_square,
    make_game,
    make_province,
    to_squares,
)
from game.worlds.legion.lookahead import Planner, improve, make_planner
from game.worlds.legion.search import WIDTH, Line, best_line
from game.worlds.legion.sensor_sets import SensorSet, make_sensors
from game.worlds.legion.settings import Rules, sensor_names
from game.worlds.legion.teams import GivenAction, Team, make_network_team
from game.worlds.legion.turn import play_turn
from game.worlds.programs import Program, open_program

_arrive, _enter = exposed(warbands.arrive), exposed(warbands.enter)
_decide, _play_turn = exposed(turn.decide), exposed(turn.play_turn)
_march, _observe = exposed(scripted.march), exposed(sensor_sets.observe)
_flood = exposed(paths.flood)


class ProgramTeam(NamedTuple):
    """A user's Python file. A `Position` asks it for each move, so no kernel ever sees it."""

    program: Program
    sensors: SensorSet


def make_team(rules: Rules, voting: Voting, brain: Brain) -> Team:
    team = _plain_team(rules, voting, brain)
    if not voting.lookahead:
        return team
    return make_planner(rules, team, _plain_team(rules, voting, brain), voting.lookahead)


def _plain_team(rules: Rules, voting: Voting, brain: Brain) -> Team:
    if not isinstance(brain, Script):
        return make_network_team(rules, voting, brain)
    if brain.is_file:
        program = open_program(brain)
        program.reset()
        return ProgramTeam(program, make_sensors(rules, program.sensors))
    if brain.name == "idle":
        return GivenAction(STAY)
    return scripted.ScriptedTeam(np.zeros(rules.legions, np.uint32))


class Position:
    def __init__(self, rules: Rules, key: int, game: Game | None = None) -> None:
        """The start of the key's game, unless a `game` is given that is under way."""
        self._rules, self._province = rules, make_province(rules)
        self._cell_of = _cells_of_squares(rules)
        self._cell_table = cells_by_square(rules)
        self._game = game or make_game(rules)
        self._key = key
        self._observer: Bound | None = None  # for the sensors that were last used
        if not game:
            self.restart(key)

    @property
    def records(self) -> tuple[Province, Game]:
        return self._province, self._game

    @property
    def cities(self) -> list[Cell]:
        return self._cells(self._game.cities)

    @property
    def legions(self) -> list[Cell]:
        return self._cells(self._game.legions)

    @property
    def warbands(self) -> list[Cell]:
        return self._cells(self._game.warbands[: self._game.warband_count[0]])

    def restart(self, key: int) -> None:
        self._key = key
        start.set_up(self._province, self._game, key)

    def move_cities(self, cities: Sequence[Cell]) -> None:
        """It takes effect when the units are next placed."""
        self._game.cities[:] = to_squares(self._province, cities)

    def place(self, legions: Sequence[Cell], warbands: Sequence[Cell]) -> None:
        self._game.legions[:] = to_squares(self._province, legions)
        self._game.warbands[: len(warbands)] = to_squares(self._province, warbands)
        self._game.warband_count[0] = len(warbands)
        self._game.order_count[0] = 0
        start.arrange(self._province, self._game)

    def observe(self, sensors: SensorSet, legion: int) -> Array:
        observation = np.zeros(len(sensors.order), np.float32)
        if not self._observer or self._observer.args[0] is not sensors:
            self._observer = Bound(_observe, (sensors, *self.records), later=(0, observation))
        self._observer(legion, observation)
        return observation

    def info(self, turn: int, legion: int, *, board: bool = True) -> dict[str, Any]:
        """What a policy is told beside its observation."""
        info: dict[str, Any] = {"legion": legion, "game": self._key, "turn": turn}
        if board:
            game, cells = self._game, self._cell_table
            info["board"] = {
                "radius": self._rules.radius,
                "turn": turn,
                "turns": self._rules.turns,
                "cities": cells.take(game.cities, 0).tolist(),
                "mountains": [list(cell) for cell in self._rules.mountains],
                "legions": cells.take(game.legions, 0).tolist(),
                "warbands": cells.take(game.warbands[: game.warband_count[0]], 0).tolist(),
                "legion": legion,
            }
        return info

    def arrive(self, turn: int) -> list[Cell]:
        count = self._bringer(self._key, turn)
        end = self._game.warband_count[0]
        return self._cells(self._game.warbands[end - count : end])

    def coming_after(self, turn: int) -> list[list[Cell]]:
        """The next turn's arrivals, which come now, and those of the one after on free land."""
        turns = range(turn + 1, self._rules.turns)
        nearest = [self.arrive(each) for each in turns[:1]]
        return nearest + [self.arrivals_if_free(each) for each in turns[1:2]]

    def arrivals_if_free(self, turn: int) -> list[Cell]:
        """Where a turn's warbands come unless a unit stands there. The position stays as it is."""
        units = self.legions, self.warbands
        self._game.occupant[:], self._game.warband_count[0] = self._province.empty, 0
        arrivals = self.arrive(turn)
        self.place(*units)
        return arrivals

    def enter(self, cell: Cell) -> None:
        """A warband arrives on this free cell."""
        _enter(self._province, self._game, self._square(cell))

    def order_warbands(self, choices: Mapping[Cell, Sequence[Cell]]) -> None:
        """For this turn: the first and second choice of the warbands on some cells."""
        for index, (here, cells) in enumerate(choices.items()):
            self._game.orders[index] = to_squares(self._province, [here, *cells])
        self._game.order_count[0] = len(choices)

    def decide(self, team: Team, turn: int, legion: int) -> int:
        if isinstance(team, ProgramTeam):
            observation, info = self.observe(team.sensors, legion), self.info(turn, legion)
            info["sensors"] = sensor_names(team.program.sensors)
            return team.program.choose(observation, info, ACTIONS)
        if isinstance(team, Planner):
            usual = self.decide(team.team, turn, legion)
            return improve(team, *self.records, self._key, turn, legion, usual)
        return _decide(self._province, self._game, team, self._key, turn, legion)

    def best_line(self, turn: int, given: Sequence[int] = (), width: int = WIDTH) -> Line:
        """From the start of a turn, after its arrival. The search knows the real arrivals."""
        units = self.legions, self.warbands
        line = best_line(*self.records, self._key, turn, given, width)
        self.place(*units)
        return line

    def march(self, legion: int, goal: Cell) -> int:
        """The action that takes a legion toward a cell."""
        here = int(self._game.legions[legion])
        return _march(self._province, self._game, here, self._square(goal))

    def by_distance(self, cells: Sequence[Cell], goal: Cell) -> list[Cell]:
        """These cells, from the nearest to a goal to the farthest, going around mountains."""
        if not self._rules.mountains:
            return sorted(cells, key=lambda cell: distance(cell, goal))
        _flood(self._province, self._game, self._square(goal))
        return sorted(cells, key=lambda cell: self._game.paths[self._square(cell)])

    def play_move(self, legion: int, action: int) -> int:
        """The last legion's move ends the turn, and gives its pillage."""
        return self._mover(legion, action)

    def play_turn(self, team: Team, turn: int) -> int:
        """After its arrival. Returns the pillage."""
        legions = self._rules.legions
        if isinstance(team, ProgramTeam | Planner):
            return sum(self.play_move(n, self.decide(team, turn, n)) for n in range(legions))
        return _play_turn(self._province, self._game, team, self._key, turn, 0, legions)

    # Bound kernels are called without numba's check of their types, which takes longer than they.
    @functools.cached_property
    def _bringer(self) -> Bound:
        return Bound(_arrive, self.records, later=(0, 0))

    @functools.cached_property
    def _mover(self) -> Bound:
        return Bound(_play_move, self.records, later=(0, 0))

    def _square(self, cell: Cell) -> int:
        return int(to_squares(self._province, [cell])[0])

    def _cells(self, squares: Array) -> list[Cell]:
        return list(map(self._cell_of.__getitem__, squares.tolist()))


@kernel
def _play_move(province: Province, game: Game, legion: int, action: int) -> int:
    return play_turn(province, game, GivenAction(action), 0, 0, legion, legion + 1)


@functools.lru_cache(maxsize=8)
def _cells_of_squares(rules: Rules) -> dict[int, Cell]:
    squares = make_province(rules).squares.tolist()
    return dict(zip(squares, rules.land, strict=True))
