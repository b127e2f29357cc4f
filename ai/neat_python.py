"""neat-python itself, as a baseline: its own generations, its own networks, one step at a time.

The settings are those of two examples in its repository, for a cart with a pole and for a lander.
"""

import itertools
from collections.abc import Callable, Mapping
from types import SimpleNamespace
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct
from neat.nn import FeedForwardNetwork

from ai.brains import BIAS, MAX_GRAPH_WEIGHT, MAX_LINKS, Graph
from ai.compiled import Array
from ai.episodes import play_episode
from ai.interface import Ranges
from ai.method import Census, Method
from ai.private_neat import module, seeded
from ai.rng import fold_in
from ai.settings import BaselineSettings, SettingGroups
from ai.task import Action, Info, Results, Spaces, Task

_SIGMOID_STEEPNESS = 5
_DIFFERENCES: dict[str, tuple[object, object]] = {  # in the pole example, and in the lander
    "num_hidden": (1, 0),
    "activation_default": ("sigmoid", "clamped"),
    "activation_options": ("sigmoid", "clamped"),
    "compatibility_weight_coefficient": (0.6, 1.0),
    "conn_add_prob": (0.2, 0.15),
    "conn_delete_prob": (0.2, 0.1),
    "node_add_prob": (0.2, 0.15),
    "node_delete_prob": (0.2, 0.1),
    "bias_mutate_rate": (0.7, 0.8),
    "bias_mutate_power": (0.5, 0.4),
    "bias_replace_rate": (0.1, 0.02),
    "response_mutate_rate": (0.0, 0.1),
    "response_mutate_power": (0.0, 0.01),
    "weight_mutate_power": (0.5, 0.4),
    "weight_replace_rate": (0.1, 0.02),
    "species_fitness_func": ("max", "mean"),
    "max_stagnation": (20, 15),
    "species_elitism": (0, 4),
    "min_species_size": (1, 2),
}
_SHARED: dict[str, object] = {
    "initial_connection": "partial_direct 0.5",
    "feed_forward": True,
    "compatibility_disjoint_coefficient": 1.0,
    "compatibility_threshold": 3.0,
    "activation_mutate_rate": 0.0,
    "aggregation_default": "sum",
    "aggregation_options": "sum",
    "aggregation_mutate_rate": 0.0,
    "response_init_mean": 1.0,
    "response_init_stdev": 0.0,
    "response_replace_rate": 0.0,
    "weight_mutate_rate": 0.8,
    "enabled_default": True,
    "enabled_mutate_rate": 0.01,
    "elitism": 2,
    "survival_threshold": 0.2,
    **{f"{gene}_init_mean": 0.0 for gene in ("bias", "weight")},
    **{f"{gene}_init_stdev": 1.0 for gene in ("bias", "weight")},
    **{f"{gene}_max_value": 30.0 for gene in ("bias", "weight", "response")},
    **{f"{gene}_min_value": -30.0 for gene in ("bias", "weight", "response")},
}
_SECTIONS = {  # the classes of the library's algorithm, and their settings
    "reproduction": ("DefaultReproduction", "elitism survival_threshold min_species_size"),
    "species": ("DefaultSpeciesSet", "compatibility_threshold"),
    "stagnation": ("DefaultStagnation", "species_fitness_func max_stagnation species_elitism"),
}


class _Genome(Struct, array_like=True):
    key: int
    nodes: list[tuple[int, float, float]]  # key, bias and response
    links: list[tuple[int, int, float, bool, int]]  # ends, weight, enabled and innovation


class _Species(Struct, array_like=True):
    key: int
    created: int
    last_improved: int
    representative: int
    members: list[int]
    fitness_history: list[float]


class _Saved(Struct):
    genomes: list[_Genome]
    species: list[_Species]
    next_keys: tuple[int, int, int]  # of a genome, a species and a node
    innovations: int


