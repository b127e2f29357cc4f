"""A battle's position, in cells, to be moved from Python by the kernels that training uses."""

import functools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from msgspec import structs

from ai.brains import Brain, Script
from ai.compiled import Array, Bound, exposed, kernel
from ai.settings import Voting
from game.refusal import Refusal
from game.worlds.battle import start, turn
from game.worlds.battle.armies import Army, choose, make_army, observe
from game.worlds.battle.board import (
    BLOCKED,
    NOBODY,
    POINTS,
    ROUND,
    SIDE,
    WARBAND,
    WARBANDS,
    Field,
    Game,
    make_field,
    make_game,
    squares_of,
)
from game.worlds.battle.lookahead import Planner, improve
from game.worlds.battle.replay import Board
from game.worlds.battle.sensors import sense
from game.worlds.battle.settings import SENSOR_COUNTS, Rules, sensor_names
from game.worlds.battle.turn import allowed_actions
from game.worlds.hexes.grid import ACTIONS, Cell, cells_within
from game.worlds.hexes.maps import Map
from game.worlds.hexes.sights import NOWHERE
from game.worlds.programs import Program, open_program

_move, _allowed, _movers = exposed(turn.move), exposed(allowed_actions), exposed(turn.movers)


class ProgramArmy(NamedTuple):
    """A user's Python file. A `Position` asks it for each move, so no kernel ever sees it."""

    program: Program
    senses: Army
    names: tuple[str, ...]  # of the sensors


Commander = Army | Planner | ProgramArmy


def make_commander(rules: Rules, voting: Voting, brain: Brain) -> Commander:
    if isinstance(brain, Script) and brain.is_file:
        program = open_program(brain)
        program.reset()
        sensors = "near" if program.sensors == "paper" else program.sensors
        if sensors not in SENSOR_COUNTS:
            raise Refusal(
                f'{program.name} asks for sensors that Battle lacks; use "near" or "wide"'
            )
        return ProgramArmy(program, make_senses(sensors), sensor_names(sensors))
    army = make_army(voting, brain)
    if voting.lookahead:
        return Planner(army, voting.lookahead, make_game(rules), np.zeros(ACTIONS))
    return army


def make_senses(sensors: str) -> Army:
    """An army that is only used to observe."""
    return make_army(Voting("none"), Script("idle"), sensors)


