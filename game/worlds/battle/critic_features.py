"""What the critic of `best` sees of a battle. It only judges, so no army ever plays by these."""

import math

import numpy as np

from ai.compiled import Array, inlined
from game.worlds.battle.board import (
    NOBODY,
    POINTS,
    ROUND,
    SIDE,
    WARBANDS,
    Field,
    Game,
    steps_between,
)
from game.worlds.battle.settings import SCRIPTS
from game.worlds.hexes.sights import NOWHERE

_STEPS = 5  # distances from 0 to 4 are told apart
_SOON = 6  # rounds for which the present owners are likely to last
(
    _CITIES,  # by owner, and by how far each army is
    _AWAY,  # by side, and by turns
    _EXPOSED,  # legions that the other side could rout, by side, and by whether they have moved
    _WARBANDS,  # by how much nearer we are than they
    _OUTLOOK,  # a guess at the result; early, in the middle and late
    _RIVALS,  # the rounds that are left, by the kind of rival
    _ORDER,
    _INCOME,
    _ONE,
) = np.cumsum([0, 3 * _STEPS**2, 6, 4, 5, 3, len(SCRIPTS) + 1, 1, 2]).tolist()
CRITIC_FEATURES = -(-(_ONE + 1) // 8) * 8


@inlined
def describe(field: Field, game: Game, legion: int, rival: int, features: Array) -> None:
    """Before a legion's move. `rival` is its army's kind. The features must all be 0."""
    side, left = game.clock[SIDE], field.turns - game.clock[ROUND]
    lasting, income = min(left, _SOON) / _SOON, 0
    for city, owner in enumerate(game.owners):
        ours, theirs = _nearest(game, city, side), _nearest(game, city, 1 - side)
        holder = 2 if owner == NOBODY else owner != side
        features[_CITIES + (holder * _STEPS + ours) * _STEPS + theirs] += lasting
        income += (holder == 0) - (holder == 1)
    for army in range(2):
        is_theirs = army != side
        for index, square in enumerate(game.legions[army]):
            if square == NOWHERE:
                features[_AWAY + 3 * is_theirs + game.away[army, index] - 1] += lasting
            elif is_theirs:
                features[_EXPOSED + _can_rout(field, game, side, legion, square)] += lasting
            elif _can_rout(field, game, 1 - side, 0, square):
                features[_EXPOSED + 2 + (index < legion)] += lasting
    for warband in game.warbands[: game.clock[WARBANDS]]:
        edge = _closest(field, game, 1 - side, warband) - _closest(field, game, side, warband)
        features[_WARBANDS + min(max(edge, -2), 2) + 2] += lasting
    lead = game.tally[side, POINTS] - game.tally[1 - side, POINTS] + income * min(left, _SOON)
    outlook = lead / math.sqrt(lead * lead + 4 * left)
    features[_OUTLOOK + (left < 12) + (left < 4)] = outlook
    features[_RIVALS + max(rival + 1, 0)] = min(left, 24) / 12
    features[_ORDER] = legion / game.legions.shape[1]
    features[_INCOME] = income
    features[_INCOME + 1] = income * min(left, 24) / 12
    features[_ONE] = 1


@inlined
def _nearest(game: Game, city: int, side: int) -> int:
    least = _STEPS - 1
    for square in game.legions[side]:
        least = min(least, game.paths[city, square])
    return least


@inlined
def _closest(field: Field, game: Game, side: int, to: int) -> int:
    least = 2 * _STEPS
    for square in game.legions[side]:
        if square != NOWHERE:
            least = min(least, steps_between(field, square, to))
    return least


@inlined
def _can_rout(field: Field, game: Game, side: int, first: int, victim: int) -> bool:
    """Roughly, if the side's legions from `first` on have yet to move."""
    can_strike, near = False, 0
    for legion, square in enumerate(game.legions[side]):
        if square != NOWHERE:
            steps = steps_between(field, square, victim)
            can_strike |= steps == 1 and legion >= first
            near += steps <= 1 + (legion >= first)
    return can_strike and near >= 2
