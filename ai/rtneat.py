"""Real-time NEAT (Stanley, Bryant and Miikkulainen, 2005): one death and one birth at a time."""

import functools
import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta, Struct

from ai.brains import Brain, Graph
from ai.compiled import Array
from ai.genomes import Breeder, Genes, Genome, lineage_of
from ai.population import FOUNDER, UNRECORDED, Individual, Lineage
from ai.rng import fold_in
from ai.settings import NeatSettings

_THRESHOLD_STEP = 1.1
_SPECIES_OVER_TARGET = 3  # times; more would only make each birth slower
_CHOSEN_SHARE = 0.2  # of the members, which are replaced when a user breeds from one
_Count = Annotated[int, Meta(ge=0, le=2**53)]


@dataclass
class Member:
    serial: int  # in order of birth
    genome: Genome
    brain: Graph
    species: int = 0
    nominated: bool = False
    gaps: dict[int, float] = field(default_factory=dict)  # distances to elders, by their serials
    lineage: Callable[[], Lineage] | None = None


class _Saved(Struct):
    members: list[tuple[_Count, Genes, _Count, bool]]
    ages: list[Annotated[float, Meta(ge=0)]]
    earnings: list[float]
    threshold: Annotated[float, Meta(gt=0)]
    births: _Count
    founded: _Count


