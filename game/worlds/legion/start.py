"""Laying out a game, compiled."""

import numpy as np

from ai.compiled import Array, inlined, kernel
from ai.rng import fold_in, randint
from ai.simd import load, store
from game.worlds.hexes.grid import SIDES
from game.worlds.hexes.sights import SIGHT
from game.worlds.legion.board import FREE, LEGION, WARBAND, Game, Province, slice_sums
from game.worlds.legion.paths import pull_along_paths
from game.worlds.legion.sensors import look
from game.worlds.legion.settings import FEAR_STEPS

# A game's key opens these streams; the last three have a further stream for each turn.
CITY_DRAWS, LEGION_DRAWS, ARRIVAL_DRAWS, TIE_DRAWS, IMAGINED_DRAWS = range(5)

RULED_OUT = -(2**31)  # the pull of a lane that is no direction
_ONLY_DIRECTIONS = np.array([0] * SIDES + [RULED_OUT] * (SIGHT - SIDES), np.int32)


@inlined
def free_square(squares: Array, game: Game, key: int) -> int:
    """One of some squares, of which at least one must be free."""
    attempt = 0
    while True:
        square: int = squares[randint(key, attempt, len(squares))]
        if game.occupant[square] == FREE:
            return square
        attempt += 1


@inlined
def _clear(province: Province, game: Game) -> None:
    for square in range(len(province.empty)):
        game.occupant[square] = province.empty[square]


@inlined
def _scatter(province: Province, game: Game, squares: Array, drawn: Array, key: int) -> None:
    """The map's squares, or distinct random ones, with the board as the record of those taken."""
    for index in range(len(squares)):
        if len(drawn):
            squares[index] = drawn[index]
        else:
            squares[index] = free_square(province.squares, game, fold_in(key, index))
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
    if province.mountainous:
        pull_along_paths(province, game)


@kernel
def set_up(province: Province, game: Game, key: int) -> None:
    _clear(province, game)
    for gate in province.gates:
        game.occupant[gate] = WARBAND  # so that no city is drawn there
    _scatter(province, game, game.cities, province.cities, fold_in(key, CITY_DRAWS))
    _clear(province, game)
    _scatter(province, game, game.legions, province.legions, fold_in(key, LEGION_DRAWS))
    game.warband_count[0] = 0
    game.tally[:] = 0
    arrange(province, game)
