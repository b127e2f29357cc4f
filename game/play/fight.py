"""A battle in a person's hands: their moves and marches, what threatens, and the enemy's turns."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from ai.settings import Voting
from game.play.battles import ADVISER, BattleSave, Move, Outcome
from game.play.marches import route
from game.play.recap import Recap, legions_in_words, recap_of
from game.play.threats import Rout, possible_routs
from game.refusal import Refusal
from game.storage.agents import open_built_in
from game.training.evaluation import game_keys
from game.worlds.battle.match import boards_of_turn
from game.worlds.battle.position import Commander, Position, make_commander
from game.worlds.battle.replay import Board, Replay
from game.worlds.battle.settings import RED, SIDE_NAMES
from game.worlds.hexes.grid import STAY, Cell, distance, length, neighbours
from game.worlds.hexes.maps import open_cells

_ALERT = 2  # steps from an enemy, within which a march halts
_VERDICTS: dict[float, Any] = {1: "won", 0.5: "tied", 0: "lost"}


class Fight:
    """`boards` has the position after each step so far, those of the turn under way included."""

    def __init__(self, save: BattleSave) -> None:
        self.save, self.battle = save, save.challenge
        self.rules = self.battle.rules
        key = self.key = int(game_keys(save.seed, 1)[0])
        self._position = Position(self.rules, key)
        self._thinking = Position(self.rules, key)  # the enemy's thread has this one
        self.map = self._position.map
        self.land = frozenset(open_cells(self.rules.radius, self.map.mountains))
        self.boards = [self._position.board()]
        self._enemies: dict[Voting, Commander] = {}
        adviser = open_built_in(ADVISER)
        self._adviser = make_commander(self.rules, adviser.voting, adviser.network)
        # Compile now, on the thread that makes the fight, so that no hint or turn waits for it.
        self._position.decide(self._adviser, 0)
        if save.voting.lookahead:
            planner = make_commander(self.rules, Voting(lookahead=1), adviser.network)
            self._position.decide(planner, 0)
        self._halted: list[int] = []  # the numbers of legions whose march has just halted
        self.beginnings = [0]  # by turn: which of the boards it began with
        for moves in save.played:
            self._close_turn(moves)
        self._replay_moves(save.moves)
        for side, legion, goal in save.marches:
            if legion >= self.rules.legions or goal not in self.land:
                raise Refusal(f"that game is damaged: a march of {SIDE_NAMES[side]} leads nowhere")
        self._judge()

    @property
    def board(self) -> Board:
        return self.boards[-1]

    @property
    def side(self) -> int:
        return self.board.side

    @property
    def is_over(self) -> bool:
        return self.board.turn == self.rules.turns

    @property
    def is_persons_turn(self) -> bool:
        return self.side in self.battle.sides and not self.is_over

    @property
    def own_cells(self) -> Sequence[Cell | None]:
        """By legion, of the side to move."""
        return self.board.legions[self.side]

    @property
    def moves_left(self) -> int:
        """By the rule for Red's first turn."""
        self._position.load(self.board)
        return self._position.movers - len(self.save.moves)

    @property
    def ready(self) -> list[int]:
        """The legions that may still move."""
        moved = {legion for legion, _ in self.save.moves}
        present = [legion for legion, cell in enumerate(self.own_cells) if cell]
        return [legion for legion in present if legion not in moved] if self.moves_left else []

    @property
    def marches(self) -> dict[int, Cell]:
        """The goals of the side to move."""
        marches = self.save.marches
        return {legion: goal for side, legion, goal in marches if side == self.side}

    def name_of(self, side: int) -> str:
        if self.battle.side == "both":
            return SIDE_NAMES[side]
        return "You" if side in self.battle.sides else self.battle.title

    def destinations(self, legion: int) -> list[Cell]:
        self._position.load(self.board)
        here = self._cell_of(legion)
        return [neighbours(here)[a] for a in self._position.allowed(legion) if a != STAY]

    def routs(self) -> dict[Cell, list[Rout]]:
        """Of enemies, in what is left of this turn."""
        cells = self.own_cells
        free = {cell for legion in self.ready if (cell := cells[legion])}
        spent = {cell for cell in cells if cell} - free
        victims = {cell for cell in self.board.legions[1 - self.side] if cell}
        found = possible_routs(free, spent, victims, self.land)
        if self.moves_left > 1:
            return found
        at_once = {
            victim: [rout for rout in routs if distance(rout.helper, victim) == 1]
            for victim, routs in found.items()
        }
        return {victim: routs for victim, routs in at_once.items() if routs}

    def threats(self, move: tuple[int, Cell] | None = None) -> dict[Cell, list[Rout]]:
        """What the enemy could rout next turn, if this one ended now, or after a further move."""
        position = self._position
        position.load(self.board)
        if move:
            position.move(move[0], neighbours(self._cell_of(move[0])).index(move[1]))
        position.end_turn()
        if position.is_over:
            return {}
        theirs, ours = (
            {cell for cell in position.board().legions[side] if cell}
            for side in (1 - self.side, self.side)
        )
        return possible_routs(theirs, set(), ours, self.land)

    def forecast(self) -> tuple[dict[Cell, Cell], tuple[Cell, ...]]:
        """Where warbands will step and arrive, if no legion moves any more in this round."""
        position = self._position
        position.load(self.board)
        for _ in range(2 - self.side):
            position.end_turn()
        now, then = self.board.warbands, position.board().warbands
        return dict(zip(now, then, strict=False)), () if position.is_over else then[len(now) :]

    def recap(self) -> Recap:
        boards = self.boards[: self._begun]
        own = [index for index, board in enumerate(boards[:-1]) if board.side == self.side]
        recap = recap_of(boards[own[-1] if own else 0 :], self.side)
        if self._halted:
            recap.sentences.append(
                f"The enemy is near, so {legions_in_words(self._halted)} halted."
            )
        return recap

    def route(self, legion: int, goal: Cell) -> list[Cell]:
        taken = {cell for cells in self.board.legions for cell in cells if cell}
        here = self.own_cells[legion]
        return route(here, goal, self.land, taken) if here else []

    def command(self, legion: int, cell: Cell) -> None:
        """Step to a cell, or set out on a march to it."""
        here = self._cell_of(legion)
        self.check_ready(legion)
        if cell not in self.land:
            is_outside = length(*cell) > self.rules.radius
            raise Refusal(
                "That is outside the province." if is_outside else "Nothing can go there."
            )
        if distance(here, cell) > 1:
            self._set_goal(legion, cell)
            self._march(legion, cell)
        elif cell in self.destinations(legion):
            self._set_goal(legion, None)
            self._step(legion, cell)
        elif cell in self.own_cells:
            raise Refusal("Another of your legions stands there. Move that one first.")
        else:
            raise Refusal("Two beat one. First bring a second legion next to that enemy.")

    def check_ready(self, legion: int) -> None:
        self._cell_of(legion)
        if legion not in self.ready:
            count = len(self.save.moves)
            short = f"Red moves first, so only {count} legions may move in its first turn."
            raise Refusal("That legion has moved." if self.moves_left else short)

    def halt(self, legion: int) -> None:
        self._set_goal(legion, None)

    def take_back(self, legion: int) -> None:
        """Later moves that needed this one are taken back too."""
        self._set_goal(legion, None)
        moves = [move for move in self.save.moves if move[0] != legion]
        self._replay_moves([])
        for other, action in moves:
            if (cell := neighbours(self._cell_of(other))[action]) in self.destinations(other):
                self._step(other, cell)

    def hint(self, legion: int) -> Cell:
        """Where the strongest network would take a legion."""
        self.save.assisted = True
        self._position.load(self.board)
        here = self._cell_of(legion)
        return [*neighbours(here), here][self._position.decide(self._adviser, legion)]

    def switch_voting(self, voting: Voting) -> None:
        self.save.voting = voting
        self.save.assisted = True

    def end_turn(self, moves: list[Move] | None = None) -> None:
        """The person's turn, or with the moves that `think` gave, the enemy's."""
        if moves is None:
            self._march_on()
            moves = self.save.moves
        self._close_turn(moves)
        self.save.played.append(moves)
        self.save.moves = []
        self._judge()
        if self.is_persons_turn:
            self._review_marches()

    def think(self) -> list[Move]:
        """The enemy's moves. Another thread may ask, while nothing else changes the fight."""
        voting = self.save.voting
        if voting not in self._enemies:
            self._enemies[voting] = make_commander(self.rules, voting, self.save.opponent.network)
        before = self.board.legions[self.side]
        self._thinking.load(self.board)
        moves = list(self._thinking.play_turn(self._enemies[voting]))
        after = self._thinking.board().legions[self.side]
        return [(legion, action) for legion, action in moves if after[legion] != before[legion]]

    def replay(self) -> Replay:
        steps = itertools.pairwise(self.boards)
        rounds = itertools.groupby(steps, lambda step: step[0].turn)
        turns = [[after for _, after in steps] for _, steps in rounds]
        names = self.name_of(RED), self.name_of(1 - RED)
        return Replay(map=self.map, names=names, start=self.boards[0], turns=turns)

    @property
    def _begun(self) -> int:
        """How many boards there were as this turn began."""
        return self.beginnings[-1] + 1

    def _cell_of(self, legion: int) -> Cell:
        if not (cell := self.own_cells[legion]):
            raise Refusal("That legion is routed, and not yet back.")
        return cell

    def _set_goal(self, legion: int, goal: Cell | None) -> None:
        marches = [march for march in self.save.marches if march[:2] != (self.side, legion)]
        self.save.marches = marches + ([(self.board.side, legion, goal)] if goal else [])

    def _march(self, legion: int, goal: Cell) -> None:
        """One step. A march waits while a legion is in its way, and routs nobody."""
        for step in self.route(legion, goal)[:1]:
            if not any(step in cells for cells in self.board.legions):
                self._step(legion, step)

    def _march_on(self) -> None:
        """As a turn ends, for each legion that has not moved."""
        for legion, goal in sorted(self.marches.items()):
            if legion in self.ready:
                self._march(legion, goal)

    def _review_marches(self) -> None:
        """As a turn begins. A march ends at its goal, near an enemy, and by a rout."""
        enemies = [cell for cell in self.board.legions[1 - self.side] if cell]
        self._halted = []
        for legion, goal in self.marches.items():
            here = self.own_cells[legion]
            if here in (None, goal):
                self._set_goal(legion, None)
            elif here and any(distance(here, enemy) <= _ALERT for enemy in enemies):
                self._set_goal(legion, None)
                self._halted.append(legion + 1)

    def _step(self, legion: int, cell: Cell) -> None:
        move = legion, neighbours(self._cell_of(legion)).index(cell)
        self._replay_moves([*self.save.moves, move])

    def _replay_moves(self, moves: list[Move]) -> None:
        """Those of the turn under way."""
        del self.boards[self._begun :]
        self.boards += [self._position.board() for _ in self._made(moves)]
        self.save.moves = moves

    def _close_turn(self, moves: list[Move]) -> None:
        del self.boards[self._begun :]
        self._position.load(self.board)
        self.boards += boards_of_turn(self._position, self._made(moves))
        self.beginnings.append(len(self.boards) - 1)

    def _made(self, moves: list[Move]) -> Iterator[Move]:
        """Makes them one by one, from the start of the turn."""
        position = self._position
        position.load(self.boards[self._begun - 1])
        legions = {legion for legion, _ in moves}
        fits = len(moves) == len(legions) <= (0 if position.is_over else position.movers)
        for legion, action in moves:
            is_known = fits and legion < self.rules.legions and action != STAY
            if not (is_known and action in position.allowed(legion)):
                raise Refusal("that game is damaged: it has a move that the rules do not allow")
            position.move(legion, action)
            yield legion, action

    def _judge(self) -> None:
        if self.is_over:
            board, side = self.board, self.battle.sides[0]
            verdict = _VERDICTS[board.share(side)]
            self.save.result = Outcome(verdict, board.points[side], board.points[1 - side])
