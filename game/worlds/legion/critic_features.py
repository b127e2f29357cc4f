"""What the critic of `best` sees of a position. It only judges, so no team ever plays by these.

Most features count the warbands of some sort, so the critic learns how long each sort will last.
"""

import numpy as np

from ai.compiled import Array, inlined
from game.worlds.legion.board import LEGION, OFF_MAP, Game, Province, distance
from game.worlds.legion.warbands import rank_directions

_FAR = 6  # steps; all longer distances count as this one
_GRID = _FAR * _FAR  # features for a pair of distances from 1 to _FAR
_CROWD = 30  # warbands
(
    _BY_HUNTERS,  # from the legions yet to move, and from those that have, once it has stepped
    _BY_CITY,  # from the nearest city, and from the nearest legion
    _BY_PAIR,  # from the two nearest legions
    _SACKERS,  # in a city, by the distance from the legions yet to move
    _CITIES,  # by the distance from the nearest legion
    _CAN_SLAY,
    _MET_MOVED,  # legions beside which a warband will step
    _MET_WAITING,
    _CROWDING,
    _SLAIN,  # in this turn, and not yet paid for
    _MOVED,
    _ONE,
) = np.cumsum([0, _GRID, _GRID, _GRID, _FAR, _FAR + 1, 1, 1, 1, 1, 1, 1]).tolist()
CRITIC_FEATURES = _ONE + 1


@inlined
def describe(province: Province, game: Game, legion: int, slain: int, features: Array) -> None:
    """Before a legion's move. The features must all be 0."""
    count = game.warband_count[0]
    features[_CROWDING] = min(count, _CROWD) ** 2 / _CROWD
    features[_SLAIN] = slain
    features[_MOVED] = legion / len(game.legions)
    features[_ONE] = 1
    rank_directions(province, game)
    for warband in game.warbands[:count]:
        _count_warband(province, game, legion, warband, features)
    for city in game.cities:
        features[_CITIES + _nearest(province, game.legions, city)] += 1
    for index, square in enumerate(game.legions):
        can_slay = is_met = False
        for warband in game.warbands[:count]:
            can_slay |= distance(province, square, warband) == 1
            is_met |= distance(province, square, _next_square(game, warband)) == 1
        features[_CAN_SLAY] += can_slay and index >= legion
        features[_MET_WAITING if index >= legion else _MET_MOVED] += is_met


@inlined
def _count_warband(province: Province, game: Game, legion: int, here: int, features: Array) -> None:
    there = _next_square(game, here)
    waiting = _nearest(province, game.legions[legion:], here)
    moved = _nearest(province, game.legions[:legion], there)
    first = second = _FAR
    for square in game.legions:
        steps = distance(province, square, there)
        second = min(second, max(first, steps))
        first = min(first, steps)
    city = min(_nearest(province, game.cities, there) + 1, _FAR)
    features[_BY_HUNTERS + _pair(waiting, moved)] += 1
    features[_BY_CITY + _pair(city, first)] += 1
    features[_BY_PAIR + _pair(first, second)] += 1
    features[_SACKERS + waiting - 1] += game.is_city[here]


@inlined
def _pair(first: int, second: int) -> int:
    return (first - 1) * _FAR + second - 1


@inlined
def _nearest(province: Province, squares: Array, to: int) -> int:
    least = _FAR
    for square in squares:
        least = min(least, distance(province, square, to))
    return least


@inlined
def _next_square(game: Game, here: int) -> int:
    """If no more legions move, and other warbands make way."""
    if not game.is_city[here]:
        for choice in (game.first_choices[here], game.second_choices[here]):
            if game.occupant[choice] not in (LEGION, OFF_MAP):
                return int(choice)
    return here
