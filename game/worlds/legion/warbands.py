"""How warbands arrive, choose their steps and pillage, compiled."""

from typing import Any

import numpy as np

from ai.bagging import leaders
from ai.compiled import inlined, outlined
from ai.rng import fold_in, randint
from ai.simd import Vector, highest, lane_bits, load, load_rows, lowest_bit, matches, store, zeros
from game.worlds.hexes.sights import NOWHERE, SIGHT
from game.worlds.legion.board import FREE, WARBAND, Game, Province, slice_sums
from game.worlds.legion.paths import flood
from game.worlds.legion.sensors import notice
from game.worlds.legion.start import ARRIVAL_DRAWS, RULED_OUT, free_square

_BATCH = 4  # warbands that are ranked together
_ONE_SIGHT = 2**SIGHT - 1


@inlined
def arrive(province: Province, game: Game, key: int, turn: int) -> int:
    """Bring in this turn's warbands. Returns how many the map had room for."""
    room = len(province.squares) - game.warband_count[0] - len(game.legions)
    count: int = min(province.arrivals, room)
    stream = fold_in(fold_in(key, ARRIVAL_DRAWS), turn)
    for _ in range(count):
        if len(province.gates):
            enter(province, game, _at_a_gate(province, game, stream))
        else:
            enter(province, game, free_square(province.squares, game, stream))
    return count


@outlined
def _at_a_gate(province: Province, game: Game, key: int) -> int:
    """A free gate, or if all are taken, the free square that is nearest to a random one."""
    for gate in province.gates:
        if game.occupant[gate] == FREE:
            return free_square(province.gates, game, key)
    flood(province, game, province.gates[randint(key, 0, len(province.gates))])
    for square in game.flooded:
        if game.occupant[square] == FREE:
            return square
    return NOWHERE


@inlined
def enter(province: Province, game: Game, square: int) -> None:
    notice(province, game, NOWHERE, square)
    game.warbands[game.warband_count[0]] = square
    game.occupant[square] = WARBAND
    game.warband_count[0] += 1


@inlined
def remove_warband(province: Province, game: Game, square: Any) -> None:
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
def urges_of(province: Province, game: Game, squares: Vector) -> Vector:
    """How much a warband on each square wants to go each way: toward cities, away from legions."""
    pull = load_rows(game.city_pull, 0, squares)
    away = pull * 0
    # Seen from a legion, a warband lies in the directions that lead away from it.
    for legion in range(len(game.legions)):
        origin = province.no_offset - game.legions[legion]
        away = away + load_rows(province.sights, origin, squares)
    return pull + slice_sums(away) * province.fear


@inlined
def rank_directions(province: Province, game: Game) -> None:
    """Note each warband's two best squares."""
    for first in range(0, _list_unranked(game), _BATCH):
        urges = urges_of(province, game, load(game.unranked, first, _BATCH))
        top = matches(urges, highest(urges))
        best, next_best = lane_bits(top), leaders(urges | top * RULED_OUT)
        for place in range(_BATCH):
            # The best directions' bits come first, so the lowest two are the choices.
            order = (best >> place * SIGHT & _ONE_SIGHT) | (next_best >> place * SIGHT) << SIGHT
            here, rest = game.unranked[np.uint32(first + place)], order & (order - 1)
            game.first_choices[here] = here + province.steps[np.uint32(lowest_bit(order))]
            game.second_choices[here] = here + province.steps[np.uint32(lowest_bit(rest) % SIGHT)]


@inlined
def follow_orders(game: Game) -> None:
    """In a raid a person chooses for some warbands. The orders last one turn."""
    for index in range(game.order_count[0]):
        here, first, second = game.orders[index]
        game.first_choices[here] = first
        game.second_choices[here] = second
        game.ranked_for[here] = 0  # or the next warband there would follow them too
    game.order_count[0] = 0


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
        pillage += (province.city_pillage - 1) * (game.occupant[game.cities[city]] == WARBAND)
    return pillage
