"""One run of a study, and all that is measured on its champion. Any machine may do it."""

import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct

from game import __version__
from game.refusal import Refusal
from game.storage import files
from game.storage.agents import Agent
from game.training.config import make_config
from game.training.evaluation import game_keys, match_of, start_match, test_score
from game.training.folder import CHECKPOINT_FILE
from game.training.run import Run
from game.worlds.foraging.replay import RATE, REWARD
from game.worlds.legion.consistency import changed_moves
from game.worlds.registry import TEST_GAMES, WORLDS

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
    training_ticks: int | None = None  # format 1 did not count them
    fresh_score: float | None = None  # if the test score is on tables that it was trained on
    changed_moves: float | None = None  # the share that change when the board is turned
    rewards: list[float] = []  # the champion's, over a test episode's time
    rates: list[float] = []


def work(job: Job, folder: Path) -> None:
    """Goes on from the folder's checkpoint, if it has one. The result is written last."""
    config = make_config(job.world, job.method, job.values)
    run = (
        Run.resume(folder, 1)
        if (folder / CHECKPOINT_FILE).exists()
        else Run.start(folder, config, 1)
    )
    try:
        run.finish()
        files.write_record(folder / RESULT_FILE, _measure(job, run))
    finally:
        run.folder.release()


def work_apart(job: Job, version: str) -> dict[str, bytes]:
    """For a worker that shares no disk with the user. Returns the run's files."""
    if version != __version__:
        raise Refusal(f"its worker has Legion Lab {__version__}; install {version} there")
    with tempfile.TemporaryDirectory() as folder:
        work(job, Path(folder))
        return {path.name: path.read_bytes() for path in Path(folder).glob("[!.]*")}


def estimate(job: Job) -> tuple[float, int]:
    """A run's seconds and training ticks, from its first moments. It compiles for local workers."""
    with tempfile.TemporaryDirectory() as folder:
        run = Run.start(Path(folder), make_config(job.world, job.method, job.values), 1)
        enough = time.perf_counter() + 0.2
        try:
            while not run.finished and not (run.progress.step and time.perf_counter() > enough):
                run.advance()
        finally:
            run.folder.release()
        done = max(run.progress.fraction_done, 1e-9)
        return run.progress.seconds / done, round(run.progress.training_ticks / done)


def _measure(job: Job, run: Run) -> Result:
    progress, champion = run.progress, run.progress.champion
    rows = progress.history[::-1][:: 1 + len(progress.history) // _CURVE_POINTS][::-1]
    result = Result(
        test_score=champion.test_score or 0.0,
        also_tested={
            label: test_score(champion.changed(v)) for label, v in job.also_tested.items()
        },
        games=progress.games,
        training_ticks=progress.training_ticks,
        seconds=progress.seconds,
        curve=[(row.games, row.test_score) for row in rows],
    )
    if champion.has_seen(champion.rules):
        result.fresh_score = test_score(champion.on_unseen())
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
