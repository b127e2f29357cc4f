"""Whole turns and whole games, compiled."""

from ai.compiled import Array, inlined, kernel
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
from game.worlds.legion.teams import NetworkTeam, Team, choose

STRETCH = 200  # turns that take well under a second in the largest game


@inlined
def _decide(province: Province, game: Game, team: Team, key: int, turn: int, legion: int) -> int:
    return choose(team, province, game, legion, fold_in(fold_in(key, TIE_DRAWS), turn))


@kernel
def decide(province: Province, game: Game, team: Team, key: int, turn: int, legion: int) -> int:
    """What one legion would do now. A network's working memory then shows why."""
    return _decide(province, game, team, key, turn, legion)


@inlined
def play_moves(province: Province, game: Game, team: Team, key: int, turn: int) -> int:
    """The rest of a turn, after its arrival. Returns the turn's pillage."""
    for legion in range(len(game.legions)):
        move_legion(province, game, legion, _decide(province, game, team, key, turn, legion))
    rank_directions(province, game)
    return step_warbands(province, game)


@kernel
def play_games(
    province: Province, game: Game, team: Team, keys: Array, first: int, last: int, pillage: Array
) -> None:
    """One team plays these turns of each key's game. After turn 0, `game` holds the position."""
    for index, key in enumerate(keys):
        if first == 0:
            set_up(province, game, key)
        total = pillage[index] if first else 0
        for turn in range(first, last):
            arrive(province, game, key, turn)
            total += play_moves(province, game, team, key, turn)
        pillage[index] = total


@kernel
def play_networks(
    province: Province,
    game: Game,
    team: NetworkTeam,
    weights: Array,
    keys: Array,
    first: int,
    last: int,
    pillage: Array,
) -> None:
    """Each row of weights plays the game with its key."""
    for index in range(len(keys)):
        set_weights(team.network, weights[index])
        one = slice(index, index + 1)
        play_games(province, game, team, keys[one], first, last, pillage[one])
