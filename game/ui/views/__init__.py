"""How each world looks."""

from typing import Any

from game.ui.views.battle.view import BattleView
from game.ui.views.external import ExternalView
from game.ui.views.foraging.fruit import FruitView
from game.ui.views.foraging.robots import RobotsView
from game.ui.views.legion.view import LegionView
from game.ui.views.view import View
from game.worlds.world import World

_VIEWS: dict[str, type[View]] = {
    "legion": LegionView,
    "battle": BattleView,
    "robots": RobotsView,
    "fruit": FruitView,
    "external": ExternalView,
}


def view_of(world: World[Any]) -> View:
    """A new one, since a view keeps what it has drawn of its game."""
    return _VIEWS[world.view]()
