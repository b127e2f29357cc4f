"""What a user would otherwise run: neat-python's own evolution, on the same tasks.

Its networks act through the environments, so only the learner is in plain Python.
"""

import itertools
import time
from types import SimpleNamespace

import gymnasium
import numpy as np
from neat import (
    DefaultGenome,
    DefaultReproduction,
    DefaultSpeciesSet,
    DefaultStagnation,
    Population,
)
from neat.activations import sigmoid_activation
from neat.genes import DefaultConnectionGene
from neat.nn import FeedForwardNetwork

from ai.brains import Graph
from ai.genomes import Breeder
from ai.settings import NeatSettings
from game.envs import LegionEnv
from tests.benchmarks.tools import header, result, row

POPULATION, GENERATIONS, SECONDS = 20, 5, 3


def play_legion(env, network):
    env.reset()
    for _ in range(env.rules.turns * env.rules.legions):
        env.step(np.argmax(network.activate(env.observe(env.agent_selection).tolist())))
    return -env.score


def forage(env, network):
    sensors, total, ended = env.reset()[0], 0, False
    while not ended:
        sensors, reward, _, ended, _ = env.step(np.argmax(network.activate(sensors.tolist())))
        total += reward
    return total


def configured(inputs, outputs):
    settings = NeatSettings()
    genomes = Breeder(settings, Graph(inputs, 0, outputs), biased=True).config
    genomes.connection_gene_type = DefaultConnectionGene  # the library's own, and not ours
    genomes.node_add_prob, genomes.conn_add_prob = settings.add_node, settings.add_link
    genomes.add_activation("logistic", sigmoid_activation)
    kinds = {
        "reproduction": (DefaultReproduction, {}),
        "species_set": (DefaultSpeciesSet, {"compatibility_threshold": "3"}),
        "stagnation": (DefaultStagnation, {}),
    }
    return SimpleNamespace(
        genome_type=DefaultGenome,
        genome_config=genomes,
        **{f"{name}_type": kind for name, (kind, _) in kinds.items()},
        **{f"{name}_config": kind.parse_config(given) for name, (kind, given) in kinds.items()},
        pop_size=POPULATION,
        fitness_criterion="max",
        no_fitness_termination=True,
        reset_on_extinction=True,
        seed=1,
    )


def games_a_second(env, play, inputs, outputs):
    games = itertools.count()

    def judge(genomes, config):
        for _, genome in genomes:
            genome.fitness = play(env, FeedForwardNetwork.create(genome, config))
            next(games)

    population = Population(configured(inputs, outputs))
    population.run(judge, 1)  # which compiles the environment
    before, began = next(games), time.perf_counter()
    population.run(judge, GENERATIONS)
    return (next(games) - before - 1) / (time.perf_counter() - began)


def main():
    tasks = {
        "legion": (LegionEnv(), play_legion, 39, 7),
        "robots": (gymnasium.make("LegionLab/Robots-v0"), forage, 12, 4),
        "fruit": (gymnasium.make("LegionLab/Fruit-v0"), forage, 3, 3),
    }
    header("World", "neat-python, games a second", "`--method rtneat`", "Ratio")
    for world, task in tasks.items():
        flags = ("--method", "rtneat", "--vote", "none", "--population", POPULATION, "--seed", 1)
        ours = result("train", world, *flags, "--seconds", SECONDS, "--workers", 1)
        theirs, rate = games_a_second(*task), ours["games"] / ours["seconds"]
        row(world, theirs, rate, rate / theirs)
