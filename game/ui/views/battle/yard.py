"""Battle's drill yard."""

import functools
from typing import TYPE_CHECKING, Any

from pygame import FRect

from game.agent import Agent
from game.play.challenge import team_name
from game.storage.agents import list_agents
from game.ui import layout
from game.ui.controls import Controls, Item
from game.ui.views.foraging.editor import Edit
from game.ui.views.yard import ERASER, Yard
from game.ui.widgets import basic as widgets
from game.worlds.battle.painting import painted
from game.worlds.battle.settings import DRILLS, Drill, Rules
from game.worlds.hexes.grid import Cell
from game.worlds.hexes.maps import Map

if TYPE_CHECKING:
    from game.worlds.battle.style import Style

_ITSELF = "Itself, and the scripts"
_MAPS = 20  # that are played to measure a style


def measure_style(agent: Agent) -> "Style":
    from game.training.evaluation import game_keys  # slow to import
    from game.worlds.battle.task import BattleTask

    assert isinstance(agent.rules, Rules)
    return BattleTask(agent.rules, agent.voting).style(agent.network, game_keys(None, _MAPS))


class BattleYard(Yard):
    rules, drill, drills = Rules, Drill, DRILLS
    sliders = (
        ("victory", "Winning", "wins {wins:.0%}"),
        ("cities", "Cities", "owns {cities:.1f}"),
        ("routs", "Routs", "{routs:.1f} a game"),
        ("safety", "Safety", "routed {routed:.1f} a game"),
        ("together", "Keeping together", "{together:.0%} side by side"),
    )
    drill_tips = (
        "Reward owning cities, and staying out of harm's way",
        "Reward routing enemies, whatever becomes of the cities",
        "Reward only winning, which takes both cities and routs",
    )
    brushes = (
        ("mountains", "Mountain", "mountain", "Nothing enters a mountain. Drag to paint a ridge."),
        ("cities", "City", "city", "A city pays 1 a turn to the army that owns it."),
        ("gates", "Gate", "gate", "Warbands arrive at the gates. With none, on the border."),
        ("legions", "Start", "standard", "A red legion starts here, and a blue one opposite."),
        ERASER,
    )

    def measure(self, champion: Agent) -> Any:
        return measure_style(champion)

    def painted(self, rules: Rules, game: Any, cell: Cell, kind: str | None) -> Map:
        return painted(rules, game.map, cell, kind)

    def draw_rules(self, ui: Controls, area: FRect, rules: Rules, edit: Edit) -> None:
        widgets.note(ui, area, "Each stroke paints the opposite cell too, so the map stays fair.")

    def draw_opponent(self, ui: Controls, area: FRect, rules: Rules, edit: Edit) -> None:
        def items() -> list[Item]:
            armies = {
                team_name(name): agent.as_opponent(name)
                for name, agent in list_agents().items()
                if isinstance(agent.rules, Rules) and not agent.voting.lookahead
            }
            return [
                Item(label, "", functools.partial(edit, {"versus": army}))
                for label, army in {_ITSELF: None, **armies}.items()
            ]

        shown = team_name(rules.versus.name) if rules.versus else _ITSELF
        widgets.heading(ui, area, "It trains against")
        tip = "Choose the army that it meets in training"
        widgets.dropdown(ui, layout.top(area, 30, 10), "Opponent", tip, "O", shown, items)
