"""A position that is set up by hand. It can be drawn and inspected as a game at time 1 can."""

from collections.abc import Sequence

from ai.brains import Network
from ai.settings import Voting
from game.worlds.hexes.decisions import Decision
from game.worlds.hexes.grid import Cell
from game.worlds.legion.decisions import Explainer
from game.worlds.legion.position import Position
from game.worlds.legion.replay import Turn
from game.worlds.legion.settings import Rules


class Still:
    length = 2

    def __init__(
        self,
        rules: Rules,
        cities: Sequence[Cell],
        legions: Sequence[Cell],
        warbands: Sequence[Cell],
    ) -> None:
        self.rules, self.cities, self.legions = rules, list(cities), list(legions)
        self.turns = [Turn(None, self.legions, list(warbands), 0)] * self.length


class Puzzle(Still):
    """With the first legion's decision in it."""

    def __init__(
        self,
        radius: int,
        cities: Sequence[Cell],
        legions: Sequence[Cell],
        warbands: Sequence[Cell],
        voting: Voting,
        brain: Network,
    ) -> None:
        rules = Rules(radius=radius, cities=len(cities), legions=len(legions))
        super().__init__(rules, cities, legions, warbands)
        self.brain, self.votings = brain, [voting] * self.length
        position = Position(rules, 0)
        position.move_cities(cities)
        position.place(legions, warbands)
        self._decision = Explainer(rules, voting, brain).explain(position, 0, 0)

    def decision(self, turn: int = 0, legion: int = 0) -> Decision:
        return self._decision
