"""All the settings of a run. With the same recipe, a run finds the same champion."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from msgspec import Meta

from ai.settings import Settings, Voting
from game.training.catalog import find_method, find_world
from game.training.options import make_group, options_of, refuse_unknown, values_of

MAX_SEED = 2**53 - 1  # any JSON reader keeps it exactly
MAX_STEPS = 1_000_000


class Chance(Settings, frozen=True):
    seed: Annotated[int, Meta(ge=0, le=MAX_SEED, description="fixes all chance")] | None = None


class Budget(Settings, frozen=True):
    """A run ends at the first of these that it reaches."""

    generations: (
        Annotated[int, Meta(ge=1, le=MAX_STEPS, description="generations to train for")] | None
    ) = None
    games: (
        Annotated[int, Meta(ge=1, le=10**12, description="stop once this many games are played")]
        | None
    ) = None
    seconds: Annotated[float, Meta(ge=0, le=10**9, description="time to train for")] | None = None

    @property
    def steps(self) -> int | None:
        return self.generations


@dataclass(frozen=True)
class Recipe:
    world: str
    method: str
    seed: int
    rules: Any
    voting: Voting
    learning: Any
    budget: Budget

    def values(self) -> dict[str, Any]:
        return values_of(Chance(self.seed), self.budget, self.voting, self.learning, self.rules)

    def changed(self, values: Mapping[str, object]) -> "Recipe":
        return make_recipe(self.world, self.method, overlaid(self.values(), values))


def groups_of(world: str, method: str) -> tuple[type[Settings], ...]:
    return Chance, Budget, Voting, find_method(world, method).settings, find_world(world).rules


def random_seed() -> int:
    return secrets.randbelow(1_000_000)  # short enough to read out


def make_recipe(world: str, method: str, values: Mapping[str, object]) -> Recipe:
    """Whatever `values` leaves out is as in the paper, and the seed is random."""
    refuse_unknown(values, groups_of(world, method), f"{world} with {method}")
    values = overlaid({"seed": random_seed(), **find_method(world, method).defaults}, values)
    seed = make_group(Chance, values).seed
    assert seed is not None
    return Recipe(
        world=world,
        method=method,
        seed=seed,
        rules=make_group(find_world(world).rules, values),
        voting=make_group(Voting, values),
        learning=make_group(find_method(world, method).settings, values),
        budget=make_group(Budget, values),
    )


def overlaid(base: Mapping[str, object], values: Mapping[str, object]) -> dict[str, object]:
    """A budget of any kind replaces the one before."""
    dropped = options_of(Budget) if options_of(Budget).keys() & values else {}
    return {**{key: value for key, value in base.items() if key not in dropped}, **values}
