"""How a team that is being kept plays, and how it compares with the ladder. Both take a while."""

from typing import NamedTuple

from game.agent import Agent
from game.play.battles import ARMIES, BATTLE
from game.play.challenge import LADDER, LENGTHS
from game.play.ladder import ladder_pillage, mean_pillage, shares_of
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
    turns = LENGTHS[0]
    losses: list[tuple[str | None, float]] = [(None, mean_pillage(agent, turns))]
    losses += [(LADDER[name], pillage) for name, pillage in ladder_pillage(turns).items()]
    ladder = [(name, f"{lost:,.0f}") for name, lost in sorted(losses, key=lambda pair: pair[1])]
    note = f"The pillage that it loses in {turns} turns, in random provinces. Less is stronger."
    return Trial(traits, note, ladder)


def _battle_trial(agent: Agent) -> Trial:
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
    ladder: list[tuple[str | None, str]] = [
        (ARMIES[name], f"{share:.0%}") for name, share in reversed(shares_of(agent).items())
    ]
    return Trial(traits, "Its share of the wins against each army, on random maps.", ladder)
