"""Games that a person has played or is playing. Each has a file of its own."""

import contextlib
import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta, Struct

from ai.settings import Voting
from game import files
from game.legion.grid import Cell
from game.legion.replay import Turn
from game.legion.settings import MAX_LEGIONS, MAX_TURNS
from game.play.challenge import MODES, Challenge
from game.refusal import Refusal
from game.training.agents import read_agent, read_long_fields
from game.training.recipe import MAX_SEED


class Order(NamedTuple):
    """What a unit does until it is told otherwise. `cell` is where to go, or where the prey is."""

    kind: Literal["hold", "go", "hunt", "network"]
    cell: Cell | None = None
    since: int = 0  # the turn in which it was given


class Result(NamedTuple):
    verdict: Literal["won", "tied", "lost"]
    pillage: int
    rival_pillage: int
    decided_at: int  # the turn from which the lead never changed


class Save(Struct, kw_only=True, forbid_unknown_fields=True):
    mode: str
    seed: Annotated[int, Meta(ge=0, le=MAX_SEED)]
    name: str
    opponent: Any
    command: Annotated[int, Meta(ge=1, le=MAX_LEGIONS)]
    guided: bool = False
    played: Annotated[list[Turn], Meta(max_length=MAX_TURNS)] = []
    votings: list[Voting] = []  # the opponent's in each turn, the one to come included
    orders: list[tuple[Cell, Order]] = []  # by the unit's cell
    gate: Cell | None = None  # where a raid's warbands arrive
    assisted: bool = False
    result: Result | None = None

    @classmethod
    def of(cls, challenge: Challenge) -> "Save":
        return cls(**vars(challenge), votings=[challenge.opponent.voting])

    @property
    def challenge(self) -> Challenge:
        return Challenge(self.mode, self.seed, self.name, self.opponent, self.command, self.guided)

    @property
    def standing(self) -> str:
        if not self.result:
            return f"turn {len(self.played) + 1} of {self.opponent.rules.turns}"
        verdict, own, rival, _ = self.result
        return f"{verdict}, {own:,} to {rival:,}" + ", assisted" * self.assisted

    def __str__(self) -> str:
        return f"{MODES[self.mode]} {self.challenge.stance}: {self.standing}"


def judge(own: Sequence[Turn], rival: Sequence[Turn], *, more_is_better: bool) -> Result:
    totals = [list(itertools.accumulate(turn.pillage for turn in side)) for side in (own, rival)]
    leads = [
        ((a > b) - (a < b)) * (1 if more_is_better else -1) for a, b in zip(*totals, strict=True)
    ]
    settled = max((turn for turn, lead in enumerate(leads, 1) if lead != leads[-1]), default=0)
    verdicts: dict[int, Any] = {1: "won", 0: "tied", -1: "lost"}
    return Result(verdicts[leads[-1]], totals[0][-1], totals[1][-1], settled + 1)


def games_folder() -> Path:
    return files.data_folder() / "games"


def read_save(fields: Mapping[str, Any], path: Path) -> Save:
    save = files.checked(fields, Save, path)
    save.opponent = read_agent(files.checked(save.opponent, dict, path), path)
    try:
        turns = save.challenge.rules.turns
    except Refusal as error:
        raise Refusal(f"{path} is damaged: {error}") from error
    if len(save.votings) != len(save.played) + 1 or len(save.played) > turns:
        raise Refusal(f"{path} is damaged: it has the wrong number of turns")
    if (save.result is None) == (len(save.played) == turns):
        raise Refusal(f"{path} is damaged: its result does not fit its turns")
    return save


def list_saves() -> dict[Path, Save]:
    """Newest first. The Library shows those that are damaged."""
    saves = {}
    for path in files.newest_first(games_folder().glob("*.json")):
        with contextlib.suppress(Refusal):
            saves[path] = read_save(read_long_fields(path), path)
    return saves
