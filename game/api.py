"""The Python interface. Settings have the flags' names, with _ for -. Mistakes raise `Refusal`."""

import os
from collections.abc import Callable
from pathlib import Path

from ai.bagging import bag
from ai.graph import Net
from ai.groups import hexagon, mirror, square
from ai.symmetry import Symmetry
from game.agent import Agent
from game.budget import Budget
from game.options import make_group, refuse_unknown
from game.refusal import Refusal, UserCodeError
from game.storage.agents import open_agent
from game.training import evaluation
from game.training.config import GameCount, Seed
from game.training.evaluation import Evaluation
from game.training.folder import read_progress
from game.training.functions import Evolved, evolve_for
from game.training.request import requested_config
from game.training.run import Run
from game.training.runner import Runner
from game.training.workers import WorkerCount, cores
from game.worlds.external.sources import Factory
from game.worlds.external.symmetry_check import SymmetryVerdict
from game.worlds.registry import find_world, name_task, name_world

__all__ = [
    "Agent",
    "Evaluation",
    "Refusal",
    "Symmetry",
    "UserCodeError",
    "bag",
    "check_symmetry",
    "evaluate",
    "evolve",
    "hexagon",
    "load",
    "mirror",
    "resume",
    "square",
    "train",
]

_Name = str | os.PathLike[str]


def load(name: _Name, task: str | Factory | None = None, world: str | None = None) -> Agent:
    """A champion file, a run folder, a built-in name, or a Python file that plays in `world`.

    The champion of one's own environment needs that as `task`, in order to play.
    """
    named = None if task is None else name_task(task)
    return open_agent(os.fspath(name), name_world(world) if world else named).in_task(named)


def evaluate(
    agent: Agent | _Name,
    games: int = 31,
    seed: int | None = None,
    workers: int | None = None,
    *,
    task: str | Factory | None = None,
    **settings: object,
) -> Evaluation:
    """With no seed, on the test sequence."""
    if not isinstance(agent, Agent):
        agent = load(agent, task)
    elif task is not None:
        agent = agent.in_task(name_task(task))
    count = make_group(GameCount, {"games": games}).games
    keys = evaluation.game_keys(make_group(Seed, {"seed": seed}).seed, count)
    return evaluation.evaluate_as_asked(agent, settings, keys, _workers(workers, agent.world))


def train(
    world: str | Factory, method: str, out: _Name, workers: int | None = None, **settings: object
) -> Agent:
    """Returns the champion. `out` becomes a run folder."""
    config = requested_config(name_world(world).name, method.lower(), settings)
    count = _workers(workers, config.world)
    return _champion_of(Runner(lambda: Run.start(Path(out).expanduser(), config, count)))


def resume(
    out: _Name, workers: int | None = None, *, task: str | Factory | None = None, **budget: object
) -> Agent:
    """Go on with a run, to its own budget or to a new total. `task` is as for `load`."""
    path = Path(out).expanduser()
    refuse_unknown(budget, [Budget], "resume")
    world = read_progress(path).config.world
    if task is not None and name_task(task).name != world:
        raise Refusal(f"that run is of {world}, and the task is another")
    count = _workers(workers, world)
    return _champion_of(Runner(lambda: Run.resume(path, count, budget)))


def evolve(
    fitness: Callable[[Net], float],
    inputs: int,
    outputs: int,
    method: str = "rtneat",
    **settings: object,
) -> Evolved:
    """The fittest network for a task that is no environment. Higher fitness is better.

    `fitness` gets a network: a function from a list of inputs to a list of outputs from 0 to 1.
    """
    return evolve_for(fitness, inputs, outputs, method.lower(), settings)


def check_symmetry(world: str | Factory) -> SymmetryVerdict:
    """Plays an environment to tell whether it has the symmetry that it declares. True if so."""
    return name_task(world).check_symmetry()


def _workers(given: int | None, world: str) -> int:
    """Processes import the caller's script again, so they are used only when they are asked for."""
    usual = 1 if find_world(world).runs_python else cores()
    return make_group(WorkerCount, {"workers": given}).workers or usual


def _champion_of(runner: Runner) -> Agent:
    try:
        while runner.alive:
            runner.wait(0.1)
    finally:
        error = runner.close()  # which saves the run after Ctrl-C too
    if error:
        raise error
    assert runner.run
    return runner.run.progress.published_champion
