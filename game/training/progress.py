"""How far a run has come: its history, the changes made to it, and its champion."""

import itertools
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, Struct, structs

from ai.brains import Brain, Network
from game.agent import Agent
from game.budget import MAX_STEPS
from game.options import as_typed, options_of, refuse_unknown
from game.refusal import Refusal
from game.training.config import RunConfig, groups_of

Count = Annotated[int, Meta(ge=0, le=2**53)]
MAX_SCORE = 1e100
_Score = Annotated[float, Meta(ge=-MAX_SCORE, le=MAX_SCORE)]
_Values = dict[str, Any]
_DEEDS = {"cull": "one culled", "breed": "one bred from"}
BEFORE_VALIDATION = -1  # the moment at which a step has been played, but its candidate has not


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
    """What a user did after so many steps: changed settings, or culled or bred from a member."""

    step: Count
    values: _Values
    before: _Values | None = None
    moment: Annotated[int, Meta(ge=BEFORE_VALIDATION)] | None = None  # format 1 kept none
    parent: Network | None = None  # that was bred from

    @property
    def label(self) -> str:
        """For a mark on a curve."""
        if "map" in self.values:
            return "map changed"
        if len(self.values) > 2:
            are_weights = all(name.startswith("fitness_") for name in self.values)
            return "rewards changed" if are_weights else "several changes"
        return ", ".join(_label_of(name, value) for name, value in self.values.items())

    def checked(self, config: RunConfig) -> "Change":
        """One from a file, with its values as settings have them. Raises Refusal if it is wrong."""
        if self.values.keys() & _DEEDS:
            is_bred = bool(self.parent and config.rules.fits(self.parent))
            serials = [type(serial) for serial in self.values.values()]
            if serials != [int] or is_bred != ("breed" in self.values):
                raise Refusal(f"the member that was culled or bred in step {self.step} is none")
            return self
        groups = groups_of(config.world, config.method)

        def read(values: _Values) -> _Values:
            refuse_unknown(values, groups, config.world)
            return {name: options_of(*groups)[name].read(value) for name, value in values.items()}

        return Change(self.step, read(self.values), self.before and read(self.before), self.moment)

    def __str__(self) -> str:
        typed = {name: as_typed(value) for name, value in self.values.items()}
        return " ".join(
            f"{name} released" if self.values[name] is None else f"{name}={typed[name]}"
            for name in typed
        )


def _label_of(name: str, value: object) -> str:
    words = name.removeprefix("fitness_").replace("_", " ")
    if name in _DEEDS:
        return _DEEDS[name]
    if value is None:
        return f"{words} released"
    return f"{words} {value}" if isinstance(value, str | int | float) else f"{words} changed"


def last_of_each_drag(changes: Sequence[Change], steps: float = 0) -> list[Change]:
    """A drag is many changes of one setting, each within so many steps of the one before."""
    return [
        change
        for change, later in itertools.zip_longest(changes, changes[1:])
        if not later
        or later.values.keys() != change.values.keys()
        or later.step - change.step > steps
        or change.values.keys() & _DEEDS
    ]


class Origin(NamedTuple):
    """How a run began, so that it can be repeated."""

    settings: dict[str, Any]
    ancestor: Network | None


class Progress(Struct, kw_only=True):
    """How far a run has come, apart from its population."""

    config: RunConfig
    champion: Agent  # without scores while it has yet to play under the present settings
    pending: Outcome | None = None  # a step whose candidate has yet to be validated
    training_ticks: int = 0  # of the steps in the history
    scoring_ticks: int = 0
    training_games: int = 0
    scoring_games: int = 0
    seconds: float = 0.0
    history: list[Row] = []
    changes: list[Change] = []
    planned: list[Change] = []  # those that are still to come, if it repeats another run
    origin: Origin | None = None  # format 1 kept none

    @property
    def step(self) -> int:
        return len(self.history)

    @property
    def games(self) -> int:
        return self.training_games + self.scoring_games

    @property
    def has_reached_target(self) -> bool:
        target, score = self.config.budget.target, self.champion.validation_score
        is_better = self.config.home.is_better
        return score is not None and target is not None and not is_better(target, score)

    @property
    def fraction_done(self) -> float:
        """Of the budget. Games count at the ends of steps, so a run ends at the same one."""
        budget = self.config.budget
        if self.has_reached_target:
            return 1.0
        spent = [
            (self.step, budget.steps or MAX_STEPS),
            (self.history[-1].games if self.history else 0, budget.games),
            (self.training_ticks, budget.training_ticks),
            (self.seconds, budget.seconds),
        ]
        shares = [used / limit if limit else 1.0 for used, limit in spent if limit is not None]
        return min(max(shares), 1.0)

    @property
    def finished(self) -> bool:
        scored = self.champion.validation_score is not None and not self.pending
        return scored and self.fraction_done >= 1 and not self.planned

    @property
    def published_champion(self) -> Agent:
        """As its file has it, with the length of the run that found it."""
        return structs.replace(self.champion, trained_for=self.step)

    @property
    def had_other_rules(self) -> bool:
        """Whether its earlier scores come from other games than its later ones."""
        names = options_of(type(self.config.rules)).keys()
        return any(names & change.values.keys() for change in self.changes)

    @property
    def was_drilled(self) -> bool:
        """Whether its validation scores are ever of another reward than the world's score."""
        kind = self.config.home.reward
        names = options_of(kind).keys() if kind else set()
        return bool(self.config.reward) or any(names & each.values.keys() for each in self.changes)

    @property
    def step_word(self) -> str:
        return self.config.entry.step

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
    def ticks(self) -> int:
        return self.training_ticks + self.scoring_ticks

    def summary(self, *, timed: bool = True, running: bool = True) -> str:
        done, game = self.fraction_done, self.config.home.game
        unit, amount = ("games", self.games) if game == "game" else ("ticks", self.ticks)
        score = self.champion.test_score
        unit_of_score = self.config.home.score_unit
        parts = [f"{self.step_word} {self.step:,}"]
        parts.append(
            "not yet scored" if score is None else f"test score {score:.3f}{unit_of_score}"
        )
        if timed and self.seconds:
            parts.append(f"{amount / self.seconds:,.0f} {unit}/s")
        if timed and running and 0 < done < 1 and self.config.budget.target is None:
            parts.append(f"{timedelta(seconds=round(self.seconds * (1 - done) / done))} left")
        return ", ".join(parts)
