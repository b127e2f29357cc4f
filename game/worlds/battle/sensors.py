"""What a legion senses in Battle. `settings.KINDS_SENSED` lists the kinds.

Each kind has six sensors by direction and one for the legion's own cell. Most kinds of object can
never share that cell, so their seventh sensor tells something of the whole game.
"""

import functools

from ai.compiled import Array, inlined
from ai.mlp import SIGNAL_BITS
from ai.simd import Vector, at_least, at_most, load, matches, store, zeros
from ai.symmetry import Symmetry
from game.worlds.battle.board import (
    FAR,
    NO_CITY,
    NOBODY,
    POINTS,
    RINGS,
    ROUND,
    SIDE,
    WARBAND,
    WARBANDS,
    Field,
    Game,
    steps_between,
)
from game.worlds.battle.settings import KINDS_SENSED, REACHES
from game.worlds.battle.turn import movers
from game.worlds.hexes.grid import SIDES, STAY
from game.worlds.hexes.sights import NOWHERE, SIGHT

(
    _ENEMIES,
    _MOVED,
    _WAITING,
    _WARBANDS,
    _OURS,
    _THEIRS,
    _UNOWNED,
    BARRED,
    _ROUT,
    _SLAY,
    _CAPTURE,
    _DANGER,
    _ENEMIES_BESIDE,
    _FRIENDS_BESIDE,
    _HELP,
    _TO_NEAREST,
    _TO_OWN_GOAL,
    _TO_RESCUE,
) = range(len(KINDS_SENSED))
_COUNTS, SIGHT_AT, _CELLS_AT = RINGS.counts, RINGS.sight_at, RINGS.cells_at
READINGS = int(SIGHT_AT[-1]) + SIGHT  # sensing stores whole vectors
ONE = 1 << SIGNAL_BITS
MAX_READING = 4
_LIMIT = MAX_READING * ONE
_THREAT = 2  # steps from a city, within which an enemy or a warband endangers it


@functools.cache
def reading_views(name: str) -> Symmetry:
    return RINGS.views(REACHES[name])


@inlined
def sense(field: Field, game: Game, legion: int, allowed: int, wide: bool, readings: Array) -> None:
    """For a legion of the side to move, with a bit for each action that is `allowed`."""
    for start in range(0, SIGHT_AT[-1], SIGHT):
        store(readings, start, zeros(SIGHT))
    _sense_objects(field, game, legion, wide, readings)
    _sense_standing(field, game, readings)
    _sense_fights(field, game, legion, readings)
    _sense_targets(field, game, legion, allowed, readings)
    _sense_goals(field, game, legion, readings)


@inlined
def _note(field: Field, wide: bool, readings: Array, kind: int, offset: int) -> None:
    at = SIGHT_AT[kind]
    sums = load(readings, at, SIGHT) + load(field.slices, offset * SIGHT, SIGHT)
    store(readings, at, at_most(sums, _LIMIT))
    place = field.places[offset]
    if place < (_COUNTS[kind] if wide else 1):
        readings[_CELLS_AT[kind] + place] = ONE


@inlined
def _sense_objects(field: Field, game: Game, legion: int, wide: bool, readings: Array) -> None:
    side = game.clock[SIDE]
    origin = field.no_offset - game.legions[side, legion]
    for other in range(game.legions.shape[1]):
        if game.legions[1 - side, other] != NOWHERE:
            _note(field, wide, readings, _ENEMIES, origin + game.legions[1 - side, other])
        if game.legions[side, other] != NOWHERE and other != legion:
            kind = _WAITING if legion < other < movers(game) else _MOVED
            _note(field, wide, readings, kind, origin + game.legions[side, other])
    for warband in game.warbands[: game.clock[WARBANDS]]:
        _note(field, wide, readings, _WARBANDS, origin + warband)
    for city, owner in enumerate(game.owners):
        kind = _UNOWNED if owner == NOBODY else _OURS if owner == side else _THEIRS
        _note(field, wide, readings, kind, origin + game.cities[city])


