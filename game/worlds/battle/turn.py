"""The rules of a turn, compiled. Every battle is played by `move` and `end_turn`."""

from ai.compiled import inlined, kernel
from ai.rng import fold_in
from game.worlds.battle.board import (
    CELL_DRAWS,
    CLOSE,
    FAR,
    FREE,
    NO_CITY,
    NOBODY,
    POINTS,
    ROUND,
    ROUTS,
    SIDE,
    TRIBUTE,
    WARBAND,
    WARBANDS,
    Field,
    Game,
    steps_between,
)
from game.worlds.battle.settings import BLUE, RED
from game.worlds.hexes.grid import SIDES, STAY
from game.worlds.hexes.sights import NOWHERE

AWAY = 3  # a routed legion is back as this many of its side's turns have begun
ARRIVAL_ROUNDS = 3
_RETURNS, _STEPS, _ARRIVALS = range(3)  # the streams that settle ties between cells
_NO_LOT = -(2**63)


@inlined
def movers(game: Game) -> int:
    """How many legions may move in this turn. Red's first is short, which makes the game fair."""
    legions: int = game.legions.shape[1]
    return (legions + 1) // 2 if game.clock[ROUND] == 0 and game.clock[SIDE] == RED else legions


@inlined
def friends_beside(field: Field, game: Game, side: int, square: int) -> int:
    count = 0
    for action in range(SIDES):
        count += game.occupant[square + field.steps[action]] == side
    return count


@inlined
def is_allowed(field: Field, game: Game, side: int, target: int) -> bool:
    """For a legion beside the target. Two beat one, and the legion itself is one of the two."""
    holder = game.occupant[target]
    if holder == 1 - side:
        return friends_beside(field, game, side, target) >= 2
    return holder in (FREE, WARBAND)


@inlined
def allowed_actions(field: Field, game: Game, legion: int) -> int:
    """A bit for each, for a legion of the side to move."""
    side, bits = game.clock[SIDE], 1 << STAY
    here = game.legions[side, legion]
    for action in range(SIDES if here != NOWHERE else 0):
        bits |= is_allowed(field, game, side, here + field.steps[action]) << action
    return bits


@inlined
def move(field: Field, game: Game, legion: int, action: int) -> None:
    """A legion of the side to move. A move that is not allowed is a stay."""
    side = game.clock[SIDE]
    here = game.legions[side, legion]
    target = here + field.steps[action]
    if here == NOWHERE or not is_allowed(field, game, side, target):
        return
    if game.occupant[target] == WARBAND:
        _slay(game, target)
        game.tally[side, POINTS] += 1
    elif game.occupant[target] != FREE:
        _rout(game, 1 - side, target)
        game.tally[side, ROUTS] += 1
    game.occupant[here] = FREE
    game.occupant[target] = side
    game.legions[side, legion] = target
    if game.city_at[target] != NO_CITY:
        game.owners[game.city_at[target]] = side


@kernel
def end_turn(field: Field, game: Game, key: int) -> None:
    """After Blue's, the warbands move. Then the next turn begins, or the game ends."""
    side = game.clock[SIDE]
    for square in game.legions[side]:
        if square != NOWHERE:
            game.tally[side, CLOSE] += friends_beside(field, game, side, square) > 0
    game.clock[SIDE] = 1 - side
    if side == BLUE:
        _step_warbands(field, game, _draws(game, key, _STEPS))
        if (game.clock[ROUND] + 1) % ARRIVAL_ROUNDS == 0:
            _arrive(field, game, _draws(game, key, _ARRIVALS))
        game.clock[ROUND] += 1
    if game.clock[ROUND] < field.turns:
        begin_turn(field, game, key)
    else:
        _pay_tribute(game, RED)
        _pay_tribute(game, BLUE)


