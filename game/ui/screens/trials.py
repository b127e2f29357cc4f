"""How a team that is being kept plays, and how it compares with the ladder. Both take a while."""

from typing import NamedTuple

from game.agent import Agent
from game.options import values_of
from game.play.battles import ARMIES, BATTLE
from game.play.challenge import LADDER, LENGTHS, ladder_scores
from game.storage.agents import open_built_in
from game.ui.views.battle import yard
from game.ui.views.legion.style_card import measure_style
from game.worlds.battle import settings as battle
from game.worlds.legion.settings import Rules

_FULL_SORTIES, _FULL_ROUTS = 100, 10  # in 100 turns, and in a game: for a full bar


class Trait(NamedTuple):
    name: str
    figure: str
    share: float  # of its bar
    tip: str


class Trial(NamedTuple):
    traits: list[Trait]
    note: str  # what the ladder's figures are
    ladder: list[tuple[str | None, str]]  # a rung's name, or None for the team itself; its figure


def trial_of(agent: Agent) -> Trial:
    return _battle_trial(agent) if agent.world == BATTLE else _legion_trial(agent)


def _legion_trial(agent: Agent) -> Trial:
    """All teams on the ladder play the same games, whatever this one was drilled in."""
    from game.training.evaluation import test_score  # slow to import

    assert isinstance(agent.rules, Rules)
    style = measure_style(agent)
    traits = [
        Trait("Kills", f"{style.kills:.0%} of the warbands", style.kills, "How many it slays"),
        Trait(
            "Time in cities", f"{style.garrison:.0%}", style.garrison, "How often a city is guarded"
        ),
        Trait(
            "Sorties",
            f"{style.sorties:.0f} in 100 turns",
            style.sorties / _FULL_SORTIES,
            "How often a legion steps out of a city",
        ),
        Trait(
            "Spread",
            f"{style.spread:.1f} cells apart",
            style.spread / agent.rules.radius,
            "How far a legion is from the nearest other one",
        ),
    ]
    usual = values_of(Rules(turns=LENGTHS[0])) | {"map": None}
    scores: list[tuple[str | None, float]] = [(None, test_score(agent.changed(usual)))]
    scores += [(LADDER[name], score) for name, score in ladder_scores(LENGTHS[0]).items()]
    ladder = [(name, f"{score:.2f}") for name, score in sorted(scores, key=lambda pair: pair[1])]
    note = f"Test score in random provinces, over {LENGTHS[0]} turns. Lower is stronger."
    return Trial(traits, note, ladder)


def _battle_trial(agent: Agent) -> Trial:
    from game.training.evaluation import test_score  # slow to import

    assert isinstance(agent.rules, battle.Rules)
    style = yard.measure_style(agent)
    traits = [
        Trait(
            "Cities", f"{style.cities:.1f}", style.cities / agent.rules.cities, "How many it owns"
        ),
        Trait("Routs", f"{style.routs:.1f} a game", style.routs / _FULL_ROUTS, "Enemies routed"),
        Trait("Routed", f"{style.routed:.1f} a game", style.routed / _FULL_ROUTS, "Legions lost"),
        Trait("Together", f"{style.together:.0%}", style.together, "Legions beside a friend"),
    ]
    usual = agent.changed(values_of(battle.Rules()) | {"map": None})
    rungs = [(name, open_built_in(name)) for name in reversed(ARMIES)]
    ladder: list[tuple[str | None, str]] = [
        (ARMIES[name], f"{test_score(usual.against(name, army)):.0%}")
        for name, army in rungs
        if not army.voting.lookahead
    ]
    return Trial(traits, "Its share of the wins against each army, on random maps.", ladder)
