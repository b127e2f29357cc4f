"""What a generational method is: ask it for networks, and tell it how they did."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

import numpy as np

from ai.brains import Brain, Network, Script
from ai.compiled import Array
from ai.population import Individual
from ai.rng import fold_in, fold_in_each
from ai.settings import SettingGroups
from ai.task import Networks, Results, Spaces, Task, each_brain

Census = tuple[tuple[int, int], ...]  # each species' number and size


class Method(ABC):
    """In a generation, each of `population` networks plays `trials` episodes.

    Episode i belongs to trial i // population, and the networks of a trial meet the same episode.
    All chance must come from `key` and the generation, so that a run can be resumed exactly.
    """

    population: int
    trials = 1
    plays_alone = False  # if so, it has its own `play`, which is called for each episode in turn
    always_promotes = False  # whether its candidate becomes champion whatever it scores
    is_editable = False  # whether it has its own `cull` and `breed_from`

    def __init__(self, task: Task, spaces: Spaces, settings: SettingGroups, key: int) -> None:
        """Raises ValueError if the method cannot serve in these spaces."""
        self.task, self.spaces, self.key = task, spaces, key
        self.generation = 0  # kept by the trainer

    @property
    def size(self) -> int:
        """Episodes in a generation."""
        return self.population * self.trials

    @abstractmethod
    def ask(self, first: int, last: int) -> Networks:
        """The networks for some of this generation's episodes. Any thread may ask."""

    @abstractmethod
    def tell(self, returns: Array) -> None:
        """Each episode's total reward. Higher is better."""

    @abstractmethod
    def nominate(self) -> Brain | None:
        """A candidate for champion, if there is a new one. Before any `tell`, there must be."""

    @abstractmethod
    def state(self) -> dict[str, Array]:
        """All that `restore` needs."""

    @abstractmethod
    def restore(self, state: Mapping[str, Array]) -> None:
        """Raises ValueError if the state is not one that this method could have had."""

    def start_from(self, ancestor: Brain) -> None:
        """Begin around a known network, which is then the first candidate."""
        raise ValueError("it always starts from nothing")

    def teach(self, examples: Array) -> None:
        """Before the first generation: learn from these moves, now and from here on."""
        raise ValueError("it cannot learn from examples")

    def breed(self) -> bool:
        """So that slow breeding can be paused: after `tell`, do a piece, or return False."""
        return False

    def task_changed(self) -> None:
        """The rewards or the voting are now different, and `task` is new."""

    def census(self) -> Census:
        return ()

    def members(self, count: int) -> list[Individual]:
        """The first so many of the population."""
        count = min(count, self.population)
        return [
            Individual(self.generation * self.size + index, brain, index + 1)
            for index, brain in enumerate(each_brain(self.ask(0, count), count))
            if not isinstance(brain, Script)
        ]

    def cull(self, serial: int) -> bool:
        """Replace a member at once. Returns whether it still lived."""
        raise NotImplementedError

    def breed_from(self, parent: Network, serial: int) -> None:
        """Replace some members with children of one, which may have died since."""
        raise NotImplementedError

    def episode_keys(self, stream: int, first: int, last: int) -> Array:
        trials = fold_in_each(fold_in(stream, self.generation), 0, self.trials)
        return trials[np.arange(first, last) // self.population]

    def play(self, index: int, key: int) -> Results:
        """One episode, for a method that `plays_alone`."""
        raise NotImplementedError
