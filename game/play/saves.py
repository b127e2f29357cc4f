"""Games that a person has played or is playing. Each has a file of its own."""

import contextlib
import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta, Struct, structs

from ai.settings import Voting
from game.agent import Agent
from game.play.battles import BATTLE, BattleSave
from game.play.challenge import MODES, Challenge
from game.refusal import Refusal
from game.storage import files
from game.storage.records import read_agent, read_long_fields
from game.training.config import MAX_SEED
from game.worlds.hexes.grid import Cell
from game.worlds.legion.replay import Turn
from game.worlds.legion.settings import MAX_LEGIONS, MAX_TURNS

_LARGE_BYTES = 1_000_000  # a larger file is added to, and not written again, at each turn
_BY_TURN = ("played", "plans", "votings")


class Order(NamedTuple):
    """What a unit does until it is told otherwise. `cell` is its goal, its prey or its post."""

    kind: Literal["hold", "go", "hunt", "guard", "network"]
    cell: Cell | None = None
    since: int = 0  # the turn in which it was given


class Result(NamedTuple):
    verdict: Literal["won", "tied", "lost"]
    pillage: int
    rival_pillage: int
    led_from: int  # the turn from which the lead never changed


class Plan(NamedTuple):
    """The person's orders at the end of a turn, which taking that turn back restores."""

    orders: list[tuple[Cell, Order]]
    gate: Cell | None


class Save(Struct, kw_only=True, forbid_unknown_fields=True):
    mode: str
    seed: Annotated[int, Meta(ge=0, le=MAX_SEED)]
    name: str
    opponent: Any
    command: Annotated[int, Meta(ge=1, le=MAX_LEGIONS)]
    guided: bool = False
    mission: str = ""
    played: Annotated[list[Turn], Meta(max_length=MAX_TURNS)] = []
    votings: list[Voting] = []  # the opponent's in each turn, the one to come included
    orders: list[tuple[Cell, Order]] = []  # by the unit's cell
    gate: Cell | None = None  # where a raid's warbands arrive
    plans: list[Plan] = []  # of the last turns played; format 1 kept none
    assisted: bool = False
    result: Result | None = None

    @classmethod
    def of(cls, challenge: Challenge) -> "Save":
        fields = {name: value for name, value in vars(challenge).items() if name != "is_drawn"}
        return cls(**fields, votings=[challenge.opponent.voting])

    @property
    def challenge(self) -> Challenge:
        game = self.mode, self.seed, self.name, self.opponent, self.command
        return Challenge(*game, self.guided, self.mission)

    @property
    def standing(self) -> str:
        if not self.result:
            return f"turn {len(self.played) + 1} of {self.opponent.rules.turns}"
        verdict, own, rival, _ = self.result
        text = f"{verdict}, {own:,} to {rival:,}"
        return f"{text}, assisted" if self.assisted else text

    def check(self) -> None:
        """Raises Refusal unless its parts fit together. Its moves are checked as it is played."""
        turns = self.challenge.rules.turns
        if len(self.votings) != len(self.played) + 1 or len(self.played) > turns:
            raise Refusal("it has the wrong number of turns")
        if len(self.plans) > len(self.played):
            raise Refusal("it has orders for turns that were never played")
        if (self.result is None) == (len(self.played) == turns):
            raise Refusal("its result does not fit its turns")

    def __str__(self) -> str:
        kind = "Mission" if self.mission else MODES[self.mode]
        return f"{kind} {self.challenge.stance}: {self.standing}"


SavedGame = Save | BattleSave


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


def read_save(fields: Mapping[str, Any], path: Path) -> SavedGame:
    save: SavedGame
    if fields.get("mode") == BATTLE:
        save = files.checked(fields, BattleSave, path)
    else:
        save = files.checked(fields, Save, path)
    save.opponent = read_agent(files.checked(save.opponent, dict, path), path)
    try:
        save.check()
    except Refusal as error:
        raise Refusal(f"{path} is damaged: {error}") from error
    return save


class SaveFile:
    """Where one window keeps its game. If another writes there too, this one moves aside."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path
        self._stamp: tuple[int, ...] = ()
        self._stored: Save | None = None  # as this window last wrote it

    def read(self) -> SavedGame:
        assert self.path
        self._stamp = files.stamp_of(self.path)
        return read_save(read_long_fields(self.path), self.path)

    def write(self, save: SavedGame) -> bool:
        """Returns whether the game has moved to a new file, to leave another's play whole."""
        with files.refusing("write", games_folder()):
            games_folder().mkdir(parents=True, exist_ok=True)
            lock = files.locked(games_folder(), patience=2)
        try:
            stored, self._stored = self._stored, None  # a failed write may leave a torn line
            moved = self.path is not None and files.stamp_of(self.path) not in (self._stamp, ())
            if self.path is None or moved:
                self.path = files.write_new_record(games_folder(), save.mode, save)
            elif stored and isinstance(save, Save) and _extends(save, stored, self.path):
                _append(self.path, save, stored)
            else:
                files.write_record(self.path, save)
            self._stamp = files.stamp_of(self.path)
            if isinstance(save, Save):
                self._stored = structs.replace(save, **{n: getattr(save, n)[:] for n in _BY_TURN})
            return moved
        finally:
            lock.release()


def _size_of(path: Path) -> int:
    return next(iter(files.stamp_of(path)), 0)


def _extends(save: Save, stored: Save, path: Path) -> bool:
    """Whether the file is large, and no turn has been taken back since it was written."""
    count = len(stored.played)
    goes_on = 0 < count <= len(save.played) and save.played[count - 1] is stored.played[-1]
    return goes_on and _size_of(path) > _LARGE_BYTES


def _append(path: Path, save: Save, stored: Save) -> None:
    """One line, as `files.decode` reads it. The last voting is replaced, since it may change."""
    starts = {name: len(getattr(stored, name)) for name in _BY_TURN}
    starts["votings"] -= 1
    tails = {name: (start, getattr(save, name)[start:]) for name, start in starts.items()}
    values = {name: getattr(save, name) for name in ("orders", "gate", "assisted", "result")}
    files.append_amendment(path, values, tails)


def rename_opponent(agent: Agent, old: str, new: str) -> None:
    """In each saved game against this team, or against an earlier champion of its run."""
    for path, listed in list_saves().items():
        rival = listed.opponent
        same_team = (rival.method, rival.seed) == (agent.method, agent.seed)
        if same_team and listed.name.removesuffix(".json") == old:
            file = SaveFile(path)
            file.write(structs.replace(file.read(), name=new))


def list_saves() -> dict[Path, SavedGame]:
    """Newest first. The Library shows those that are damaged."""
    saves = {}
    for path in files.newest_first(games_folder().glob("*.json")):
        with contextlib.suppress(Refusal):
            saves[path] = read_save(read_long_fields(path), path)
    return saves