@inlined
def _sense_standing(field: Field, game: Game, readings: Array) -> None:
    side, left = game.clock[SIDE], max(field.turns - game.clock[ROUND], 1)
    lead = game.tally[side, POINTS] - game.tally[1 - side, POINTS]
    ours = theirs = 0
    for legion in range(game.legions.shape[1]):
        ours += game.away[side, legion]
        theirs += game.away[1 - side, legion]
    readings[_CELLS_AT[_ENEMIES]] = min(theirs * ONE // 4, _LIMIT)
    readings[_CELLS_AT[_MOVED]] = min(ours * ONE // 4, _LIMIT)
    readings[_CELLS_AT[_WAITING]] = min(left, 24) * ONE // 24
    readings[_CELLS_AT[_WARBANDS]] = min(max(lead, 0), 10) * ONE // 10
    readings[_CELLS_AT[_THEIRS]] = min(max(-lead, 0), 10) * ONE // 10
    readings[_CELLS_AT[_UNOWNED]] = ONE // left


@inlined
def _by_action(readings: Array, kind: int, values: Vector) -> None:
    store(readings, SIGHT_AT[kind], at_most(values, _LIMIT))
    readings[_CELLS_AT[kind]] = readings[SIGHT_AT[kind] + STAY]
    readings[SIGHT_AT[kind] + STAY] = 0


@inlined
def _set(readings: Array, kind: int, action: int, value: int) -> None:
    readings[_CELLS_AT[kind] if action == STAY else SIGHT_AT[kind] + action] = value


@inlined
def _sense_fights(field: Field, game: Game, legion: int, readings: Array) -> None:
    """A vector has a lane for each action."""
    side = game.clock[SIDE]
    origin = field.no_offset - game.legions[side, legion]
    beside = near = friends = helped = zeros(SIGHT)
    for other in range(game.legions.shape[1]):
        friend, enemy = game.legions[side, other], game.legions[1 - side, other]
        if friend != NOWHERE and other != legion:
            friends = friends + matches(load(field.distances, (origin + friend) * SIGHT, SIGHT), 1)
        if enemy != NOWHERE:
            steps = load(field.distances, (origin + enemy) * SIGHT, SIGHT)
            beside = beside + matches(steps, 1)
            near = near + matches(steps, 1) + matches(steps, 2)
            for later in game.legions[side, legion + 1 : movers(game)]:
                if later != NOWHERE and steps_between(field, later, enemy) == 1:
                    helped = helped | matches(steps, 1)
    danger = at_most(beside, 1) * at_most(at_least(near - 1, 0), 1)
    _by_action(readings, _DANGER, danger * ONE)
    _by_action(readings, _ENEMIES_BESIDE, beside * (ONE // 2))
    _by_action(readings, _FRIENDS_BESIDE, friends * (ONE // 2))
    _by_action(readings, _HELP, helped * ONE)


@inlined
def _sense_targets(field: Field, game: Game, legion: int, allowed: int, readings: Array) -> None:
    side = game.clock[SIDE]
    for action in range(SIDES):
        target = game.legions[side, legion] + field.steps[action]
        city = game.city_at[target]
        if allowed >> action & 1:
            _set(readings, _ROUT, action, ONE * (game.occupant[target] == 1 - side))
            _set(readings, _SLAY, action, ONE * (game.occupant[target] == WARBAND))
            _set(readings, _CAPTURE, action, ONE * (city != NO_CITY and game.owners[city] != side))
        else:
            _set(readings, BARRED, action, ONE)


@inlined
def _sense_goals(field: Field, game: Game, legion: int, readings: Array) -> None:
    """Cities that tie all count, or symmetry would break."""
    side = game.clock[SIDE]
    here = game.legions[side, legion]
    nearest = own_goal = FAR
    own_goals = 0  # a bit for each city
    for city in range(len(game.cities)):
        steps = game.paths[city, here]
        is_nearest = True
        for friend in game.legions[side]:
            is_nearest &= game.paths[city, friend] >= steps
        if game.owners[city] != side:
            nearest = min(nearest, steps)
            if is_nearest:
                own_goal = min(own_goal, steps)
                own_goals |= 1 << city
        elif is_nearest and _is_threatened(game, city):
            _point_to(field, game, city, here, _TO_RESCUE, readings)
    for city in range(len(game.cities)):
        if game.owners[city] != side and game.paths[city, here] == nearest:
            _point_to(field, game, city, here, _TO_NEAREST, readings)
        if own_goals >> city & 1 and game.paths[city, here] == own_goal:
            _point_to(field, game, city, here, _TO_OWN_GOAL, readings)


@inlined
def _is_threatened(game: Game, city: int) -> bool:
    least = FAR
    for enemy in game.legions[1 - game.clock[SIDE]]:
        least = min(least, game.paths[city, enemy])
    for warband in game.warbands[: game.clock[WARBANDS]]:
        least = min(least, game.paths[city, warband])
    return least <= _THREAT


@inlined
def _point_to(field: Field, game: Game, city: int, here: int, kind: int, readings: Array) -> None:
    """Each step of a shortest path reads 1. The own cell reads more, the nearer the city is."""
    steps = game.paths[city, here]
    for action in range(SIDES):
        if game.paths[city, here + field.steps[action]] < steps:
            _set(readings, kind, action, ONE)
    readings[_CELLS_AT[kind]] = max(readings[_CELLS_AT[kind]], ONE // (1 + steps))
