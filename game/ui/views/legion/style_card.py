"""A team's style, which is measured on another thread."""

from typing import TYPE_CHECKING

from game.agent import Agent
from game.worlds.legion.settings import Rules

if TYPE_CHECKING:
    from game.worlds.legion.style import Style

_TICKS = 4000  # that are played to measure it


def measure_style(agent: Agent) -> "Style":
    from game.training.evaluation import game_keys  # slow to import
    from game.worlds.legion.task import LegionTask

    assert isinstance(agent.rules, Rules)
    keys = game_keys(None, max(_TICKS // agent.rules.turns, 1))
    return LegionTask(agent.rules, agent.voting).style(agent.network, keys)
