"""Every world and method. Compiled code is named here, not imported, so start-up stays quick."""

import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ai.settings import EspSettings, Settings
from game.legion.grid import ACTIONS, SENSORS
from game.legion.replay import Replay
from game.legion.settings import Rules
from game.refusal import unknown

VALIDATION_GAMES, TEST_GAMES = 10, 31


@dataclass(frozen=True)
class Method:
    title: str
    summary: str
    trainer: str  # a `Trainer`, as module:name
    settings: type[Settings]
    defaults: Mapping[str, Any]  # the paper's budget, and settings that differ in this world


@dataclass(frozen=True)
class World:
    title: str
    rules: type[Settings]
    replay: type[Any]
    scorer: str  # as module:name; takes rules, voting and a brain, then scores arrays of keys
    match: str  # as module:name; takes the same and a key, and plays step by step
    inputs: int
    outputs: int
    scripts: tuple[str, ...]
    methods: Mapping[str, Method]
    live: tuple[str, ...]  # settings that can change during a run
    step: str  # what a row of the history is called
    lower_is_better: bool

    def is_better(self, score: float, other: float) -> bool:
        return score < other if self.lower_is_better else score > other


WORLDS = {
    "legion": World(
        title="Legion II",
        rules=Rules,
        replay=Replay,
        scorer="game.legion.scoring:Scorer",
        match="game.legion.match:Match",
        inputs=SENSORS,
        outputs=ACTIONS,
        scripts=("idle", "scripted"),
        methods={
            "esp": Method(
                title="ESP",
                summary="Enforced Sub-Populations: each neuron breeds in a population of its own",
                trainer="game.training.legion_esp:LegionEsp",
                settings=EspSettings,
                defaults={"generations": 5000},
            ),
        },
        live=("vote", "symmetry"),
        step="generation",
        lower_is_better=True,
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


def build(reference: str, *arguments: Any) -> Any:
    """Import what a module:name refers to, and call it."""
    return pkgutil.resolve_name(reference)(*arguments)
