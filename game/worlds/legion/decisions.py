"""Taking one decision of a team again, to look inside it."""

from dataclasses import replace

from ai.brains import Network
from ai.settings import Voting
from game.worlds.hexes.decisions import Decision, last_decision
from game.worlds.legion.lookahead import Planner
from game.worlds.legion.position import Position, make_team
from game.worlds.legion.sensor_sets import make_sensors, reading_views
from game.worlds.legion.settings import Rules
from game.worlds.legion.teams import make_network_team


class Explainer:
    def __init__(self, rules: Rules, voting: Voting, brain: Network) -> None:
        self._voting, self._brain = voting, brain
        self._team = make_network_team(rules, voting, brain)
        self._planner = make_team(rules, voting, brain) if voting.lookahead else None
        self._paper_sensors = make_sensors(rules, "paper")

    def explain(self, position: Position, turn: int, legion: int) -> Decision:
        team, brain = self._team, self._brain
        action = position.decide(team, turn, legion)
        sensors = position.observe(self._paper_sensors, legion)
        readings = reading_views(brain.sensors)
        decision = last_decision(
            team.network, brain.units, readings, self._voting, team.totals, action, sensors
        )
        if isinstance(self._planner, Planner):
            move = position.decide(self._planner, turn, legion)
            return replace(decision, move=move, costs=self._planner.costs.copy())
        return decision
