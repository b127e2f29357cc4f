"""Games in which a team samples its moves, to learn which are better."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import astuple

from ai.actor_critic import (
    Rollout,
    Sizes,
    begin,
    centre_advantages,
    compute_gae,
    make_rollout,
    pay,
    sample,
    set_actor_gradient,
    set_critic_gradients,
)
from ai.brains import Layered
from ai.compiled import Array, implements, kernel
from ai.rng import fold_in
from ai.settings import Voting
from ai.task import Gradients, Hyperparameters, Parameters
from game.worlds.hexes.grid import ACTIONS
from game.worlds.legion.board import TALLIES, Game, Province, make_game, make_province
from game.worlds.legion.critic_features import CRITIC_FEATURES, describe
from game.worlds.legion.provinces import turmoil
from game.worlds.legion.sensor_sets import make_sensors
from game.worlds.legion.sensors import VIEWS
from game.worlds.legion.settings import Drill, Rules
from game.worlds.legion.start import TIE_DRAWS, set_up
from game.worlds.legion.style import measure_turn, reward_of
from game.worlds.legion.teams import MlpTeam, choose, make_mlp_team
from game.worlds.legion.turn import play_turn
from game.worlds.legion.warbands import arrive

_SIZES = Sizes(len(VIEWS), ACTIONS)
_STYLE_SPREAD = 0.3  # about how much a measure of style differs from turn to turn


class SamplingTeam(NamedTuple):
    voter: MlpTeam
    rollout: Rollout
    warbands: int  # at the start of this turn
    key: int


class RolloutPlayer:
    """Plays whole games, each in the province that its key picks. A thread needs its own."""

    def __init__(
        self, provinces: Sequence[Rules], voting: Voting, shape: Layered, drill: Drill
    ) -> None:
        assert len(VIEWS.voters(voting)) == _SIZES.views
        self._provinces, self._drill = provinces, drill
        team = make_mlp_team(provinces[0], voting, shape)
        decisions = max(rules.turns * rules.legions for rules in provinces)
        self.rollout = make_rollout(team.network, ACTIONS, CRITIC_FEATURES, decisions)
        self._records = {
            rules: (
                make_province(rules),
                make_game(rules),
                team._replace(sensors=make_sensors(rules, shape.sensors)),
            )
            for rules in set(provinces)
        }

    def __call__(
        self, parameters: Parameters, key: int, hyperparameters: Hyperparameters, out: Gradients
    ) -> float:
        rules = self._provinces[key % len(self._provinces)]
        province, game, team = self._records[rules]
        is_drilled = self._drill != Drill()
        worth = _worth(self._drill, rules, hyperparameters.gamma) if is_drilled else np.zeros(0)
        learning = self.rollout, parameters, hyperparameters, worth, out
        pillage = _play(province, game, team, key, *learning)
        if len(self._provinces) > 1:
            for part in out:
                part /= turmoil(rules)
        if not is_drilled:
            return rules.score(pillage)
        return 100 * reward_of(self._drill, rules).cost(np.array([pillage]), game.tally[None])[0]


def _worth(drill: Drill, rules: Rules, gamma: float) -> Array:
    """The reward for each part of the tally, and last, for the usual reward.

    They weigh as in the drill's cost, scaled so that rewards stay about as large as usual.
    """
    pillage, *styles = map(abs, astuple(drill))
    usual = (1 - gamma) * rules.most_pillage / rules.turns  # of the whole pillage
    size = (pillage + _STYLE_SPREAD * usual * sum(styles)) / (pillage + sum(styles) or 1)
    reward = reward_of(drill, rules)
    return np.append(-reward.tally * (1 - gamma), reward.pillage) * rules.most_pillage / (size or 1)


@implements(choose, SamplingTeam)
def _by_sampling(team: SamplingTeam, province: Province, game: Game, legion: int, ties: int) -> int:
    voter, slain = team.voter, team.warbands - game.warband_count[0]
    describe(province, game, legion, slain, team.rollout.features[team.rollout.made[0]])
    choose(voter, province, game, legion, ties)
    return sample(team.rollout, _SIZES, voter.network, voter.totals, team.key)


@kernel
def _play(
    province: Province,
    game: Game,
    team: MlpTeam,
    key: int,
    rollout: Rollout,
    parameters: Parameters,
    hyperparameters: Hyperparameters,
    worth: Array,
    out: Gradients,
) -> int:
    """Play a game, and fill in the gradients. Returns the pillage. Only a drill has a `worth`."""
    begin(rollout, team.network, parameters)
    set_up(province, game, key)
    total, legions, draws = 0, len(game.legions), fold_in(key, TIE_DRAWS)
    paid = 0.0  # for the tally
    for turn in range(province.turns):
        arrive(province, game, key, turn)
        before = game.warband_count[0]
        sampler = SamplingTeam(team, rollout, before, draws)
        pillage = play_turn(province, game, sampler, key, turn, 0, legions)
        after = game.warband_count[0]
        # Discounted, this is the pillage itself, but each kill is credited at once in full.
        # Kills that only keep level with the arrivals earn nothing, so values stay near 0.
        saved = before - after - province.arrivals
        reward = saved - (1 - hyperparameters.gamma) * (pillage - after)
        total += pillage
        if len(worth):
            measure_turn(province, game)
            so_far = 0.0
            for column in range(TALLIES):
                so_far += worth[column] * game.tally[column]
            reward = worth[TALLIES] * reward + so_far - paid
            paid = so_far
        pay(rollout, reward)
    compute_gae(rollout, parameters.critic, hyperparameters, legions, True)
    set_critic_gradients(rollout, out)
    centre_advantages(rollout)
    set_actor_gradient(rollout, _SIZES, hyperparameters.entropy, draws, out.actor)
    return total
