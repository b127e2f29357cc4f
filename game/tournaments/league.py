"""A tournament's bouts, and the folder in which each is kept once it is played."""

import contextlib
import hashlib
import itertools
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from game import __version__
from game.agent import Agent
from game.refusal import Refusal
from game.storage import files
from game.storage.agents import built_in_name, open_built_in
from game.studies.dispatch import claimed, dispatching
from game.tournaments.bouts import Bout, Outcome, Played, play
from game.tournaments.entrants import Code, Entrant
from game.tournaments.limits import Limits
from game.worlds.registry import DEFAULT_WORLD, WORLDS
from game.worlds.world import World

MAX_ARMIES = 64  # since every pair meets
_PLAN_FILE = "tournament.json"


def world_for(entrants: Sequence[Entrant], named: World[Any] | None) -> World[Any]:
    """The one that was named, or else that of the networks."""
    agents = [(each.name, each.player) for each in entrants if isinstance(each.player, Agent)]
    world = named or (agents[0][1].home if agents else WORLDS[DEFAULT_WORLD])
    if world.name not in WORLDS:
        raise Refusal(
            f"tournaments are held in {', '.join(WORLDS)}; for {world.name}, use evaluate"
        )
    for name, agent in agents:
        if agent.world != world.name:
            raise Refusal(f"{name} plays in {agent.world}, not {world.name}; leave it out")
    if world.has_opponents and not 2 <= len(entrants) <= MAX_ARMIES:
        raise Refusal(f"a tournament of {world.title} needs from 2 to {MAX_ARMIES} entrants")
    return world


def rules_for(world: World[Any], values: Mapping[str, object]) -> Any:
    """The same for all, whatever each was trained in. Reward tables are fresh by default."""
    stand_in = open_built_in(built_in_name(world, world.scripts[0]))
    if not values.keys() & {"schedule", "cycle_seed"}:
        stand_in = stand_in.on_unseen()
    return stand_in.as_asked(values).rules


class League:
    """A bout is kept under a digest of all that decides it, so a changed entrant plays again."""

    def __init__(
        self,
        out: Path,
        world: World[Any],
        rules: Any,
        keys: list[int],
        limits: Limits,
        entrants: list[Entrant],
    ) -> None:
        self.out, self.world, self.rules, self.entrants = out, world, rules, entrants
        self.keys, self.limits = keys, limits
        terms = __version__, world.name, rules, keys, limits
        self._terms = hashlib.sha256(msgspec.json.encode(terms)).hexdigest()
        self.failures: list[str] = []
        places = range(len(entrants))
        self.groups = list(itertools.combinations(places, 2 if world.has_opponents else 1))

    @contextlib.contextmanager
    def claimed(self) -> Iterator[None]:
        with claimed(self.out, _PLAN_FILE):
            names = [entrant.name for entrant in self.entrants]
            files.write_record(self.out / _PLAN_FILE, {"world": self.world.name, "entrants": names})
            yield

    def bout(self, group: tuple[int, ...]) -> Bout:
        entrants = tuple(self.entrants[place] for place in group)
        return Bout(self.world.name, self.rules, self.keys, self.limits, entrants)

    def outcome(self, bout: Bout) -> Outcome | None:
        """A damaged one counts as missing, and so is played again."""
        path = self.path_of(bout)
        with contextlib.suppress(Refusal, msgspec.ValidationError):
            fields = files.decode(files.read_bytes(path, 10**9), path)
            outcome = msgspec.convert(fields, Outcome, str_keys=True)
            unplayed = {game for game, figure in enumerate(outcome.figures) if figure is None}
            is_whole = len(outcome.figures) == len(bout.keys) * len(bout.entrants)
            return outcome if is_whole and unplayed == outcome.forfeits.keys() else None
        return None

    def path_of(self, bout: Bout, replay: str = "") -> Path:
        parts = [self._terms, str(len(bout.keys)), *(e.name + e.digest for e in bout.entrants)]
        digest = hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]
        return self.out / "games" / f"{digest}{replay and f'-{replay}'}.json"

    def execute(self, workers: int, scheduler: str | None) -> Iterator[None]:
        """Yields once for each group."""
        bouts = [self.bout(group) for group in self.groups]
        todo = [bout for bout in bouts if not self.outcome(bout)]
        yield from itertools.repeat(None, len(bouts) - len(todo))
        if not todo:
            return
        with dispatching(min(workers, len(todo)), scheduler) as jobs:

            def play_all(waiting: list[Bout]) -> Iterator[None]:
                while waiting or jobs.is_busy:
                    while waiting and jobs.has_room:
                        jobs.start(bout := waiting.pop(0), play, bout)
                    for bout, future in jobs.ended():
                        if error := future.exception():
                            names = " against ".join(each.name for each in bout.entrants)
                            self.failures.append(f"{names}: {str(error) or repr(error)}")
                        else:
                            self._keep(bout, future.result())
                        yield

            trials = self._trials(todo)
            list(play_all([trial for trial in trials.values() if not self.outcome(trial)]))
            unfit = {name: reason for name in trials if (reason := self._unfitness(trials[name]))}
            for bout in todo:
                if self._concede(bout, unfit):
                    yield
            yield from play_all([bout for bout in todo if not self.outcome(bout)])

    def _trials(self, todo: list[Bout]) -> dict[str, Bout]:
        """In Battle each file first meets a script, so one that hangs holds up only that bout."""
        if not self.world.has_opponents:
            return {}
        name = built_in_name(self.world, self.world.scripts[0])
        script = Entrant(name, open_built_in(name), "")
        return {
            entrant.name: bout._replace(keys=self.keys[:1], entrants=(entrant, script))
            for bout in todo
            for entrant in bout.entrants
            if isinstance(entrant.player, Code)
        }

    def _unfitness(self, trial: Bout) -> str:
        """Why a file's process ended in both games of its trial, if it did."""
        outcome = self.outcome(trial)
        return outcome.forfeits[0][1] if outcome and outcome.was_cut_short else ""

    def _concede(self, bout: Bout, unfit: Mapping[str, str]) -> bool:
        """Between two that are unfit, each forfeits its games as Red."""
        losers: list[Any] = [
            (n, unfit[each.name]) for n, each in enumerate(bout.entrants) if each.name in unfit
        ]
        if losers:
            games = range(2 * len(bout.keys))
            forfeits = {game: losers[game % len(losers)] for game in games}
            self._keep(bout, Played(Outcome([None] * len(games), forfeits), {}))
        return bool(losers)

    def _keep(self, bout: Bout, played: Played) -> None:
        """The outcome is written last."""
        for name, data in played.replays.items():
            with files.replacing(self.path_of(bout, name)) as file:
                file.write(data)
        files.write_record(self.path_of(bout), played.outcome)
