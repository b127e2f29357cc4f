"""Teaching a graph by example: backpropagation toward each move shown, in every view."""

from ai.brains import Graph
from ai.compiled import Array, kernel
from ai.graph import NOW, Graphs, backpropagate, learned_graph, make_graphs, poll
from ai.settings import Teaching
from ai.streams import below
from ai.symmetry import Symmetry


def taught(
    brain: Graph, symmetry: Symmetry, examples: Array, settings: Teaching, key: int
) -> Graph:
    """An example is a row of sensors, then an action."""
    graphs = make_graphs([brain], symmetry, len(symmetry.sensors))
    _study(graphs, examples, settings.lessons, float(settings.lesson_rate), key)
    return learned_graph(graphs, 0, brain)


@kernel
def _study(graphs: Graphs, examples: Array, lessons: int, rate: float, key: int) -> None:
    for lesson in range(lessons):
        example = examples[below(key, lesson, len(examples))]
        poll(graphs, 0, example, NOW)
        for action in range(graphs.outputs):
            backpropagate(graphs, 0, action, 1.0 * (action == example[-1]), rate, 1.0)
