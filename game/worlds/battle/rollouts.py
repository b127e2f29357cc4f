"""Battles in which an army samples its moves, to learn which are better."""

import numpy as np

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
from ai.compiled import Array, inlined, kernel
from ai.rng import fold_in
from ai.settings import Voting
from ai.task import Gradients, Hyperparameters, Parameters
from game.worlds.battle.armies import Army, choose, make_army
from game.worlds.battle.board import (
    IMAGINED_DRAWS,
    POINTS,
    ROUND,
    SIDE,
    TALLIES,
    Field,
    Game,
    make_field,
    make_game,
)
from game.worlds.battle.critic_features import CRITIC_FEATURES, describe
from game.worlds.battle.games import play_turn
from game.worlds.battle.rivals import Rivals
from game.worlds.battle.settings import Rules
from game.worlds.battle.start import lay_out, muster
from game.worlds.battle.style import Reward
from game.worlds.battle.turn import end_turn, move, movers
from game.worlds.hexes.grid import ACTIONS
from game.worlds.hexes.sights import NOWHERE, VIEW_ACTIONS

_SIZES = Sizes(len(VIEW_ACTIONS), ACTIONS)
_SCALE = 0.2  # of a point, so that advantages are about as large as in Legion II


class RolloutPlayer:
    """Plays one game, on the side and against the rival that its key picks. One thread's."""

    def __init__(
        self, rules: Rules, voting: Voting, shape: Layered, reward: Reward, rivals: Rivals
    ) -> None:
        self._records = make_field(rules), make_game(rules), make_army(voting, shape)
        self._reward, self._shared = reward, rivals
        self._rivals = Rivals(rules, voting)
        self._rivals.is_training = True
        decisions = rules.turns * rules.legions
        self.rollout = make_rollout(self._records[-1].network, ACTIONS, CRITIC_FEATURES, decisions)

    def __call__(
        self, parameters: Parameters, key: int, hyperparameters: Hyperparameters, out: Gradients
    ) -> float:
        self._rivals.pool = self._shared.pool
        rival = self._rivals.commander_of(self._rivals.brain_for(key))
        assert isinstance(rival, Army)
        learning = self.rollout, parameters, hyperparameters, self._reward, out
        field, game, army = self._records
        return _play(field, game, army, rival, key, *learning)


@kernel
def _play(
    field: Field,
    game: Game,
    army: Army,
    rival: Army,
    key: int,
    rollout: Rollout,
    parameters: Parameters,
    hyperparameters: Hyperparameters,
    reward: Reward,
    out: Gradients,
) -> float:
    """Fills in the gradients, and returns the game's reward."""
    begin(rollout, army.network, parameters)
    lay_out(field, game, key)
    muster(field, game, key)
    side, draws, paid = key & 1, fold_in(key, IMAGINED_DRAWS), 0.0
    while game.clock[ROUND] < field.turns:
        if game.clock[SIDE] != side:
            play_turn(field, game, rival, key, 0)
            continue
        for legion in range(movers(game)):
            if game.legions[side, legion] != NOWHERE:
                earned = _earned(reward.counts, game, side)
                pay(rollout, _SCALE * (earned - paid))
                paid = earned
                describe(field, game, legion, rival.kind, rollout.features[rollout.made[0]])
                choose(army, field, game, legion, key)
                action = sample(rollout, _SIZES, army.network, army.totals, draws)
                move(field, game, legion, action)
        end_turn(field, game, key)
    result = np.sign(game.tally[side, POINTS] - game.tally[1 - side, POINTS])
    total: float = _earned(reward.counts, game, side) + reward.win * result
    pay(rollout, _SCALE * (total - paid))
    compute_gae(rollout, parameters.critic, hyperparameters, game.legions.shape[1], False)
    set_critic_gradients(rollout, out)
    centre_advantages(rollout)
    set_actor_gradient(rollout, _SIZES, hyperparameters.entropy, draws, out.actor)
    return total


@inlined
def _earned(counts: Array, game: Game, side: int) -> float:
    total = 0.0
    for count in range(TALLIES):
        total += counts[0, count] * game.tally[side, count]
        total += counts[1, count] * game.tally[1 - side, count]
    return total
