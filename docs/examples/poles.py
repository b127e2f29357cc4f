"""Balance two poles with rtNEAT and with ESP. Each returns the evaluations that it took."""

import functools

import numpy as np

from ai.brains import Graph, Layered, neuron_sizes
from ai.esp import Esp
from ai.rtneat import RtNeat
from ai.settings import EspSettings, NeatSettings
from docs.examples.cart import GOAL, balance

LIMIT = 50_000
NEAT = NeatSettings(population=150, initial_spread=5, mutation_size=2.5)
ESP = EspSettings(population=40, trials=5, initial_spread=3, mutation_size=1.5)


def by_rtneat(seed: int) -> int | None:
    fitness = functools.lru_cache(1)(balance)
    search = RtNeat(NEAT, Graph(inputs=6, hidden=0, outputs=1), seed).search(fitness)
    return next((n for n in range(1, LIMIT) if fitness(next(search)) == GOAL), None)


def by_esp(seed: int, hidden: int = 5) -> int | None:
    esp = Esp(ESP, neuron_sizes(6, hidden, 1), seed)
    for before in range(0, LIMIT, esp.size):
        lasted = []
        for weights in esp.networks(0, esp.size).clip(-64, 64).tolist():
            lasted.append(balance(Graph(6, hidden, 1, Layered(6, hidden, 1, weights).links)))
            if lasted[-1] == GOAL:
                return before + len(lasted)
        esp.tell(-np.array(lasted))
    return None


if __name__ == "__main__":
    print("rtNEAT:", by_rtneat(seed=1), "ESP:", by_esp(seed=1))
