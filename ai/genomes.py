"""neat-python's genomes: making and breeding them, and turning them into graphs and back."""

import itertools
from typing import Any, NamedTuple

from msgspec import structs
from neat.graphs import feed_forward_layers, required_for_output

from ai.brains import BIAS, MAX_LINKS, MAX_UNITS, MAX_WEIGHT, Graph
from ai.private_neat import module, seeded
from ai.settings import NeatSettings

Genome = Any
DefaultGenome = module("genome").DefaultGenome


class Genes(NamedTuple):
    """A genome as plain data, in its own order."""

    biases: list[tuple[int, float]]
    links: list[tuple[int, int, float, bool]]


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
        config.node_add_prob = roomy * self._settings.add_node
        config.conn_add_prob = roomy * self._settings.add_link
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
        hidden, wiring = self._wiring(genome)
        links = tuple((source, to, getattr(gene, name)) for source, to, gene, name in wiring)
        return structs.replace(self._shape, hidden=hidden, links=links)

    def imprinted(self, genome: Genome, learned: Graph) -> Genome:
        """A copy of a genome, with the weights that its graph has learned."""
        genome = self.from_genes(self.genes_of(genome))
        for (_, _, gene, name), link in zip(self._wiring(genome)[1], learned.links, strict=True):
            setattr(gene, name, link[-1])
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

    def _wiring(self, genome: Genome) -> tuple[int, list[tuple[int, int, Any, str]]]:
        """The hidden units that matter, and each link with the gene that holds its weight."""
        inputs, outputs = self.config.input_keys, self.config.output_keys
        enabled = [key for key, gene in genome.connections.items() if gene.enabled]
        if self._shape.recurrent:
            layers = [required_for_output(inputs, outputs, enabled)]
        else:
            layers = feed_forward_layers(inputs, outputs, enabled)[0]
        hidden = [key for layer in layers for key in sorted(layer) if key >= len(outputs)]
        nodes = {key: node for node, key in enumerate([*inputs, *hidden, *outputs], 1)}
        wiring = [
            (nodes[source], nodes[to], genome.connections[source, to], "weight")
            for source, to in enabled
            if to in nodes
        ]
        if self._biased:
            wiring += [(BIAS, nodes[key], genome.nodes[key], "bias") for key in hidden + outputs]
        return len(hidden), wiring
