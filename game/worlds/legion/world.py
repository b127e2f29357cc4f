"""Legion II as a `World`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from msgspec import structs

from ai.brains import Brain, Layered, Network, Script
from ai.settings import (
    EspSettings,
    GradientSettings,
    NeatSettings,
    Teaching,
    TruncationSettings,
    Voting,
)
from game.options import make_group, options_of
from game.refusal import Refusal
from game.worlds import methods, world
from game.worlds.hexes.grid import ACTION_NAMES
from game.worlds.legion.replay import Replay
from game.worlds.legion.settings import (
    DRILLS,
    MIXED_RULES,
    SENSOR_COUNTS,
    Drill,
    Provinces,
    Rules,
    Senses,
    sensor_names,
)
from game.worlds.methods import MethodEntry
from game.worlds.wiring import WorldWiring

if TYPE_CHECKING:
    from ai.compiled import Array
    from ai.task import Policy, Task

_PROVINCE = ("map", "radius", "cities", "legions", "arrivals", "city_pillage")
_METHODS = {
    "best": replace(
        methods.ACTOR_CRITIC,
        settings=(Senses, GradientSettings, Drill, Provinces),
        defaults={"generations": 300, "sensors": "keen"},
        validation_games=200,
        validation_ticks=40_000,
    ),
    "es": replace(
        methods.TRUNCATION_ES,
        settings=(Senses, TruncationSettings, Drill, Provinces),
        defaults={"generations": 7040, "sensors": "near"},
        validation_games=200,
        validation_ticks=40_000,
    ),
    "esp": replace(methods.ESP, settings=(EspSettings, Drill, Provinces)),
    "rtneat": replace(
        methods.RTNEAT,
        settings=(NeatSettings, Teaching, Drill, Provinces),
        defaults={"generations": 1000, "population": 100, "maturity": 3},
    ),
}


class LegionWorld(world.World[Rules]):
    name = "legion"
    title = "Legion II"
    rules = Rules
    replay = Replay
    view = "legion"
    scripts = ("idle", "scripted")
    sensor_sets = tuple(SENSOR_COUNTS)
    action_names = ACTION_NAMES
    reward = Drill
    live = ("vote", "symmetry", *_PROVINCE, *options_of(Drill))
    rewards = DRILLS
    score_name = score_unit = "% lost"
    view_count = "12"
    game = "game"
    lower_is_better = True
    logarithmic = True
    has_milestones = True
    looks_ahead = True
    reviewer = "best"

    def own_methods(self) -> dict[str, MethodEntry]:
        return _METHODS

    def defaults(self) -> dict[str, object]:
        return {"generations": 5000}

    def implied_by(self, given: Mapping[str, object]) -> dict[str, object]:
        """In mixed provinces, a rule that is given stays fixed."""
        if make_group(Provinces, given).provinces == "same":
            return {}
        drawn = options_of(Rules)["map"].read(given.get("map"))
        fixed = {*given, *(_PROVINCE if drawn else ())}
        return {f"mix_{rule}": "off" for rule in MIXED_RULES if rule in fixed}

    def task(self, rules: Rules, voting: Voting) -> "Task":
        from game.worlds.legion.task import LegionTask

        return LegionTask(rules, voting)

    def match(self, rules: Rules, voting: Voting, brain: Brain, key: int) -> world.Match[Rules]:
        from game.worlds.legion.match import Match

        return Match(rules, voting, brain, key)

    def review(self, replay: Replay, voting: Voting, brain: Network) -> world.Match[Rules]:
        from game.worlds.legion.match import Review

        return Review(replay, voting, brain)

    def policy(self, rules: Rules, voting: Voting, brain: Brain) -> "Policy":
        from game.worlds.legion.policy import LegionPolicy

        return LegionPolicy(rules, voting, brain)

    def sensor_names(self, sensors: str) -> tuple[str, ...]:
        return sensor_names(sensors)

    def wiring(self, network: Network) -> WorldWiring:
        from ai.mlp import can_run
        from game.worlds.legion.sensor_sets import sensor_views

        is_mlp = isinstance(network, Layered) and can_run(network)
        return WorldWiring(sensor_views(network.sensors), is_mlp)

    def conditions(self, rules: Rules) -> list[str]:
        others = super().conditions(structs.replace(rules, map=None))
        return [*others, f"map {rules.map}"] if rules.map else others

    def milestones(self, rules: Rules, voting: Voting, brain: Brain, keys: "Array") -> list[str]:
        import numpy as np

        from game.worlds.hexes.futures import clearly_best
        from game.worlds.legion.task import LegionTask

        task = LegionTask(rules, voting)
        style = task.style(brain, keys)
        teams: list[Brain] = [Script("scripted"), brain]
        pillage = -np.array([task.evaluate([team], keys).returns for team in teams])
        reached = {
            "guards a city": style.garrison * min(rules.cities, rules.legions) > 0.8,
            "slays most of the warbands": style.kills > 0.7,
            "holds every city": rules.cities > 0 and style.safe > 0.9,
            "sallies out and returns": style.garrison > 0.6 and style.sorties > 10,
            # Of many champions, one would soon be ahead by luck.
            "beats the hand-written team": len(keys) > 1 and clearly_best(pillage, 3) == 1,
        }
        return [name for name, is_reached in reached.items() if is_reached]

    def settings_of(self, network: Network) -> dict[str, object]:
        return super().settings_of(network) | {"sensors": network.sensors}

    def examples(self, replays: Sequence[world.Replay]) -> "Array":
        from game.worlds.legion.demonstrations import examples_of

        games = [replay for replay in replays if isinstance(replay, Replay)]
        if len(games) < len(replays):
            raise Refusal("only replays of Legion II can teach its teams")
        return examples_of(games)

    def measure(self, rules: Rules, voting: Voting, brain: Brain, keys: "Array") -> world.Measures:
        from game.worlds.legion.consistency import changed_moves
        from game.worlds.legion.match import Match

        return world.Measures(changed_moves(Match(rules, voting, brain, keys[0])))
