"""A task that is no environment: a function that judges a network in one go."""

import math
from collections.abc import Callable

import numpy as np

from ai.brains import Script
from ai.compiled import Array
from ai.graph import Net
from ai.settings import Voting
from ai.task import Environment, Networks, Results, Spaces, Task, each_brain, full_length


class FunctionTask(Task):
    """It remembers the fittest network that it has judged."""

    length = 1
    voting = Voting("none")

    def __init__(self, fitness: Callable[[Net], float], inputs: int, outputs: int) -> None:
        self._function, self._spaces = fitness, Spaces(inputs, outputs, sensors="inputs")
        self.best: Net | None = None
        self.best_fitness = -math.inf
        self.evaluations = 0

    @property
    def spaces(self) -> Spaces:
        return self._spaces

    def make_environment(self) -> Environment:
        raise ValueError("a fitness function has no steps")

    def evaluate(self, networks: Networks, keys: Array) -> Results:
        scores = []
        for brain in each_brain(networks, len(keys)):
            assert not isinstance(brain, Script)
            net = Net(brain)
            score = self._function(net)
            if score is None or not math.isfinite(score):
                raise ValueError(f"fitness must return a finite number, not {score}")
            if score > self.best_fitness:
                self.best, self.best_fitness = net, float(score)
            scores.append(float(score))
        self.evaluations += len(scores)
        return full_length(np.array(scores), 1)
