"""What a run asks of a trainer."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping

from ai.brains import Brain, Network
from ai.compiled import Array
from ai.population import Individual
from ai.rng import fold_in
from game.training.config import RunConfig
from game.training.evaluation import METHOD, TRAINING
from game.training.evaluator import Evaluator
from game.training.progress import Outcome


class Trainer(ABC):
    """Making one makes the first population, and compiles all that stepping needs.

    It raises ValueError if its method cannot serve in the task.
    """

    is_editable = False  # whether its members can be culled and bred from

    def __init__(self, config: RunConfig, evaluator: Evaluator, like: Brain | None) -> None:
        """`like` is the ancestor, or the champion of the run that is being resumed."""
        self.config, self.evaluator = config, evaluator
        self.method_key = fold_in(config.seed, METHOD)
        self.episode_stream = fold_in(config.seed, TRAINING)
        self.games = 0  # played so far; other threads may read it

    @property
    @abstractmethod
    def moment(self) -> int:
        """How far the present step has come, in the smallest parts between which it can stop."""

    @abstractmethod
    def begin(self, ancestor: Brain | None) -> Brain:
        """Start afresh, or around an ancestor. Returns a first candidate for champion.

        Raises ValueError if the ancestor does not suit the method.
        """

    @abstractmethod
    def advance(self, go_on: Callable[[], bool], limit: int | None) -> Outcome | None:
        """Work on the present step while `go_on` says so. Returns its outcome once it ends.

        With a `limit`, the `moment` grows by no more than that.
        """

    @abstractmethod
    def state(self) -> dict[str, Array]:
        """All that `restore` needs to go on exactly, even from the middle of a step."""

    @abstractmethod
    def restore(self, state: Mapping[str, Array], step: int) -> None:
        """Raises ValueError if the state is not one that this trainer could have had."""

    def change(self, config: RunConfig) -> None:
        """Take up the settings that may change during a run. The evaluator already has."""
        self.config = config

    def members(self, count: int) -> list[Individual]:
        """The first so many of its population, if it has one."""
        return []

    def cull(self, serial: int) -> bool:
        """Replace a member with a child at once. Returns whether it still lived."""
        raise NotImplementedError

    def breed_from(self, parent: Network, serial: int) -> None:
        """Replace some members with children of one."""
        raise NotImplementedError

    def teach(self, examples: Array) -> None:
        """Before the first step: learn from these moves, now and from here on."""
        raise ValueError("it cannot learn from examples")
