"""Whom an army meets on each map."""

from collections.abc import Sequence

from ai.brains import Brain, Script
from ai.rng import fold_in
from ai.settings import Voting
from game.worlds.battle.board import RIVAL_DRAWS
from game.worlds.battle.position import Commander, make_commander
from game.worlds.battle.settings import SCRIPTS, Rules

SPARRING = tuple(Script(name) for name in SCRIPTS if name != "idle")
_LOTS = 8  # of which, in self-play, the scripts have two, the newest rival two, and the pool four
_SCRIPT_LOTS, _NEWEST_LOTS = 2, 2


class Rivals:
    """With an army for each that has been met. A thread needs its own."""

    def __init__(self, rules: Rules, voting: Voting) -> None:
        self._rules, self._voting = rules, voting
        self.is_training = False
        self.pool: Sequence[Brain] = ()
        self._made: dict[int, tuple[Brain, Commander]] = {}  # by the brain's id

    def brain_for(self, key: int) -> Brain:
        """Outside training, or if the rules name one, that is always the rules' opponent."""
        if self._rules.versus or not self.is_training:
            return self._rules.opponent.network
        draw, lot = divmod(fold_in(key, RIVAL_DRAWS), _LOTS)
        if lot < _SCRIPT_LOTS or not self.pool:
            return SPARRING[draw % len(SPARRING)]
        return self.pool[-1 if lot < _SCRIPT_LOTS + _NEWEST_LOTS else draw % len(self.pool)]

    def commander_of(self, brain: Brain) -> Commander:
        if id(brain) not in self._made:
            wanted = {id(each) for each in (*SPARRING, *self.pool, self._rules.opponent.network)}
            self._made = {key: made for key, made in self._made.items() if key in wanted}
            is_named = brain is self._rules.opponent.network
            voting = self._rules.opponent.voting if is_named else self._voting
            self._made[id(brain)] = brain, make_commander(self._rules, voting, brain)
        return self._made[id(brain)][1]