class RtNeat:
    """A population in numbered bodies. `credit` them as they live, and `replace` one at times.

    Higher fitness is better. `maturity` is the age at which a member is first judged.
    """

    def __init__(
        self,
        settings: NeatSettings,
        shape: Graph,
        key: int,
        *,
        maturity: float = 1,
        biased: bool = True,
        size: int | None = None,
    ) -> None:
        """`size` stands in for the settings' population, and may be 1 for a lone learner."""
        if not maturity > 0:
            raise ValueError(f"maturity must be above 0, not {maturity}")
        size = size or settings.population
        self.settings, self.maturity, self._key = settings, maturity, key
        self.teacher: Callable[[Graph, int], Graph] | None = None  # of each newborn, with a key
        self.breeder = Breeder(settings, shape, biased)
        self.ages, self.earnings = np.zeros(size), np.zeros(size)
        self._populate([self.breeder.create(fold_in(key, n)) for n in range(size)])

    @property
    def brains(self) -> list[Graph]:
        return [member.brain for member in self.members]

    @property
    def fitness(self) -> Array:
        """What each member has earned for each unit of its age."""
        return self.earnings / np.maximum(self.ages, 1e-9)

    def centre_on(self, ancestor: Brain) -> None:
        """Start from a known network: one copy of it, and its children."""
        shape = self.members[0].brain
        if not isinstance(ancestor, Graph) or ancestor.recurrent > shape.recurrent:
            raise ValueError("its network is of another kind")
        if (ancestor.inputs, ancestor.outputs) != (shape.inputs, shape.outputs):
            raise ValueError("its network has other inputs or outputs")
        first, breed = self.breeder.from_graph(ancestor), self.breeder.breed
        serials = range(1, len(self.members))
        self._populate([first, *(breed(first, first, n, fold_in(self._key, n)) for n in serials)])

    def teach_all(self) -> None:
        """Start over with the present members, each taught by the teacher."""
        self._populate([member.genome for member in self.members])

    def credit(self, bodies: int | slice, earned: float | Array, time: float = 1) -> None:
        if not np.isfinite(earned).all():
            raise ValueError(f"fitness must be a finite number, not {earned}")
        self.earnings[bodies] += earned
        self.ages[bodies] += time

    def replacements_by(self, time: float) -> int:
        """How many are due in all after a time, if half of the members are to be mature."""
        return math.floor(time * len(self.members) / (2 * self.maturity))

    def replace(
        self, body: int | None = None, learned: Callable[[int], Graph] | None = None
    ) -> int | None:
        """Put a child in a body: by default the worst mature member's, if there is one.

        With `learned`, which gives a body's present network, inheritance is Lamarckian.
        """
        judged = np.flatnonzero(self.ages >= self.maturity).tolist()
        if body is None and not judged:
            return None
        judged = judged or list(range(len(self.members)))
        fitness = self.fitness.tolist()
        if (lowest := min(map(fitness.__getitem__, judged))) < 0:
            fitness = [value - lowest for value in fitness]
        if body is None:
            sizes, members = self._species_sizes(), self.members
            shared = [fitness[b] / sizes[members[b].species] for b in judged]
            body = judged[shared.index(min(shared))]
        key = fold_in(self._key, self.births)
        parents = self._parents([b for b in judged if b != body] or [body], fitness, key)
        first, second = (self.members[parent] for parent in parents)
        fitter, other = first.genome, second.genome
        if learned:
            fitter = self.breeder.imprinted(fitter, learned(parents[0]))
            other = self.breeder.imprinted(other, learned(parents[1]))
        self._bear(body, (fitter, other), (first.serial, second.serial), first.species)
        return body

    def body_of(self, serial: int) -> int | None:
        """None if that member has died."""
        return next((b for b, member in enumerate(self.members) if member.serial == serial), None)

    def breed_from(self, parent: Graph, serial: int) -> list[int]:
        """Children of one member, living or not, replace the least fit. Gives their bodies."""
        home = self.body_of(serial)
        genome = self.breeder.from_graph(parent) if home is None else self.members[home].genome
        others = [body for body in range(len(self.members)) if body != home]
        fitness = np.where(self.ages > 0, self.fitness, np.inf).tolist()
        bodies = sorted(others, key=fitness.__getitem__)[: math.ceil(len(others) * _CHOSEN_SHARE)]
        for body in bodies:
            self._bear(body, (genome, genome), (serial, serial), self.members[home or 0].species)
        return bodies

    def individual(self, body: int, age: float, fitness: float | None) -> Individual:
        member = self.members[body]
        is_founder = member.serial < len(self.members)
        lineage = member.lineage or (lambda: FOUNDER if is_founder else UNRECORDED)
        record = member.species, age, fitness, lineage
        return Individual(member.serial, member.brain, member.serial + 1, *record)

    def search(self, fitness: Callable[[Graph], float]) -> Iterator[Graph]:
        """For a task that judges a network in one go. Yields each network once it is judged.

        It keeps no state of its own, so a new search goes on exactly where the last one stopped.
        """
        while True:
            unjudged = np.flatnonzero(self.ages < self.maturity)
            body = int(unjudged[0]) if len(unjudged) else self.replace()
            assert body is not None
            brain = self.members[body].brain
            self.credit(body, fitness(brain) * self.maturity, self.maturity)
            yield brain

    def nominate(self) -> int | None:
        """The fittest mature member's body, unless it has been nominated before.

        While none is mature, the oldest count as such.
        """
        mature = self.ages >= min(self.maturity, self.ages.max())
        body = int(np.argmax(np.where(mature, self.fitness, -np.inf)))
        member = self.members[body]
        known, member.nominated = member.nominated, True
        return None if known else body

    def reopen(self) -> None:
        """The task has changed, so every member may be nominated again."""
        for member in self.members:
            member.nominated = False

    def census(self) -> tuple[tuple[int, int], ...]:
        """Each species' number and size, oldest first."""
        return tuple(sorted(self._species_sizes().items()))

    def state(self) -> Array:
        genes_of = self.breeder.genes_of
        members = [(m.serial, genes_of(m.genome), m.species, m.nominated) for m in self.members]
        ages, earnings = self.ages.tolist(), self.earnings.tolist()
        saved = _Saved(members, ages, earnings, self._threshold, self.births, self._founded)
        return np.frombuffer(msgspec.json.encode(saved), np.uint8)

    def restore(self, state: Array) -> None:
        """Raises ValueError or KeyError if the state is not one of this population."""
        saved = msgspec.json.decode(state.tobytes(), type=_Saved)
        if {len(saved.members), len(saved.ages), len(saved.earnings)} != {len(self.members)}:
            raise ValueError("its population does not fit its settings")
        for body, (serial, genes, species, nominated) in enumerate(saved.members):
            genome = self.breeder.from_genes(genes)
            if max(genome.nodes, default=0) >= self.breeder.node_key(saved.births):
                raise ValueError("a genome has a node from the future")
            brain = self.breeder.express(genome)
            self.members[body] = Member(serial, genome, brain, species, nominated)
        self.ages[:], self.earnings[:] = saved.ages, saved.earnings
        self._threshold, self.births, self._founded = saved.threshold, saved.births, saved.founded

    def _bear(
        self, body: int, parents: tuple[Genome, Genome], serials: tuple[int, int], species: int
    ) -> None:
        key = fold_in(fold_in(self._key, self.births), 0)
        child = self._rear(self.births, self.breeder.breed(*parents, self.births, key))
        child.species = species
        child.lineage = functools.partial(lineage_of, child.genome, parents, serials)
        elders = {member.species: member for member in self._by_age(skipping=body)[::-1]}
        self._assign(child, elders)
        self.members[body], self.ages[body], self.earnings[body] = child, 0, 0
        self.births += 1
        if self.births % max(len(self.members) // 10, 5) == 0:
            self._move_threshold()

    def _rear(self, serial: int, genome: Genome) -> Member:
        """What a teacher teaches goes into the genes."""
        if self.teacher:
            learned = self.teacher(
                self.breeder.express(genome), fold_in(fold_in(self._key, serial), 1)
            )
            genome = self.breeder.imprinted(genome, learned)
        return Member(serial, genome, self.breeder.express(genome))

    def _populate(self, genomes: list[Genome]) -> None:
        self.members = [self._rear(serial, genome) for serial, genome in enumerate(genomes)]
        self.births, self._founded = len(genomes), 1
        gaps = [self.breeder.distance(genomes[0], genome) for genome in genomes]
        self._threshold = max(float(np.median(gaps)), 0.01)
        self._move_threshold()

    def _parents(self, bodies: list[int], fitness: list[float], key: int) -> list[int]:
        """Two from the best of one species, the fitter first. They may be the same."""
        chance = random.Random(key % 2**64)
        species, fitness_of = defaultdict[int, list[int]](list), fitness.__getitem__
        for body in sorted(bodies, key=fitness_of, reverse=True):
            species[self.members[body].species].append(body)
        means = [sum(map(fitness_of, kin)) / len(kin) for kin in species.values()]
        kin = chance.choices(list(species.values()), means if any(means) else None)[0]
        best = kin[: max(math.ceil(len(kin) * self.settings.parent_share), 1)]
        first = chance.choice(best)
        second = chance.choice(best) if chance.random() < self.settings.crossover else first
        return sorted([first, second], key=best.index)

    def _species_sizes(self) -> Counter[int]:
        return Counter(map(attrgetter("species"), self.members))

    def _by_age(self, skipping: int | None = None) -> list[Member]:
        living = self.members.copy()
        if skipping is not None:
            del living[skipping]
        return sorted(living, key=attrgetter("serial"))

    def _assign(self, member: Member, elders: dict[int, Member]) -> None:
        """Stay in a species, or join the first other whose oldest member is near enough."""
        if member.species in elders and self._is_near(member, elders[member.species]):
            return
        for name in sorted(elders):
            if self._is_near(member, elders[name]):
                member.species = name
                return
        if len(elders) >= _SPECIES_OVER_TARGET * self.settings.species:
            member.species = min(elders, key=lambda name: member.gaps[elders[name].serial])
            return
        if member.species in elders:
            member.species = self._founded
        self._founded = max(self._founded, member.species + 1)
        elders[member.species] = member

    def _is_near(self, member: Member, elder: Member) -> bool:
        if elder.serial not in member.gaps:
            member.gaps[elder.serial] = self.breeder.distance(member.genome, elder.genome)
        return member.gaps[elder.serial] < self._threshold

    def _move_threshold(self) -> None:
        surplus = len(self._species_sizes()) - self.settings.species
        if surplus:
            factor = _THRESHOLD_STEP if surplus > 0 else 1 / _THRESHOLD_STEP
            self._threshold = min(max(self._threshold * factor, 1e-3), 1e3)
        elders: dict[int, Member] = {}
        for member in self._by_age():
            self._assign(member, elders)
