"""neat-python's genomes: making and breeding them, and turning them into graphs and back."""

import copy
import itertools
from typing import Any, NamedTuple

import numpy as np
from msgspec import structs
from neat.graphs import feed_forward_layers, required_for_output

from ai.brains import BIAS, MAX_LINKS, MAX_UNITS, MAX_WEIGHT, Graph
from ai.genes import LinkGene
from ai.population import FIRST_PARENT, MUTATED, NEW, SECOND_PARENT, Lineage
from ai.private_neat import module, seeded
from ai.settings import NeatSettings

Genome = Any
DefaultGenome = module("genome").DefaultGenome


class Genes(NamedTuple):
    """A genome as plain data, in its own order."""

    biases: list[tuple[int, float]]
    links: list[tuple[int, int, float, bool]]


def lineage_of(child: Genome, parents: tuple[Genome, Genome], serials: tuple[int, int]) -> Lineage:
    """The fitter parent comes first."""
    fitter, other = ({k: gene.weight for k, gene in each.connections.items()} for each in parents)
    sources = []
    for key, gene in child.connections.items():
        if key not in fitter:
            sources.append(NEW)
        elif gene.weight == fitter[key]:
            sources.append(FIRST_PARENT)
        else:
            sources.append(SECOND_PARENT if gene.weight == other.get(key) else MUTATED)
    mutated = sources.count(MUTATED)
    names = " and ".join(f"No. {serial + 1:,}" for serial in dict.fromkeys(serials))
    story = f"It is a child of {names}. Mutation changed {mutated} of its {len(sources)} weights."
    if len(child.nodes) > len(parents[0].nodes):
        story += " It grew a new unit."
    elif NEW in sources:
        story += " It grew a new link."
    return Lineage(story, np.array(sources, int))


class _Innovations:
    """A node's key is never reused, so a link's two ends mark its history.

    Unlike the library's tracker this has no state, to grow or to be saved.
    """

    def get_innovation_number(self, source: int, target: int, mutation: str = "") -> int:
        return (source << 32) + target


