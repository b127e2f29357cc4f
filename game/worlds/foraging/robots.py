"""The robots' field: two wheels, three radars for each type of bush, and walls."""

import math
from typing import NamedTuple

import numpy as np

from ai.compiled import Array, implements, inlined
from ai.policies import act, reset
from ai.rng import fold_in, randint, uniform
from ai.symmetry import Symmetry
from game.worlds.foraging.arena import UNPAID, move, place, sense
from game.worlds.foraging.replay import HEADING, HEADINGS, X, Y
from game.worlds.foraging.settings import TYPES, RobotRules

NAME = "robots"
LEFT, AHEAD, RIGHT, FORAGING = range(4)  # a type's sensors
PER_TYPE = 4
STOP, LEFT_WHEEL, RIGHT_WHEEL, BOTH_WHEELS = range(4)

_PLAIN = np.arange(RobotRules.SENSORS + 1)
_MIRRORED = [
    start + side for start in _PLAIN[:-1:PER_TYPE] for side in (RIGHT, AHEAD, LEFT, FORAGING)
]
SYMMETRY = Symmetry(
    np.array([_PLAIN, [*_MIRRORED, _PLAIN[-1]]]),
    np.array([range(4), [STOP, RIGHT_WHEEL, LEFT_WHEEL, BOTH_WHEELS]]),
)

# Rounded, so that no library's last digit can change an episode.
_ANGLES = np.arange(HEADINGS) * math.tau / HEADINGS
_EAST, _NORTH = np.round(np.cos(_ANGLES), 9), np.round(np.sin(_ANGLES), 9)
_MIDDLE_RADAR = round(math.tan(math.radians(5.625)), 9)
_TYPE = 2  # a bush's column after X and Y
_PLACING_ATTEMPTS = 1000
_GOOD_ENOUGH = 0.875  # a scaled reward


class Field(NamedTuple):
    size: float
    reach: float
    pinned: bool
    bushes: Array


def make_arena(rules: RobotRules) -> Field:
    drawn = [(0, 0, kind) for kind in range(TYPES)] * rules.bushes
    bushes = np.array(drawn if rules.layout is None else rules.layout, float).reshape(-1, 3)
    return Field(float(rules.size), float(rules.reach), rules.layout is not None, bushes)


@inlined
def _nearest_within(bushes: Array, x: float, y: float, distance: float) -> int:
    nearest, least = -1, distance * distance
    for bush in range(len(bushes)):
        east, north = bushes[bush, X] - x, bushes[bush, Y] - y
        if east * east + north * north <= least:
            nearest, least = bush, east * east + north * north
    return nearest


@inlined
def _foraged_type(field: Field, row: Array) -> int:
    """A user may drag bushes over each other; the nearest one then pays."""
    bush = _nearest_within(field.bushes, row[X], row[Y], field.reach)
    return UNPAID if bush < 0 else int(field.bushes[bush, _TYPE])


@inlined
def _scatter_bushes(field: Field, key: int) -> None:
    span = field.size - 2 * field.reach
    for bush in range(len(field.bushes)):
        for attempt in range(_PLACING_ATTEMPTS):
            spot = fold_in(fold_in(key, 1 + bush), attempt)
            x, y = field.reach + span * uniform(spot, X), field.reach + span * uniform(spot, Y)
            field.bushes[bush, X], field.bushes[bush, Y] = x, y
            if _nearest_within(field.bushes[:bush], x, y, 2 * field.reach) < 0:
                break


@implements(place, Field)
def _place(field: Field, key: int, rows: Array) -> None:
    if not field.pinned:
        _scatter_bushes(field, key)
    for agent in range(len(rows)):
        rows[agent, X] = rows[agent, Y] = field.size / 2
        rows[agent, HEADING] = randint(fold_in(key, 0), agent, HEADINGS)


@implements(sense, Field)
def _sense(field: Field, row: Array, sensors: Array) -> None:
    for sensor in range(TYPES * PER_TYPE):
        sensors[sensor] = 0
    heading, diagonal = int(row[HEADING]) % HEADINGS, field.size * math.sqrt(2)
    for bush in range(len(field.bushes)):
        east, north = field.bushes[bush, X] - row[X], field.bushes[bush, Y] - row[Y]
        ahead = east * _EAST[heading] + north * _NORTH[heading]
        left = north * _EAST[heading] - east * _NORTH[heading]
        if abs(left) <= ahead:
            side = AHEAD if abs(left) <= _MIDDLE_RADAR * ahead else LEFT if left > 0 else RIGHT
            radar = int(field.bushes[bush, _TYPE]) * PER_TYPE + side
            closeness = 1 - math.sqrt(east * east + north * north) / diagonal
            sensors[radar] = max(sensors[radar], closeness)
    foraged = _foraged_type(field, row)
    if foraged != UNPAID:
        sensors[foraged * PER_TYPE + FORAGING] = 1


@implements(move, Field)
def _move(field: Field, row: Array, action: int, after: Array, key: int, tick: int) -> int:
    left, right = action & 1, action >> 1
    heading = after[HEADING] = (int(row[HEADING]) + right - left) % HEADINGS
    after[X] = min(max(row[X] + (left + right) * _EAST[heading], 0.0), field.size)
    after[Y] = min(max(row[Y] + (left + right) * _NORTH[heading], 0.0), field.size)
    return _foraged_type(field, after)


class Seeker(NamedTuple):
    """A script: drive to one type of bush, and to the next when it disappoints."""

    rates: Array
    goals: Array


def make_script(agents: int) -> Seeker:
    return Seeker(np.zeros(agents), np.zeros(agents, int))


@implements(reset, Seeker)
def _reset(policy: Seeker, agent: int) -> None:
    policy.goals[agent] = -1


@implements(act, Seeker)
def _act(policy: Seeker, agent: int, sensors: Array, reward: float, key: int) -> int:
    goal = max(policy.goals[agent], 0)
    for kind in range(TYPES):
        if policy.goals[agent] >= 0 and sensors[kind * PER_TYPE + FORAGING]:
            if reward >= _GOOD_ENOUGH:
                goal = kind
            elif kind == goal:
                goal = (goal + 1) % TYPES
    policy.goals[agent] = goal
    seen = sensors[goal * PER_TYPE :]
    if seen[FORAGING]:
        return STOP
    if seen[AHEAD] > max(seen[LEFT], seen[RIGHT]):
        return BOTH_WHEELS
    return LEFT_WHEEL if seen[RIGHT] > seen[LEFT] else RIGHT_WHEEL
