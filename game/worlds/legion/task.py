"""Legion II as a `Task`. An episode's return is minus its pillage, except in a drill."""

import itertools

import numpy as np
from msgspec.structs import replace

from ai import mlp
from ai.brains import Brain, Layered
from ai.cancellation import in_stretches
from ai.compiled import Array
from ai.settings import SettingGroups, Voting
from ai.task import (
    GradientTask,
    Networks,
    Results,
    Spaces,
    Variants,
    each_brain,
    full_length,
    some_of,
)
from game.worlds.hexes.grid import ACTIONS
from game.worlds.legion.board import TALLIES, make_game, make_province
from game.worlds.legion.critic_features import CRITIC_FEATURES
from game.worlds.legion.position import Position, make_team
from game.worlds.legion.provinces import mixture, turmoil
from game.worlds.legion.rollouts import RolloutPlayer
from game.worlds.legion.sensors import VIEWS
from game.worlds.legion.settings import SENSOR_COUNTS, Drill, Provinces, Rules, Senses
from game.worlds.legion.stepping import SteppedGame
from game.worlds.legion.style import Style, reward_of, style_of
from game.worlds.legion.teams import MlpTeam, Team, make_mlp_team
from game.worlds.legion.turn import STRETCH, play_games, play_networks

_ROLLOUT_TURNS = 100  # short games have more openings, where garrisons are learned


class LegionTask(GradientTask):
    symmetry = VIEWS
    critic_features = CRITIC_FEATURES

    def __init__(self, rules: Rules, voting: Voting) -> None:
        self._rules, self.voting = rules, voting
        self.length, self.moves_a_tick = rules.turns, rules.legions
        self.rollout_length = min(rules.turns, _ROLLOUT_TURNS)
        self._drill, self._mixture = Drill(), mixture(rules, Provinces())
        self._sensors: str = Senses().sensors
        self._parts: dict[Rules, LegionTask] = {}  # for each province of a mixture
        self._records = make_province(rules), make_game(rules)
        # Making a team takes as long as a game, so the last one of each kind is kept.
        self._team: tuple[Brain, Team] | None = None
        self._mlp_team: tuple[Layered, MlpTeam] | None = None

    @property
    def spaces(self) -> Spaces:
        return Spaces(SENSOR_COUNTS[self._sensors], ACTIONS, sensors=self._sensors)

    def train_with(self, settings: SettingGroups) -> None:
        self._sensors = (settings.get(Senses) or Senses()).sensors
        self._drill = settings.get(Drill) or Drill()
        self._mixture = mixture(self._rules, settings.get(Provinces) or Provinces())

    def make_environment(self) -> SteppedGame:
        return SteppedGame(self._rules)

    def rollout_player(self, shape: Layered) -> RolloutPlayer:
        provinces = [replace(each, turns=min(each.turns, _ROLLOUT_TURNS)) for each in self._mixture]
        return RolloutPlayer(provinces, self.voting, shape, self._drill)

    def evaluate(self, networks: Networks, keys: Array) -> Results:
        if len(self._mixture) > 1 and len(keys):
            return self._play_mixture(networks, keys)
        is_drilled = self._drill != Drill()
        pillage, tallies = self._play_all(networks, keys, measured=is_drilled)
        if is_drilled:
            cost = reward_of(self._drill, self._rules).cost(pillage, tallies)
            pillage = cost * self._rules.most_pillage
        return full_length(0.0 - pillage, self.length)

    def style(self, brain: Brain, keys: Array) -> Style:
        return style_of(self._rules, *self._play_all([brain], keys, measured=True))

    def score(self, returns: Array) -> Array:
        return self._rules.score(0.0 - returns)

    def fitness(self, returns: Array) -> Array:
        return 100 - self.score(returns)  # the share of the pillage that was prevented

    def _play_mixture(self, networks: Networks, keys: Array) -> Results:
        """Each key picks a province. A return gives that province's score, over its turmoil."""
        returns, ticks, first = np.zeros(len(keys)), np.zeros(len(keys), np.int64), 0
        for index, run in itertools.groupby((keys % len(self._mixture)).tolist()):
            rules, some = self._mixture[index], slice(first, first + len(list(run)))
            if rules not in self._parts:
                self._parts[rules] = LegionTask(rules, self.voting)
                self._parts[rules].train_with(SettingGroups([self._drill]))
            own, ticks[some] = self._parts[rules].evaluate(some_of(networks, some), keys[some])
            returns[some] = own * (self._rules.most_pillage / rules.most_pillage / turmoil(rules))
            first = some.stop
        return Results(returns, ticks)

    def _play_all(self, networks: Networks, keys: Array, *, measured: bool) -> tuple[Array, Array]:
        """Each game's pillage, and if it is `measured`, its tally."""
        pillage = np.zeros(len(keys), np.int64)
        tallies = np.zeros((len(keys) if measured else 0, TALLIES), np.int64)
        if isinstance(networks, Variants) and mlp.can_run(networks.shape):
            self._play_variants(networks, keys, pillage, tallies)
        elif not isinstance(networks, Variants) and len(networks) == 1:
            self._play(networks[0], keys, pillage, tallies)
        else:
            for index, brain in enumerate(each_brain(networks, len(keys))):
                one = slice(index, index + 1)
                self._play(brain, keys[one], pillage[one], tallies[one])
        return pillage, tallies

    def _play(self, brain: Brain, keys: Array, pillage: Array, tallies: Array) -> None:
        if not self._team or self._team[0] is not brain:
            self._team = brain, make_team(self._rules, self.voting, brain)
        if self.voting.lookahead:
            Position(self._rules, 0).decide(self._team[1], 0, 0)  # so that `prepare` compiles it
            pillage[:] = [self._play_move_by_move(self._team[1], key) for key in keys.tolist()]
            return
        fixed = *self._records, self._team[1]
        for some, first, last in in_stretches(len(keys), self.length, STRETCH):
            play_games(*fixed, keys[some], first, last, pillage[some], tallies[some])

    def _play_move_by_move(self, team: Team, key: int) -> int:
        position, pillage = Position(self._rules, key), 0
        for turn in range(self.length):
            position.arrive(turn)
            pillage += position.play_turn(team, turn)
        return pillage

    def _play_variants(
        self, networks: Variants, keys: Array, pillage: Array, tallies: Array
    ) -> None:
        if not self._mlp_team or self._mlp_team[0] is not networks.shape:
            self._mlp_team = networks.shape, make_mlp_team(self._rules, self.voting, networks.shape)
        fixed = *self._records, self._mlp_team[1]
        rows = np.ascontiguousarray(networks.rows, np.float32)
        for some, first, last in in_stretches(len(keys), self.length, STRETCH):
            play_networks(*fixed, rows[some], keys[some], first, last, pillage[some], tallies[some])
