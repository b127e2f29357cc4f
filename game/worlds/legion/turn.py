"""A turn of Legion II, and whole games of them, compiled. Everything plays by `play_turn`."""

import numpy as np

from ai.compiled import Array, inlined, kernel
from ai.mlp import set_weights
from ai.rng import fold_in
from game.worlds.legion.board import (
    FREE,
    LEGION,
    MOVES,
    SLAIN,
    SORTIES,
    TALLIES,
    WARBAND,
    Game,
    Province,
)
from game.worlds.legion.start import TIE_DRAWS, set_up
from game.worlds.legion.style import measure_turn
from game.worlds.legion.teams import MlpTeam, Team, choose
from game.worlds.legion.warbands import (
    arrive,
    follow_orders,
    rank_directions,
    remove_warband,
    step_warbands,
)

STRETCH = 200  # turns that take well under a second in the largest game


@inlined
def play_turn(
    province: Province, game: Game, team: Team, key: int, turn: int, first: int, last: int
) -> int:
    """After the turn's arrival, the legions from `first` up to `last` move.

    Once all have, the warbands move too, and the result is the turn's pillage.
    """
    for legion in range(first, last):
        _move_legion(province, game, legion, decide(province, game, team, key, turn, legion))
    if last < len(game.legions):
        return 0
    rank_directions(province, game)
    follow_orders(game)
    return step_warbands(province, game)


@inlined
def decide(province: Province, game: Game, team: Team, key: int, turn: int, legion: int) -> int:
    """What one legion would do now. A network's working memory then shows why."""
    return choose(team, province, game, legion, fold_in(fold_in(key, TIE_DRAWS), turn))


@inlined
def _move_legion(province: Province, game: Game, legion: int, action: int) -> None:
    here = game.legions[legion]
    target = np.uint32(here + province.steps[action])
    if game.occupant[target] == WARBAND:
        remove_warband(province, game, target)
        game.tally[SLAIN] += 1
    if game.occupant[target] == FREE:
        game.occupant[here] = FREE
        game.occupant[target] = LEGION
        game.legions[legion] = target
        game.watching[legion] = False
        game.formation[0] += 1
        game.tally[MOVES] += 1
        game.tally[SORTIES] += game.is_city[here]


@kernel
def play_games(
    province: Province,
    game: Game,
    team: Team,
    keys: Array,
    first: int,
    last: int,
    pillage: Array,
    tallies: Array,
) -> None:
    """One team plays these turns of each key's game. After turn 0, `game` holds the position.

    `tallies` has a row for each game, or no rows if the team's style is not to be measured.
    """
    for index, key in enumerate(keys):
        if first == 0:
            set_up(province, game, key)
        total = pillage[index] if first else 0
        for turn in range(first, last):
            arrive(province, game, key, turn)
            total += play_turn(province, game, team, key, turn, 0, len(game.legions))
            if len(tallies):
                measure_turn(province, game)
        pillage[index] = total
        if len(tallies):
            for column in range(TALLIES):
                tallies[index, column] = game.tally[column]


@kernel
def play_networks(
    province: Province,
    game: Game,
    team: MlpTeam,
    weights: Array,
    keys: Array,
    first: int,
    last: int,
    pillage: Array,
    tallies: Array,
) -> None:
    """Each row of weights plays the game with its key."""
    for index in range(len(keys)):
        set_weights(team.network, weights[index])
        one = slice(index, index + 1)
        play_games(province, game, team, keys[one], first, last, pillage[one], tallies[one])
