"""What a world asks of agents that live in it. A kind of mind is a record that implements this.

One record holds a whole population. Its `rates` array shows each agent's learning rate.
"""

from typing import Any

from ai.compiled import Array

CompiledPolicy = Any


def reset(policy: CompiledPolicy, agent: int) -> None:
    """An episode, or a life, begins."""
    raise TypeError("only compiled code can wake a mind")


def act(policy: CompiledPolicy, agent: int, sensors: Array, reward: float, key: int) -> int:
    """Learn from the last action's reward, scaled to about 0 to 1, and choose the next action."""
    raise TypeError("only compiled code can ask a mind")
