"""The background thread that drives a run, for the window and the command line alike."""

import queue
import threading
import time
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from game.training.run import Run

# How a run is opened, for `catalog.build`: importing these takes a second, so the thread does it.
START, RESUME = "game.training.run:Run.start", "game.training.run:Run.resume"


class Runner:
    """Opening the run happens on the thread too, since it may have to compile."""

    def __init__(self, open_run: "Callable[[], Run]") -> None:
        self.run: Run | None = None
        self.error: Exception | None = None
        self.paused = self.stopping = False
        self.step_seconds = 0.0  # the least time that a step takes; 0 is flat out
        self._orders: queue.SimpleQueue[Callable[[Run], None]] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._live, args=[open_run], name="training")
        self._thread.start()

    @property
    def alive(self) -> bool:
        return self._thread.is_alive()

    def pause(self, paused: bool) -> None:
        self.paused = paused
        self._orders.put(lambda run: run.save() if paused else None)

    def pace(self, step_seconds: float) -> None:
        self.step_seconds = step_seconds
        self._orders.put(lambda run: None)

    def change(self, values: Mapping[str, object]) -> None:
        self._orders.put(lambda run: run.change(values))

    def stop(self) -> None:
        """Ask the thread to save and end. A signal handler may call this."""
        self.stopping = True
        self._orders.put(lambda run: None)

    def wait(self, seconds: float | None = None) -> Exception | None:
        """Returns the error that ended the run, if one did."""
        self._thread.join(seconds)
        return self.error

    def _live(self, open_run: "Callable[[], Run]") -> None:
        try:
            self.run = open_run()
            try:
                self._drive(self.run)
                # Not after an error: the last checkpoint is sound, and this state may not be.
                self.run.save()
            finally:
                self.run.folder.release()
        except Exception as error:
            self.error = error

    def _drive(self, run: "Run") -> None:
        step_began, stepped = time.perf_counter(), False
        while not self._orders.empty() or not (self.stopping or run.finished):
            rest = stepped * (step_began + self.step_seconds - time.perf_counter())
            try:
                self._orders.get(timeout=None if self.paused else max(rest, 0))(run)
            except queue.Empty:
                if stepped:
                    step_began = time.perf_counter()
                stepped = run.advance(self._orders.empty)
