"""What the program asks of a world and a method. `docs/examples/pole.py` is a whole small world."""

import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ai.settings import Settings, Voting
from game.refusal import Refusal


@dataclass(frozen=True)
class Method:
    title: str
    summary: str
    trainer: str  # a `Trainer`, as module:name
    settings: tuple[type[Settings] | str, ...]  # as module:name, if they are beside the trainer
    defaults: Mapping[str, Any] = field(default_factory=dict)
    validation_games: int = 10
    validation_ticks: int | None = None  # the most that they may take: long games need fewer
    step: str = ""  # what a row of the history is called, if not by the world's word
    players: str = "population"  # whose mean score a row of the history has
    voting: Voting | None = None  # if it can train with no other

    @property
    def groups(self) -> list[type[Settings]]:
        return [pkgutil.resolve_name(g) if isinstance(g, str) else g for g in self.settings]


@dataclass(frozen=True)
class World:
    """Code that is slow to import is named as module:name, and loaded when it is needed."""

    title: str
    rules: type[Any]  # its settings, with a game's `length` and whether a brain `fits`
    replay: type[Any]  # a record with `world`, `rules`, `score`, `length`, and `turns` or `ticks`
    scorer: str  # takes rules, voting and a brain, then scores arrays of keys, even empty ones
    match: str  # takes the same and a key, and plays step by step, as the example's `Match` does
    view: str  # a `View`, which draws a match or a replay
    scripts: tuple[str, ...]  # agents that need no file; the first previews the world
    showcase: str  # the built-in agent to show first
    methods: Mapping[str, Method]
    defaults: Mapping[str, Any]  # a budget, and what else differs from the declarations
    live: tuple[str, ...] = ()  # settings that can change during a run; `vote`, to vote at all
    step: str = "generation"  # or "episode": what a row of the history is called
    lower_is_better: bool = False
    logarithmic: bool = False  # whether charts have a log axis, for scores that are all above 0
    foraging: bool = False  # whether a population lives tick by tick, as a `Simulation`

    def __post_init__(self) -> None:
        if not self.scripts or f"{self.step}s" not in self.defaults:
            raise ValueError(f"{self.title} needs a script, and {self.step}s among its defaults")

    def defaults_with(self, method: Method) -> dict[str, Any]:
        return {**({} if self.has_views else {"vote": "none"}), **self.defaults, **method.defaults}

    @property
    def game(self) -> str:
        return "episode" if self.foraging else "game"

    @property
    def has_views(self) -> bool:
        return "vote" in self.live

    def unseen(self, rules: Any) -> dict[str, object]:
        """If these rules repeat a task, the settings that give one which no agent has seen."""
        return rules.unseen() if hasattr(rules, "unseen") else {}

    def is_better(self, score: float, other: float) -> bool:
        return score < other if self.lower_is_better else score > other

    def check_voting(self, voting: Voting) -> None:
        if voting.vote != "none" and not self.has_views:
            raise Refusal(f"{self.title} has no symmetry to vote on; set vote to none")
