"""Playing many episodes of one task, on threads or, for a task in Python, in processes."""

import functools
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from typing import Any

import numpy as np

from ai.brains import Brain
from ai.cancellation import Cancelled, check
from ai.compiled import Array
from ai.settings import SettingGroups, Voting
from ai.task import Networks, Results, Task
from game.processes import Processes
from game.training.workers import Job, share
from game.worlds.world import Rules, World

Ask = Callable[[int, int], tuple[Networks, Array]]  # the networks and the keys of some episodes
Evaluate = Callable[[Networks, Array], Results]
_WORTH_PROCESSES = 1.0  # seconds of play, about what starting them takes
_TOGETHER = 1024  # episodes in one vector
_worker_task: dict[tuple[str, Rules, Voting], Task] = {}  # in a worker process: its last one


class Evaluator:
    def __init__(
        self,
        world: World[Any],
        rules: Rules,
        voting: Voting,
        workers: int,
        *,
        training: SettingGroups | None = None,
        apart: bool = False,
    ) -> None:
        """With `apart`, Python episodes run in other processes, so that a window stays smooth."""
        self.world, self.workers = world, workers
        self._apart = apart and world.runs_python
        self._processes: Processes | None = None
        self._starting: list[Future[Any]] = []
        self._seconds = 0.0
        self._tasks: list[Task] = []
        self._rivals: Sequence[Brain] = ()
        self.change(rules, voting, training)

    @property
    def task(self) -> Task:
        return self._tasks[0]

    def change(self, rules: Rules, voting: Voting, training: SettingGroups | None = None) -> None:
        for task in self._tasks:
            task.close()
        self._rules, self._voting = rules, voting
        threads = 1 if self.world.runs_python else self.workers
        self._tasks = [self.world.task(rules, voting) for _ in range(threads)]
        if training:
            for task in self._tasks:
                task.train_with(training)
        self.meet(self._rivals)

    def meet(self, rivals: Sequence[Brain]) -> None:
        self._rivals = rivals
        for task in self._tasks:
            task.meet(rivals)

    def prepare(self, brain: Brain) -> None:
        """Compile what this brain's games need, so that they can be timed."""
        self.task.evaluate([brain], np.zeros(0, np.int64))

    def play(self, brain: Brain, keys: Array, *, together: bool = False) -> Results:
        """One brain in each key's episode. `together` is as for `fill`."""
        results = empty_results(len(keys))
        played = self.fill(results, 0, lambda a, b: ([brain], keys[a:b]), together=together)
        if played < len(keys):
            raise Cancelled
        return results

    def fill(
        self,
        results: Results,
        first: int,
        ask: Ask,
        go_on: Callable[[], bool] = lambda: True,
        *,
        together: bool = False,
    ) -> int:
        """Play from episode `first` on, while `go_on` says so. Returns how many are now done.

        With `together`, the task may use its vector form, whose episodes no test can repeat.
        """
        began = time.perf_counter()
        grain = self.task.grain
        if together and self.task.vectorised:
            # One worker and whole vectors, since an episode depends on the others in its vector.
            job = functools.partial(_fill, self._evaluators(True)[0], ask, results)
            return share([job], first, len(results.returns), go_on, _TOGETHER, fixed=True)
        jobs: list[Job] = [
            functools.partial(_fill, e, ask, results) for e in self._evaluators(False)
        ]
        done = share(jobs, first, len(results.returns), go_on, -(-grain // len(jobs)))
        self._seconds += time.perf_counter() - began
        return done

    def close(self) -> None:
        if self._processes:
            self._processes.kill()
        for task in self._tasks:
            task.close()

    def _evaluators(self, together: bool) -> list[Evaluate]:
        """One for each worker. A task in Python is played here until its processes have started."""
        function = _evaluate_together if together else _evaluate
        if self._apart or (not together and self._processes_are_ready()):
            return [functools.partial(self._in_a_process, function)] * self.workers
        return [functools.partial(function, task) for task in self._tasks]

    def _processes_are_ready(self) -> bool:
        if not self.world.runs_python or self.workers == 1 or self._seconds < _WORTH_PROCESSES:
            return False
        if not self._starting:
            self._starting = [self._submit(_warm_up) for _ in range(self.workers)]
        return all(future.done() for future in self._starting)

    def _submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        self._processes = self._processes or Processes(self.workers, attempts=2)
        task = self.world, self._rules, self._voting
        return self._processes.submit(_call_in_worker, *task, function, *arguments)

    def _in_a_process(self, function: Callable[..., Any], *arguments: Any) -> Any:
        future = self._submit(function, *arguments)
        while not wait([future], 0.1).done:
            check()
        return future.result()


def empty_results(count: int) -> Results:
    return Results(np.zeros(count), np.zeros(count, np.int64))


def _fill(evaluate: Evaluate, ask: Ask, results: Results, first: int, last: int) -> None:
    results.returns[first:last], results.ticks[first:last] = evaluate(*ask(first, last))


def _evaluate(task: Task, networks: Networks, keys: Array) -> Results:
    return task.evaluate(networks, keys)


def _evaluate_together(task: Task, networks: Networks, keys: Array) -> Results:
    return task.evaluate_together(networks, keys)


def _warm_up(task: Task) -> None:
    task.evaluate([task.spaces.graph()], np.zeros(0, np.int64))


def _call_in_worker(
    world: World[Any], rules: Rules, voting: Voting, function: Callable[..., Any], *arguments: Any
) -> Any:
    key = world.name, rules, voting
    if key not in _worker_task:
        _worker_task.clear()
        _worker_task[key] = world.task(rules, voting)
    return function(_worker_task[key], *arguments)
