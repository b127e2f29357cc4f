"""A designed memory of what each of some options has paid, for a learned policy to read.

It assumes no scale of reward, no level of noise and no time of change: it measures the first two,
and takes a reward far from its option's mean as a sign that all options may have changed.
"""

import math
from typing import NamedTuple

import numpy as np

from ai.compiled import Array, inlined

STANDING, UNBEATEN, DOUBTED, UNTRIED = range(4)  # what is recalled of an option
RECALLED = 4
_MEAN, _COUNT, _DOUBTED = range(3)
_LOWEST, _HIGHEST, _NOISE, _SAMPLES, _LAST_MISS = range(5)
_SURPRISE = 3.0  # standard errors
_LESSER_MISS = 0.467  # the mean of the lesser of two normal deviations, in standard deviations
_LONGEST_MEAN = 50
_ROUNDING = 1e-6


class Memories(NamedTuple):
    options: Array  # [agent, option, fact]
    overall: Array  # [agent, fact]


def make_memories(agents: int, options: int) -> Memories:
    return Memories(np.zeros((agents, options, 3)), np.zeros((agents, 5)))


@inlined
def forget(memories: Memories, agent: int) -> None:
    options, overall = memories.options[agent], memories.overall[agent]
    for index in range(options.size):
        options.flat[index] = 0
    overall[_LOWEST], overall[_HIGHEST] = 1e9, -1e9
    overall[_NOISE] = overall[_SAMPLES] = overall[_LAST_MISS] = 0


@inlined
def remember(memories: Memories, agent: int, option: int, reward: float) -> None:
    options, overall = memories.options[agent], memories.overall[agent]
    own = options[option]
    miss = abs(reward - own[_MEAN])
    if own[_COUNT] and not own[_DOUBTED]:
        # A change makes one large miss, and noise makes many, so the lesser of two shows noise.
        overall[_SAMPLES] = min(overall[_SAMPLES] + 1, _LONGEST_MEAN)
        lesser = min(miss, overall[_LAST_MISS]) / _LESSER_MISS
        overall[_NOISE] += (lesser - overall[_NOISE]) / overall[_SAMPLES]
        overall[_LAST_MISS] = miss
    if own[_COUNT] and miss > _SURPRISE * overall[_NOISE] + _ROUNDING:
        if not own[_DOUBTED]:
            for other in range(len(options)):
                options[other, _DOUBTED] = 1
        own[_COUNT] = 0
    own[_COUNT] = min(own[_COUNT] + 1, 2 if own[_DOUBTED] else _LONGEST_MEAN)
    own[_MEAN] += (reward - own[_MEAN]) / own[_COUNT]
    own[_DOUBTED] = 0
    error = _error(overall, own)
    overall[_LOWEST] = min(overall[_LOWEST], own[_MEAN] + error)
    overall[_HIGHEST] = max(overall[_HIGHEST], own[_MEAN] - error)


@inlined
def _error(overall: Array, own: Array) -> float:
    return 2 * overall[_NOISE] / math.sqrt(max(own[_COUNT], 1.0)) + _ROUNDING


@inlined
def recall(memories: Memories, agent: int, option: int, rivals: range, facts: Array) -> None:
    """Each fact is from 0 to 1. Standing is the mean's place between the worst and best known.

    An option is unbeaten if it is as good as any ever was, and all its rivals have been tried.
    """
    options, overall = memories.options[agent], memories.overall[agent]
    own, span = options[option], overall[_HIGHEST] - overall[_LOWEST]
    standing = (own[_MEAN] - overall[_LOWEST]) / span if span > 0 else 0.5
    known = own[_COUNT] > 0 and not own[_DOUBTED]
    unbeaten = known and own[_MEAN] + _error(overall, own) >= overall[_HIGHEST]
    for rival in rivals:
        unbeaten &= options[rival, _COUNT] > 0
    facts[STANDING], facts[UNBEATEN] = known * min(max(standing, 0.0), 1.0), unbeaten
    facts[DOUBTED], facts[UNTRIED] = not known, own[_COUNT] == 0
