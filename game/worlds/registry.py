"""Every world and method. Compiled code is named here, not imported, so start-up stays quick."""

import pkgutil
from collections.abc import Mapping
from typing import Any

from ai.settings import (
    Adaptation,
    EspSettings,
    GradientSettings,
    Inheritance,
    NeatSettings,
    QSettings,
    Recurrence,
    StrategySettings,
    Teaching,
    Voting,
    Wiring,
)
from game.refusal import unknown
from game.worlds.foraging.replay import Replay as ForagingReplay
from game.worlds.foraging.settings import FruitRules, RobotRules
from game.worlds.legion.replay import Replay
from game.worlds.legion.settings import Rules
from game.worlds.world import Method, World

TEST_GAMES = 31


def _foraging_methods(
    best_defaults: Mapping[str, Any], plain_defaults: Mapping[str, Any]
) -> dict[str, Method]:
    trainer = "game.training.foraging:Foraging"
    evolving = (NeatSettings, Inheritance, QSettings)
    return {
        "best": Method(
            "Best",
            "An evolution strategy shapes a network that reads a memory of what each option paid",
            "game.training.foraging_best:ForagingBest",
            (StrategySettings,),
            best_defaults,
            validation_games=100,
        ),
        "rtneat-qwalr": Method(
            "rtNEAT+QwALR",
            "Networks evolve in real time, and each learns at a rate that rises when rewards fall",
            trainer,
            (*evolving, Adaptation, Wiring),
        ),
        "rtneat-q": Method(
            "rtNEAT+Q",
            "Networks evolve in real time, and each learns at a fixed rate",
            trainer,
            (*evolving, Wiring),
        ),
        "rtneat": Method(
            "rtNEAT",
            "Networks evolve in real time, and learn nothing in their lives",
            trainer,
            (NeatSettings, Wiring, Recurrence),
            plain_defaults,
        ),
        "qwalr": Method(
            "QwALR",
            "A lone Q-learner, whose learning rate rises when rewards fall",
            trainer,
            (QSettings, Adaptation, Wiring),
            players="learner",
        ),
        "q": Method(
            "Q",
            "A lone Q-learner with a fixed rate",
            trainer,
            (QSettings, Wiring),
            players="learner",
        ),
    }


_FORAGING: dict[str, Any] = {
    "replay": ForagingReplay,
    "scorer": "game.worlds.foraging.simulation:Scorer",
    "match": "game.worlds.foraging.match:Match",
    "scripts": ("scripted",),
    "step": "episode",
    "foraging": True,
}

WORLDS = {
    "legion": World(
        title="Legion II",
        rules=Rules,
        replay=Replay,
        scorer="game.worlds.legion.scoring:Scorer",
        match="game.worlds.legion.match:Match",
        view="game.ui.views.legion.view:LegionView",
        scripts=("idle", "scripted"),
        showcase="best",
        methods={
            "best": Method(
                "Best",
                "A voting network with wider sensors learns from its games, by actor and critic",
                "game.training.legion_best:LegionBest",
                (GradientSettings,),
                {"generations": 300},
                validation_games=200,
                validation_ticks=40_000,
                step="round",
                players="practice games",
                voting=Voting("cvb", "full"),
            ),
            "esp": Method(
                "ESP",
                "Enforced Sub-Populations: each neuron breeds in a population of its own",
                "game.training.legion_esp:LegionEsp",
                (EspSettings,),
            ),
            "rtneat": Method(
                "rtNEAT",
                "Networks grow from no hidden units, one birth at a time",
                "game.training.legion_rtneat:LegionRtNeat",
                (NeatSettings, Teaching),
                {"generations": 1000, "population": 100, "maturity": 3},
            ),
        },
        defaults={"generations": 5000},
        live=("vote", "symmetry"),
        lower_is_better=True,
        logarithmic=True,
    ),
    "robots": World(
        title="Robots",
        rules=RobotRules,
        view="game.ui.views.foraging.robots:RobotsView",
        showcase="robots:best",
        methods=_foraging_methods({"episodes": 2100, "mutation_size": 0.5}, {}),
        defaults={
            "episodes": 60,
            "vote": "none",
            "symmetry": "mirror",
            "gamma": 0.4,
            "capriciousness": 0.5,
            "maturity": 5,
            "mutation_size": 0.1,
        },
        live=("vote", "rewards", "layout"),
        **_FORAGING,
    ),
    "fruit": World(
        title="Fruit",
        rules=FruitRules,
        view="game.ui.views.foraging.fruit:FruitView",
        showcase="fruit:best",
        methods=_foraging_methods({"episodes": 300}, {"reward_sensor": "on"}),
        defaults={"episodes": 60, "bias": "off"},
        live=("rewards",),
        **_FORAGING,
    ),
}


def find_world(name: str) -> World:
    if name not in WORLDS:
        raise unknown("world", name, WORLDS)
    return WORLDS[name]


def find_method(world: str, name: str) -> Method:
    methods = find_world(world).methods
    if name not in methods:
        raise unknown(f"{world} method", name, methods)
    return methods[name]


def step_word(world: str, method: str | None) -> str:
    """What a step of a method is called: only evolution has generations."""
    way = WORLDS[world].methods.get(method or "")
    return (way and way.step) or WORLDS[world].step


def build(reference: str, *arguments: Any) -> Any:
    """Import what a module:name refers to, and call it."""
    return pkgutil.resolve_name(reference)(*arguments)
