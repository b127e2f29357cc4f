"""One game, turn by turn and recorded, through the same kernels that training loops over."""

from dataclasses import dataclass

import numpy as np

from ai.brains import Brain, Graph, Layered
from ai.compiled import Array
from ai.graph import signals_of
from ai.network import SIGNAL_BITS, hidden_activations, output_activations
from ai.settings import Voting
from ai.voting import VOTE_BITS
from game.legion.board import NOWHERE, make_game, make_province, to_squares
from game.legion.grid import ACTIONS, Cell, cells_within
from game.legion.play import decide, play_moves
from game.legion.replay import Replay, Turn
from game.legion.rules import arrange, arrive, set_up
from game.legion.scoring import make_team
from game.legion.sensors import READING_OF_SENSOR, VIEWS, views_that_vote
from game.legion.settings import Rules


@dataclass(frozen=True, eq=False)
class Decision:
    """Why a legion moves as it does. Arrays by view have a row for each view that voted."""

    action: int
    voting: Voting
    views: list[int]
    sensors: Array
    signals: Array  # [view, node], as a `Graph` numbers its nodes
    outputs: Array  # [view, action]
    actions: Array  # [view, output]: the action that each output unit votes for
    totals: Array  # by action


class Match:
    """Has a replay's fields, but plays its turns only as they are asked for."""

    def __init__(self, rules: Rules, voting: Voting, brain: Brain, key: int) -> None:
        self.rules, self.voting, self.brain, self._key = rules, voting, brain, int(key)
        self._province, self._game = make_province(rules), make_game(rules)
        self._teams = {voting: make_team(rules, voting, brain)}
        squares = self._province.squares.tolist()
        self._cell_of = dict(zip(squares, cells_within(rules.radius), strict=True))
        set_up(self._province, self._game, self._key)
        self.cities, self.legions = self._cells(self._game.cities), self._cells(self._game.legions)
        self.turns: list[Turn] = []
        self.votings: list[Voting] = []  # by turn
        self.play_to(1)

    @property
    def length(self) -> int:
        return self.rules.turns

    def play_to(self, count: int) -> None:
        province, game = self._province, self._game
        for turn in range(len(self.turns), min(count, self.rules.turns)):
            square = arrive(province, game, self._key, turn)
            pillage = play_moves(province, game, self._teams[self.voting], self._key, turn)
            arrival = None if square == NOWHERE else self._cell_of[square]
            warbands = self._cells(game.warbands[: game.warband_count[0]])
            self.turns.append(Turn(arrival, self._cells(game.legions), warbands, pillage))
            self.votings.append(self.voting)

    def revise(self, rules: Rules, voting: Voting, turn: int) -> None:
        """Play on from the start of `turn` with another voting. Later turns are forgotten."""
        assert rules == self.rules
        self.play_to(turn)
        self.voting = voting
        if voting not in self._teams:
            self._teams[voting] = make_team(self.rules, voting, self.brain)
        del self.turns[turn:], self.votings[turn:]
        self._place(*self._start_of(turn))

    def prepare_decisions(self) -> None:
        """Compile what `decision` needs. Another thread may do this while the game plays."""
        team = make_team(self.rules, self.voting, self.brain)
        game = make_game(self.rules)
        set_up(self._province, game, self._key)
        decide(self._province, game, team, self._key, 0, 0)

    def decision(self, turn: int, legion: int) -> Decision:
        """Take one decision of a network again, to look inside it."""
        self.play_to(turn + 1)
        legions, warbands = self._start_of(turn)
        moved, arrival = self.turns[turn].legions[:legion], self.turns[turn].arrival
        alive = [cell for cell in [*warbands, arrival] if cell and cell not in moved]
        voting = self.votings[turn]
        team, views = self._teams[voting], views_that_vote(voting)
        self._place(moved + legions[legion:], alive)
        action = decide(self._province, self._game, team, self._key, turn, legion)
        self._place(*self._start_of(len(self.turns)))
        if isinstance(self.brain, Layered):
            sensors = team.network.inputs[READING_OF_SENSOR] / (1 << SIGNAL_BITS)
            outputs = output_activations(team.network, team.continuous)[:, :ACTIONS]
            layers = [
                np.ones((len(views), 1)),
                sensors[VIEWS.sensors[views]],
                hidden_activations(team.network, self.brain.hidden),
                np.take_along_axis(outputs, VIEWS.actions[views], axis=1),
            ]
            signals = np.hstack(layers)
        else:
            assert isinstance(self.brain, Graph)
            sensors, outputs = (
                team.sensors.copy(),
                team.graphs.ballots[:, :ACTIONS] / (1 << VOTE_BITS),
            )
            signals = signals_of(team.graphs, 0, self.brain)
        return Decision(
            action=action,
            voting=voting,
            views=views,
            sensors=sensors,
            signals=signals,
            outputs=outputs,
            actions=VIEWS.actions[views],
            totals=team.totals[:ACTIONS] / (1 << VOTE_BITS if team.continuous else 1),
        )

    def replay(self) -> Replay:
        self.play_to(self.rules.turns)
        score = self.rules.score(sum(turn.pillage for turn in self.turns))
        return Replay(
            radius=self.rules.radius,
            cities=self.cities,
            legions=self.legions,
            score=score,
            turns=list(self.turns),
        )

    def _start_of(self, turn: int) -> tuple[list[Cell], list[Cell]]:
        if turn == 0:
            return self.legions, []
        return self.turns[turn - 1].legions, self.turns[turn - 1].barbarians

    def _place(self, legions: list[Cell], warbands: list[Cell]) -> None:
        self._game.legions[:] = to_squares(self._province, legions)
        self._game.warbands[: len(warbands)] = to_squares(self._province, warbands)
        self._game.warband_count[0] = len(warbands)
        arrange(self._province, self._game)

    def _cells(self, squares: Array) -> list[Cell]:
        return [self._cell_of[square] for square in squares.tolist()]
