"""A team as a function of one legion's observation."""

from typing import Any

import numpy as np
from msgspec.structs import replace

from ai.brains import Brain, Script
from ai.compiled import exposed
from ai.mlp import SIGNAL_BITS
from ai.rng import fold_in
from ai.settings import Voting
from ai.task import Info
from game.worlds.hexes.grid import STAY
from game.worlds.hexes.maps import Map
from game.worlds.legion import teams
from game.worlds.legion.position import Position, ProgramTeam, make_team
from game.worlds.legion.sensors import MAX_SLICE
from game.worlds.legion.settings import Rules
from game.worlds.legion.start import TIE_DRAWS

_Sensing = teams.MlpTeam | teams.GraphTeam | ProgramTeam
_vote_by_mlp, _vote_by_graph = exposed(teams.vote_by_mlp), exposed(teams.vote_by_graph)


class LegionPolicy:
    """With an observation of other sensors than its own, it senses `info["board"]` itself."""

    def __init__(self, rules: Rules, voting: Voting, brain: Brain) -> None:
        self._rules, self._voting, self._brain = rules, voting, brain
        self._team = make_team(rules, voting, brain)

    def reset(self) -> None:
        if isinstance(self._team, ProgramTeam):
            self._team.program.reset()

    def __call__(self, observation: Any, info: Info | None = None) -> int:
        team, info = self._team, info or {}
        if isinstance(team, teams.GivenAction):
            return STAY
        if isinstance(team, _Sensing) and np.shape(observation) == team.sensors.order.shape:
            return self._act_on(team, np.asarray(observation, np.float32), info)
        if "board" in info:
            return self._act_on_board(info)
        if isinstance(self._brain, Script) or self._voting.lookahead:
            raise ValueError("this agent reads the whole position, so it needs info['board']")
        raise ValueError(
            f"this agent needs its {self._brain.inputs} {self._brain.sensors} sensors, "
            "or else info['board']"
        )

    def _act_on(self, team: _Sensing, observation: Any, info: Info) -> int:
        if isinstance(team, ProgramTeam):
            return team.program(observation, info)
        if not 0 <= observation.min() <= observation.max() <= MAX_SLICE:
            raise ValueError(f"a sensor reads from 0 to {MAX_SLICE}")
        ties = fold_in(fold_in(info.get("game", 0), TIE_DRAWS), info.get("turn", 0))
        if isinstance(team, teams.GraphTeam):
            team.observation[:] = observation
            return _vote_by_graph(team, info.get("legion", 0), ties)
        team.network.inputs[team.sensors.order] = np.rint(observation * (1 << SIGNAL_BITS))
        return _vote_by_mlp(team, info.get("legion", 0), ties)

    def _act_on_board(self, info: Info) -> int:
        board = info["board"]
        cities, legions, warbands = (
            [(q, r) for q, r in board[kind]] for kind in ("cities", "legions", "warbands")
        )
        sizes = {"radius": board["radius"], "cities": len(cities), "legions": len(legions)}
        mountains = tuple((q, r) for q, r in board.get("mountains", ()))
        drawn = Map(mountains=mountains) if mountains else None
        rules = replace(self._rules, **sizes, turns=board["turns"], map=drawn)
        on_map, units = set(rules.land), legions + warbands
        placed = all(len(on_map.intersection(cells)) == len(cells) for cells in (cities, units))
        if not placed or board["legion"] not in range(len(legions)):
            raise ValueError("info['board'] has a cell twice, or off the map, or no such legion")
        if rules != self._rules:
            self._rules, self._team = rules, make_team(rules, self._voting, self._brain)
        position = Position(rules, int(info.get("game", 0)))
        position.move_cities(cities)
        position.place(legions, warbands)
        return position.decide(self._team, int(board["turn"]), int(board["legion"]))
