"""One run of a study, and all that is measured on its champion. Any machine may do it."""

import contextlib
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct

from game.storage import files
from game.training.config import TEST_GAMES, stored_config
from game.training.evaluation import game_keys, test_score
from game.training.folder import CHECKPOINT_FILE
from game.training.run import Run
from game.worlds.world import World

RESULT_FILE = "result.json"
_CURVE_POINTS = 100


class Job(NamedTuple):
    world: str
    method: str
    values: dict[str, Any]
    also_tested: dict[str, dict[str, Any]]


class Result(Struct, kw_only=True):
    test_score: float
    also_tested: dict[str, float]
    games: int
    seconds: float
    curve: list[tuple[int, float]]  # the champion's test score by games played
    training_ticks: int | None = None  # format 1 did not count them
    fresh_score: float | None = None  # if the test score is on tables that it was trained on
    reached_target: bool | None = None  # if its budget has one
    # As `Measures` has them.
    changed_moves: float | None = None
    rewards: list[float] = []
    rates: list[float] = []


def work(world: World[Any], job: Job, folder: Path) -> None:
    """Goes on from the folder's checkpoint, if it has one. The result is written last.

    An outside world brings the right to run its code along to the worker.
    """
    if (folder / CHECKPOINT_FILE).exists():
        run = Run.resume(folder, 1)
    else:
        run = Run.start(folder, stored_config(world.name, job.method, job.values), 1)
    with contextlib.closing(run):
        run.finish()
        files.write_record(folder / RESULT_FILE, _measure(job, run))


def work_apart(world: World[Any], job: Job) -> dict[str, bytes]:
    """For a worker that shares no disk with the user. Returns the run's files."""
    with tempfile.TemporaryDirectory() as folder:
        work(world, job, Path(folder))
        return {path.name: path.read_bytes() for path in Path(folder).glob("[!.]*")}


def estimate(job: Job) -> tuple[float, int]:
    """A run's seconds and training ticks, from its first moments. It compiles for local workers."""
    config = stored_config(job.world, job.method, job.values)
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.closing(Run.start(Path(folder), config, 1)) as run,
    ):
        enough = time.perf_counter() + 0.2
        while not run.finished and not (run.progress.step and time.perf_counter() > enough):
            run.advance()
    done = max(run.progress.fraction_done, 1e-9)
    return run.progress.seconds / done, round(run.progress.training_ticks / done)


def _measure(job: Job, run: Run) -> Result:
    progress, champion = run.progress, run.progress.champion
    rows = progress.history[::-1][:: 1 + len(progress.history) // _CURVE_POINTS][::-1]
    keys = game_keys(None, TEST_GAMES)
    measures = champion.home.measure(champion.rules, champion.voting, champion.network, keys)
    return Result(
        test_score=champion.test_score or 0.0,
        also_tested={name: test_score(champion.changed(v)) for name, v in job.also_tested.items()},
        games=progress.games,
        training_ticks=progress.training_ticks,
        seconds=progress.seconds,
        curve=[(row.games, row.test_score) for row in rows],
        fresh_score=test_score(champion.on_unseen()) if champion.has_seen(champion.rules) else None,
        reached_target=None
        if progress.config.budget.target is None
        else progress.has_reached_target,
        changed_moves=measures.changed_moves,
        rewards=list(measures.rewards),
        rates=list(measures.rates),
    )
