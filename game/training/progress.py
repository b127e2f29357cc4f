"""How far a run has come: its history, the changes made to it, and its champion."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, Struct, structs

from ai.brains import Brain
from game.options import as_typed
from game.refusal import Refusal
from game.storage.agents import Agent
from game.training.config import MAX_STEPS, RunConfig
from game.worlds.registry import WORLDS, step_word

Count = Annotated[int, Meta(ge=0, le=2**53)]
MAX_SCORE = 1e100
_Score = Annotated[float, Meta(ge=-MAX_SCORE, le=MAX_SCORE)]
_Values = dict[str, str | int | tuple[float, ...] | None]


class Outcome(NamedTuple):
    """The end of a step, as a trainer reports it."""

    population_score: _Score
    ticks: Count  # the turns or ticks that it played in this step
    candidate: Brain | None
    unopposed: bool = False  # the candidate becomes champion whatever it scores
    species: tuple[tuple[Count, Count], ...] = ()  # each one's number and size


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

    config: RunConfig
    champion: Agent  # without scores while it has yet to play under the present settings
    pending: Outcome | None = None  # a step whose candidate has yet to be validated
    training_ticks: int = 0  # of the steps in the history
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
        budget = self.config.budget
        spent = [
            (self.step, budget.steps or MAX_STEPS),
            (self.history[-1].games if self.history else 0, budget.games),
            (self.training_ticks, budget.training_ticks),
            (self.seconds, budget.seconds),
        ]
        return max(min(used / limit, 1) if limit else float(limit == 0) for used, limit in spent)

    @property
    def finished(self) -> bool:
        scored = self.champion.validation_score is not None and not self.pending
        return scored and self.fraction_done >= 1

    @property
    def published_champion(self) -> Agent:
        """As its file has it, with the length of the run that found it."""
        return structs.replace(self.champion, trained_for=self.step)

    @property
    def step_word(self) -> str:
        return step_word(self.config.world, self.config.method)

    def with_budget(self, values: Mapping[str, object]) -> "Progress":
        """A new total replaces the old one, unless the run has already spent it."""
        revised = structs.replace(self, config=self.config.changed(values))
        if revised.config.budget != self.config.budget and revised.fraction_done >= 1:
            raise Refusal(
                f"this run has already had {self.step:,} {self.step_word}s, {self.games:,} games "
                f"and {self.seconds:,.1f} seconds, and a budget is its total; give a larger one"
            )
        return revised

    @property
    def work(self) -> tuple[str, int]:
        """All that any agent has played, and its unit."""
        if WORLDS[self.config.world].foraging:
            return "ticks", self.games * self.config.rules.length
        return "games", self.games

    def note(self, values: dict[str, Any], before: dict[str, Any]) -> None:
        """A drag is many changes of one setting in one step, of which the last is kept."""
        last = self.changes[-1] if self.changes else None
        if last and (last.step, last.values.keys()) == (self.step, values.keys()):
            before = self.changes.pop().before or before
        self.changes.append(Change(self.step, values, before))

    def summary(self, *, timed: bool = True, running: bool = True) -> str:
        done, (unit, amount) = self.fraction_done, self.work
        score = self.champion.test_score
        parts = [f"{self.step_word} {self.step:,}"]
        parts.append("not yet scored" if score is None else f"test score {score:.3f}")
        if timed and self.seconds:
            parts.append(f"{amount / self.seconds:,.0f} {unit}/s")
        if timed and running and 0 < done < 1:
            parts.append(f"{timedelta(seconds=round(self.seconds * (1 - done) / done))} left")
        return ", ".join(parts)
