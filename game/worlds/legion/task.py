"""Legion II as a `Task`. An episode's return is minus its pillage."""

import numpy as np
from msgspec.structs import replace

from ai import mlp
from ai.brains import Brain, Layered
from ai.cancellation import in_stretches
from ai.compiled import Array
from ai.settings import Voting
from ai.task import GradientTask, Networks, Results, Spaces, Variants, each_brain, full_length
from game.worlds.hexes.grid import ACTIONS
from game.worlds.legion.board import make_game, make_province
from game.worlds.legion.position import make_team
from game.worlds.legion.rollouts import RolloutPlayer
from game.worlds.legion.sensors import VIEWS
from game.worlds.legion.settings import SENSOR_COUNTS, Rules
from game.worlds.legion.stepping import SteppedGame
from game.worlds.legion.teams import MlpTeam, Team, make_mlp_team
from game.worlds.legion.turn import STRETCH, play_games, play_networks

_ROLLOUT_TURNS = 100  # short games have more openings, where garrisons are learned


class LegionTask(GradientTask):
    symmetry = VIEWS

    def __init__(self, rules: Rules, voting: Voting) -> None:
        self._rules, self.voting = rules, voting
        self.length, self.moves_a_tick = rules.turns, rules.legions
        self.rollout_length = min(rules.turns, _ROLLOUT_TURNS)
        self._records = make_province(rules), make_game(rules)
        # Making a team takes as long as a game, so the last one of each kind is kept.
        self._team: tuple[Brain, Team] | None = None
        self._mlp_team: tuple[Layered, MlpTeam] | None = None

    @property
    def spaces(self) -> Spaces:
        return self.spaces_with("paper")

    def spaces_with(self, sensors: str) -> Spaces:
        return Spaces(SENSOR_COUNTS[sensors], ACTIONS, sensors=sensors)

    def make_environment(self) -> SteppedGame:
        return SteppedGame(self._rules)

    def rollout_player(self, shape: Layered) -> RolloutPlayer:
        return RolloutPlayer(replace(self._rules, turns=self.rollout_length), self.voting, shape)

    def evaluate(self, networks: Networks, keys: Array) -> Results:
        pillage = np.zeros(len(keys), np.int64)
        if isinstance(networks, Variants) and mlp.can_run(networks.shape):
            self._play_variants(networks, keys, pillage)
        elif not isinstance(networks, Variants) and len(networks) == 1:
            self._play(networks[0], keys, pillage)
        else:
            for index, brain in enumerate(each_brain(networks, len(keys))):
                self._play(brain, keys[index : index + 1], pillage[index : index + 1])
        return full_length(0.0 - pillage, self.length)

    def score(self, returns: Array) -> Array:
        return self._rules.score(0.0 - returns)

    def fitness(self, returns: Array) -> Array:
        return 100 - self.score(returns)  # the share of the pillage that was prevented

    def _play(self, brain: Brain, keys: Array, pillage: Array) -> None:
        if not self._team or self._team[0] is not brain:
            self._team = brain, make_team(self._rules, self.voting, brain)
        for some, first, last in in_stretches(len(keys), self.length, STRETCH):
            play_games(*self._records, self._team[1], keys[some], first, last, pillage[some])

    def _play_variants(self, networks: Variants, keys: Array, pillage: Array) -> None:
        if not self._mlp_team or self._mlp_team[0] is not networks.shape:
            self._mlp_team = networks.shape, make_mlp_team(self._rules, self.voting, networks.shape)
        team, rows = self._mlp_team[1], np.ascontiguousarray(networks.rows, np.float32)
        for some, first, last in in_stretches(len(keys), self.length, STRETCH):
            play_networks(*self._records, team, rows[some], keys[some], first, last, pillage[some])
