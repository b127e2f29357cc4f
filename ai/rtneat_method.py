"""rtNEAT (Stanley, Bryant and Miikkulainen, 2005) for tasks whose agents play alone.

In a generation all members play one episode, and some are then replaced. With Q settings they also
learn during each episode, as in Tucker's rtNEAT+Q and rtNEAT+QwALR.
"""

from collections.abc import Mapping

import numpy as np
from msgspec.structs import replace

from ai.brains import MAX_LINKS, Brain, Graph, Network
from ai.compiled import Array
from ai.imitation import imitate
from ai.method import Census, Method
from ai.population import Individual
from ai.rng import fold_in
from ai.rtneat import RtNeat
from ai.settings import Adaptation, NeatSettings, QSettings, SettingGroups, Teaching
from ai.symmetry import Symmetry
from ai.task import Spaces, Task


def learning_graph(spaces: Spaces, settings: SettingGroups) -> Graph:
    """One without links, which learns as the settings say."""
    q = settings.get(QSettings)
    if q and spaces.continuous:
        raise ValueError("Q-learning needs discrete actions, and these are continuous")
    return replace(spaces.graph(), q=q, adaptation=settings.get(Adaptation))


class RtNeatMethod(Method):
    is_editable = True

    def __init__(self, task: Task, spaces: Spaces, settings: SettingGroups, key: int) -> None:
        super().__init__(task, spaces, settings, key)
        if spaces.inputs * spaces.outputs > MAX_LINKS:
            raise ValueError(
                f"it links each input to each output, which is over {MAX_LINKS:,} links"
            )
        own = settings[NeatSettings]
        self.population = own.population
        self.evolution = RtNeat(own, learning_graph(spaces, settings), key, maturity=own.maturity)
        self._teaching = settings.get(Teaching)
        self._examples = np.zeros((0, spaces.inputs + 1), np.float32)
        self._replaced = 0  # in this generation

    def start_from(self, ancestor: Brain) -> None:
        self.evolution.centre_on(ancestor)

    def teach(self, examples: Array) -> None:
        """Before the first generation: every member, and each newborn, studies these moves."""
        self._set_teacher(examples)
        self.evolution.teach_all()

    def episode_keys(self, stream: int, first: int, last: int) -> Array:
        return np.full(last - first, fold_in(stream, self.generation))

    def ask(self, first: int, last: int) -> list[Graph]:
        return [member.brain for member in self.evolution.members[first:last]]

    def tell(self, returns: Array) -> None:
        self.evolution.credit(slice(None), self.task.fitness(returns))
        self._replaced = 0

    def breed(self) -> bool:
        due_by = self.evolution.replacements_by
        if self._replaced >= due_by(self.generation + 1) - due_by(self.generation):
            return False
        self.evolution.replace()
        self._replaced += 1
        return True

    def nominate(self) -> Graph | None:
        members = self.evolution.members
        body = self.evolution.nominate() if self.generation else 0
        return None if body is None else members[body].brain

    def task_changed(self) -> None:
        """What members earned in the old task says little, so all are judged anew."""
        self.evolution.reopen()
        self.evolution.ages[:] = self.evolution.earnings[:] = 0

    def members(self, count: int) -> list[Individual]:
        evolution = self.evolution
        records = zip(evolution.ages[:count].tolist(), evolution.fitness.tolist(), strict=False)
        return [
            evolution.individual(body, age, fitness if age else None)
            for body, (age, fitness) in enumerate(records)
        ]

    def cull(self, serial: int) -> bool:
        body = self.evolution.body_of(serial)
        return body is not None and self.evolution.replace(body) is not None

    def breed_from(self, parent: Network, serial: int) -> None:
        assert isinstance(parent, Graph)
        self.evolution.breed_from(parent, serial)

    def census(self) -> Census:
        return self.evolution.census()

    def state(self) -> dict[str, Array]:
        return {
            "evolution": self.evolution.state(),
            "replaced": np.array([self._replaced]),
            "examples": self._examples,
        }

    def restore(self, state: Mapping[str, Array]) -> None:
        self.evolution.restore(state["evolution"])
        self._replaced = max(int(state["replaced"][0]), 0)
        examples = np.ascontiguousarray(state["examples"], np.float32)
        in_range = np.abs(examples).max(initial=0) < 100
        if examples.shape[1:] != self._examples.shape[1:] or not in_range:
            raise ValueError("its examples are not sensors and moves")
        self._set_teacher(examples)

    def _set_teacher(self, examples: Array) -> None:
        self._examples, teaching = examples, self._teaching
        views = self.task.symmetry or Symmetry.plain(self.spaces.inputs, self.spaces.outputs)
        if len(examples) and teaching:
            self.evolution.teacher = lambda brain, key: imitate(
                brain, views, examples, teaching, key
            )
