"""A team's style, measured on another thread and shown in plain words."""

from typing import TYPE_CHECKING

from pygame import FRect

from game.agent import Agent
from game.ui import layout, theme
from game.ui.controls import Control, Controls
from game.ui.widgets import basic as widgets
from game.worlds.legion.settings import Rules

if TYPE_CHECKING:
    from game.worlds.legion.style import Style

_TICKS = 4000  # that are played to measure it
_FULL_SORTIES = 100  # in 100 turns, for a full bar


def measure_style(agent: Agent) -> "Style":
    from game.training.evaluation import game_keys  # slow to import
    from game.worlds.legion.task import LegionTask

    assert isinstance(agent.rules, Rules)
    keys = game_keys(None, max(_TICKS // agent.rules.turns, 1))
    return LegionTask(agent.rules, agent.voting).style(agent.network, keys)


def draw_style_card(ui: Controls, area: FRect, style: "Style", radius: int) -> None:
    rows = (
        ("Kills", f"{style.kills:.0%} of the warbands", style.kills, "How many it slays"),
        ("Time in cities", f"{style.garrison:.0%}", style.garrison, "How often a city is guarded"),
        (
            "Sorties",
            f"{style.sorties:.0f} in 100 turns",
            style.sorties / _FULL_SORTIES,
            "How often a legion steps out of a city",
        ),
        (
            "Spread",
            f"{style.spread:.1f} cells apart",
            style.spread / radius,
            "How far a legion is from the nearest other one",
        ),
    )
    for name, figure, share, tip in rows:
        row = layout.top(area, 32, 6)
        ui.add(Control(name, row.copy(), tip))
        widgets.meter(ui, layout.bottom(row, 7, 2), min(share, 1))
        ui.canvas.text(name, row.midleft, theme.STRONG)
        ui.canvas.text(figure, row.midright, theme.SMALL, theme.MUTED, "midright")
