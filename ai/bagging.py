"""Virtual bagging (Bryant, "Virtual Bagging for an Evolved Agent Controller").

Each view of the world gives one ballot, with a number for each action, and `tally` adds them up.
Networks vote in whole numbers. Those add up to the same totals in any order, which is what makes
the symmetry exact.
"""

import functools
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ai.compiled import Array, exposed, inlined
from ai.rng import randint
from ai.simd import Vector, at_least, highest, lane_bits, load, lowest_bit, matches, store
from ai.symmetry import Symmetry

BALLOT = 8  # a ballot has a multiple of this many places
NO_ACTION = -(2**27)  # in spare places: less than any vote, yet 16 of them add up without overflow
VOTE_BITS = 16  # a continuous vote counts in units of 2**-16


def places_for(actions: int) -> int:
    return -(-actions // BALLOT) * BALLOT


@inlined
def tally(ballots: Array, places: int, continuous: bool, totals: Array) -> None:
    """Sum the ballots as they are (CVB), or give one vote to each ballot's top action (DVB).

    `places` is a ballot's width.
    """
    if places == BALLOT:  # as a constant, so that the compiler drops the loops over it
        _add_up(ballots, BALLOT, continuous, totals)
    else:
        _add_up(ballots, places, continuous, totals)


@inlined
def _add_up(ballots: Array, places: int, continuous: bool, totals: Array) -> None:
    for start in range(0, places, BALLOT):
        total = _votes(ballots, places, 0, start, continuous)
        for view in range(1, len(ballots)):
            total = total + _votes(ballots, places, view, start, continuous)
        store(totals, start, total)


@inlined
def _votes(ballots: Array, places: int, view: int, start: int, continuous: bool) -> Vector:
    ballot = load(ballots, view * places + start, BALLOT)
    return ballot if continuous else matches(ballot, top_of(ballots, view * places, places))


@inlined
def top_of(numbers: Array, first: int, places: int) -> Vector:
    """The highest of a run of numbers, in every lane."""
    top = load(numbers, first, BALLOT)
    for start in range(BALLOT, places, BALLOT):
        top = at_least(top, load(numbers, first + start, BALLOT))
    return highest(top)


@inlined
def leaders(totals: Vector) -> int:
    """A bit for each place that has the highest total."""
    return lane_bits(matches(totals, highest(totals)))


@inlined
def winner(totals: Array, actions: int, key: int, n: int) -> int:
    """The action with the highest total. Number `n` of the stream `key` settles a tie."""
    tied = leaders(load(totals, 0, BALLOT))
    if actions <= BALLOT and not tied & (tied - 1):
        return lowest_bit(tied)
    best, count = totals[0], 0
    for action in range(actions):
        best = max(best, totals[action])
    for action in range(actions):
        count += totals[action] == best
    skipped = randint(key, n, count)
    for action in range(actions):
        skipped -= totals[action] == best
        if skipped < 0:
            break
    return action


_tally = exposed(tally)


def bag(
    policy: Callable[[Array], ArrayLike],
    sensors: Symmetry | ArrayLike,
    actions: ArrayLike | None = None,
    vote: str = "cvb",
) -> Callable[[ArrayLike], Array]:
    """Virtual bagging around any function. The result gives each action's total for an observation.

    `policy` gives a score for each action. `sensors` is a `Symmetry`, or the first of its two
    tables. With `vote="mean"`, the policy gives continuous actions, and the result their mean.
    """
    vote = vote.lower()
    if vote not in ("cvb", "dvb", "mean"):
        raise ValueError(f"vote must be cvb, dvb or mean, not {vote!r}")
    if isinstance(sensors, Symmetry) != (actions is None):
        raise ValueError("give a Symmetry, or a table each of sensors and of actions")
    symmetry = sensors if isinstance(sensors, Symmetry) else Symmetry(sensors, actions)  # type: ignore[arg-type]
    symmetry.check_permutations()
    if vote == "dvb" and symmetry.action_signs.min() < 0:
        raise ValueError("actions that change their sign are continuous; give vote='mean'")
    return functools.partial(_bagged, policy, symmetry, vote)


def _bagged(
    policy: Callable[[Array], ArrayLike], symmetry: Symmetry, vote: str, observation: ArrayLike
) -> Array:
    inputs, outputs = symmetry.sensors.shape[1], symmetry.actions.shape[1]
    if np.shape(observation)[:1] != (inputs,):
        raise ValueError(f"an observation needs {inputs} sensors, as each view has")
    views = np.asarray(observation)[symmetry.sensors]
    if symmetry.sensor_signs.min() < 0:
        views = (views.T * symmetry.sensor_signs.T).T
    scores = np.array([np.array(policy(view), float) for view in views])
    if scores.shape != symmetry.actions.shape:
        raise ValueError(f"the policy must score {outputs} actions, as each view has")
    ballots = np.full((len(symmetry), places_for(outputs)), -np.inf)
    np.put_along_axis(ballots, symmetry.actions, scores * symmetry.action_signs, axis=1)
    if vote == "dvb":
        return _totals(ballots, continuous=False)[:outputs]
    # Sorted, and with each sign apart, floats add up the same whichever view gave which.
    gains, losses = (np.sort(np.maximum(side, 0), axis=0) for side in (ballots, -ballots))
    totals = (_totals(gains, continuous=True) - _totals(losses, continuous=True))[:outputs]
    return totals / len(symmetry) if vote == "mean" else totals


def _totals(ballots: Array, *, continuous: bool) -> Array:
    totals = np.empty(ballots.shape[1])
    _tally(ballots, len(totals), continuous, totals)
    return totals
