"""One game, turn by turn and recorded, through the same kernels that training loops over."""

import functools
import itertools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ai.bagging import VOTE_BITS
from ai.brains import Brain, Layered
from ai.cancellation import check
from ai.compiled import Array
from ai.graph import signals_of
from ai.mlp import SIGNAL_BITS, hidden_activations, output_activations
from ai.settings import Voting
from game.worlds.hexes.grid import ACTIONS, Cell
from game.worlds.legion.position import Position, make_team
from game.worlds.legion.replay import Replay, Turn, replay_of, units_at
from game.worlds.legion.sensor_sets import make_sensors, reading_views
from game.worlds.legion.sensors import VIEWS
from game.worlds.legion.settings import Rules
from game.worlds.legion.teams import GraphTeam, MlpTeam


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
        self.rules, self.voting, self.brain = rules, voting, brain
        self._key = int(key)
        self._position = Position(rules, self._key)
        self._teams = {voting: make_team(rules, voting, brain)}
        self._paper_sensors = make_sensors(rules, "paper")
        self.cities, self.legions = self._position.cities, self._position.legions
        self.turns: list[Turn] = []
        self.votings: list[Voting] = []  # by turn
        self.play_to(1)

    @property
    def length(self) -> int:
        return self.rules.turns

    @property
    def tick(self) -> int:
        """The turns played so far."""
        return len(self.turns)

    def play_to(self, count: int) -> None:
        position = self._position
        for turn in range(len(self.turns), min(count, self.rules.turns)):
            check()
            arrival = position.arrive(turn)
            pillage = position.play_turn(self._teams[self.voting], turn)
            self.turns.append(Turn(arrival, position.legions, position.warbands, pillage))
            self.votings.append(self.voting)

    def revise(self, rules: Rules, voting: Voting, turn: int) -> None:
        """Play on from the start of `turn` with another voting. Later turns are forgotten."""
        assert rules == self.rules
        self.play_to(turn)
        if voting == self.voting and set(self.votings[turn:]) <= {voting}:
            return
        self.voting = voting
        if voting not in self._teams:
            self._teams[voting] = make_team(self.rules, voting, self.brain)
        del self.turns[turn:], self.votings[turn:]
        self._position.place(*self._start_of(turn))

    def prepare_decisions(self) -> None:
        """Compile what `decision` needs. Another thread may do this while the game plays."""
        team = make_team(self.rules, self.voting, self.brain)
        position = Position(self.rules, self._key)
        position.decide(team, 0, 0)
        position.observe(self._paper_sensors, 0)

    def decision(self, turn: int, legion: int) -> Decision:
        """Take one decision of a network again, to look inside it."""
        self.play_to(turn + 1)
        legions, warbands = self._start_of(turn)
        moved, arrival = self.turns[turn].legions[:legion], self.turns[turn].arrival
        alive = [cell for cell in [*warbands, arrival] if cell and cell not in moved]
        voting = self.votings[turn]
        team, views = self._teams[voting], VIEWS.voters(voting)
        self._position.place(moved + legions[legion:], alive)
        action = self._position.decide(team, turn, legion)
        sensors = self._position.observe(self._paper_sensors, legion)
        self._position.place(*self._start_of(len(self.turns)))
        if isinstance(team, MlpTeam):
            assert isinstance(self.brain, Layered)
            outputs = output_activations(team.network, team.continuous)[:, :ACTIONS]
            readings = reading_views(self.brain.sensors).sensors[views]
            layers = [
                np.ones((len(views), 1)),
                team.network.inputs[readings] / (1 << SIGNAL_BITS),
                hidden_activations(team.network, self.brain.units),
                np.take_along_axis(outputs, VIEWS.actions[views], axis=1),
            ]
            signals = np.hstack(layers)
        else:
            assert isinstance(team, GraphTeam)
            outputs = team.network.ballots[:, :ACTIONS] / (1 << VOTE_BITS)
            signals = signals_of(team.network, 0)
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
        return replay_of(self.rules, self.cities, self.legions, self.turns)

    def recording(self) -> Callable[[], Replay]:
        """A function that plays this game again to its end, apart from this object."""
        votings = [*self.votings, self.voting]
        return functools.partial(_play_again, self.rules, votings, self.brain, self._key)

    def _start_of(self, turn: int) -> tuple[list[Cell], list[Cell]]:
        return units_at(self.legions, self.turns, turn)


def _play_again(rules: Rules, votings: list[Voting], brain: Brain, key: int) -> Replay:
    match = Match(rules, votings[0], brain, key)
    for turn, (before, voting) in enumerate(itertools.pairwise(votings), 1):
        if voting != before:
            match.revise(rules, voting, turn)
    return match.replay()
