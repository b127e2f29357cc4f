"""Evolve XOR with rtNEAT."""

from ai.brains import Graph
from ai.graph import Net
from ai.rtneat import RtNeat
from ai.settings import NeatSettings

CASES = {(0, 0): 0, (0, 1): 1, (1, 0): 1, (1, 1): 0}
SETTINGS = NeatSettings(
    population=150, species=20, add_node=0.1, add_link=0.5, initial_spread=5, mutation_size=2.5
)


def errors(brain: Graph) -> list[float]:
    net = Net(brain)
    return [abs(net(inputs)[0] - wanted) for inputs, wanted in CASES.items()]


def solve(seed: int) -> int | None:
    """The evaluations that it took, or None after 50,000."""
    evolution = RtNeat(SETTINGS, Graph(inputs=2, hidden=0, outputs=1), seed)
    search = evolution.search(lambda brain: (4 - sum(error**2 for error in errors(brain))) ** 2)
    for count, brain in zip(range(1, 50_001), search, strict=False):
        if max(errors(brain)) < 0.5:
            return count
    return None


if __name__ == "__main__":
    print(solve(seed=1), "evaluations")