class Breeder:
    """Genomes for graphs like `shape`, which needs no links."""

    def __init__(self, settings: NeatSettings, shape: Graph, biased: bool) -> None:
        self._settings, self._shape, self._biased = settings, shape, biased
        values: dict[str, object] = {
            "num_inputs": shape.inputs,
            "num_outputs": shape.outputs,
            "num_hidden": 0,
            "initial_connection": "full_direct",
            "feed_forward": not shape.recurrent,
            "compatibility_disjoint_coefficient": 1,
            "compatibility_weight_coefficient": 0.5 / max(settings.initial_spread, 1),
            "single_structural_mutation": False,
            "structural_mutation_surer": True,
            "enabled_default": True,
            "enabled_mutate_rate": 0,
        }
        values |= {
            f"{part}_{how}_prob": 0 for part in ("conn", "node") for how in ("add", "delete")
        }
        for gene, name in (("activation", "logistic"), ("aggregation", "sum")):
            values |= {f"{gene}_default": name, f"{gene}_options": name, f"{gene}_mutate_rate": 0}
        for gene, mean, free in (("weight", 0, True), ("bias", 0, biased), ("response", 1, False)):
            values |= {
                f"{gene}_init_type": "uniform",
                f"{gene}_init_mean": mean,
                f"{gene}_init_stdev": free * settings.initial_spread / 2,  # it spans two each way
                f"{gene}_mutate_rate": free * settings.mutation_chance,
                f"{gene}_mutate_power": settings.mutation_size,
                f"{gene}_replace_rate": 0,
                f"{gene}_min_value": -MAX_WEIGHT,
                f"{gene}_max_value": MAX_WEIGHT,
            }
        self.config = DefaultGenome.parse_config({key: str(text) for key, text in values.items()})
        self.config.innovation_tracker = _Innovations()
        self.config.connection_gene_type = LinkGene

    def create(self, key: int) -> Genome:
        genome = DefaultGenome(0)
        with seeded(key):
            self.config.feed_forward = True  # or the library would loop each output to itself
            genome.configure_new(self.config)
        return genome

    def breed(self, fitter: Genome, other: Genome, serial: int, key: int) -> Genome:
        """A mutated child, whose `serial` no other has. The two parents may be the same."""
        config, child = self.config, DefaultGenome(serial)
        other.fitness, fitter.fitness = 0, 1
        roomy = len(fitter.nodes) < MAX_UNITS and len(fitter.connections) < MAX_LINKS
        config.node_add_prob = self._settings.add_node if roomy else 0
        config.conn_add_prob = self._settings.add_link if roomy else 0
        config.node_indexer = itertools.count(self.node_key(serial))
        with seeded(key):
            # The child has the fitter parent's links, so the slow search for cycles is needless.
            config.feed_forward = False
            child.configure_crossover(fitter, other, config)
            config.feed_forward = not self._shape.recurrent
            child.mutate(config)
        return child

    def node_key(self, serial: int) -> int:
        """The key of the node that a child may add. Lower ones are left for an ancestor's."""
        return 2 * MAX_UNITS + serial

    def distance(self, one: Genome, other: Genome) -> float:
        return one.distance(other, self.config)

    def express(self, genome: Genome) -> Graph:
        nodes, genes, biased = self._wiring(genome)
        links = [(nodes[gene.key[0]], nodes[gene.key[1]], gene.weight) for gene in genes]
        links += [(BIAS, nodes[gene.key], gene.bias) for gene in biased]
        # Not `structs.replace`: it would check every link, and these are right by construction.
        graph = copy.copy(self._shape)
        structs.force_setattr(graph, "hidden", len(nodes) - graph.inputs - graph.outputs)
        structs.force_setattr(graph, "links", tuple(links))
        return graph

    def imprinted(self, genome: Genome, learned: Graph) -> Genome:
        """A copy of a genome, with the weights that its graph has learned."""
        genome = self.from_genes(self.genes_of(genome))
        _, genes, biased = self._wiring(genome)
        for gene, weight in zip(genes, learned.weights, strict=False):
            gene.weight = weight
        for gene, bias in zip(biased, learned.weights[len(genes) :], strict=True):
            gene.bias = bias
        return genome

    def genes_of(self, genome: Genome) -> Genes:
        links = [(*key, gene.weight, gene.enabled) for key, gene in genome.connections.items()]
        return Genes([(key, node.bias) for key, node in genome.nodes.items()], links)

    def from_genes(self, genes: Genes) -> Genome:
        genome, config = DefaultGenome(0), self.config
        with seeded(0):
            for key, bias in genes.biases:
                genome.nodes[key] = genome.create_node(config, key)
                genome.nodes[key].bias = bias
            known = {*config.input_keys, *genome.nodes}
            for source, target, weight, enabled in genes.links:
                if source not in known or target not in genome.nodes:
                    raise ValueError("a genome links a node that it lacks")
                genome.add_connection(config, source, target, weight, enabled)
        return genome

    def from_graph(self, graph: Graph) -> Genome:
        units = [*range(graph.outputs, graph.outputs + graph.hidden), *range(graph.outputs)]
        keys = [0, *self.config.input_keys, *units]
        biases = dict.fromkeys(units, 0.0)
        biases |= {keys[to]: weight for source, to, weight in graph.links if source == BIAS}
        links = [(keys[a], keys[b], weight, True) for a, b, weight in graph.links if a != BIAS]
        return self.from_genes(Genes(list(biases.items()), links))

    def _wiring(self, genome: Genome) -> tuple[dict[int, int], list[LinkGene], list[Any]]:
        """The graph's node for each key that matters, its links' genes, and its biases' genes."""
        inputs, outputs = self.config.input_keys, self.config.output_keys
        enabled = [gene for gene in genome.connections.values() if gene.enabled]
        hidden = self._hidden_keys(enabled) if len(genome.nodes) > len(outputs) else []
        nodes = {key: node for node, key in enumerate([*inputs, *hidden, *outputs], 1)}
        genes = [gene for gene in enabled if gene.key[1] in nodes]
        biased = [genome.nodes[key] for key in hidden + outputs] if self._biased else []
        return nodes, genes, biased

    def _hidden_keys(self, genes: list[LinkGene]) -> list[int]:
        """Those that reach an output, in an order in which they can be computed."""
        inputs, outputs = self.config.input_keys, self.config.output_keys
        # One input stands for all, since the order is the same and most links start at inputs.
        ends = {gene.key if gene.key[0] >= 0 else (inputs[0], gene.key[1]) for gene in genes}
        if self._shape.recurrent:
            layers = [required_for_output(inputs, outputs, ends)]
        else:
            layers = feed_forward_layers(inputs, outputs, ends)[0]
        return [key for layer in layers for key in sorted(layer) if key >= len(outputs)]
