"""The compiled form of a `Policy`. A kind of policy is a record that implements these functions.

One record holds a whole population. Its `rates` array shows each agent's learning rate.
"""

from typing import NamedTuple

import numpy as np

from ai.compiled import Array, implements

CompiledPolicy = tuple[object, ...]


def reset(policy: CompiledPolicy, agent: int) -> None:
    """An episode, or a life, begins."""
    raise TypeError("only compiled code can reset a compiled policy")


def act(policy: CompiledPolicy, agent: int, sensors: Array, reward: float, key: int) -> int:
    """Learn from the last action's reward, scaled to about 0 to 1, and choose the next action."""
    raise TypeError("only compiled code can ask a compiled policy")


class GivenActions(NamedTuple):
    """For a policy that is written in Python: it does whatever `actions` holds."""

    rates: Array
    actions: Array

    @classmethod
    def of(cls, agents: int) -> "GivenActions":
        return cls(np.zeros(agents), np.zeros(agents, np.int64))


@implements(reset, GivenActions)
def _reset(policy: GivenActions, agent: int) -> None:
    pass


@implements(act, GivenActions)
def _act(policy: GivenActions, agent: int, sensors: Array, reward: float, key: int) -> int:
    return policy.actions[agent]
