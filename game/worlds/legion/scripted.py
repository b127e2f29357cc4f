"""A written team that plays as a sensible person would: a garrison a city, and the rest hunt."""

from typing import NamedTuple

from ai.compiled import Array, implements, inlined
from game.worlds.hexes.grid import SIDES, STAY
from game.worlds.hexes.sights import NOWHERE
from game.worlds.legion.board import LEGION, OFF_MAP, WARBAND, Game, Province, distance
from game.worlds.legion.paths import flood
from game.worlds.legion.teams import choose

_FARTHEST = 1 << 20


class ScriptedTeam(NamedTuple):
    posts: Array  # by legion: the city that it guards this turn, or NOWHERE


@inlined
def _assign_posts(province: Province, game: Game, posts: Array) -> None:
    """Cities keep the legions that are closest to them: those inside first, then those beside."""
    posts[:] = NOWHERE
    for reach in (0, 1, _FARTHEST):
        for city in game.cities:
            nearest, least, guarded = -1, reach + 1, False
            for legion in range(len(posts)):
                steps = distance(province, game.legions[legion], city)
                guarded |= posts[legion] == city
                if posts[legion] == NOWHERE and steps < least:
                    nearest, least = legion, steps
            if nearest >= 0 and not guarded:
                posts[nearest] = city


@inlined
def _prey(province: Province, game: Game, here: int) -> int:
    """The nearest warband; one in a city comes before all others."""
    prey, least = here, _FARTHEST
    for warband in game.warbands[: game.warband_count[0]]:
        cost = distance(province, here, warband)
        if game.is_city[warband]:
            cost -= len(province.squares)
        if cost < least:
            prey, least = warband, cost
    return prey


@inlined
def _sally(province: Province, game: Game, city: int) -> int:
    """Strike a warband at the gates, unless another would walk in behind."""
    action, seen = STAY, 0
    for side in range(SIDES):
        if game.occupant[city + province.steps[side]] == WARBAND:
            action, seen = side, seen + 1
    return action if seen == 1 else STAY


@inlined
def _way(province: Province, game: Game, start: int, goal: int) -> int:
    """Among mountains, the goal must have been flooded from."""
    return game.paths[start] if province.mountainous else distance(province, start, goal)


@inlined
def march(province: Province, game: Game, here: int, goal: int) -> int:
    """The step that gets closest to the goal, over a warband if that is no detour."""
    if province.mountainous:
        flood(province, game, goal)
    action, least = STAY, 2 * _way(province, game, here, goal) + 1
    for side in range(SIDES):
        target = here + province.steps[side]
        if game.occupant[target] not in (LEGION, OFF_MAP):
            cost = 2 * _way(province, game, target, goal) - (game.occupant[target] == WARBAND)
            if cost < least:
                action, least = side, cost
    return action


@implements(choose, ScriptedTeam)
def _by_script(team: ScriptedTeam, province: Province, game: Game, legion: int, ties: int) -> int:
    if legion == 0:
        _assign_posts(province, game, team.posts)
    here, post = game.legions[legion], team.posts[legion]
    if here == post:
        return _sally(province, game, here)
    return march(province, game, here, _prey(province, game, here) if post == NOWHERE else post)
