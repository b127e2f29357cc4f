"""The rules of Legion II, compiled. Training, scoring and the window all play by these."""

from typing import Any

import numpy as np

from ai.compiled import Array, inlined, kernel
from ai.rng import fold_in, randint
from ai.simd import highest, lane_bits, load, load_rows, lowest_bit, matches, store, zeros
from ai.voting import leaders
from game.worlds.hexes.grid import SIDES
from game.worlds.legion.board import (
    FREE,
    LEGION,
    NOWHERE,
    SIGHT,
    WARBAND,
    Game,
    Province,
    slice_sums,
)
from game.worlds.legion.sensors import look, notice
from game.worlds.legion.settings import CITY_PILLAGE, FEAR_STEPS

# A game's key opens these streams; the last two have a further stream for each turn.
CITY_DRAWS, LEGION_DRAWS, ARRIVAL_DRAWS, TIE_DRAWS = range(4)

_BATCH = 4  # warbands that are ranked together
_BATCH_LANES, _ONE_SIGHT = _BATCH * SIGHT, 2**SIGHT - 1
_RULED_OUT = -(2**31)
_ONLY_DIRECTIONS = np.array([0] * SIDES + [_RULED_OUT] * (SIGHT - SIDES), np.int32)


@inlined
def _free_square(province: Province, game: Game, key: int) -> int:
    attempt = 0
    while True:
        square: int = province.squares[randint(key, attempt, len(province.squares))]
        if game.occupant[square] == FREE:
            return square
        attempt += 1


@inlined
def _clear(province: Province, game: Game) -> None:
    for square in range(len(province.empty)):
        game.occupant[square] = province.empty[square]


@inlined
def _scatter(province: Province, game: Game, squares: Array, key: int) -> None:
    """Draw distinct squares, with the board as the record of those taken."""
    _clear(province, game)
    for index in range(len(squares)):
        squares[index] = _free_square(province, game, fold_in(key, index))
        game.occupant[squares[index]] = LEGION


@kernel
def arrange(province: Province, game: Game) -> None:
    """Work out the rest of a game from its lists of cities, legions and warbands."""
    _clear(province, game)
    game.formation[0] += 1
    for legion, square in enumerate(game.legions):
        game.occupant[square], game.watching[legion] = LEGION, False
    for index in range(game.warband_count[0]):
        game.occupant[game.warbands[index]] = WARBAND
    for square in province.squares:
        sight = look(province, square, game.cities, len(game.cities))
        store(game.city_sight, square * SIGHT, sight)
        pull = slice_sums(sight) * FEAR_STEPS
        store(game.city_pull, square * SIGHT, pull | load(_ONLY_DIRECTIONS, 0, SIGHT))
        game.is_city[square] = 0
    for square in game.cities:
        game.is_city[square] = 1


@kernel
def set_up(province: Province, game: Game, key: int) -> None:
    _scatter(province, game, game.cities, fold_in(key, CITY_DRAWS))
    _scatter(province, game, game.legions, fold_in(key, LEGION_DRAWS))
    game.warband_count[0] = 0
    arrange(province, game)


@inlined
def arrive(province: Province, game: Game, key: int, turn: int) -> int:
    """Bring in this turn's warband. Returns its square, or NOWHERE on a full map."""
    if game.warband_count[0] + len(game.legions) == len(province.squares):
        return NOWHERE
    square = _free_square(province, game, fold_in(fold_in(key, ARRIVAL_DRAWS), turn))
    enter(province, game, square)
    return square


@inlined
def enter(province: Province, game: Game, square: int) -> None:
    notice(province, game, NOWHERE, square)
    game.warbands[game.warband_count[0]] = square
    game.occupant[square] = WARBAND
    game.warband_count[0] += 1


@inlined
def move_legion(province: Province, game: Game, legion: int, action: int) -> None:
    here = game.legions[legion]
    target = np.uint32(here + province.steps[action])
    if game.occupant[target] == WARBAND:
        _remove_warband(province, game, target)
    if game.occupant[target] == FREE:
        game.occupant[here], game.occupant[target] = FREE, LEGION
        game.legions[legion], game.watching[legion] = target, False
        game.formation[0] += 1


@inlined
def _remove_warband(province: Province, game: Game, square: Any) -> None:
    notice(province, game, square, NOWHERE)
    kept = np.uint32(0)
    for index in range(game.warband_count[0]):
        warband = game.warbands[index]
        game.warbands[kept] = warband
        kept = np.uint32(kept + (warband != square))
    game.warband_count[0] = kept
    game.occupant[square] = FREE


@inlined
def _list_unranked(game: Game) -> int:
    """The warbands' squares that have no choices for this formation, padded to a whole batch."""
    formation, count = game.formation[0], np.uint32(0)
    for index in range(game.warband_count[0]):
        here = game.unranked[count] = game.warbands[index]
        count = np.uint32(count + (game.ranked_for[here] != formation))
        game.ranked_for[here] = formation
    store(game.unranked, count, zeros(_BATCH) + game.unranked[0])
    return int(count)


@inlined
def rank_directions(province: Province, game: Game) -> None:
    """Note each warband's two best squares: toward cities, away from legions."""
    for first in range(0, _list_unranked(game), _BATCH):
        squares, away = load(game.unranked, first, _BATCH), zeros(_BATCH_LANES)
        # Seen from a legion, a warband lies in the directions that lead away from it.
        for legion in range(len(game.legions)):
            origin = province.no_offset - game.legions[legion]
            away = away + load_rows(province.sights, origin, squares)
        urges = load_rows(game.city_pull, 0, squares) + slice_sums(away) * province.fear
        top = matches(urges, highest(urges))
        best, next_best = lane_bits(top), leaders(urges | top * _RULED_OUT)
        for place in range(_BATCH):
            # The best directions' bits come first, so the lowest two are the choices.
            order = (best >> place * SIGHT & _ONE_SIGHT) | (next_best >> place * SIGHT) << SIGHT
            here, rest = game.unranked[np.uint32(first + place)], order & (order - 1)
            game.first_choices[here] = here + province.steps[np.uint32(lowest_bit(order))]
            game.second_choices[here] = here + province.steps[np.uint32(lowest_bit(rest) % SIGHT)]


@inlined
def step_warbands(province: Province, game: Game) -> int:
    """Move each warband to a choice of its, oldest first. Returns the turn's pillage."""
    pillage: int = game.warband_count[0]
    for index in range(game.warband_count[0]):
        here = game.warbands[index]
        first, second = game.first_choices[here], game.second_choices[here]
        blocked, in_city = game.occupant[first], game.is_city[here]
        if not min(blocked, game.occupant[second]) | in_city:  # one branch, since it is a gamble
            target = second if blocked else first
            notice(province, game, here, target)
            game.occupant[here], game.occupant[target] = FREE, WARBAND
            game.warbands[index] = target
    for city in range(len(game.cities)):
        pillage += (CITY_PILLAGE - 1) * (game.occupant[game.cities[city]] == WARBAND)
    return pillage
