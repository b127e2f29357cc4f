"""Virtual bagging (Bryant, "Virtual Bagging for an Evolved Agent Controller").

Each view of the world gives one ballot: a whole number for each action. Whole numbers add up to
the same totals in any order, which is what makes the symmetry perfect.
"""

from ai.compiled import Array, inlined
from ai.rng import randint
from ai.simd import Vector, highest, lane_bits, load, lowest_bit, matches, store, zeros

BALLOT = 8  # places on a ballot; those past the last action hold less than any action does
NO_ACTION = -(2**27)  # low enough, yet 16 of them add up without overflow
VOTE_BITS = 16  # a continuous vote counts in units of 2**-16


@inlined
def tally(ballots: Array, continuous: bool, totals: Array) -> None:
    """Sum the ballots as they are (CVB), or give one vote to each ballot's top action (DVB)."""
    total = zeros(BALLOT)
    for view in range(len(ballots)):
        ballot = load(ballots, view * BALLOT, BALLOT)
        total = total + (ballot if continuous else matches(ballot, highest(ballot)))
    store(totals, 0, total)


@inlined
def leaders(totals: Vector) -> int:
    """A bit for each place that has the highest total."""
    return lane_bits(matches(totals, highest(totals)))


@inlined
def winner(totals: Array, actions: int, key: int, n: int) -> int:
    """The action with the highest total. Number `n` of the stream `key` settles a tie."""
    tied = leaders(load(totals, 0, BALLOT)) & ((1 << actions) - 1)
    if tied & (tied - 1):
        count = 0
        for action in range(actions):
            count += (tied >> action) & 1
        for _ in range(randint(key, n, count)):
            tied &= tied - 1
    return lowest_bit(tied)
