"""A run's earlier champions, so that the one of any step can be watched again."""

import bisect
import itertools
from collections.abc import Iterable

import msgspec

from ai.brains import Brain, Network
from game.refusal import Refusal
from game.worlds.world import Rules

MAX_BYTES = 8_000_000  # all of it is written at each save


class Archive:
    """Networks are kept packed, by the step that found them. Any thread may read."""

    def __init__(self, packed: dict[int, bytes] | None = None) -> None:
        self.packed = dict(sorted((packed or {}).items()))

    @property
    def steps(self) -> list[int]:
        return list(self.packed)

    def add(self, step: int, network: Brain) -> None:
        """When it is full, the champions with the shortest reigns for their time are dropped."""
        packed = self.packed | {step: msgspec.msgpack.encode(network)}
        while len(packed) > 2 and sum(map(len, packed.values())) > MAX_BYTES:
            del packed[shortest_reign(packed)]
        self.packed = packed

    def found_by(self, step: int) -> int:
        """The step that found the champion of a later one."""
        return _reigning(self.steps, step)

    def at(self, step: int, rules: Rules) -> tuple[int, Network]:
        """The champion after a step, and the step that found it."""
        packed = self.packed
        found = _reigning(list(packed), step)
        try:
            network: Network = msgspec.msgpack.decode(packed[found], type=Network)
            if not rules.fits(network):
                raise ValueError("it does not fit its world")
        except ValueError as error:
            raise Refusal(f"the champion of step {found:,} is damaged: {error}") from error
        return found, network


def shortest_reign(steps: Iterable[int]) -> int:
    """Of three or more steps in order, the inner one that the next follows soonest for its time."""
    reigns = list(itertools.pairwise(steps))[1:]
    return min(reigns, key=lambda reign: reign[1] / reign[0])[0]


def _reigning(steps: list[int], step: int) -> int:
    return steps[max(bisect.bisect(steps, step) - 1, 0)]
