"""Teaching a graph by example: backpropagation toward each move shown, in every view."""

from ai.backpropagation import backpropagate
from ai.brains import Graph
from ai.compiled import Array, kernel
from ai.graph import NOW, GraphBatch, forward, learned_graph, make_batch
from ai.rng import randint
from ai.settings import Teaching
from ai.symmetry import Symmetry


def imitate(
    brain: Graph, symmetry: Symmetry, examples: Array, settings: Teaching, key: int
) -> Graph:
    """An example is a row of sensors, then an action."""
    graphs = make_batch([brain], symmetry, len(symmetry))
    _study(graphs, examples, settings.lessons, float(settings.lesson_rate), key)
    return learned_graph(graphs, 0, brain)


@kernel
def _study(graphs: GraphBatch, examples: Array, lessons: int, rate: float, key: int) -> None:
    for lesson in range(lessons):
        example = examples[randint(key, lesson, len(examples))]
        forward(graphs, 0, example, NOW)
        for action in range(graphs.layout.outputs):
            backpropagate(graphs, 0, action, 1.0 * (action == example[-1]), rate, 1.0)
