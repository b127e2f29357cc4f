"""The worlds as standard environments, over the kernels that training uses. Needs `envs` extra."""

import gymnasium

from game.envs.foraging import ForagingEnv, ForagingVectorEnv
from game.envs.legion import LegionEnv, policy

__all__ = ["ForagingEnv", "ForagingVectorEnv", "LegionEnv", "policy"]

for _world in ("fruit", "robots"):
    gymnasium.register(
        f"LegionLab/{_world.title()}-v0",
        "game.envs:ForagingEnv",
        vector_entry_point="game.envs:ForagingVectorEnv",
        kwargs={"world": _world},
        order_enforce=False,
        disable_env_checker=True,
    )
