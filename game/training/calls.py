"""Training as a call from Python: with a callback, with no folder, or for a second time."""

import contextlib
import queue
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ai.brains import Brain
from game.agent import Agent
from game.budget import Budget
from game.options import options_of, values_of
from game.refusal import Refusal
from game.training.config import RunConfig
from game.training.folder import CHECKPOINT_FILE, read_progress
from game.training.following import follow
from game.training.history import History, row_of
from game.training.progress import Progress
from game.training.run import Run
from game.training.runner import Runner

Callback = Callable[[dict[str, Any]], object]
_MOMENT = 0.1  # seconds, since on Windows Ctrl-C cannot cut into a wait


def opening(
    path: Path | None,
    request: Callable[[Mapping[str, object]], RunConfig],
    ancestor: Brain | None,
    workers: int,
) -> Callable[[], Run]:
    """A folder that holds this same run goes on with it. `request` takes defaults."""
    if not (path and (path / CHECKPOINT_FILE).exists()):
        config = request({})
        return lambda: Run.start(path, config, workers, ancestor)
    kept = read_progress(path)
    config = request({"seed": kept.config.seed})
    asked, stored = (
        {"world": each.world, "method": each.method, **each.values()}
        for each in (config, kept.config)
    )
    if kept.origin and kept.origin.ancestor != ancestor:
        raise Refusal(f"{path} holds a run with another start; choose another folder")
    for name in asked | stored:
        if name not in options_of(Budget) and asked.get(name) != stored.get(name):
            raise Refusal(
                f"{path} holds a run whose {name} is {stored.get(name)}, not {asked.get(name)}; "
                "choose another folder, or none"
            )
    return lambda: Run.resume(path, workers, values_of(config.budget))


def champion_of(open_run: Callable[[], Run], callback: Callback | None, shows_bar: bool) -> Agent:
    """The run has a thread of its own, so that Ctrl-C saves it. The callback runs on this one."""
    steps: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()

    def report(run: Run) -> None:
        """The run waits for the answer, so that it stops at the same step each time."""
        progress = run.progress
        runner.hold(True)
        steps.put(row_of(progress, progress.step - 1) | {"champion": progress.published_champion})

    def wait() -> bool:
        if not callback:
            runner.wait(_MOMENT)
            return True
        with contextlib.suppress(queue.Empty):
            if callback(steps.get(timeout=_MOMENT)):
                return False
            runner.hold(False)
        return True

    runner = Runner(open_run, held=True, after_step=report if callback else None)
    try:
        runner.hold(False)
        follow(runner, wait, shown=shows_bar)
    finally:
        error = runner.close()
    if error:
        raise error
    assert runner.run
    if callback and not steps.empty():  # the last step, after which the run did not wait
        callback(steps.get())
    return with_history(runner.run.progress)


def with_history(progress: Progress) -> Agent:
    champion = progress.published_champion
    vars(champion)["_history"] = History(progress)
    return champion
