"""The run that the Train screen has open, alive or not, and the thread that drives it."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from game.agent import Agent
from game.budget import Budget
from game.options import options_of
from game.refusal import Refusal, in_words
from game.training.folder import new_run_folder, read_champions
from game.training.runner import Runner, run_class
from game.training.workers import cores
from game.ui.screens.train import gallery
from game.ui.screens.train.curves import KeptRun
from game.ui.screens.train.form import Form
from game.ui.screens.train.scrubber import Scrubber
from game.ui.shell import Shell
from game.worlds.world import Replay

if TYPE_CHECKING:
    from ai.compiled import Array
    from ai.population import Individual
    from game.training.run import Run

_MOST_COMPARED = 1000  # of a person's moves


class Training:
    def __init__(self, shell: Shell, ended: Callable[[], None]) -> None:
        self._shell, self._ended = shell, ended
        self.form = Form()
        self.scrubber = Scrubber(shell)
        self.runner: Runner | None = None
        self.current: KeptRun | None = None
        self.members: list[Individual] = []  # the last that were seen
        self.error = ""
        self._path = Path()
        self.agreement = ""  # of a taught champion with its teacher, in words
        self._examples: Array | None = None
        self._compared: Agent | None = None

    def start(self, replays: Sequence[Replay] = ()) -> None:
        config = self.form.config()
        path = new_run_folder(config)

        def open_run() -> "Run":
            self._examples = config.home.examples(replays) if replays else None
            return run_class().start(path, config, _workers(), None, self._examples, apart=True)

        self.forget()
        self._launch(path, open_run)

    def resume(self) -> None:
        assert self.current
        values = self.form.values
        budget = {key: value for key, value in values.items() if key in options_of(Budget)}
        progress = self.current.progress.with_budget(budget)
        if progress.finished:
            raise Refusal("This run has used its budget. Raise that under All settings to go on.")
        edits = self.form.live_values()  # that were made while it stood still
        self.form.show(progress.config.changed(edits))
        path = self.current.path
        self._launch(path, lambda: run_class().resume(path, _workers(), budget, apart=True))
        assert self.runner
        self.runner.change(edits)

    def open(self, run: KeptRun) -> None:
        self.forget()
        self.current = run
        self.form.show(run.progress.config)
        self._shell.later(functools.partial(read_champions, run.path), self.scrubber.follow)

    def forget(self) -> None:
        self.current = self._examples = None
        self.members = []
        self.error = ""
        self.agreement = ""
        self.scrubber = Scrubber(self._shell)

    def change(self, values: dict[str, Any]) -> None:
        """Before a run, of its settings. During one, of the run itself."""
        before = self.form.values
        self.form.set(values, checked=True)
        if self.runner and self.form.values != before:
            self.runner.change(values)

    def poll(self) -> None:
        runner = self.runner
        is_over = bool(runner and not runner.alive)
        if runner and runner.run:
            self.current = KeptRun(runner.run.folder.path, runner.run.progress)
            self.members = runner.members
            if self.scrubber.champions is not runner.run.champions:
                self.scrubber.follow(runner.run.champions)
        if runner and is_over:
            self.runner = None
            self._ended()
            if runner.error:
                self.error = f"Training stopped: {in_words(runner.error)}"
                kept = ". The last checkpoint is kept." if self.current else ""
                self._shell.warn(self.error + kept)

    def update(self) -> None:
        """While the screen is shown."""
        current = self.current
        if current and not self.runner and not self.form.describes(current.progress.config):
            self.forget()
        elif current:
            self.scrubber.update(current.progress.config)
            champion = current.progress.champion
            if self._examples is not None and champion is not self._compared:
                self._compared = champion
                work = functools.partial(_agreement, champion, self._examples)
                self._shell.later(work, functools.partial(setattr, self, "agreement"), slot=self)

    def release(self, path: Path) -> None:
        if self.runner and self._path == path:
            raise Refusal("That run is training. Stop it first.")
        if self.current and self.current.path == path:
            self.forget()

    def close(self) -> None:
        if self.runner and (error := self.runner.close()):
            raise error

    def _launch(self, path: Path, open_run: "Callable[[], Run]") -> None:
        self.error, self._path = "", path
        sample = 0 if self.form.entry.is_realtime else gallery.SIZE
        self.runner = Runner(open_run, sample=sample, held=True)


def _workers() -> int:
    return max(cores() - 1, 1)  # one is the window's


def _agreement(agent: Agent, examples: "Array") -> str:
    rows = examples[:: 1 + len(examples) // _MOST_COMPARED]
    act = agent.policy()
    same = sum(act(row[:-1]) == row[-1] for row in rows)
    return f"The champion moves as you did in {same / len(rows):.0%} of your recorded moves."
