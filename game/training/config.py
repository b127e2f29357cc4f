"""All the settings of a run. With the same recipe, a run finds the same champion."""

import secrets
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from msgspec import Meta, structs

from ai.settings import Settings, Voting
from game.options import make_group, options_of, refuse_unknown, values_of
from game.refusal import Refusal
from game.worlds.registry import TEST_GAMES, find_method, find_world

MAX_SEED = 2**53 - 1  # any JSON reader keeps it exactly
MAX_STEPS = 1_000_000
MAX_TRACE = 4_000_000
STEP_NAMES = ("generations", "episodes", "rounds")  # one budget, in each method's own word
SEEDS = ("seed", "cycle_seed")  # settings that are the run's seed unless they are given


class Seed(Settings, frozen=True):
    seed: Annotated[int, Meta(ge=0, le=MAX_SEED, description="fixes all chance")] | None = None


class GameCount(Settings, frozen=True):
    games: Annotated[int, Meta(ge=1, le=10**6, description="games or episodes")] = TEST_GAMES


_Steps = Annotated[int, Meta(ge=1, le=MAX_STEPS, description="steps of the method to train")]


class Budget(Settings, frozen=True):
    """A run ends at the first of these that it reaches."""

    generations: _Steps | None = None
    episodes: _Steps | None = None
    rounds: _Steps | None = None
    games: (
        Annotated[int, Meta(ge=1, le=10**12, description="games or episodes for all agents in all")]
        | None
    ) = None
    training_ticks: (
        Annotated[int, Meta(ge=1, le=10**15, description="turns or ticks, without validation")]
        | None
    ) = None
    seconds: Annotated[float, Meta(ge=0, le=10**9, description="time to train for")] | None = None

    @property
    def steps(self) -> int | None:
        return min(filter(None, (self.generations, self.episodes, self.rounds)), default=None)

    def __str__(self) -> str:
        limits = values_of(self).items()
        return " or ".join(f"{limit:,.12g} {name.replace('_', ' ')}" for name, limit in limits)


@dataclass(frozen=True)
class RunConfig:
    world: str
    method: str
    seed: int
    rules: Any
    voting: Voting
    learning: Mapping[type[Settings], Any]  # the method's groups of settings
    budget: Budget

    def values(self) -> dict[str, Any]:
        groups = (self.budget, self.voting, *self.learning.values(), self.rules)
        return values_of(Seed(self.seed), *groups)

    def changed(self, values: Mapping[str, object]) -> "RunConfig":
        return make_config(self.world, self.method, overlaid(self.values(), values))


def groups_of(world: str, method: str) -> tuple[type[Settings], ...]:
    return Seed, Budget, Voting, *find_method(world, method).groups, find_world(world).rules


def random_seed() -> int:
    return secrets.randbelow(1_000_000)  # short enough to read out


def make_config(world: str, method: str, values: Mapping[str, object]) -> RunConfig:
    """Whatever `values` leaves out is as in the paper, and the seed is random."""
    for name in values.keys() - options_of(*groups_of(world, method)).keys():
        owners = [
            way for way in find_world(world).methods if name in options_of(*groups_of(world, way))
        ]
        if owners:
            raise Refusal(
                f"{method} has no setting {name!r}; it goes with the method {' or '.join(owners)}"
            )
    refuse_unknown(values, groups_of(world, method), f"{world} with {method}")
    place, way = find_world(world), find_method(world, method)
    seed = make_group(Seed, values).seed
    seed = random_seed() if seed is None else seed
    values = overlaid({**dict.fromkeys(SEEDS, seed), **place.defaults_with(way)}, values)
    budget = make_group(Budget, values)
    config = RunConfig(
        world=world,
        method=method,
        seed=seed,
        rules=make_group(place.rules, values),
        voting=make_group(Voting, values),
        learning={group: make_group(group, values) for group in way.groups},
        budget=structs.replace(
            budget, **dict.fromkeys(STEP_NAMES) | {f"{place.step}s": budget.steps}
        ),
    )
    place.check_voting(config.voting)
    if way.voting not in (None, config.voting):
        raise Refusal(f"{method} learns through its votes, so it trains with {way.voting} only")
    if place.foraging and config.values().get("population", 1) * config.rules.length > MAX_TRACE:
        raise Refusal(f"population times an episode's ticks is over {MAX_TRACE:,}; lower either")
    return config


def overlaid(base: Mapping[str, object], values: Mapping[str, object]) -> dict[str, object]:
    """A budget of any kind replaces the one before."""
    return overridden(base, values, options_of(Budget))


def overridden(
    base: Mapping[str, object], values: Mapping[str, object], synonyms: Collection[str] = STEP_NAMES
) -> dict[str, object]:
    """Each value replaces the one of its own name, or of a synonym. The others stay."""
    replaced = synonyms if any(name in synonyms for name in values) else ()
    return {name: value for name, value in base.items() if name not in replaced} | dict(values)
