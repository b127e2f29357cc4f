"""What a run asks of a method in a world."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

from ai.brains import Brain
from ai.compiled import Array
from game.training.config import RunConfig
from game.training.progress import Outcome
from game.worlds.foraging.simulation import Simulation


class Trainer(Protocol):
    games: int  # played so far; other threads may read it

    def __init__(self, config: RunConfig, workers: int) -> None:
        """Make the first population, and compile all that stepping needs."""

    def begin(self, ancestor: Brain | None) -> Brain:
        """Start afresh, or around an ancestor. Returns a first candidate for champion.

        Raises ValueError if the ancestor does not suit the method.
        """

    def advance(self, go_on: Callable[[], bool], ticks: int | None) -> Outcome | None:
        """Work on the present step while `go_on` says so. Returns its outcome once it ends.

        Where agents live tick by tick, `ticks` is the most to live now.
        """

    def change(self, config: RunConfig) -> None:
        """Take up the settings that may change during a run."""

    def state(self) -> dict[str, Array]:
        """All that `restore` needs to go on exactly, even from the middle of a step."""

    def restore(self, state: Mapping[str, Array], step: int) -> None:
        """Raises ValueError if the state is not one that this trainer could have had."""


class Habitat(Trainer, Protocol):
    """A trainer in a foraging world. The window may read it while it lives."""

    simulation: Simulation

    def news(self) -> str: ...

    def residents(self) -> list[tuple[int, int, float, float]]:
        """Each body's serial, species, age and fitness, if agents breed one at a time."""

    def cull(self, serial: int) -> bool:
        """Replace a resident with a child at once. Returns whether it still lived."""


class Teachable(Trainer, Protocol):
    def teach(self, replays: Sequence[Any]) -> None:
        """Before the first step: learn from these games' moves, now and from here on."""
