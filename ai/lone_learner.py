"""One Q-learner (Tucker's Q and QwALR) in an outside task. It keeps its weights all run."""

from collections.abc import Mapping

import numpy as np
from msgspec.structs import replace

from ai.actor import Actors
from ai.brains import BIAS, Brain, Graph, layered_ends
from ai.compiled import Array
from ai.episodes import play_in_lockstep
from ai.method import Method
from ai.q_learning import terminal_value
from ai.rng import normals
from ai.rtneat_method import learning_graph
from ai.settings import LearnerSettings, SettingGroups
from ai.task import Results, Spaces, Task

_SPREAD = 3.0  # of a hidden unit's first sum


class LoneLearner(Method):
    """A generation is `trials` episodes in a row."""

    population = 1
    plays_alone = True

    def __init__(self, task: Task, spaces: Spaces, settings: SettingGroups, key: int) -> None:
        super().__init__(task, spaces, settings, key)
        own = settings[LearnerSettings]
        self.trials = own.trials
        self._brain = _first_network(learning_graph(spaces, settings), own.hidden, key)
        self._environment = task.make_environment()

    def start_from(self, ancestor: Brain) -> None:
        if not isinstance(ancestor, Graph) or not ancestor.q:
            raise ValueError("its network is of another kind")
        if ancestor.hidden != self._brain.hidden:
            raise ValueError(f"it has {ancestor.hidden} hidden units, not {self._brain.hidden}")
        self._brain = replace(self._brain, links=ancestor.links)

    def play(self, index: int, key: int) -> Results:
        actors = Actors([self._brain], 1, self.task.voting)
        results = play_in_lockstep([self._environment], actors, np.array([key]), self.task.length)
        self._brain = actors.learned(0, self._brain)
        return results

    def ask(self, first: int, last: int) -> list[Graph]:
        return [self._brain]

    def tell(self, returns: Array) -> None:
        """It has learned as it played."""

    def nominate(self) -> Graph:
        """What it has learned so far, with no more exploring or learning."""
        assert self._brain.q
        return replace(self._brain, q=replace(self._brain.q, alpha=0, epsilon=0))

    def state(self) -> dict[str, Array]:
        return {"links": np.array(self._brain.links)}

    def restore(self, state: Mapping[str, Array]) -> None:
        links = tuple(
            (int(source), int(to), weight) for source, to, weight in state["links"].tolist()
        )
        self._brain = replace(self._brain, links=links)


def _first_network(shape: Graph, hidden: int, key: int) -> Graph:
    """Random hidden units, and outputs that all read as if no reward would ever come."""
    first_output = 1 + shape.inputs + hidden
    ends = layered_ends(shape.inputs, (hidden,) if hidden else (), shape.outputs)
    spread = _SPREAD / np.sqrt(shape.inputs)
    links = []
    for (source, to), chance in zip(ends, normals(key, len(ends)).tolist(), strict=True):
        if to < first_output:
            weight = chance * (_SPREAD if source == BIAS else spread)
        else:
            weight = terminal_value(shape) if source == BIAS else 0.0
        links.append((source, to, float(weight)))
    return replace(shape, hidden=hidden, links=tuple(links))
