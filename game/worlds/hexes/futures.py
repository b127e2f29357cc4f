"""What both games' look-ahead concludes from the futures that it has imagined."""

import math

import numpy as np

from ai.compiled import Array


def clearly_best(costs: Array, errors: float) -> int:
    """Of [move, future]: the first move, unless another costs less by so many standard errors."""
    gains = costs[0] - costs
    standard_errors = gains.std(axis=1) / math.sqrt(max(gains.shape[1] - 1, 1))
    return int(np.argmax(gains.mean(axis=1) - errors * standard_errors))
