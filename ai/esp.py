"""Enforced Sub-Populations (Gomez and Miikkulainen, 1999), in the variant of Bryant's paper.

Each neuron of the network has a breeding population of its own. In a trial the sub-populations are
shuffled and dealt into networks, and every neuron is credited with its network's cost.
"""

import functools
import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from ai.brains import Brain, Layered, Network, neuron_sizes, weights_for
from ai.compiled import Array, inlined, kernel
from ai.method import Method
from ai.mlp import as_played
from ai.population import (
    FIRST_PARENT,
    FOUNDER,
    MUTATED,
    SECOND_PARENT,
    UNRECORDED,
    Individual,
    Lineage,
)
from ai.rng import fold_in, fold_in_each, normals, randint, uniform
from ai.settings import EspSettings, SettingGroups
from ai.task import Spaces, Task, Variants

_BIRTH, _DEALING, _BREEDING, _CHOSEN = range(4)
_CHOSEN_SHARE = 0.25  # of the neurons, which are replaced when a user breeds from a network
_MAX_POOL = 100_000_000


class Esp:
    """Ask for a generation's `networks`, then `tell` their costs. Lower is better.

    `pool` and `generation` are the whole state.
    """

    def __init__(self, settings: EspSettings, neuron_sizes: Sequence[int], key: int) -> None:
        if not len(neuron_sizes) or min(neuron_sizes) < 1:
            raise ValueError("a network needs neurons, each with at least one weight")
        self.settings = settings
        self._key = key
        # Sub-population n is the columns from _edges[n] to _edges[n + 1], a neuron a row.
        self._edges = np.cumsum([0, *neuron_sizes], dtype=np.int64)
        self._teams = np.empty((len(neuron_sizes), settings.trials, settings.population), np.int32)
        pool = settings.initial_spread * normals(
            fold_in(key, _BIRTH), settings.population * self._edges[-1]
        )
        self.restore(pool.astype(np.float32).reshape(settings.population, -1), 0)

    @property
    def size(self) -> int:
        """Networks in a generation. Network i belongs to trial i // population."""
        return self.settings.trials * self.settings.population

    def restore(self, pool: Array, generation: int) -> None:
        if pool.shape != (self.settings.population, self._edges[-1]):
            raise ValueError("its population does not fit its settings")
        self.pool, self.generation = pool, generation
        self._ranking: Array | None = None  # of the generation that bred this one
        _deal(self._teams, fold_in(fold_in(self._key, _DEALING), generation))

    def centre_on(self, weights: Array) -> None:
        """Start from a known network: one copy of it, and others scattered around it."""
        if np.shape(weights) != self.pool.shape[1:]:
            raise ValueError(f"a network has {self.pool.shape[1]} weights")
        self.pool += weights
        self.pool[0] = weights

    def networks(self, first: int, last: int) -> Array:
        """The flat weights of some of this generation's networks. Any thread may ask."""
        if not 0 <= first <= last <= self.size:
            raise ValueError(f"a generation has {self.size} networks, not {first} to {last}")
        weights = np.empty((last - first, self.pool.shape[1]), np.float32)
        _assemble(self.pool, self._edges, self._teams.reshape(-1, self.size), first, weights)
        return weights

    def tell(self, costs: Array) -> Array:
        """Breed the next generation. Returns the nominal best network: all the best neurons."""
        costs = np.asarray(costs)
        if costs.shape != (self.size,) or not np.isfinite(costs).all():
            raise ValueError(f"each of the {self.size} networks needs one finite cost")
        fitness = np.zeros((len(self._teams), self.settings.population))
        _credit(self._teams.reshape(-1, self.size), costs, fitness)
        ranking = np.argsort(fitness, axis=1, kind="stable")
        best_rows = np.repeat(ranking[:, 0], np.diff(self._edges))
        best: Array = self.pool[best_rows, np.arange(len(best_rows))]
        chance, size = float(self.settings.mutation_chance), float(self.settings.mutation_size)
        key = fold_in(fold_in(self._key, _BREEDING), self.generation)
        _breed(self.pool, self._edges, ranking, chance, size, key)
        self.restore(self.pool, self.generation + 1)
        self._ranking = ranking
        return best

    def cull(self, network: int) -> None:
        """Overwrite the neurons of a network of the first trial with those of the next."""
        heir = self.networks(0, self.settings.population)[(network + 1) % len(self.pool)]
        rows = np.repeat(self._teams[:, 0, network], np.diff(self._edges))
        self.pool[rows, np.arange(len(rows))] = heir
        self._ranking = None

    def breed_from(self, weights: Array, serial: int) -> None:
        """A share of each sub-population becomes mutated copies of one network's neuron."""
        key = fold_in(fold_in(fold_in(self._key, _CHOSEN), self.generation), serial)
        shuffled = np.argsort(fold_in_each(key, -len(self.pool), 0))
        rows = shuffled[: math.ceil(len(self.pool) * _CHOSEN_SHARE)]
        children = np.tile(weights, (len(rows), 1))
        chance, size = float(self.settings.mutation_chance), float(self.settings.mutation_size)
        _mutate_all(children, chance, size, key)
        self.pool[rows] = children
        self._ranking = None

    def lineage_of(self, network: int) -> Callable[[], Lineage]:
        """Of a network of the first trial. The function needs nothing that later changes."""
        if self._ranking is None:
            lineage = UNRECORDED if self.generation else FOUNDER
            return lambda: lineage
        ranks = (self._ranking == self._teams[:, 0, network, None]).argmax(axis=1)
        key = fold_in(fold_in(self._key, _BREEDING), self.generation - 1)
        return functools.partial(_lineage, self.settings, np.diff(self._edges), ranks, key)


