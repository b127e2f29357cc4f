"""A drill mission: the run that a person's dials describe, and the exam that its champion sits."""

from collections.abc import Mapping

from game.agent import Agent
from game.play.missions import Mission
from game.storage.agents import open_built_in
from game.training.config import RunConfig
from game.training.request import requested_config
from game.worlds.legion.settings import Rules

EXAM_GAMES = 200


def drill_config(mission: Mission, dials: Mapping[str, object]) -> RunConfig:
    """With no dials, the plain preset. The seed is the mission's, so only the dials matter."""
    values = {**mission.settings, "seed": mission.seed, **dials}
    return requested_config(str(values.pop("world")), str(values.pop("method")), values)


def examinee(mission: Mission, champion: Agent) -> Agent:
    """Under the rules of the exam."""
    agent = champion.changed(mission.exam)
    if mission.opponent:
        return agent.against(mission.opponent, open_built_in(mission.opponent))
    return agent


def examine(mission: Mission, champion: Agent) -> float:
    """On test games, which training never plays. It is rounded as it is shown."""
    from game.training.evaluation import evaluate, game_keys  # slow to import
    from game.worlds.legion.task import LegionTask

    agent, keys = examinee(mission, champion), game_keys(None, EXAM_GAMES)
    if not isinstance(agent.rules, Rules):
        mean = evaluate(agent, keys).mean
        return round(100 * mean, 1) if mission.measure == "wins" else round(mean, 2)
    style = LegionTask(agent.rules, agent.voting).style(agent.network, keys)
    if mission.measure == "kills":
        return round(100 * style.kills, 1)
    return round(agent.rules.pillage(style.pillage), 1)
