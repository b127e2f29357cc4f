"""Two poles on a cart, without friction."""

import math

import numpy as np
from numba import njit

from ai.brains import Graph
from ai.compiled import Array
from ai.graph import Net

GOAL = 100_000  # actions
_POLES = ((0.5, 0.1), (0.05, 0.01))  # half-length and mass
_SCALE = np.array([2.4, 5.0, 0.63, 2.0, 0.63, 5.0])  # position and speed of the cart and each pole


@njit
def _rates(state: Array, force: float) -> Array:
    rates, mass = np.empty(6), 1.0
    rates[::2] = state[1::2]
    for pole, (length, weight) in enumerate(_POLES):
        sin, cos = math.sin(state[2 + 2 * pole]), math.cos(state[2 + 2 * pole])
        force += weight * sin * (length * state[3 + 2 * pole] ** 2 - 0.75 * 9.8 * cos)
        mass += weight * (1 - 0.75 * cos**2)
    rates[1] = force / mass
    for pole, (length, _) in enumerate(_POLES):
        angle = state[2 + 2 * pole]
        rates[3 + 2 * pole] = 0.75 * (9.8 * math.sin(angle) - rates[1] * math.cos(angle)) / length
    return rates


@njit
def _push(state: Array, force: float) -> bool:
    """Two Runge-Kutta steps of 0.01 s. Returns whether all is still well."""
    for _ in range(2):
        a = _rates(state, force)
        b = _rates(state + 0.005 * a, force)
        c = _rates(state + 0.005 * b, force)
        state += 0.01 / 6 * (a + 2 * b + 2 * c + _rates(state + 0.01 * c, force))
    return abs(state[0]) <= 2.4 and max(abs(state[2]), abs(state[4])) <= math.radians(36)


def balance(brain: Graph) -> int:
    """For how many actions a network keeps both poles up."""
    net, state = Net(brain), np.array([0, 0, math.radians(1), 0, 0, 0])
    for action in range(GOAL):
        if not _push(state, 20 * (net(state / _SCALE)[0] - 0.5)):
            return action
    return GOAL
