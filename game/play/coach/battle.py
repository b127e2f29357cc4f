"""The coach of Battle."""

import functools
from collections.abc import Callable

import numpy as np
from msgspec import structs

from ai.compiled import Array
from ai.rng import fold_in
from ai.settings import Voting
from game.play.battles import ADVISER, BattleSave, Move
from game.play.coach.lessons import Lesson, Step, reason
from game.play.fight import Fight
from game.play.threats import possible_routs
from game.storage.agents import open_built_in
from game.worlds.battle.lookahead import Planner, improve, try_moves
from game.worlds.battle.position import Position, make_commander
from game.worlds.battle.replay import Board
from game.worlds.hexes.futures import clearly_best
from game.worlds.hexes.grid import STAY, action_between, after

_FUTURES = 12
_LEAST_COST = 0.5  # points


class BattleCoach:
    """It changes a legion's move only where look-ahead finds a clearly better one."""

    def __init__(self, fight: Fight) -> None:
        self._fight, self._position = fight, Position(fight.rules, fight.key)
        network = open_built_in(ADVISER).network
        planner = make_commander(fight.rules, Voting(lookahead=_FUTURES), network)
        assert isinstance(planner, Planner)
        self._planner = planner
        self._position.decide(planner, 0)  # to compile it on the thread that opens the game

    def question(self, turn: int) -> Callable[[], Lesson | None]:
        fight = self._fight
        board = fight.boards[fight.beginnings[turn]]
        if board.side not in fight.battle.sides:
            return lambda: None
        return functools.partial(self._judge, turn, board, list(fight.save.played[turn]))

    def retry(self, lesson: Lesson) -> BattleSave:
        save = self._fight.save
        moves = [(n, action_between(start, end)) for n, start, end in lesson.better if start != end]
        played = save.played[: lesson.turn]
        return structs.replace(
            save,
            played=played,
            moves=moves,
            marches=[],
            assisted=save.assisted or not save.mission,
            result=None,
        )

    def _judge(self, turn: int, board: Board, made: list[Move]) -> Lesson | None:
        better = self._improved(board, dict(made))
        leads = np.array([self._leads(turn, board, moves) for moves in (made, better)])
        cost = float(np.mean(leads[1] - leads[0]))
        if cost < _LEAST_COST or not clearly_best(-leads, 1):
            return None
        why = reason(self._merits(board, made), self._merits(board, better))
        return Lesson(turn, cost, _steps(board, made), _steps(board, better), why)

    def _merits(self, board: Board, moves: list[Move]) -> dict[str, int]:
        self._make(board, moves)
        now, side = self._position.board(), board.side
        ours, theirs = ({cell for cell in now.legions[each] if cell} for each in (side, 1 - side))
        return {
            "routs an enemy": -len(theirs),
            "saves a legion from a rout": -len(
                possible_routs(theirs, set(), ours, self._fight.land)
            ),
            "takes a city": now.owners.count(side),
            "slays a warband": -len(now.warbands),
        }

    def _make(self, board: Board, moves: list[Move]) -> None:
        self._position.load(board)
        for move in moves:
            self._position.move(*move)

    def _improved(self, board: Board, made: dict[int, int]) -> list[Move]:
        position, planner, better = self._position, self._planner, []
        position.load(board)
        for legion in position.in_order():
            usual = position.decide(planner.army, legion)  # which ranks the moves
            if (own := made.get(legion, STAY)) in position.allowed(legion):
                usual = own
            action = improve(planner, position.field, position.game, position.key, legion, usual)
            position.move(legion, action)
            better.append((legion, action))
        return better

    def _leads(self, turn: int, board: Board, moves: list[Move]) -> Array:
        """In other futures than those that chose the better move, since they flatter it."""
        position = self._position
        self._make(board, moves)
        last, stay = position.rules.legions - 1, np.array([STAY])  # which ends the turn
        dream = fold_in(turn, 0)
        leads: Array = try_moves(self._planner, position.field, position.game, dream, last, stay)[0]
        return leads


def _steps(board: Board, moves: list[Move]) -> list[Step]:
    """Of all the side's legions, the movers first."""
    cells = board.legions[board.side]
    actions = dict(moves) | {n: STAY for n in range(len(cells)) if n not in dict(moves)}
    return [Step(n, cell, after(cell, act)) for n, act in actions.items() if (cell := cells[n])]
