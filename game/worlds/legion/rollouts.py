"""Games in which a team tries moves at random, to learn which are better."""

from ai.actor_critic import (
    Hyperparameters,
    Rollout,
    add_gradient,
    compute_gae,
    load_output_weights,
    sample,
)
from ai.compiled import Array, kernel
from ai.mlp import set_weights
from ai.rng import fold_in
from game.worlds.legion.board import Game, Province
from game.worlds.legion.rules import (
    TIE_DRAWS,
    arrive,
    move_legion,
    rank_directions,
    set_up,
    step_warbands,
)
from game.worlds.legion.teams import Team, choose


@kernel
def play_rollout(
    province: Province,
    game: Game,
    team: Team,
    rollout: Rollout,
    hyperparameters: Hyperparameters,
    weights: Array,
    key: int,
    rewards: Array,
    gradient: Array,
) -> int:
    """Play a turn for each reward, and fill in the gradient. Returns the pillage."""
    set_weights(team.network, weights[: len(team.network.rounded) - 1])
    for index in range(len(gradient)):
        gradient[index] = 0
    load_output_weights(rollout, weights)
    set_up(province, game, key)
    total, legions = 0, len(game.legions)
    for turn in range(len(rewards)):
        arrive(province, game, key, turn)
        before = game.warband_count[0]
        for legion in range(legions):
            choose(team, province, game, legion, key)
            decision, chance = turn * legions + legion, fold_in(key, TIE_DRAWS)
            action = sample(rollout, team.network, team.totals, decision, chance)
            move_legion(province, game, legion, action)
        rank_directions(province, game)
        pillage, after = step_warbands(province, game), game.warband_count[0]
        # Discounted, this is the pillage itself, but each kill is credited at once in full.
        # The 1 is the kill a turn that keeps level with the arrivals, so values stay near 0.
        rewards[turn] = before - after - 1 - (1 - hyperparameters.gamma) * (pillage - after)
        total += pillage
    compute_gae(rollout, rewards, hyperparameters.gamma, hyperparameters.decay)
    add_gradient(rollout, hyperparameters.entropy, gradient)
    return total
