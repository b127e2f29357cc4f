import random

import numpy as np
import pytest
from msgspec.structs import replace

from ai.brains import Graph
from ai.genes import LinkGene
from ai.genomes import Breeder
from ai.private_neat import module
from ai.rtneat import RtNeat
from ai.settings import NeatSettings
from docs.examples import poles, xor


def make(maturity=1, **settings):
    return RtNeat(NeatSettings(**settings), Graph(3, 0, 2), 1, maturity=maturity)


def test_only_mature_members_die_and_a_crowded_species_shares_its_fitness():
    evolution = make(population=6, maturity=10)
    for member, species in zip(evolution.members, [0, 0, 0, 0, 1, 1], strict=True):
        member.species = species
    evolution.credit(slice(None), np.array([5, 6, 7, 8, 3, 0]), 9)
    assert evolution.replace() is None
    evolution.credit(slice(0, 5), 0, 1)
    assert evolution.replace() == 0
    assert (evolution.members[0].serial, evolution.ages[0]) == (6, 0)


def test_births_keep_half_of_the_population_mature():
    assert [make(540).replacements_by(tick) for tick in (53, 54, 540)] == [0, 1, 10]


def test_the_threshold_steers_toward_the_target_and_topologies_grow():
    evolution, chance, counts = make(population=40, species=5), random.Random(1), []
    for _ in zip(range(1500), evolution.search(lambda brain: chance.random()), strict=False):
        counts.append(len(evolution.census()))
    assert np.mean(counts[300:]) == pytest.approx(5, abs=1)
    assert max(brain.hidden for brain in evolution.brains) > 0


@pytest.mark.parametrize("fitness", [lambda brain: 0, lambda brain: -5 - brain.links[0][2] ** 2])
@pytest.mark.parametrize("settings", [{"population": 2}, {"species": 1, "initial_spread": 0}])
def test_equal_or_negative_fitness_and_one_species_run_on(fitness, settings):
    evolution = make(**settings)
    assert len(list(zip(range(100), evolution.search(fitness), strict=False))) == 100
    assert evolution.births == 100


def test_breeding_leaves_the_global_generator_alone():
    before, evolution = random.getstate(), make()
    evolution.replace(3)
    assert random.getstate() == before


def test_lamarckian_children_get_the_learned_weights():
    evolution = make(mutation_chance=0, add_node=0, add_link=0)
    learned = Graph(3, 0, 2, tuple((a, b, 7.0) for a, b, _ in evolution.brains[0].links))
    evolution.replace(0, lambda body: learned)
    evolution.replace(1)
    assert set(evolution.brains[0].links) == set(learned.links) != set(evolution.brains[1].links)


@pytest.mark.parametrize("solve", [xor.solve, poles.by_rtneat, poles.by_esp])
def test_the_examples_solve_their_tasks(solve):
    assert 50 < solve(1) < 20_000


@pytest.mark.parametrize("recurrent", [False, True])
def test_quick_genes_breed_as_the_librarys_own_and_give_sound_graphs(recurrent):
    def descendant(gene_type):
        settings = NeatSettings(add_node=0.4, add_link=0.7, mutation_size=10)
        breeder = Breeder(settings, Graph(3, 0, 2, recurrent=recurrent), biased=True)
        breeder.config.connection_gene_type = gene_type
        mother, father = breeder.create(1), breeder.create(2)
        for serial in range(100):
            mother, father = breeder.breed(mother, father, serial, serial), mother
        return breeder.express(mother)

    graph = descendant(LinkGene)
    assert graph == descendant(module("genes").DefaultConnectionGene)
    assert graph.hidden > 3
    assert replace(graph) == graph  # which checks every link
