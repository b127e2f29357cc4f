"""Battle as a `Task`. An episode is one map, played from both sides.

Its return is the army's share of the two wins. In training it is the drill's reward, in points.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from ai import mlp
from ai.brains import Brain, Layered
from ai.cancellation import check
from ai.compiled import Array
from ai.settings import SettingGroups, Voting
from ai.task import GradientTask, Networks, Results, Spaces, Variants, each_brain, full_length
from game.worlds.battle.armies import Army
from game.worlds.battle.board import TALLIES, make_field, make_game
from game.worlds.battle.critic_features import CRITIC_FEATURES
from game.worlds.battle.games import play_maps
from game.worlds.battle.position import Commander, Position, ProgramArmy, make_commander
from game.worlds.battle.rivals import Rivals
from game.worlds.battle.rollouts import RolloutPlayer
from game.worlds.battle.sensors import reading_views
from game.worlds.battle.settings import SENSOR_COUNTS, Drill, Rules, Senses
from game.worlds.battle.stepping import SteppedMap
from game.worlds.battle.style import Reward, Style, leads, reward_of, shares, style_of
from game.worlds.hexes.grid import ACTIONS

_MAPS_AT_ONCE = 64  # in one call, which cannot be cancelled
_OWN_WEIGHTS = np.zeros((0, 0), np.float32)
_FITNESS_FLOOR = -100  # points


class BattleTask(GradientTask):
    symmetry = reading_views("near")
    critic_features = CRITIC_FEATURES

    def __init__(self, rules: Rules, voting: Voting) -> None:
        self._rules, self.voting = rules, voting
        self.length, self.moves_a_tick = 2 * rules.turns, rules.legions
        self.rollout_length = rules.turns
        self._sensors: str = Senses().sensors
        self._reward: Reward | None = None
        self._rivals = Rivals(rules, voting)
        self._records = make_field(rules), make_game(rules)
        self._own: tuple[Brain, Commander] | None = None  # making one takes as long as a game

    @property
    def spaces(self) -> Spaces:
        return Spaces(SENSOR_COUNTS[self._sensors], ACTIONS, sensors=self._sensors)

    def train_with(self, settings: SettingGroups) -> None:
        self._sensors = (settings.get(Senses) or Senses()).sensors
        self._reward = reward_of(settings.get(Drill) or Drill(), self._rules)
        self._rivals.is_training = True

    def meet(self, rivals: Sequence[Brain]) -> None:
        self._rivals.pool = rivals

    def make_environment(self) -> SteppedMap:
        return SteppedMap(self._rules, self._rivals, self._returns)

    def rollout_player(self, shape: Layered) -> RolloutPlayer:
        assert self._reward
        return RolloutPlayer(self._rules, self.voting, shape, self._reward, self._rivals)

    def evaluate(self, networks: Networks, keys: Array) -> Results:
        return full_length(self._returns(self._play_all(networks, keys)), self.length)

    def style(self, brain: Brain, keys: Array) -> Style:
        return style_of(self._rules, self._play_all([brain], keys))

    def leads(self, brain: Brain, keys: Array) -> Array:
        """[key, the brain's side]: in points, at the end."""
        return leads(self._play_all([brain], keys))

    def fitness(self, returns: Array) -> Array:
        return np.maximum(returns - _FITNESS_FLOOR, 0)

    def _returns(self, tallies: Array) -> Array:
        by_side = self._reward.of(tallies) if self._reward else shares(tallies)
        return by_side.mean(axis=1)

    def _play_all(self, networks: Networks, keys: Array) -> Array:
        """Gives tallies, as `play_maps` has them."""
        tallies = np.zeros((len(keys), 2, 2, TALLIES), np.int64)
        if isinstance(networks, Variants) and mlp.can_run(networks.shape):
            self._play(networks.shape, keys, tallies, networks)
        elif not isinstance(networks, Variants) and len(networks) == 1:
            self._play(networks[0], keys, tallies)
        else:
            for index, brain in enumerate(each_brain(networks, len(keys))):
                self._play(brain, keys[index : index + 1], tallies[index : index + 1])
        return tallies

    def _play(
        self, brain: Brain, keys: Array, tallies: Array, variants: Variants | None = None
    ) -> None:
        """With `variants`, the brain only gives their shape."""
        if not self._own or self._own[0] is not brain:
            self._own = brain, make_commander(self._rules, self.voting, brain)
        own = self._own[1]
        rows = np.ascontiguousarray(variants.rows, np.float32) if variants else _OWN_WEIGHTS
        if not len(keys):
            self._compile(own)
        for some, rival in self._by_rival(keys):
            if isinstance(own, Army) and isinstance(rival, Army):
                play_maps(*self._records, own, rival, rows[some], keys[some], tallies[some])
                continue
            for index in range(some.start, some.stop):
                if variants and isinstance(own, Army):
                    mlp.set_weights(own.network, rows[index])
                tallies[index] = self._play_move_by_move(own, rival, int(keys[index]))

    def _by_rival(self, keys: Array) -> Iterator[tuple[slice, Commander]]:
        """Short runs of keys that meet the same rival."""
        met = [self._rivals.brain_for(key) for key in keys.tolist()]
        first = 0
        for last in range(1, len(met) + 1):
            if last == len(met) or met[last] is not met[first] or last - first == _MAPS_AT_ONCE:
                check()
                yield slice(first, last), self._rivals.commander_of(met[first])
                first = last

    def _compile(self, own: Commander) -> None:
        rival = self._rivals.commander_of(self._rivals.brain_for(0))
        if isinstance(own, Army) and isinstance(rival, Army):
            nothing = np.zeros(0, np.int64), np.zeros((0, 2, 2, TALLIES), np.int64)
            play_maps(*self._records, own, rival, _OWN_WEIGHTS, *nothing)
            return
        for commander in (own, rival):
            if not isinstance(commander, ProgramArmy):
                Position(self._rules, 0).decide(commander, 0)

    def _play_move_by_move(self, own: Commander, rival: Commander, key: int) -> Array:
        """For look-ahead and for Python files."""
        tallies = []
        for side in range(2):
            position = Position(self._rules, key)
            for commander in (own, rival):
                if isinstance(commander, ProgramArmy):
                    commander.program.reset()
            while not position.is_over:
                check()
                list(position.play_turn(own if position.side == side else rival))
                position.end_turn()
            tallies.append(position.game.tally[[side, 1 - side]])
        return np.array(tallies)
