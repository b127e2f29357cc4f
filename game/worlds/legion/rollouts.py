"""Games in which a team samples its moves, to learn which are better."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import astuple

from ai.actor_critic import (
    Rollout,
    Sizes,
    add_gradient,
    compute_gae,
    load_output_weights,
    make_rollout,
    sample,
)
from ai.brains import Layered
from ai.compiled import Array, implements, kernel
from ai.mlp import set_weights
from ai.rng import fold_in
from ai.settings import Voting
from ai.task import Hyperparameters
from game.worlds.hexes.grid import ACTIONS
from game.worlds.legion.board import TALLIES, Game, Province, make_game, make_province
from game.worlds.legion.sensor_sets import make_sensors
from game.worlds.legion.sensors import VIEWS
from game.worlds.legion.settings import Drill, Rules
from game.worlds.legion.start import TIE_DRAWS, set_up
from game.worlds.legion.style import measure_turn, reward_of
from game.worlds.legion.teams import MlpTeam, choose, make_mlp_team
from game.worlds.legion.turn import play_turn
from game.worlds.legion.warbands import arrive

_SIZES = Sizes(len(VIEWS), ACTIONS)
_HUNTERS = 2  # legions that a team needs beside its garrisons
_STYLE_SPREAD = 0.3  # about how much a measure of style differs from turn to turn


class SamplingTeam(NamedTuple):
    voter: MlpTeam
    rollout: Rollout
    first_decision: int  # of this turn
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
        self.rollout = make_rollout(team.network, ACTIONS, decisions)
        self.rewards = np.zeros(provinces[0].turns)
        self._records = {
            rules: (
                make_province(rules),
                make_game(rules),
                team._replace(sensors=make_sensors(rules, shape.sensors)),
                self.rollout._replace(actions=self.rollout.actions[: rules.turns * rules.legions]),
            )
            for rules in set(provinces)
        }

    def __call__(
        self, weights: Array, key: int, hyperparameters: Hyperparameters, gradient: Array
    ) -> tuple[float, float]:
        rules = self._provinces[key % len(self._provinces)]
        province, game, team, rollout = self._records[rules]
        is_plain = self._drill == Drill() and len(self._provinces) == 1
        worth = np.zeros(0) if is_plain else _worth(self._drill, rules, hyperparameters.gamma)
        if len(self._provinces) > 1:
            worth /= _turmoil(rules)
        pillage = _play(
            province,
            game,
            team,
            rollout,
            hyperparameters,
            weights,
            key,
            worth,
            self.rewards,
            gradient,
        )
        score = rules.score(pillage)
        if not is_plain:
            score = (
                100 * reward_of(self._drill, rules).cost(np.array([pillage]), game.tally[None])[0]
            )
        return score, rollout.probabilities[: len(rollout.actions)].max(axis=1).mean()


def _turmoil(rules: Rules) -> int:
    """Where legions are too few, cities keep falling. Those swings would drown the other games."""
    return 1 + max(rules.cities + _HUNTERS - rules.legions, 0)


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
    voter = team.voter
    choose(voter, province, game, legion, ties)
    return sample(
        team.rollout, _SIZES, voter.network, voter.totals, team.first_decision + legion, team.key
    )


@kernel
def _play(
    province: Province,
    game: Game,
    team: MlpTeam,
    rollout: Rollout,
    hyperparameters: Hyperparameters,
    weights: Array,
    key: int,
    worth: Array,
    rewards: Array,
    gradient: Array,
) -> int:
    """Play a turn for each reward, and fill in the gradient. Returns the pillage.

    With a `worth`, rewards are centred, since no critic could know their level beforehand.
    """
    gamma, trace_decay, entropy = hyperparameters
    set_weights(team.network, weights[: len(team.network.rounded) - 1])
    for index in range(len(gradient)):
        gradient[index] = 0
    load_output_weights(rollout, weights)
    set_up(province, game, key)
    total, legions = 0, len(game.legions)
    paid = 0.0  # for the tally
    for turn in range(len(rewards)):
        arrive(province, game, key, turn)
        before = game.warband_count[0]
        sampler = SamplingTeam(team, rollout, turn * legions, fold_in(key, TIE_DRAWS))
        pillage = play_turn(province, game, sampler, key, turn, 0, legions)
        after = game.warband_count[0]
        # Discounted, this is the pillage itself, but each kill is credited at once in full.
        # Kills that only keep level with the arrivals earn nothing, so values stay near 0.
        rewards[turn] = before - after - province.arrivals - (1 - gamma) * (pillage - after)
        total += pillage
        if len(worth):
            measure_turn(province, game)
            so_far = 0.0
            for column in range(TALLIES):
                so_far += worth[column] * game.tally[column]
            rewards[turn] = worth[TALLIES] * rewards[turn] + so_far - paid
            paid = so_far
    if len(worth):
        mean = rewards.mean()
        for turn in range(len(rewards)):
            rewards[turn] -= mean
    compute_gae(rollout, rewards, gamma, trace_decay)
    add_gradient(rollout, _SIZES, entropy, gradient)
    return total