def _lineage(settings: EspSettings, sizes: Array, ranks: Array, key: int) -> Lineage:
    """Breeds each neuron again, from parents whose weights are only labels."""
    parents: list[int] = []
    sources: list[float] = []
    for neuron, (size, rank) in enumerate(zip(sizes.tolist(), ranks.tolist(), strict=True)):
        stream = fold_in(fold_in(key, neuron), rank)
        parents += _parent_ranks(stream, rank)
        mother, father, child = np.array([[FIRST_PARENT], [SECOND_PARENT], [0.0]]).repeat(size, 1)
        _make_child(mother, father, child, float(settings.mutation_chance), 1.0, stream)
        sources += np.where(np.isin(child, (FIRST_PARENT, SECOND_PARENT)), child, MUTATED).tolist()
    story = (
        f"Each of its {len(sizes)} hidden and output neurons has two parents. All of those were "
        f"among the best {max(parents) + 1} of {settings.population:,} in the last generation. "
        f"Mutation changed {sources.count(MUTATED)} of its {len(sources):,} weights."
    )
    return Lineage(story, np.array(sources, int))


@kernel
def _deal(teams: Array, key: int) -> None:
    neurons, trials, population = teams.shape
    for neuron in range(neurons):
        for trial in range(trials):
            order, stream = teams[neuron, trial], fold_in(key, neuron * trials + trial)
            for member in range(population):
                other = randint(stream, member, member + 1)
                order[member] = order[other]
                order[other] = member


@kernel
def _assemble(pool: Array, edges: Array, teams: Array, first: int, weights: Array) -> None:
    for row in range(len(weights)):
        for neuron in range(len(teams)):
            member = teams[neuron, first + row]
            _copy(pool[member], weights[row], edges[neuron], edges[neuron + 1])


@kernel
def _credit(teams: Array, costs: Array, fitness: Array) -> None:
    for neuron in range(len(teams)):
        for network in range(len(costs)):
            fitness[neuron, teams[neuron, network]] += costs[network]


@inlined
def _copy(source: Array, target: Array, start: int, stop: int) -> None:
    for index in range(np.uint32(start), np.uint32(stop)):
        target[index] = source[index]