class Position:
    def __init__(self, rules: Rules, key: int) -> None:
        """The start of the key's game."""
        self.rules = rules
        self.field, self.game = make_field(rules), make_game(rules)
        self._layout, self._cell_of = squares_of(rules.radius), _cells_of_squares(rules.radius)
        self._move = Bound(_move, (self.field, self.game), later=(0, 0))
        self._allowed = Bound(_allowed, (self.field, self.game), later=(0,))
        self._end_turn = Bound(turn.end_turn, (self.field, self.game), later=(0,))
        self._movers = Bound(_movers, (self.game,), later=())
        self.restart(key)

    def restart(self, key: int) -> None:
        self.key = int(key)
        start.lay_out(self.field, self.game, self.key)
        start.muster(self.field, self.game, self.key)
        self.map = self._drawn()

    @property
    def side(self) -> int:
        return int(self.game.clock[SIDE])

    @property
    def is_over(self) -> bool:
        return bool(self.game.clock[ROUND] >= self.rules.turns)

    @property
    def movers(self) -> int:
        """How many legions may move in this turn."""
        return int(self._movers())

    def in_order(self) -> list[int]:
        """The legions that an army is asked for in this turn."""
        return np.flatnonzero(self.game.legions[self.side, : self.movers]).tolist()

    def board(self) -> Board:
        game = self.game
        fields: Any = (
            *game.clock[:WARBANDS].tolist(),
            tuple(tuple(map(self._cell_of.get, squares)) for squares in game.legions.tolist()),
            tuple(map(tuple, game.away.tolist())),
            tuple(map(self._cell_of.get, game.warbands[: game.clock[WARBANDS]].tolist())),
            tuple(None if owner == NOBODY else owner for owner in game.owners.tolist()),
            tuple(game.tally[:, POINTS].tolist()),
        )
        return Board(*fields)

    def load(self, board: Board) -> None:
        """One of this map. Nothing is checked."""
        game = self.game
        game.clock[:] = board.turn, board.side, len(board.warbands)
        game.occupant[:] = game.ground
        for side, cells in enumerate(board.legions):
            for legion, cell in enumerate(cells):
                square = game.legions[side, legion] = self._square(cell) if cell else NOWHERE
                game.occupant[square] = side if cell else BLOCKED
        for index, cell in enumerate(board.warbands):
            game.warbands[index] = self._square(cell)
            game.occupant[game.warbands[index]] = WARBAND
        game.away[:] = board.away
        game.owners[:] = [NOBODY if owner is None else owner for owner in board.owners]
        game.tally[:, POINTS] = board.points

    def allowed(self, legion: int) -> list[int]:
        bits = self._allowed(legion)
        return [action for action in range(ACTIONS) if bits >> action & 1]

    def move(self, legion: int, action: int) -> None:
        """The action is from 0 to 6, which is not checked."""
        self._move(legion, action)

    def end_turn(self) -> None:
        self._end_turn(self.key)

    def decide(self, commander: Commander, legion: int) -> int:
        if isinstance(commander, ProgramArmy):
            observation = self.observe(commander.senses, legion)
            info = self.info(legion) | {"sensors": commander.names}
            return commander.program.choose(observation, info, ACTIONS)
        if isinstance(commander, Planner):
            usual = self.decide(commander.army, legion)
            return improve(commander, self.field, self.game, self.key, legion, usual)
        return choose(commander, self.field, self.game, legion, self.key)

    def play_turn(self, commander: Commander) -> Iterator[tuple[int, int]]:
        """Gives each legion and its action, once that is made. It does not end the turn."""
        for legion in self.in_order():
            action = self.decide(commander, legion)
            self.move(legion, action)
            yield legion, action

    def observe(self, senses: Army, legion: int) -> Array:
        _observe(senses, self.field, self.game, legion)
        return senses.observation.copy()

    def info(self, legion: int) -> dict[str, Any]:
        """What a policy is told beside its observation."""
        board, drawn, side = self.board(), self.map, self.side
        assert drawn.camps
        owners = {side: "us", 1 - side: "them", None: None}
        mask = np.zeros(ACTIONS, np.int8)
        mask[self.allowed(legion)] = 1
        listed = {
            "radius": drawn.radius,
            "turn": board.turn,
            "turns": self.rules.turns,
            "cities": _listed(drawn.cities),
            "mountains": _listed(drawn.mountains),
            "legions": _listed(board.legions[side]),
            "warbands": _listed(board.warbands),
            "legion": legion,
            "side": side,
            "camp": list(drawn.camps[side]),
            "enemy_camp": list(drawn.camps[1 - side]),
            "gates": _listed(drawn.gates),
            "enemies": _listed(board.legions[1 - side]),
            "owners": [owners[owner] for owner in board.owners],
            "score": board.points[side],
            "enemy_score": board.points[1 - side],
            "away": list(board.away[side]),
            "enemies_away": list(board.away[1 - side]),
        }
        facts = {"legion": legion, "game": self.key, "turn": board.turn, "side": side}
        return facts | {"action_mask": mask, "board": listed}

    def _drawn(self) -> Map:
        """The map, with all that was random filled in."""
        set_up, drawn, game = self.rules.set_up, self.rules.map or Map(), self.game
        raised = self.field.squares[game.ground[self.field.squares] == BLOCKED].tolist()
        return structs.replace(
            drawn,
            radius=set_up.radius,
            cities=tuple(self._cell_of[square] for square in game.cities.tolist()),
            mountains=drawn.mountains + tuple(self._cell_of[square] for square in raised),
            camps=set_up.camps,
            legions=set_up.starts[0],
            enemies=set_up.starts[1],
        )

    def _square(self, cell: Cell) -> int:
        return int(self._layout.of([cell])[0])


@kernel
def _observe(army: Army, field: Field, game: Game, legion: int) -> None:
    allowed = allowed_actions(field, game, legion)
    sense(field, game, legion, allowed, army.wide, army.network.inputs)
    observe(army)


def _listed(cells: Any) -> list[list[int] | None]:
    return [cell and list(cell) for cell in cells]


@functools.cache
def _cells_of_squares(radius: int) -> dict[int, Cell]:
    cells = cells_within(radius)
    return dict(zip(squares_of(radius).of(cells).tolist(), cells, strict=True))
