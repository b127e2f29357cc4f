"""One episode for the window, which can be wound back and changed at any tick."""

from collections.abc import Callable, Sequence

from ai.brains import Brain
from ai.settings import Voting
from game.worlds.foraging.replay import Replay, Tick
from game.worlds.foraging.settings import Rules
from game.worlds.foraging.simulation import Simulation


class Match(Simulation):
    """Winding back lives the episode again, so the networks are always those of the tick shown."""

    def __init__(
        self, rules: Rules, voting: Voting, brain: Brain | Sequence[Brain], key: int
    ) -> None:
        super().__init__(rules, voting, brain if isinstance(brain, Sequence) else [brain])
        self._changes = {0: (rules, voting)}  # by tick, in order
        self.begin(int(key))
        self.play_to(1)

    def play_to(self, tick: int) -> None:
        if tick < self.tick:
            self.begin(self.key)
        for start, change in self._changes.items():
            if self.tick <= start <= tick:
                self.live_to(start)
                self.change(*change)
        self.live_to(tick)

    def revise(self, rules: Rules, voting: Voting, tick: int) -> None:
        """Play on from the start of `tick` in another way. Later changes are forgotten."""
        self._changes = {start: old for start, old in self._changes.items() if start < tick}
        self._changes[tick] = (rules, voting)
        self.play_to(tick)

    def recording(self) -> Callable[[], Replay]:
        """A function that lives this episode again to its end, apart from this object."""
        twin = Match(*self._changes[0], self.brains, self.key)
        twin._changes = dict(self._changes)
        return twin.replay

    def replay(self) -> Replay:
        """Of the first agent."""
        self.play_to(self.length)
        start, *rows = self.trace[0].tolist()
        return Replay(
            world=self.world,
            rules=self.rules,
            score=float(self.earned[0] / self.length),
            scenes=self.scenes,
            start=tuple(start[:3]),
            ticks=[
                Tick((x, y, heading), int(action), *rest) for x, y, heading, action, *rest in rows
            ],
        )
