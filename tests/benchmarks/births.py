"""What one birth costs, from choosing its parents to its finished network, beside neat-python's."""

import random
import statistics
import time

from neat import Population
from neat.nn import FeedForwardNetwork

from ai.brains import Graph
from ai.rtneat import RtNeat
from ai.settings import NeatSettings
from tests.benchmarks.neat_python import POPULATION, configured
from tests.benchmarks.tools import header, row

GENERATIONS = 20
SHAPES = {"CartPole": (4, 2), "Robots": (12, 4), "Legion": (39, 7)}


def ours(inputs, outputs):
    evolution = RtNeat(NeatSettings(population=POPULATION), Graph(inputs, 0, outputs), 1)
    for body in range(POPULATION):
        evolution.credit(body, random.random())
    began = time.process_time()
    for _ in range(GENERATIONS * POPULATION):
        evolution.credit(evolution.replace(), random.random())
    return (time.process_time() - began) / (GENERATIONS * POPULATION)


def theirs(inputs, outputs):
    def judge(genomes, config):
        for _, genome in genomes:
            FeedForwardNetwork.create(genome, config)
            genome.fitness = random.random()

    population, began = Population(configured(inputs, outputs)), time.process_time()
    population.run(judge, GENERATIONS)
    return (time.process_time() - began) / (GENERATIONS * POPULATION)


def main():
    header("Network", "Ours, µs", "neat-python, µs", "Ratio")
    for name, shape in SHAPES.items():
        rounds = [(1e6 * ours(*shape), 1e6 * theirs(*shape)) for _ in range(5)]
        ratio = statistics.median(one / other for one, other in rounds)
        row(name, *map(statistics.median, zip(*rounds, strict=True)), ratio)