@kernel
def _breed(pool: Array, edges: Array, ranking: Array, chance: float, size: float, key: int) -> None:
    """Replace neurons from worst to best, so that no parent has been replaced yet."""
    for neuron in range(len(ranking)):
        order, start, stop = ranking[neuron], edges[neuron], edges[neuron + 1]
        for rank in range(len(order) - 1, -1, -1):
            stream = fold_in(fold_in(key, neuron), rank)
            first, second = _parent_ranks(stream, rank)
            mother, father = pool[order[first], start:stop], pool[order[second], start:stop]
            _make_child(mother, father, pool[order[rank], start:stop], chance, size, stream)


@kernel
def _parent_ranks(key: int, rank: int) -> tuple[int, int]:
    return randint(key, 0, rank + 1), randint(key, 1, rank + 1)


@kernel
def _make_child(
    mother: Array, father: Array, child: Array, chance: float, size: float, key: int
) -> None:
    _cross(mother, father, child, fold_in(key, 2))
    _mutate(child, chance, size, fold_in(key, 3))


@kernel
def _mutate_all(rows: Array, chance: float, size: float, key: int) -> None:
    for row in range(len(rows)):
        _mutate(rows[row], chance, size, fold_in(key, row))


@inlined
def _cross(mother: Array, father: Array, child: Array, key: int) -> None:
    """1-point or 2-point crossover at even odds. The child may take a parent's place."""
    length = len(child)
    cut = 1 + randint(key, 0, length - 1)
    other_cut = 1 + randint(key, 1, length - 1) if randint(key, 2, 2) else length
    low, high = min(cut, other_cut), max(cut, other_cut)
    _copy(mother, child, 0, low)
    _copy(father, child, low, high)
    _copy(mother, child, high, length)


@inlined
def _mutate(child: Array, chance: float, size: float, key: int) -> None:
    for index in range(len(child)):
        if uniform(key, 3 * index) <= chance:
            step = -size * math.log(uniform(key, 3 * index + 1))
            child[index] += step if randint(key, 3 * index + 2, 2) else -step


class EspMethod(Method):
    """ESP in any task, for a network with one hidden layer."""

    is_editable = True

    def __init__(self, task: Task, spaces: Spaces, settings: SettingGroups, key: int) -> None:
        super().__init__(task, spaces, settings, key)
        own = settings[EspSettings]
        self.population, self.trials = own.population, own.trials
        self._shape = spaces.layered(own.hidden)
        if own.population * len(self._shape.weights) > _MAX_POOL:
            raise ValueError(f"its population would have over {_MAX_POOL:,} weights; lower that")
        self._esp = Esp(own, neuron_sizes(spaces.inputs, own.hidden, spaces.outputs), key)
        self._best = self._esp.pool[0].copy()
        # Compile now, so that it is not counted as training.
        rehearsal = Esp(EspSettings(population=2, trials=1), [2], 0)
        rehearsal.networks(0, 1)
        rehearsal.tell(np.zeros(2))

    def start_from(self, ancestor: Brain) -> None:
        self._best = np.array(weights_for(self._shape, ancestor), np.float32)
        self._esp.centre_on(self._best)

    def ask(self, first: int, last: int) -> Variants:
        return Variants(self._shape, self._esp.networks(first, last))

    def tell(self, returns: Array) -> None:
        self._best = self._esp.tell(-returns)

    def nominate(self) -> Layered:
        return Variants(self._shape, as_played(self._best)[None]).network(0)

    def members(self, count: int) -> list[Individual]:
        members = enumerate(super().members(count))
        return [each._replace(lineage=self._esp.lineage_of(index)) for index, each in members]

    def cull(self, serial: int) -> bool:
        generation, network = divmod(serial, self.size)
        lives = generation == self._esp.generation and network < self.population
        if lives:
            self._esp.cull(network)
        return lives

    def breed_from(self, parent: Network, serial: int) -> None:
        self._esp.breed_from(np.array(weights_for(self._shape, parent), np.float32), serial)

    def state(self) -> dict[str, Array]:
        return {"pool": self._esp.pool}

    def restore(self, state: Mapping[str, Array]) -> None:
        pool = state["pool"]
        if pool.dtype != self._esp.pool.dtype or not np.isfinite(pool).all():
            raise ValueError("its population has a NaN or infinite weight")
        self._esp.restore(np.ascontiguousarray(pool), self.generation)
