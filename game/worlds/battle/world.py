"""Battle as a `World`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from msgspec import structs

from ai.brains import Brain, Layered, Network, Script, is_file
from ai.settings import EspSettings, GradientSettings, NeatSettings, TruncationSettings, Voting
from game.options import options_of
from game.refusal import Refusal
from game.worlds import methods, world
from game.worlds.battle.replay import Replay
from game.worlds.battle.settings import (
    DRILLS,
    SCRIPTS,
    SENSOR_COUNTS,
    Drill,
    Rules,
    Senses,
    sensor_names,
)
from game.worlds.hexes.grid import ACTION_NAMES, SIDES
from game.worlds.wiring import WorldWiring

if TYPE_CHECKING:
    from ai.compiled import Array
    from ai.task import Policy, Task

_METHODS = {
    "best": replace(
        methods.ACTOR_CRITIC,
        settings=(Senses, GradientSettings, Drill),
        defaults={"generations": 300, "sensors": "wide", "gamma": 0.99},
        validation_games=200,
    ),
    "es": replace(
        methods.TRUNCATION_ES,
        settings=(Senses, TruncationSettings, Drill),
        defaults={"generations": 2048, "hidden": 16, "mutation_size": 0.12},
        validation_games=400,
    ),
    "esp": replace(
        methods.ESP,
        settings=(EspSettings, Drill),
        defaults={"population": 60, "trials": 6},
    ),
    "rtneat": replace(
        methods.RTNEAT,
        settings=(NeatSettings, Drill),
        defaults={"population": 100, "maturity": 8},
    ),
}
_MILESTONE = 0.8  # of the wins


class BattleWorld(world.World[Rules]):
    name = "battle"
    title = "Battle"
    rules = Rules
    replay = Replay
    view = "battle"
    scripts = SCRIPTS
    sensor_sets = tuple(SENSOR_COUNTS)
    action_names = ACTION_NAMES
    reward = Drill
    live = ("vote", "symmetry", "map", "versus", *options_of(Drill))
    rewards = DRILLS
    score_name = "share of the wins"
    rating_name = "rating"
    view_count = "12"
    game = "map"
    validation_games = 40
    has_milestones = True
    has_opponents = True
    looks_ahead = True
    reviewer = "battle:best"

    def own_methods(self) -> dict[str, methods.MethodEntry]:
        return _METHODS

    def defaults(self) -> dict[str, object]:
        return {"generations": 1000}

    def task(self, rules: Rules, voting: Voting) -> "Task":
        from game.worlds.battle.task import BattleTask

        return BattleTask(rules, voting)

    def match(self, rules: Rules, voting: Voting, brain: Brain, key: int) -> world.Match[Rules]:
        from game.worlds.battle.match import Match

        return Match(rules, voting, brain, key)

    def review(self, replay: Replay, voting: Voting, brain: Network) -> world.Match[Rules]:
        from game.worlds.battle.match import Review

        return Review(replay, voting, brain)

    def policy(self, rules: Rules, voting: Voting, brain: Brain) -> "Policy":
        from game.worlds.battle.policy import BattlePolicy

        return BattlePolicy(rules, voting, brain)

    def plays_in_python(self, brain: Brain) -> bool:
        """Its task plays Python files too, since each map must be played from both sides."""
        return False

    def check_run(self, method: str, rules: Rules, values: Mapping[str, Any]) -> None:
        if rules.opponent.voting.lookahead or is_file(rules.opponent.network):
            raise Refusal(f"{rules.opponent} is too slow to train against; name a plain army")

    def sensor_names(self, sensors: str) -> tuple[str, ...]:
        return sensor_names(sensors)

    def wiring(self, network: Network) -> WorldWiring:
        from ai.mlp import can_run
        from game.worlds.battle.armies import sensor_views

        first = sensor_names(network.sensors).index("it is not allowed: E")
        is_mlp = isinstance(network, Layered) and can_run(network)
        return WorldWiring(sensor_views(network.sensors), is_mlp, range(first, first + SIDES))

    def conditions(self, rules: Rules) -> list[str]:
        others = super().conditions(structs.replace(rules, map=None, versus=None))
        named = {"map": rules.map, "versus": rules.versus}
        return others + [f"{name} {value}" for name, value in named.items() if value]

    def settings_of(self, network: Network) -> dict[str, object]:
        return super().settings_of(network) | {"sensors": network.sensors}

    def milestones(self, rules: Rules, voting: Voting, brain: Brain, keys: "Array") -> list[str]:
        from game.worlds.battle.task import BattleTask

        def style(script: str) -> Any:
            against = structs.replace(rules, versus=world.Opponent(Script(script)))
            return BattleTask(against, voting).style(brain, keys)

        grabbed = style("grab")
        reached = {
            "takes cities": style("idle").cities > rules.cities / 3,
            "routs an enemy in each game": grabbed.routs >= 1,
            "beats the army that sits": style("sit").wins > _MILESTONE,
            "beats the army that marches": style("march").wins > _MILESTONE,
            "beats the army that grabs": grabbed.wins > _MILESTONE,
        }
        return [name for name, is_reached in reached.items() if is_reached]
