"""The Python interface. Settings have the flags' names, with _ for -. Mistakes raise `Refusal`."""

import os
from pathlib import Path

from ai.bagging import bag
from game.options import make_group
from game.refusal import Refusal
from game.storage.agents import Agent, open_agent
from game.training import evaluation
from game.training.config import GameCount, Seed
from game.training.evaluation import Evaluation
from game.training.request import requested_config
from game.training.run import Run
from game.training.runner import Runner
from game.training.workers import WorkerCount, cores

__all__ = ["Agent", "Evaluation", "Refusal", "bag", "evaluate", "load", "train"]


def load(name: str | os.PathLike[str]) -> Agent:
    """A champion file, a run folder or a built-in name."""
    return open_agent(os.fspath(name))


def evaluate(
    agent: Agent | str | os.PathLike[str],
    games: int = 31,
    seed: int | None = None,
    workers: int | None = None,
    **settings: object,
) -> Evaluation:
    """With no seed, on the test sequence."""
    agent = agent if isinstance(agent, Agent) else load(agent)
    keys = evaluation.game_keys(
        make_group(Seed, {"seed": seed}).seed, make_group(GameCount, {"games": games}).games
    )
    return evaluation.evaluate_as_asked(agent, settings, keys, _count(workers))


def train(
    world: str,
    method: str,
    out: str | os.PathLike[str],
    workers: int | None = None,
    **settings: object,
) -> Agent:
    """Returns the champion. `out` becomes a run folder, which the command line can resume."""
    config, threads = requested_config(world.lower(), method.lower(), settings), _count(workers)
    runner = Runner(lambda: Run.start(Path(out).expanduser(), config, threads))
    try:
        while runner.alive:
            runner.wait(0.1)
    finally:
        error = runner.close()  # which saves the run after Ctrl-C too
    if error:
        raise error
    assert runner.run
    return runner.run.progress.published_champion


def _count(workers: int | None) -> int:
    return make_group(WorkerCount, {"workers": workers}).workers or cores()