@inlined
def begin_turn(field: Field, game: Game, key: int) -> None:
    side = game.clock[SIDE]
    _pay_tribute(game, side)
    for legion in range(game.legions.shape[1]):
        if game.away[side, legion] > 1:
            game.away[side, legion] -= 1
        elif game.away[side, legion] == 1:
            _return(field, game, legion, fold_in(_draws(game, key, _RETURNS), side))


@inlined
def _draws(game: Game, key: int, purpose: int) -> int:
    """Of tied squares, the one that draws the highest number from such a stream is taken."""
    return fold_in(fold_in(fold_in(key, CELL_DRAWS), game.clock[ROUND]), purpose)


@inlined
def _pay_tribute(game: Game, side: int) -> None:
    for owner in game.owners:
        game.tally[side, POINTS] += owner == side
        game.tally[side, TRIBUTE] += owner == side


@inlined
def _slay(game: Game, square: int) -> None:
    kept = 0
    for warband in game.warbands[: game.clock[WARBANDS]]:
        if warband != square:
            game.warbands[kept] = warband
            kept += 1
    game.clock[WARBANDS] = kept


@inlined
def _rout(game: Game, side: int, square: int) -> None:
    for legion in range(game.legions.shape[1]):
        if game.legions[side, legion] == square:
            game.legions[side, legion] = NOWHERE
            game.away[side, legion] = AWAY


@inlined
def _return(field: Field, game: Game, legion: int, draws: int) -> None:
    """On a full map it waits."""
    side = game.clock[SIDE]
    paths = game.paths[len(game.cities) + side]
    best, least, best_lot = NOWHERE, FAR, _NO_LOT
    for square in field.squares:
        is_open = game.occupant[square] == FREE and game.city_at[square] == NO_CITY
        if is_open and paths[square] <= least:
            lot = fold_in(draws, square)
            if paths[square] < least or lot > best_lot:
                best, least, best_lot = square, paths[square], lot
    if best != NOWHERE:
        game.legions[side, legion], game.away[side, legion] = best, 0
        game.occupant[best] = side


@inlined
def _step_warbands(field: Field, game: Game, draws: int) -> None:
    for index in range(game.clock[WARBANDS]):
        here = game.warbands[index]
        if game.city_at[here] != NO_CITY:
            continue
        best, least, best_lot = here, FAR, _NO_LOT
        for side in range(SIDES):
            there = here + field.steps[side]
            if game.occupant[there] == FREE:
                steps, lot = _to_empty_city(game, there), fold_in(draws, there)
                if steps < least or (steps == least and lot > best_lot):
                    best, least, best_lot = there, steps, lot
        game.occupant[here] = FREE
        game.occupant[best] = WARBAND
        game.warbands[index] = best
        if game.city_at[best] != NO_CITY:
            game.owners[game.city_at[best]] = NOBODY


@inlined
def _to_empty_city(game: Game, square: int) -> int:
    least = FAR
    for city in range(len(game.cities)):
        if game.occupant[game.cities[city]] == FREE:
            least = min(least, game.paths[city, square])
    return least


@inlined
def _can_arrive(field: Field, game: Game, square: int) -> bool:
    is_free = game.occupant[square] == FREE and game.city_at[square] == NO_CITY
    return field.is_entry[square] and is_free


@inlined
def _arrive(field: Field, game: Game, draws: int) -> None:
    """On twin squares. Where no twins are free, one warband comes alone."""
    best, most, best_lot = NOWHERE, 0, _NO_LOT
    for square in field.entries:
        if _can_arrive(field, game, square):
            other = field.twins - square
            count = 1 + (
                steps_between(field, square, other) > 0 and _can_arrive(field, game, other)
            )
            lot = fold_in(draws, square)
            if count > most or (count == most and lot > best_lot):
                best, most, best_lot = square, count, lot
    for index in range(most):
        square = field.twins - best if index else best
        game.warbands[game.clock[WARBANDS]] = square
        game.occupant[square] = WARBAND
        game.clock[WARBANDS] += 1
