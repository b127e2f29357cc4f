"""The worlds as standard environments, over the kernels that training uses. Needs `envs` extra."""

import gymnasium

from game.envs.battle import BattleEnv
from game.envs.foraging import ForagingEnv
from game.envs.legion import LegionEnv, policy
from game.envs.vectors import ForagingVectorEnv, LegionVectorEnv

__all__ = [
    "BattleEnv",
    "ForagingEnv",
    "ForagingVectorEnv",
    "LegionEnv",
    "LegionVectorEnv",
    "policy",
]

gymnasium.register("LegionLab/Legion-v0", vector_entry_point="game.envs:LegionVectorEnv")
for _world in ("fruit", "robots"):
    gymnasium.register(
        f"LegionLab/{_world.title()}-v0",
        "game.envs:ForagingEnv",
        vector_entry_point="game.envs:ForagingVectorEnv",
        kwargs={"world": _world},
        order_enforce=False,
        disable_env_checker=True,
    )
