"""How far a run has come: its history, the changes made to it, and its champion."""

from datetime import timedelta
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, Struct

from game.training.agents import Agent
from game.training.catalog import WORLDS
from game.training.options import as_typed
from game.training.recipe import MAX_STEPS, Recipe

Count = Annotated[int, Meta(ge=0, le=2**53)]
MAX_SCORE = 1e100
_Score = Annotated[float, Meta(ge=-MAX_SCORE, le=MAX_SCORE)]
_Values = dict[str, str | int | tuple[float, ...] | None]


class Row(NamedTuple):
    """A finished step. Validation and test scores are the champion's, so far."""

    games: Count
    population_score: _Score
    validation_score: _Score
    test_score: _Score
    species: tuple[tuple[Count, Count], ...] = ()  # each one's number and size


class Change(NamedTuple):
    """Settings that were changed after so many steps."""

    step: Count
    values: _Values
    before: _Values | None = None

    @property
    def label(self) -> str:
        if "cull" in self.values:
            return "one culled"
        return "bushes moved" if self.values.get("layout") is not None else str(self)

    def __str__(self) -> str:
        typed = {name: as_typed(value) for name, value in self.values.items()}
        return " ".join(
            f"{name} released" if self.values[name] is None else f"{name}={typed[name]}"
            for name in typed
        )


class Progress(Struct, kw_only=True):
    """How far a run has come, apart from its population."""

    recipe: Recipe
    champion: Agent
    training_games: int = 0
    scoring_games: int = 0
    seconds: float = 0.0
    history: list[Row] = []
    changes: list[Change] = []

    @property
    def step(self) -> int:
        return len(self.history)

    @property
    def games(self) -> int:
        return self.training_games + self.scoring_games

    @property
    def fraction_done(self) -> float:
        """Of the budget. Games count at the ends of steps, so a run ends at the same one."""
        budget = self.recipe.budget
        spent = [
            (self.step, budget.steps or MAX_STEPS),
            (self.history[-1].games if self.history else 0, budget.games),
            (self.seconds, budget.seconds),
        ]
        return max(min(used / limit, 1) if limit else float(limit == 0) for used, limit in spent)

    @property
    def work(self) -> tuple[str, int]:
        """All that any agent has played, and its unit."""
        if WORLDS[self.recipe.world].foraging:
            return "ticks", self.games * self.recipe.rules.length
        return "games", self.games

    def note(self, values: dict[str, Any], before: dict[str, Any]) -> None:
        """A drag is many changes of one setting in one step, of which the last is kept."""
        last = self.changes[-1] if self.changes else None
        if last and (last.step, last.values.keys()) == (self.step, values.keys()):
            before = self.changes.pop().before or before
        self.changes.append(Change(self.step, values, before))

    def summary(self, *, timed: bool = True, running: bool = True) -> str:
        done, (unit, amount) = self.fraction_done, self.work
        parts = [f"{WORLDS[self.recipe.world].step} {self.step:,}"]
        parts.append(f"test score {self.champion.test_score:.3f}")
        if timed and self.seconds:
            parts.append(f"{amount / self.seconds:,.0f} {unit}/s")
        if timed and running and 0 < done < 1:
            parts.append(f"{timedelta(seconds=round(self.seconds * (1 - done) / done))} left")
        return ", ".join(parts)
