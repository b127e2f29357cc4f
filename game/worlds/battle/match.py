"""One battle, move by move and recorded. The agent is Red, and the rules' opponent is Blue."""

import functools
from collections.abc import Callable, Iterable
from dataclasses import replace

from msgspec import structs

from ai.brains import Brain, Network, Script
from ai.cancellation import check
from ai.settings import Voting
from game.worlds import world
from game.worlds.battle.armies import MLP, make_army
from game.worlds.battle.lookahead import Planner
from game.worlds.battle.position import Commander, Position, make_commander
from game.worlds.battle.replay import Board, Replay
from game.worlds.battle.sensors import reading_views
from game.worlds.battle.settings import RED, Rules
from game.worlds.hexes.decisions import Decision, last_decision
from game.worlds.hexes.grid import action_between, distance


def boards_of_turn(position: Position, moves: Iterable[object]) -> list[Board]:
    """After each of these moves that changes the position, and after the end of the turn."""
    boards = [position.board()]
    for _ in moves:
        if (board := position.board()) != boards[-1]:
            boards.append(board)
    position.end_turn()
    return [*boards[1:], position.board()]


class Match:
    """Has a replay's fields, but plays its rounds only as they are asked for."""

    def __init__(self, rules: Rules, voting: Voting, brain: Brain, key: int) -> None:
        self.rules, self.voting, self.brain = rules, voting, brain
        self._position = Position(rules, key)
        self.map, self.start = self._position.map, self._position.board()
        self.names = "Red", rules.opponent.name
        self._red = {voting: make_commander(rules, voting, brain)}
        self._blue = make_commander(rules, rules.opponent.voting, rules.opponent.network)
        self.turns: list[list[Board]] = []
        self.votings: list[Voting] = []  # Red's, by round
        self.play_to(1)

    @property
    def length(self) -> int:
        return self.rules.turns

    @property
    def tick(self) -> int:
        """The rounds played so far."""
        return len(self.turns)

    def play_to(self, count: int) -> None:
        position = self._position
        for _ in range(len(self.turns), min(count, self.rules.turns)):
            check()
            position.load(self._start_of(len(self.turns)))
            boards = boards_of_turn(position, position.play_turn(self._red[self.voting]))
            self.turns.append(boards + boards_of_turn(position, position.play_turn(self._blue)))
            self.votings.append(self.voting)

    def revise(self, rules: Rules, voting: Voting, turn: int) -> None:
        """Play on from the start of a round with another voting. Later rounds are forgotten."""
        assert rules == self.rules
        self.play_to(turn)
        if voting != self.voting or not set(self.votings[turn:]) <= {voting}:
            self.voting = voting
            if voting not in self._red:
                self._red[voting] = make_commander(rules, voting, self.brain)
            del self.turns[turn:], self.votings[turn:]

    def brain_of(self, side: int) -> Brain:
        return self.brain if side == RED else self.rules.opponent.network

    def decision(self, turn: int, side: int, legion: int) -> Decision | None:
        """A network's decision, taken again. A legion that may not move has none."""
        self.play_to(turn + 1)
        own = self._boards_of(turn, side)
        # Legions move by number, so this one decides on the last board where none from it on has.
        unmoved = own[0].legions[side][legion:]
        board = [board for board in own if board.legions[side][legion:] == unmoved][-1]
        return self._decision_on(board, legion)

    def _boards_of(self, turn: int, side: int) -> list[Board]:
        boards = self._start_of(turn), *self.turns[turn][:-1]
        return [board for board in boards if board.side == side]

    def _decision_on(self, board: Board, legion: int) -> Decision | None:
        side, position = board.side, self._position
        brain = self.brain_of(side)
        voting = self.votings[board.turn] if side == RED else self.rules.opponent.voting
        position.load(board)
        if isinstance(brain, Script) or not self._may_move(board, legion):
            return None
        army = make_army(voting, brain)
        action = position.decide(army, legion)
        network = army.network if army.kind == MLP else army.graph
        views = reading_views(brain.sensors)
        sensors = army.network.inputs[army.order]
        decision = last_decision(network, brain.units, views, voting, army.totals, action, sensors)
        commander: Commander = self._red[voting] if side == RED else self._blue
        if isinstance(commander, Planner):
            move = position.decide(commander, legion)
            return replace(decision, move=move, costs=commander.leads.copy())
        return decision

    def replay(self) -> Replay:
        self.play_to(self.rules.turns)
        return Replay(map=self.map, names=self.names, start=self.start, turns=list(self.turns))

    def recording(self) -> Callable[[], world.Replay]:
        """A function that plays this game again to its end, apart from this object."""
        votings = [*self.votings, self.voting]
        start = functools.partial(Match, self.rules, brain=self.brain, key=self._position.key)
        return functools.partial(world.played_again, start, votings)

    def _may_move(self, board: Board, legion: int) -> bool:
        return legion in self._position.in_order()

    def _start_of(self, turn: int) -> Board:
        return self.turns[turn - 1][-1] if turn else self.start


class Review(Match):
    """A recorded battle, with an army that says how it would have decided for either side."""

    def __init__(self, replay: Replay, voting: Voting, brain: Network) -> None:
        rules = Rules(replay.length, replay.map, world.Opponent(brain, voting))
        super().__init__(rules, voting, brain, 0)
        self.names, self.start, self.turns = replay.names, replay.start, list(replay.turns)
        self.votings = [voting] * replay.length

    def decision(self, turn: int, side: int, legion: int) -> Decision | None:
        """People move their legions in any order."""
        own = self._boards_of(turn, side)
        if not own:
            return None
        start, end = own[0].legions[side][legion], own[-1].legions[side][legion]
        board = [board for board in own if board.legions[side][legion] == start][-1]
        decision = self._decision_on(structs.replace(board, turn=turn), legion)
        if not (decision and start and end and distance(start, end) <= 1):
            return None
        return replace(decision, move=action_between(start, end), is_advice=True)

    def _may_move(self, board: Board, legion: int) -> bool:
        return board.legions[board.side][legion] is not None
