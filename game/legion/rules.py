"""The rules of Legion II, compiled. Training, scoring and the window all play by these."""

import numpy as np

from ai.compiled import Array, inlined, kernel
from ai.streams import below, draw
from ai.vectors import load, lowest_bit, store, zeros
from ai.voting import leaders
from game.legion.board import FREE, LEGION, NOWHERE, SIGHT, WARBAND, Game, Province, slice_sums
from game.legion.grid import SIDES
from game.legion.sensors import look
from game.legion.settings import CITY_PILLAGE, FEAR_STEPS

# A game's key opens these streams; the last two have a further stream for each turn.
CITY_DRAWS, LEGION_DRAWS, ARRIVAL_DRAWS, TIE_DRAWS = range(4)

_RULED_OUT = -(2**31)
_ONLY_DIRECTIONS = np.array([0] * SIDES + [_RULED_OUT] * (SIGHT - SIDES), np.int32)
_WITHOUT_DIRECTION = np.eye(SIGHT, dtype=np.int32) * np.int32(_RULED_OUT)


@inlined
def _free_square(province: Province, game: Game, key: int) -> int:
    attempt = 0
    while True:
        square: int = province.squares[below(key, attempt, len(province.squares))]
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
        squares[index] = _free_square(province, game, draw(key, index))
        game.occupant[squares[index]] = LEGION


@kernel
def arrange(province: Province, game: Game) -> None:
    """Work out the rest of a game from its lists of cities, legions and warbands."""
    _clear(province, game)
    for square in game.legions:
        game.occupant[square] = LEGION
    for index in range(game.warband_count[0]):
        game.occupant[game.warbands[index]] = WARBAND
    for square in province.squares:
        sight = look(province, square, game.cities, len(game.cities))
        store(game.city_sight, square * SIGHT, sight)
        pull = slice_sums(sight) * FEAR_STEPS
        store(game.city_pull, square * SIGHT, pull | load(_ONLY_DIRECTIONS, 0, SIGHT))
        game.loot[square] = 1
    for square in game.cities:
        game.loot[square] = CITY_PILLAGE


@kernel
def set_up(province: Province, game: Game, key: int) -> None:
    _scatter(province, game, game.cities, draw(key, CITY_DRAWS))
    _scatter(province, game, game.legions, draw(key, LEGION_DRAWS))
    game.warband_count[0] = 0
    arrange(province, game)


@kernel
def arrive(province: Province, game: Game, key: int, turn: int) -> int:
    """Bring in this turn's warband. Returns its square, or NOWHERE on a full map."""
    if game.warband_count[0] + len(game.legions) == len(province.squares):
        return NOWHERE
    square = _free_square(province, game, draw(draw(key, ARRIVAL_DRAWS), turn))
    enter(game, square)
    return square


@inlined
def enter(game: Game, square: int) -> None:
    game.warbands[game.warband_count[0]] = square
    game.occupant[square] = WARBAND
    game.warband_count[0] += 1


@inlined
def move_legion(province: Province, game: Game, legion: int, action: int) -> None:
    here = game.legions[legion]
    target = np.uint32(here + province.steps[action])
    if game.occupant[target] == WARBAND:
        _remove_warband(game, target)
    target = target if game.occupant[target] == FREE else here
    game.occupant[here] = FREE
    game.occupant[target] = LEGION
    game.legions[legion] = target


@inlined
def _remove_warband(game: Game, square: np.uint32) -> None:
    kept = np.uint32(0)
    for index in range(game.warband_count[0]):
        warband = game.warbands[index]
        game.warbands[kept] = warband
        kept = np.uint32(kept + (warband != square))
    game.warband_count[0] = kept
    game.occupant[square] = FREE


@inlined
def rank_directions(province: Province, game: Game) -> None:
    """Note each warband's two best squares: toward cities, away from legions."""
    for index in range(game.warband_count[0]):
        here = game.warbands[index]
        # Seen from a legion, a warband lies in the directions that lead away from it.
        away, origin = zeros(SIGHT), (province.no_offset + here) * SIGHT
        for legion in range(len(game.legions)):
            away = away + load(province.sights, origin - game.legions[legion] * SIGHT, SIGHT)
        urge = load(game.city_pull, here * SIGHT, SIGHT) + slice_sums(away) * province.fear
        best = lowest_bit(leaders(urge))
        second = lowest_bit(leaders(urge | load(_WITHOUT_DIRECTION, best * SIGHT, SIGHT)))
        game.first_choices[index] = here + province.steps[best]
        game.second_choices[index] = here + province.steps[second]


@inlined
def step_warbands(game: Game) -> int:
    """Move each warband to a choice of its, oldest first. Returns the turn's pillage."""
    pillage = 0
    for index in range(game.warband_count[0]):
        here = game.warbands[index]
        first, second = game.first_choices[index], game.second_choices[index]
        target = first if game.occupant[first] == FREE else second
        if game.occupant[target] == FREE and game.loot[here] != CITY_PILLAGE:
            game.occupant[here] = FREE
            game.occupant[target] = WARBAND
            game.warbands[index] = here = target
        pillage += game.loot[here]
    return pillage
