"""CMA-ES (Hansen and Ostermeier, 2001) with a diagonal covariance (Ros and Hansen, 2008).

A population is drawn around a mean network. The mean moves toward the best of them, and each weight
learns how far it should be mutated. The search starts over when it stops gaining. Many tasks need
no hidden units and are learned far sooner without, so every other search has none.
"""

import math
from collections.abc import Mapping

import numpy as np

from ai.brains import MAX_WEIGHT, Brain, Layered, neuron_sizes, weights_for
from ai.compiled import Array
from ai.method import Method
from ai.rng import fold_in, normals
from ai.settings import CmaSettings, SettingGroups
from ai.task import Spaces, Task, Variants

_MAX_SAMPLE = 20_000_000  # weights in a generation
_VARIANCE_LIMITS = 1e-6, 4
_ANCESTOR_STEP = 0.1  # of the usual first step, so that an ancestor is refined and not forgotten
_HIDDEN_PATIENCE = 3  # times as long, since such a search is slower
_VECTORS = ("mean", "variances", "step_path", "variance_path")


class CmaEs(Method):
    _scores: list[float]  # the best of each recent generation

    def __init__(self, task: Task, spaces: Spaces, settings: SettingGroups, key: int) -> None:
        super().__init__(task, spaces, settings, key)
        own = self._settings = settings[CmaSettings]
        self.population, self.trials = own.population, own.trials
        self._full = spaces.layered((own.hidden,) * own.layers if own.hidden else (), "clamped")
        if own.population * len(self._full.weights) > _MAX_SAMPLE:
            raise ValueError(f"its population would have over {_MAX_SAMPLE:,} weights; lower that")
        self._ancestor = np.zeros(0)  # its weights, if there is one
        self._begin_search(0)
        self._draw(0)
        self._candidate = self._network(self._rows[0])

    def start_from(self, ancestor: Brain) -> None:
        self._ancestor = np.array(weights_for(self._full, ancestor))
        self._begin_search(0)
        self._draw(0)
        self._candidate = Variants(self._shape, self._ancestor[None]).network(0)

    def ask(self, first: int, last: int) -> Variants:
        return Variants(self._shape, self._rows[np.arange(first, last) % self.population])

    def tell(self, returns: Array) -> None:
        fitness = returns.reshape(self.trials, -1).mean(axis=0)
        self._scores.append(float(fitness.max()))
        self._candidate = self._network(self._rows[0])
        if fitness.min() < fitness.max():  # otherwise there is nothing to learn from
            # Hidden units can be arranged in many ways, and a wide average would blur those.
            parents = self.population // (4 if self._shape.layers else 2)
            self._update(_recombination_weights(fitness, parents))
            self._candidate = self._network(self.mean * self._scales)
        if self._has_stalled():
            self._begin_search(self._search + 1)
        self._draw(self.generation + 1)

    def nominate(self) -> Layered:
        return self._candidate

    def state(self) -> dict[str, Array]:
        return {name: getattr(self, name) for name in _VECTORS} | {
            "ancestor": self._ancestor,
            "search": np.array([self._search]),
            "step": np.array([self.step]),
            "scores": np.array(self._scores),
        }

    def restore(self, state: Mapping[str, Array]) -> None:
        self._ancestor = state["ancestor"].astype(float)
        self._begin_search(int(state["search"][0]))
        for name in _VECTORS:
            vector = state[name].astype(float)
            if vector.shape != self._scales.shape or not np.abs(vector).max() < 1e9:
                raise ValueError("its search does not fit its settings")
            setattr(self, name, vector)
        self.step, self._scores = float(state["step"][0]), state["scores"].astype(float).tolist()
        if not (0 <= self.step <= self._settings.mutation_size and self.variances.min() > 0):
            raise ValueError("its mutation sizes are out of range")
        self._draw(self.generation)

    def _begin_search(self, number: int) -> None:
        own, inherits = self._settings, len(self._ancestor) > 0
        is_small = own.start == "small" and number % 2 == 0 and not inherits
        shape = self._shape = self.spaces.layered((), "clamped") if is_small else self._full
        self._search = number
        # The search is over scaled weights, so that a unit's sum is as large in any layer.
        sizes = np.array(neuron_sizes(shape.inputs, shape.layers, shape.outputs))
        self._scales = np.repeat(sizes**-0.5, sizes)
        size = len(self._scales)
        self.mean = self._ancestor / self._scales if inherits else np.zeros(size)
        self.step = own.mutation_size * (_ANCESTOR_STEP if inherits else 1)
        self.variances = np.ones(size)
        self.step_path, self.variance_path = np.zeros(size), np.zeros(size)
        self._scores = []

    def _network(self, weights: Array) -> Layered:
        return Variants(self._shape, weights[None].astype(np.float32)).network(0)

    def _draw(self, generation: int) -> None:
        count = self.population * len(self.mean)
        self._noise = normals(fold_in(self.key, generation), count).reshape(self.population, -1)
        self._changes = self._noise * np.sqrt(self.variances)
        self._rows = ((self.mean + self.step * self._changes) * self._scales).astype(np.float32)

    def _update(self, weights: Array) -> None:
        """The names and the learning rates are those of Hansen's tutorial (2016)."""
        n, mu_eff = len(self.mean), 1 / float((weights**2).sum())
        c_sigma = (mu_eff + 2) / (n + mu_eff + 5)
        c_c = (4 + mu_eff / n) / (n + 4 + 2 * mu_eff / n)
        speed_up = (n + 2) / 3  # a diagonal has fewer numbers to learn
        c_1 = min(speed_up * 2 / ((n + 1.3) ** 2 + mu_eff), 0.5)
        c_mu = min(speed_up * 2 * (mu_eff - 2 + 1 / mu_eff) / ((n + 2) ** 2 + mu_eff), 0.5)

        change, noise = _average(self._changes, weights), _average(self._noise, weights)
        limit = MAX_WEIGHT / self._scales
        self.mean = (self.mean + self.step * change).clip(-limit, limit)

        self.variance_path = _followed(self.variance_path, change, c_c, mu_eff)
        rank_one, rank_mu = self.variance_path**2, _average(self._changes**2, weights)
        variances = (1 - c_1 - c_mu) * self.variances + c_1 * rank_one + c_mu * rank_mu
        self.variances = variances.clip(*_VARIANCE_LIMITS)

        self.step_path = _followed(self.step_path, noise, c_sigma, mu_eff)
        by_chance = math.sqrt(n) * (1 - 1 / (4 * n))
        excess = math.sqrt((self.step_path**2).sum()) / by_chance - 1
        damping = 1 + c_sigma + 2 * max(math.sqrt(max(mu_eff - 1, 0) / (n + 1)) - 1, 0)
        step = self.step * math.exp(c_sigma / damping * excess)
        # Larger weights often make the same choices, so an unbounded step would grow with them.
        self.step = min(step, self._settings.mutation_size)

    def _has_stalled(self) -> bool:
        """Means over many generations are compared, since each meets other episodes."""
        patience = self._settings.patience * (_HIDDEN_PATIENCE if self._shape.layers else 1)
        del self._scores[: -2 * patience]
        before, lately = self._scores[:patience], self._scores[patience:]
        return len(lately) == patience and math.fsum(lately) <= math.fsum(before)


def _recombination_weights(fitness: Array, parents: int) -> Array:
    """By rank, for so many of the best. Networks that tie share their weights."""
    ranks = np.arange(1, len(fitness) + 1)
    by_rank = np.maximum(math.log(parents + 0.5) - np.log(ranks), 0)
    _, tie, sizes = np.unique(-fitness, return_inverse=True, return_counts=True)
    shared = np.add.reduceat(by_rank, np.cumsum(sizes) - sizes) / sizes
    return shared[tie] / by_rank.sum()


def _average(rows: Array, weights: Array) -> Array:
    """Not a matrix product, whose rounding can depend on the number of cores."""
    return (rows * weights[:, None]).sum(axis=0)


def _followed(path: Array, move: Array, rate: float, mu_eff: float) -> Array:
    """An evolution path: a fading sum of moves, which stays standard normal under pure chance."""
    return (1 - rate) * path + math.sqrt(rate * (2 - rate) * mu_eff) * move
