"""One run of a study, and all that is measured on its champion. Any machine may do it."""

import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct

from game import files
from game.foraging.replay import RATE, REWARD
from game.legion.turning import changed_moves
from game.training.agents import Agent
from game.training.catalog import TEST_GAMES, WORLDS
from game.training.evaluation import game_keys, match_of, start_match, test_score
from game.training.folder import CHECKPOINT_FILE
from game.training.recipe import make_recipe
from game.training.run import Run

RESULT_FILE = "result.json"
_CURVE_POINTS, _TRACE_POINTS = 100, 200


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
    changed_moves: float | None = None  # the share that change when the board is turned
    rewards: list[float] = []  # the champion's, over a test episode's time
    rates: list[float] = []


def work(job: Job, folder: Path) -> None:
    """Goes on from the folder's checkpoint, if it has one. The result is written last."""
    recipe = make_recipe(job.world, job.method, job.values)
    run = (
        Run.resume(folder, 1)
        if (folder / CHECKPOINT_FILE).exists()
        else Run.start(folder, recipe, 1)
    )
    try:
        run.finish()
        files.write_record(folder / RESULT_FILE, _measure(job, run))
    finally:
        run.folder.release()


def work_apart(job: Job) -> dict[str, bytes]:
    """For a worker that shares no disk with the user. Returns the run's files."""
    with tempfile.TemporaryDirectory() as folder:
        work(job, Path(folder))
        return {path.name: path.read_bytes() for path in Path(folder).glob("[!.]*")}


def expected_seconds(job: Job) -> float:
    """From the pace of the run's first moments. It also compiles, for all local workers."""
    with tempfile.TemporaryDirectory() as folder:
        run = Run.start(Path(folder), make_recipe(job.world, job.method, job.values), 1)
        enough = time.perf_counter() + 0.2
        try:
            while not run.finished and not (run.progress.step and time.perf_counter() > enough):
                run.advance()
        finally:
            run.folder.release()
        return run.progress.seconds / max(run.progress.fraction_done, 1e-9)


def _measure(job: Job, run: Run) -> Result:
    progress, champion = run.progress, run.progress.champion
    rows = progress.history[::-1][:: 1 + len(progress.history) // _CURVE_POINTS][::-1]
    result = Result(
        test_score=champion.test_score or 0.0,
        also_tested={
            label: test_score(champion.changed(v)) for label, v in job.also_tested.items()
        },
        games=progress.games,
        seconds=progress.seconds,
        curve=[(row.games, row.test_score) for row in rows],
    )
    if WORLDS[job.world].foraging:
        result.rewards, result.rates = _traces(champion)
    elif job.world == "legion":
        result.changed_moves = changed_moves(start_match(champion, None))
    return result


def _traces(agent: Agent) -> tuple[list[float], list[float]]:
    traces = []
    for key in game_keys(None, TEST_GAMES):
        match = match_of(agent, key)
        match.play_to(match.length)
        traces.append(match.trace[0, 1:])
    parts = np.array_split(np.mean(traces, axis=0), min(_TRACE_POINTS, agent.rules.length))
    means = np.array([part.mean(axis=0) for part in parts])
    return means[:, REWARD].tolist(), means[:, RATE].tolist()
