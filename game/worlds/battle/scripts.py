"""Four written armies. Each rates a legion's actions, and each routs an enemy when it can."""

from ai.compiled import Array, inlined
from game.worlds.battle.board import FAR, SIDE, WARBAND, Field, Game
from game.worlds.battle.settings import SCRIPTS
from game.worlds.hexes.grid import ACTIONS, STAY
from game.worlds.hexes.sights import NOWHERE

_GRAB, _SIT, _MARCH, _SPREAD, _IDLE = range(len(SCRIPTS))
_STEP, _SLAYING, _ROUTING = 4, 5, 1000  # so a warband is worth a step aside, but not one back
_POSTS = 3  # cities that the sitting army holds


@inlined
def rate_by_script(script: int, field: Field, game: Game, legion: int, totals: Array) -> None:
    side = game.clock[SIDE]
    here = game.legions[side, legion]
    goals = _goals(script, game, legion)
    is_garrison = script in (_SIT, _SPREAD) and _way(game, goals, here) == 0
    for action in range(ACTIONS):
        target = here + field.steps[action]
        totals[action] = (action == STAY) - _STEP * _way(game, goals, target)
        if script != _IDLE and not is_garrison:
            totals[action] += _SLAYING * (game.occupant[target] == WARBAND)
            totals[action] += _ROUTING * (game.occupant[target] == 1 - side)


@inlined
def _goals(script: int, game: Game, legion: int) -> int:
    """A bit for each city that will do. With none, the legion waits."""
    side, cities = game.clock[SIDE], len(game.cities)
    if script == _GRAB:
        goals = 0
        for city in range(cities):
            goals |= (game.owners[city] != side) << city
        return goals
    if script == _SIT:
        posts = min(_POSTS, cities)
        return 1 << _nth_from_camp(game, posts - 1 - legion % posts)
    if script == _SPREAD:
        return 1 << _nth_from_camp(game, cities - 1 - legion % cities)
    return _shared_goal(game, legion) if script == _MARCH else 0


@inlined
def _way(game: Game, goals: int, square: int) -> int:
    least = FAR
    for city in range(len(game.cities)):
        if goals >> city & 1:
            least = min(least, game.paths[city, square])
    return least


@inlined
def _nth_from_camp(game: Game, place: int) -> int:
    paths = game.paths[len(game.cities) + game.clock[SIDE]]
    for city, square in enumerate(game.cities):
        nearer = 0
        for other, elsewhere in enumerate(game.cities):
            nearer += (paths[elsewhere], other) < (paths[square], city)
        if nearer == place:
            break
    return city


@inlined
def _shared_goal(game: Game, legion: int) -> int:
    """The city to take that is nearest to the whole army. A legion far ahead of it waits."""
    side = game.clock[SIDE]
    goals, least = 0, FAR * FAR
    for city in range(len(game.cities)):
        own, total, lag = game.paths[city, game.legions[side, legion]], 0, 0
        for square in game.legions[side]:
            if square != NOWHERE:
                total += game.paths[city, square]
                lag += game.paths[city, square] - own - 2
        if game.owners[city] != side and total < least:
            goals, least = 0 if lag > 0 and own > 1 else 1 << city, total
    return goals
