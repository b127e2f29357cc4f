"""From a brain to a team, and from a team to its scores."""

import numpy as np

from ai.brains import Brain, Graph, Layered
from ai.cancellation import in_stretches
from ai.compiled import Array
from ai.mlp import set_weights
from ai.settings import Voting
from game.worlds.legion.board import make_game, make_province
from game.worlds.legion.scripted import ScriptedTeam
from game.worlds.legion.settings import Rules
from game.worlds.legion.teams import IdleTeam, Team, make_graph_team, make_network_team
from game.worlds.legion.turn import STRETCH, play_games


def make_team(rules: Rules, voting: Voting, brain: Brain) -> Team:
    if isinstance(brain, Layered):
        team = make_network_team(rules, brain, voting)
        set_weights(team.network, np.array(brain.weights, np.float32))
        return team
    if isinstance(brain, Graph):
        return make_graph_team(brain, voting)
    return IdleTeam() if brain.name == "idle" else ScriptedTeam(np.zeros(rules.legions, np.uint32))


class Scorer:
    """Plays one team's games. A thread needs its own."""

    def __init__(self, rules: Rules, voting: Voting, brain: Brain) -> None:
        self._rules, self._game = rules, make_game(rules)
        self._team = make_team(rules, voting, brain)

    def __call__(self, keys: Array) -> Array:
        pillage = np.empty(len(keys), np.int64)
        province = make_province(self._rules)
        for games, first, last in in_stretches(len(keys), self._rules.turns, STRETCH):
            play_games(province, self._game, self._team, keys[games], first, last, pillage[games])
        return self._rules.score(pillage)