class NeatPython(Method):
    plays_alone = True

    def __init__(self, task: Task, spaces: Spaces, settings: SettingGroups, key: int) -> None:
        super().__init__(task, spaces, settings, key)
        if spaces.inputs * spaces.outputs > MAX_LINKS:
            raise ValueError(f"its networks would start with over {MAX_LINKS // 2:,} links")
        own = settings[BaselineSettings]
        self.population, self.trials = own.population, own.trials
        self._sigmoid = own.example == "pole"
        # That example chooses between two actions with one output.
        self._one_switch = self._sigmoid and spaces.outputs == 2 and not spaces.continuous
        self._config = _config(own, spaces.inputs, 1 if self._one_switch else spaces.outputs)
        with seeded(fold_in(key, -1)):
            self._neat = module("population").Population(self._config)
        genes = self._config.genome_config
        genes.node_indexer = genes.node_indexer or itertools.count(genes.num_outputs)
        self._environment = task.make_environment()
        self._best = self._genomes[0]

    def play(self, index: int, key: int) -> Results:
        network = FeedForwardNetwork.create(self._genomes[index % self.population], self._config)
        moves = self.task.moves_a_tick
        returns, steps = play_episode(
            self._environment, self._policy(network), key, self.task.length * moves
        )
        return Results(returns, steps // moves)

    def ask(self, first: int, last: int) -> list[Graph]:
        return [self._graph(self._genomes[index % self.population]) for index in range(first, last)]

    def tell(self, returns: Array) -> None:
        fitness = self.task.fitness(returns).reshape(self.trials, -1).mean(axis=0)
        for genome, value in zip(self._genomes, fitness.tolist(), strict=True):
            genome.fitness = value
        self._best = self._genomes[int(fitness.argmax())]
        with seeded(fold_in(self.key, self.generation)):
            self._neat.run(lambda *_: None, 1)
        self._neat.reproduction.ancestors.clear()

    def nominate(self) -> Graph:
        return self._graph(self._best)

    def census(self) -> Census:
        return tuple((key, len(kin.members)) for key, kin in self._neat.species.species.items())

    def state(self) -> dict[str, Array]:
        neat, genes = self._neat, self._config.genome_config
        counters = neat.reproduction.genome_indexer, neat.species.indexer, genes.node_indexer
        genome_key, species_key, node_key = map(next, counters)
        self._set_next_keys(genome_key, species_key, node_key)
        saved = _Saved(
            genomes=[_as_data(genome) for genome in self._genomes],
            species=[
                _Species(
                    key,
                    kin.created,
                    kin.last_improved,
                    kin.representative.key,
                    list(kin.members),
                    kin.fitness_history,
                )
                for key, kin in neat.species.species.items()
            ],
            next_keys=(genome_key, species_key, node_key),
            innovations=neat.reproduction.innovation_tracker.global_counter,
        )
        return {"evolution": np.frombuffer(msgspec.json.encode(saved), np.uint8)}

    def restore(self, state: Mapping[str, Array]) -> None:
        saved, neat = msgspec.json.decode(state["evolution"].tobytes(), type=_Saved), self._neat
        neat.population = {data.key: self._from_data(data, saved) for data in saved.genomes}
        placed = sorted(key for data in saved.species for key in data.members)
        if len(neat.population) != self.population or placed != sorted(neat.population):
            raise ValueError("its population does not fit its settings")
        neat.generation = self.generation
        neat.species.species = {}
        for data in saved.species:
            kin = neat.species.species[data.key] = module("species").Species(data.key, data.created)
            members = {key: neat.population[key] for key in data.members}
            kin.update(neat.population[data.representative], members)
            kin.last_improved, kin.fitness_history = data.last_improved, data.fitness_history
        self._set_next_keys(*saved.next_keys)
        neat.reproduction.innovation_tracker.global_counter = saved.innovations

    @property
    def _genomes(self) -> list[Any]:
        return list(self._neat.population.values())

    def _set_next_keys(self, genome: int, species: int, node: int) -> None:
        self._neat.reproduction.genome_indexer = itertools.count(genome)
        self._neat.species.indexer = itertools.count(species)
        self._config.genome_config.node_indexer = itertools.count(node)

    def _from_data(self, data: _Genome, saved: _Saved) -> Any:
        genes = self._config.genome_config
        genome = self._config.genome_type(data.key)
        with seeded(0):
            for key, bias, response in data.nodes:
                node = genome.nodes[key] = genome.create_node(genes, key)
                node.bias, node.response = bias, response
            sources = {*genes.input_keys, *genome.nodes} - {*genes.output_keys}
            for source, target, weight, enabled, innovation in data.links:
                if source not in sources or target not in genome.nodes:
                    raise ValueError("a genome links a node that it lacks")
                genome.add_connection(genes, source, target, weight, enabled, innovation)
        newest = max(genome.nodes, default=0)
        if not {*genes.output_keys} <= genome.nodes.keys() or newest >= saved.next_keys[2]:
            raise ValueError("a genome has the wrong nodes")
        return genome

    def _policy(self, network: Any) -> Callable[[Array, Info], Action]:
        interface = self.spaces.interface
        means = np.array(interface.means if interface else 0)
        spreads = np.array(interface.spreads if interface else 1)

        def act(observation: Array, info: Info) -> Action:
            outputs = network.activate(((observation - means) / spreads).tolist())
            if self._one_switch:
                outputs = [0.5, *outputs]
            if interface and isinstance(ranges := interface.actions, Ranges):
                shares = outputs if self._sigmoid else [(output + 1) / 2 for output in outputs]
                ends = zip(shares, ranges.lows, ranges.highs, strict=True)
                values = [low + share * (high - low) for share, low, high in ends]
                return np.array(values, ranges.dtype).reshape(ranges.shape)
            if "action_mask" in info:
                outputs = np.where(info["action_mask"], outputs, -np.inf).tolist()
            choice = outputs.index(max(outputs))
            return interface.actions.action(choice) if interface else choice  # type: ignore[union-attr]

        return act

    def _graph(self, genome: Any) -> Graph:
        """The same function as the library's own network."""
        network, spaces = FeedForwardNetwork.create(genome, self._config), self.spaces
        hidden = [key for key, *_ in network.node_evals if key not in network.output_nodes]
        unlinked = [None] if self._one_switch else []  # the output that the switch is set against
        keys = [*network.input_nodes, *hidden, *unlinked, *network.output_nodes]
        nodes = {key: node for node, key in enumerate(keys, 1)}
        steepness = _SIGMOID_STEEPNESS if self._sigmoid else 1
        links = []
        for key, _, _, bias, response, inputs in network.node_evals:
            weights = [(BIAS, bias), *((nodes[source], response * w) for source, w in inputs)]
            for source, weight in weights:
                limited = min(max(steepness * weight, -MAX_GRAPH_WEIGHT), MAX_GRAPH_WEIGHT)
                links.append((source, nodes[key], limited))
        graph = msgspec.structs.replace(spaces.graph(), hidden=len(hidden), links=tuple(links))
        if not self._sigmoid:
            return msgspec.structs.replace(graph, activation="clamped", output="clamped")
        return msgspec.structs.replace(graph, output="logistic" if spaces.continuous else "linear")


def _config(settings: BaselineSettings, inputs: int, outputs: int) -> SimpleNamespace:
    column = ("pole", "lander").index(settings.example)
    values = _SHARED | {name: pair[column] for name, pair in _DIFFERENCES.items()}
    texts = {name: str(value) for name, value in values.items()}
    parts = {}
    for file, (name, keys) in _SECTIONS.items():
        kind, part = getattr(module(file), name), file.replace("species", "species_set")
        parts[f"{part}_type"] = kind
        parts[f"{part}_config"] = kind.parse_config({key: texts.pop(key) for key in keys.split()})
    genome = module("genome").DefaultGenome
    texts |= {"num_inputs": str(inputs), "num_outputs": str(outputs)}
    return SimpleNamespace(
        **parts,
        genome_type=genome,
        genome_config=genome.parse_config(texts),
        pop_size=settings.population,
        fitness_criterion="max",
        no_fitness_termination=True,
        reset_on_extinction=True,
    )


def _as_data(genome: Any) -> _Genome:
    nodes = [(key, node.bias, node.response) for key, node in genome.nodes.items()]
    links = [(*key, c.weight, c.enabled, c.innovation) for key, c in genome.connections.items()]
    return _Genome(genome.key, nodes, links)
