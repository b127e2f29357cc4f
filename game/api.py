"""The Python interface. Settings have the flags' names, with _ for -. Mistakes raise `Refusal`."""

import os
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from game.installation import check_compiler

check_compiler()  # before any kernel is imported

from ai.bagging import bag
from ai.graph import Net
from ai.groups import hexagon, mirror, square
from ai.symmetry import Symmetry
from game.agent import Agent
from game.budget import Budget
from game.options import make_group, refuse_unknown
from game.refusal import Refusal, UserCodeError, unknown
from game.storage.agents import open_agent, with_opponent
from game.training import evaluation
from game.training.calls import Callback, champion_of, opening
from game.training.config import GameCount, RunConfig, Seed
from game.training.evaluation import Evaluation
from game.training.folder import read_progress
from game.training.following import is_in_notebook
from game.training.functions import Evolved, evolve_for
from game.training.history import History
from game.training.request import requested_config
from game.training.run import Run
from game.training.workers import WorkerCount, cores
from game.ui.picture import Picture
from game.worlds.external.sources import Factory
from game.worlds.external.symmetry_check import SymmetryVerdict
from game.worlds.registry import find_world, name_task, name_world

if TYPE_CHECKING:
    from game.ui.animation import Animation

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
    "export",
    "hexagon",
    "history",
    "load",
    "mirror",
    "resume",
    "sensor_names",
    "square",
    "train",
    "watch",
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
    world: str | Factory,
    method: str | None = None,
    out: _Name | None = None,
    workers: int | None = None,
    *,
    start: Agent | _Name | None = None,
    callback: Callback | None = None,
    progress: bool | None = None,
    **settings: object,
) -> Agent:
    """Returns the champion, which has the run's `history`.

    `out` becomes a run folder. If it holds this same run already, that goes on, or is returned.
    The run begins around the agent `start`. After each step `callback` gets its row of the history
    with the `champion`, and stops the run by returning True. A `progress` bar is shown in a
    notebook or a terminal, unless it is False.
    """
    name, path = name_world(world).name, None if out is None else Path(out).expanduser()
    ancestor = start if start is None or isinstance(start, Agent) else load(start)

    def request(defaults: Mapping[str, object]) -> RunConfig:
        given = {key: value for key, value in settings.items() if (key, value) != ("seed", None)}
        return requested_config(name, method and method.lower(), {**defaults, **given}, ancestor)

    network = ancestor.network if ancestor else None
    open_run = opening(path, request, network, _workers(workers, name))
    return champion_of(open_run, callback, _shows_bar(progress))


def resume(
    out: _Name,
    workers: int | None = None,
    *,
    task: str | Factory | None = None,
    callback: Callback | None = None,
    progress: bool | None = None,
    **budget: object,
) -> Agent:
    """Go on with a run, to its own budget or to a new total. `task` is as for `load`."""
    path = Path(out).expanduser()
    refuse_unknown(budget, [Budget], "resume")
    world = read_progress(path).config.world
    if task is not None and name_task(task).name != world:
        raise Refusal(f"that run is of {world}, and the task is another")
    count = _workers(workers, world)
    return champion_of(lambda: Run.resume(path, count, budget), callback, _shows_bar(progress))


def history(out: _Name) -> History:
    """Of the run in a folder."""
    return History(read_progress(Path(out).expanduser()))


def watch(
    agent: Agent | _Name, seed: int | None = None, width: int = 480, **settings: object
) -> "Animation":
    """The first game that `evaluate` would play, as an animation that a notebook shows."""
    from game.ui.animation import Animation
    from game.ui.export import drawn, played

    name = "Champion" if isinstance(agent, Agent) else os.fspath(agent)
    shown = agent if isinstance(agent, Agent) else load(agent)
    shown = shown.as_asked(with_opponent(settings, shown.home))
    games = played([(name, shown)], make_group(Seed, {"seed": seed}).seed)
    gif = drawn("GIF", shown.home, games, make_group(Picture, {"width": width}).width)
    return Animation(gif, games[0][1].replay().score)


def export(agent: Agent | _Name, file: _Name) -> None:
    """As a Python file, an ONNX model or an SVG drawing, by the end of the file's name."""
    from game.exports import writing

    writing.export(agent if isinstance(agent, Agent) else load(agent), Path(file).expanduser())


def sensor_names(world: str = "legion", sensors: str | None = None) -> list[str]:
    """In the order of an observation. `sensors` is the set, in Legion and in Battle."""
    home = find_world(world)
    sensors = sensors or home.sensor_sets[0]
    if sensors not in home.sensor_sets:
        raise unknown(f"set of sensors for {home.name}:", sensors, home.sensor_sets)
    return list(home.sensor_names(sensors))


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


def _shows_bar(given: bool | None) -> bool:
    return is_in_notebook() or sys.stderr.isatty() if given is None else given
