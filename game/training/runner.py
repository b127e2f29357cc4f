"""The background thread that drives a run, for the window and the command line alike."""

import queue
import signal
import threading
import time
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from ai.brains import Network
from ai.cancellation import cancelled_by
from game.refusal import UserCodeError

if TYPE_CHECKING:
    from ai.population import Individual
    from game.training.run import Run

_OPENING_SECONDS = 0.5
_SAMPLING_SECONDS = 0.1


def run_class() -> "type[Run]":
    """Importing it takes a second, so a runner's thread does that."""
    from game.training.run import Run

    return Run


def stop_signals() -> list[signal.Signals]:
    """Ctrl-C, a plain kill, and a terminal that closes, unless under nohup."""
    return [
        number
        for number in signal.Signals
        if number.name in ("SIGINT", "SIGTERM", "SIGBREAK")
        or (number.name == "SIGHUP" and signal.getsignal(number) != signal.SIG_IGN)
    ]


class Runner:
    """Opening the run happens on the thread too, since it may have to compile."""

    def __init__(
        self,
        open_run: "Callable[[], Run]",
        *,
        sample: int = 0,
        held: bool = False,
        after_step: "Callable[[Run], None] | None" = None,
    ) -> None:
        """`members` will follow the first `sample` of the population. `held` is as for `hold`."""
        self.members: list[Individual] = []
        self._sample, self._sampled_at = sample, 0.0
        self._held, self._after_step = held, after_step
        self.run: Run | None = None
        self.error: Exception | None = None
        self.paused = False
        self._stop = threading.Event()
        self._pace: tuple[float, int | None] = (0.0, None)
        self._changes: queue.SimpleQueue[Mapping[str, object]] = queue.SimpleQueue()
        self._orders: queue.SimpleQueue[Callable[[Run], None]] = queue.SimpleQueue()
        # A daemon, so that a program can end without waiting for the compiler.
        self._thread = threading.Thread(None, self._live, "training", [open_run], daemon=True)
        self._thread.start()

    @property
    def alive(self) -> bool:
        return self._thread.is_alive()

    @property
    def is_sampled(self) -> bool:
        return self._sampled_at > 0

    @property
    def stopping(self) -> bool:
        return self._stop.is_set()

    def pause(self, paused: bool) -> None:
        self.paused = paused
        self._orders.put(lambda run: None)

    def hold(self, held: bool) -> None:
        """Wait for the window, as while a member is looked at. Unlike a pause, it saves nothing."""
        if held != self._held:
            self._held = held
            self._orders.put(lambda run: None)

    def pace(self, seconds: float, ticks: int | None = None) -> None:
        """Take at least so long for a step, or for so many ticks. No seconds is flat out."""
        if (seconds, ticks) != self._pace:
            self._pace = (seconds, ticks)
            self._orders.put(lambda run: None)

    def change(self, values: Mapping[str, object]) -> None:
        self._changes.put(values)
        self._orders.put(self._make_changes)

    def cull(self, serial: int) -> None:
        self._orders.put(lambda run: run.cull(serial))

    def breed_from(self, parent: Network, serial: int) -> None:
        self._orders.put(lambda run: run.breed_from(parent, serial))

    def stop(self) -> None:
        """Ask the thread to save and end."""
        self._stop.set()
        self._orders.put(lambda run: None)

    def close(self) -> Exception | None:
        """Stop, and wait until all is saved. A run that has not yet opened has nothing to save."""
        self.stop()
        return self.wait(None if self.run else _OPENING_SECONDS)

    def wait(self, seconds: float | None = None) -> Exception | None:
        """Returns the error that ended the run, if one did."""
        self._thread.join(seconds)
        return self.error

    def _live(self, open_run: "Callable[[], Run]") -> None:
        try:
            self.run = open_run()
            try:
                with cancelled_by(self._stop):
                    self._drive(self.run)
                # Not after our own error: the last checkpoint is sound, and this state may not be.
                self.run.save()
            except UserCodeError:
                self.run.save()  # it came in the middle of an episode, which is played again
                raise
            finally:
                self.run.close()
        except Exception as error:
            self.error = error

    def _drive(self, run: "Run") -> None:
        step_began = time.perf_counter()
        stepped = False
        while not self._orders.empty() or not (self.stopping or run.finished):
            seconds, ticks = self._pace
            rest = step_began + seconds - time.perf_counter() if stepped else 0
            waits = self.paused or self._held
            self._take_sample(run, waits or rest > _SAMPLING_SECONDS)
            try:
                self._orders.get(timeout=None if waits else max(rest, 0))(run)
                if self.paused and self._orders.empty():
                    run.save()
            except queue.Empty:
                if stepped:
                    step_began = max(step_began + seconds, time.perf_counter() - seconds)
                has_ended_step = run.advance(self._orders.empty, ticks)
                if has_ended_step and self._after_step:
                    self._after_step(run)
                stepped = has_ended_step or ticks is not None

    def _take_sample(self, run: "Run", is_idle: bool) -> None:
        is_due = is_idle or time.perf_counter() > self._sampled_at + _SAMPLING_SECONDS
        if self._sample and is_due and self._orders.empty():
            self.members = run.trainer.members(self._sample)
            self._sampled_at = time.perf_counter()

    def _make_changes(self, run: "Run") -> None:
        """All that wait, as one: a drag makes them faster than a champion can be scored."""
        values: dict[str, object] = {}
        while not self._changes.empty():
            values |= self._changes.get()
        if values:
            run.change(values)
