"""A whole robot training, beside neat-python's bare `activate` on the same 12x4 network."""

import statistics
import timeit
from pathlib import Path
from types import SimpleNamespace

from neat.activations import sigmoid_activation
from neat.nn import FeedForwardNetwork

from ai.brains import Graph
from ai.genomes import Breeder
from ai.settings import NeatSettings
from game.storage.agents import open_agent
from game.storage.files import data_folder
from tests.benchmarks.tools import header, result, row, timed

TRAIN = ("train", "robots", "--method", "rtneat-qwalr")


def activations_a_second():
    breeder = Breeder(NeatSettings(), Graph(12, 0, 4), biased=True)
    breeder.config.add_activation("logistic", sigmoid_activation)
    config = SimpleNamespace(genome_config=breeder.config)
    network, inputs = FeedForwardNetwork.create(breeder.create(1), config), [0.5] * 12
    return 50_000 / timeit.timeit(lambda: network.activate(inputs), number=50_000)


def main():
    rounds = []
    for seed in range(7):
        trained, bare = result(*TRAIN, "--seed", seed), activations_a_second()
        rounds.append((bare, rate := trained["ticks"] / trained["seconds"], rate / bare))
    header("neat-python's activations a second", "Our robot-ticks a second", "Ratio")
    row(*map(statistics.median, zip(*rounds, strict=True)))
    print()
    header("Episodes", "Robot-ticks a second", "Peak MB", "The champion's hidden units")
    for episodes in (1000, 10_000):
        out = Path(data_folder(), str(episodes))
        run = timed(*TRAIN, "--seed", 1, "--episodes", episodes, "--out", out, "--json")
        hidden = open_agent(str(out)).network.hidden
        row(f"{episodes:,}", run.json["ticks"] / run.json["seconds"], run.megabytes, str(hidden))
