"""How a network is wired, within itself and to its world."""

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ai.brains import Layered, Network

if TYPE_CHECKING:
    from ai.symmetry import Symmetry


class WorldWiring(NamedTuple):
    """All that it takes, beside a network, to turn an observation into an action."""

    symmetry: "Symmetry"  # in the order of an observation
    is_fixed_point: bool = False  # whether it plays as `ai.mlp` has it, and not `ai.graph`
    barring: Sequence[int] = ()  # by action: the sensor that says that it is not allowed
    most_reward: float = 0  # by which the reward is scaled, if a last input senses it


@functools.lru_cache(maxsize=2)
def depths_of(brain: Network) -> tuple[int, ...]:
    """By hidden unit: the longest way to it from an input, by links that lead forward."""
    if isinstance(brain, Layered):
        return tuple(depth for depth, units in enumerate(brain.layers, 1) for _ in range(units))
    depths = dict.fromkeys(range(1 + brain.inputs, 1 + brain.inputs + brain.units), 1)
    for source, target, _ in sorted(brain.links):
        if source < target and source in depths and target in depths:
            depths[target] = max(depths[target], depths[source] + 1)
    return tuple(depths.values())
