"""A drill mission: the run that a person's dials describe, and the exam that its champion sits."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from game.agent import Agent
from game.play.missions import Mission
from game.storage.agents import open_built_in
from game.training.config import RunConfig
from game.training.request import requested_config
from game.worlds.legion.settings import Rules

EXAM_GAMES = 200


class Exam(NamedTuple):
    figure: float
    style: Any  # how it played, in a world that measures that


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


def examine(mission: Mission, champion: Agent) -> Exam:
    """On test games, which training never plays. The figure is rounded as it is shown."""
    from game.training.evaluation import evaluate, game_keys  # slow to import

    agent, keys = examinee(mission, champion), game_keys(None, EXAM_GAMES)
    if mission.measure == "reward":
        return Exam(round(evaluate(agent, keys).mean, 2), None)
    task: Any = agent.home.task(agent.rules, agent.voting)
    style = task.style(agent.network, keys)
    if not isinstance(agent.rules, Rules):
        figure = 100 * style.wins
    elif mission.measure == "silver":
        figure = 100 * style.kills - style.pillage
    else:
        figure = agent.rules.pillage(style.pillage)
    return Exam(round(figure, 1), style)


def generations_in(config: RunConfig) -> int | None:
    """At most, for a method in which every member plays in every generation."""
    values = config.values()
    if not (config.budget.games and "trials" in values):
        return None
    return -(-config.budget.games // (values["population"] * values["trials"]))
