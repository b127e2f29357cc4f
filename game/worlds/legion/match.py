"""One game, turn by turn and recorded, through the same kernels that training loops over."""

import functools
from collections.abc import Callable
from dataclasses import replace

from ai.brains import Brain, Network, Script
from ai.cancellation import check
from ai.settings import Voting
from game.worlds import world
from game.worlds.hexes.decisions import Decision
from game.worlds.hexes.grid import STAY, Cell, action_between, distance
from game.worlds.legion.decisions import Explainer
from game.worlds.legion.position import Position, make_team
from game.worlds.legion.replay import Replay, Turn, replay_of, turn_of, units_at
from game.worlds.legion.settings import Rules


class Match:
    """Has a replay's fields, but plays its turns only as they are asked for."""

    def __init__(self, rules: Rules, voting: Voting, brain: Brain, key: int) -> None:
        self.rules, self.voting, self.brain = rules, voting, brain
        self._key = int(key)
        self._position = Position(rules, self._key)
        self._teams = {voting: make_team(rules, voting, brain)}
        self._explainers: dict[Voting, Explainer] = {}
        self.cities, self.legions = self._position.cities, self._position.legions
        self.turns: list[Turn] = []
        self.votings: list[Voting] = []  # by turn
        self.play_to(1)

    @property
    def length(self) -> int:
        return self.rules.turns

    @property
    def network(self) -> Network:
        assert not isinstance(self.brain, Script)
        return self.brain

    @property
    def tick(self) -> int:
        """The turns played so far."""
        return len(self.turns)

    def play_to(self, count: int) -> None:
        position = self._position
        for turn in range(len(self.turns), min(count, self.rules.turns)):
            check()
            arrivals = position.arrive(turn)
            pillage = position.play_turn(self._teams[self.voting], turn)
            self.turns.append(turn_of(arrivals, position.legions, position.warbands, pillage))
            self.votings.append(self.voting)

    def revise(self, rules: Rules, voting: Voting, turn: int) -> None:
        """Play on from the start of `turn` with another voting. Later turns are forgotten."""
        assert rules == self.rules
        self.play_to(turn)
        if voting == self.voting and set(self.votings[turn:]) <= {voting}:
            return
        self.voting = voting
        if voting not in self._teams:
            self._teams[voting] = make_team(self.rules, voting, self.brain)
        del self.turns[turn:], self.votings[turn:]
        self._position.place(*self._start_of(turn))

    def prepare_decisions(self) -> None:
        """Compile what `decision` needs. Another thread may do this while the game plays."""
        explainer = Explainer(self.rules, self.voting, self.network)
        explainer.explain(Position(self.rules, self._key), 0, 0)

    def decision(self, turn: int, legion: int) -> Decision:
        """Take one decision of a network again, to look inside it."""
        self.play_to(turn + 1)
        legions, warbands = self._start_of(turn)
        moved, voting = self.turns[turn].legions[:legion], self.votings[turn]
        alive = [cell for cell in warbands + self.turns[turn].arrivals if cell not in moved]
        if voting not in self._explainers:
            self._explainers[voting] = Explainer(self.rules, voting, self.network)
        self._position.place(moved + legions[legion:], alive)
        decision = self._explainers[voting].explain(self._position, turn, legion)
        self._position.place(*self._start_of(len(self.turns)))
        return decision

    def replay(self) -> Replay:
        self.play_to(self.rules.turns)
        return replay_of(self.rules, self.cities, self.legions, self.turns)

    def recording(self) -> Callable[[], world.Replay]:
        """A function that plays this game again to its end, apart from this object."""
        votings = [*self.votings, self.voting]
        start = functools.partial(Match, self.rules, brain=self.brain, key=self._key)
        return functools.partial(world.played_again, start, votings)

    def _start_of(self, turn: int) -> tuple[list[Cell], list[Cell]]:
        return units_at(self.legions, self.turns, turn)


class Review(Match):
    """A recorded game, with a team that says how it would have decided."""

    def __init__(self, replay: Replay, voting: Voting, brain: Network) -> None:
        super().__init__(replay.rules, voting, brain, 0)
        self.cities, self.legions, self.turns = replay.cities, replay.legions, list(replay.turns)
        self.votings = [voting] * replay.length
        self._position.move_cities(self.cities)

    def decision(self, turn: int, legion: int) -> Decision:
        start, end = self._start_of(turn)[0][legion], self.turns[turn].legions[legion]
        made = action_between(start, end) if distance(start, end) <= 1 else STAY
        return replace(super().decision(turn, legion), move=made, is_advice=True)
