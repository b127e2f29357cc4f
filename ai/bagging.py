"""Virtual bagging around any Python function, for any symmetry."""

import functools
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ai.compiled import Array


def bag(
    policy: Callable[[Array], ArrayLike],
    sensors: Sequence[Sequence[int]],
    actions: Sequence[Sequence[int]],
    vote: str = "cvb",
) -> Callable[[ArrayLike], Array]:
    """A function from an observation to each action's vote total.

    `policy` gives a score for each action. In view v, its input i is sensor `sensors[v][i]`, and
    its output o votes for action `actions[v][o]`.
    """
    vote = vote.lower()
    if vote not in ("cvb", "dvb"):
        raise ValueError(f"vote must be cvb or dvb, not {vote!r}")
    for name, table in (("sensors", sensors), ("actions", actions)):
        if not 0 < len(table) == len(sensors) or any(
            np.ndim(row) != 1 or sorted(row) != list(range(len(table[0]))) for row in table
        ):
            raise ValueError(f"{name} needs a permutation of 0, 1, 2 … for each view")
    return functools.partial(_totals, policy, np.array(sensors), np.argsort(actions, axis=1), vote)


def _totals(
    policy: Callable[[Array], ArrayLike],
    readers: Array,
    voters: Array,
    vote: str,
    observation: ArrayLike,
) -> Array:
    if np.shape(observation)[:1] != readers.shape[1:]:
        raise ValueError(f"an observation needs {readers.shape[1]} sensors, as each view has")
    scores = np.array([np.array(policy(view), float) for view in np.asarray(observation)[readers]])
    if scores.shape != voters.shape:
        raise ValueError(f"the policy must score {voters.shape[1]} actions, as each view has")
    ballots = np.take_along_axis(scores, voters, 1)
    if vote == "dvb":
        ballots = 1.0 * (ballots == ballots.max(axis=1, keepdims=True))
    # Sorted, the same numbers add up the same whichever view gave which.
    return np.sort(ballots, axis=0).sum(axis=0)
