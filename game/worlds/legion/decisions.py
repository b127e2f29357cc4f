"""One decision of a network, taken apart so that it can be shown."""

from dataclasses import dataclass

import numpy as np

from ai.bagging import VOTE_BITS
from ai.brains import Layered, Network
from ai.compiled import Array
from ai.graph import signals_of
from ai.mlp import SIGNAL_BITS, hidden_activations, output_activations
from ai.settings import Voting
from game.worlds.hexes.grid import ACTIONS
from game.worlds.legion.lookahead import Planner
from game.worlds.legion.position import Position, make_team
from game.worlds.legion.sensor_sets import make_sensors, reading_views
from game.worlds.legion.sensors import VIEWS
from game.worlds.legion.settings import Rules
from game.worlds.legion.teams import MlpTeam, make_network_team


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
    move: int  # which differs from the network's action where look-ahead overrules that
    costs: Array | None  # by action, with look-ahead: the imagined pillage, or NaN


class Explainer:
    def __init__(self, rules: Rules, voting: Voting, brain: Network) -> None:
        self._voting, self._brain = voting, brain
        self._team = make_network_team(rules, voting, brain)
        self._planner = make_team(rules, voting, brain) if voting.lookahead else None
        self._paper_sensors = make_sensors(rules, "paper")

    def explain(self, position: Position, turn: int, legion: int) -> Decision:
        team, views = self._team, VIEWS.voters(self._voting)
        action = move = position.decide(team, turn, legion)
        costs = None
        if isinstance(self._planner, Planner):
            move = position.decide(self._planner, turn, legion)
            costs = self._planner.costs.copy()
        if isinstance(team, MlpTeam):
            assert isinstance(self._brain, Layered)
            outputs = output_activations(team.network, team.continuous)[:, :ACTIONS]
            readings = reading_views(self._brain.sensors).sensors[views]
            layers = [
                np.ones((len(views), 1)),
                team.network.inputs[readings] / (1 << SIGNAL_BITS),
                hidden_activations(team.network, self._brain.units),
                np.take_along_axis(outputs, VIEWS.actions[views], axis=1),
            ]
            signals = np.hstack(layers)
        else:
            outputs = team.network.ballots[:, :ACTIONS] / (1 << VOTE_BITS)
            signals = signals_of(team.network, 0)
        return Decision(
            action=action,
            move=move,
            costs=costs,
            voting=self._voting,
            views=views,
            sensors=position.observe(self._paper_sensors, legion),
            signals=signals,
            outputs=outputs,
            actions=VIEWS.actions[views],
            totals=team.totals[:ACTIONS] / (1 << VOTE_BITS if team.continuous else 1),
        )
