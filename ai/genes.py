"""neat-python's genes, made quick.

The library finds each attribute of a gene by its name, and each rate in its config, which is most
of a birth's time. These do the same things with the same random draws, in plain statements.
"""

from typing import Any

from ai.brains import MAX_WEIGHT
from ai.private_neat import GENERATOR, module

_STAYS_DISABLED = 0.75  # the chance, if either parent has the link disabled
_random, _gauss = GENERATOR.random, GENERATOR.gauss
_LibraryLink: Any = module("genes").DefaultConnectionGene


class LinkGene(_LibraryLink):
    weight: float
    enabled: bool

    def __init__(self, key: tuple[int, int], innovation: int) -> None:
        self.key, self.innovation = key, innovation

    def crossover(self, other: "LinkGene") -> "LinkGene":
        child = LinkGene(self.key, self.innovation)
        child.weight = self.weight if _random() > 0.5 else other.weight
        child.enabled = self.enabled if _random() > 0.5 else other.enabled
        if not (self.enabled and other.enabled) and _random() < _STAYS_DISABLED:
            child.enabled = False
        return child

    def mutate(self, config: Any) -> None:
        if _random() < config.weight_mutate_rate:
            weight = self.weight + _gauss(0.0, config.weight_mutate_power)
            if not -MAX_WEIGHT <= weight <= MAX_WEIGHT:
                weight = float(MAX_WEIGHT if weight > 0 else -MAX_WEIGHT)
            self.weight = weight
