"""All the settings of a run. With the same config, a run finds the same champion."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from msgspec import Meta, structs

from ai.settings import SettingGroups, Settings, Voting
from game.budget import STEP_NAMES, Budget, overlaid
from game.options import make_group, options_of, refuse_unknown, values_of
from game.refusal import Refusal
from game.worlds.methods import MethodEntry
from game.worlds.registry import find_world
from game.worlds.world import Rules, World

MAX_SEED = 2**53 - 1  # any JSON reader keeps it exactly
SEEDS = ("seed", "cycle_seed")  # settings that are the run's seed unless they are given
TEST_GAMES = 31


class Seed(Settings, frozen=True):
    seed: Annotated[int, Meta(ge=0, le=MAX_SEED, description="fixes all chance")] | None = None


class GameCount(Settings, frozen=True):
    games: Annotated[int, Meta(ge=1, le=10**6, description="games or episodes")] = TEST_GAMES


class Validation(Settings, frozen=True):
    validation_games: (
        Annotated[int, Meta(ge=1, le=10_000, description="games that choose the champion")] | None
    ) = None


@dataclass(frozen=True)
class RunConfig:
    world: str
    method: str
    seed: int
    rules: Rules
    voting: Voting
    learning: SettingGroups  # the method's
    budget: Budget
    validation: Validation

    @property
    def home(self) -> World[Any]:
        return find_world(self.world)

    @property
    def entry(self) -> MethodEntry:
        return self.home.method(self.method)

    @property
    def reward(self) -> Settings | None:
        """What training rewards, unless that is just the world's score."""
        kind = self.home.reward
        chosen = self.learning.get(kind) if kind else None
        return None if kind and chosen == kind() else chosen

    @property
    def validation_games(self) -> int:
        entry = self.entry
        usual = entry.validation_games or self.home.validation_games
        if entry.validation_ticks:
            usual = min(usual, entry.validation_ticks // self.rules.length)
        return self.validation.validation_games or usual

    def values(self) -> dict[str, Any]:
        return values_of(
            Seed(self.seed), self.budget, self.validation, self.voting, *self.learning, self.rules
        )

    def changed(self, values: Mapping[str, object]) -> "RunConfig":
        return stored_config(self.world, self.method, overlaid(self.values(), values))


def groups_of(world: str, method: str) -> tuple[type[Settings], ...]:
    home = find_world(world)
    return Seed, Budget, Validation, Voting, *home.method(method).settings, home.rules


def random_seed() -> int:
    return secrets.randbelow(1_000_000)  # short enough to read out


def make_config(
    world: str,
    method: str,
    values: Mapping[str, object],
    inherited: Mapping[str, object] | None = None,
) -> RunConfig:
    """What `values` leaves out is `inherited`, or else a default. The seed's default is random."""
    home = find_world(world)
    _refuse_foreign(home, method, values)
    seed = make_group(Seed, values).seed
    if seed is None:
        seed = random_seed()
    known = options_of(*groups_of(world, method))
    defaults = dict.fromkeys(SEEDS, seed) | home.defaults_for(method) | home.implied_by(values)
    defaults = {name: value for name, value in defaults.items() if name in known}
    config = stored_config(
        world, method, overlaid(overlaid(defaults, inherited or {}), values) | {"seed": seed}
    )
    home.check_voting(config.voting)
    return config


def stored_config(world: str, method: str, values: Mapping[str, object]) -> RunConfig:
    """From the settings that a run has kept. It needs none of an outside task's code."""
    home = find_world(world)
    _refuse_foreign(home, method, values)
    entry = home.method(method)
    budget = make_group(Budget, values)
    steps = dict.fromkeys(STEP_NAMES) | {f"{home.step}s": budget.steps}
    config = RunConfig(
        world=home.name,
        method=method,
        seed=make_group(Seed, values).seed or 0,
        rules=make_group(home.rules, values),
        voting=make_group(Voting, values),
        learning=SettingGroups(make_group(group, values) for group in entry.settings),
        budget=structs.replace(budget, **steps),
        validation=make_group(Validation, values),
    )
    if config.voting.lookahead:
        raise Refusal("lookahead is for playing, not training; give it to evaluate, watch or play")
    if entry.voting and str(entry.voting) != str(config.voting):
        raise Refusal(f"{method} trains with {entry.voting} only")
    home.check_run(method, config.rules, config.values())
    return config


def _refuse_foreign(world: World[Any], method: str, values: Mapping[str, object]) -> None:
    groups = groups_of(world.name, method)
    for name in sorted(values.keys() - options_of(*groups).keys()):
        owners = [
            way for way, entry in world.methods.items() if name in options_of(*entry.settings)
        ]
        if owners:
            raise Refusal(
                f"{method} has no setting {name!r}; it goes with the method {' or '.join(owners)}"
            )
    refuse_unknown(values, groups, f"{world.name} with {method}")
