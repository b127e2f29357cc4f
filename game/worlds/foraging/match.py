"""One episode for the window, which can be wound back and changed at any tick."""

from collections.abc import Callable, Sequence

from ai.brains import Brain, Script
from ai.compiled import exposed
from ai.settings import Voting
from game.refusal import Refusal
from game.worlds.foraging.episode import observe
from game.worlds.foraging.replay import REWARD, Replay, Tick
from game.worlds.foraging.settings import Rules
from game.worlds.foraging.simulation import Simulation
from game.worlds.programs import open_program

_observe = exposed(observe)


class Match(Simulation):
    """Winding back lives the episode again, so the networks are always those of the tick shown."""

    def __init__(
        self, rules: Rules, voting: Voting, brain: Brain | Sequence[Brain], key: int
    ) -> None:
        super().__init__(rules, voting, brain if isinstance(brain, Sequence) else [brain])
        self._changes = {0: (rules, voting)}  # by tick, in order
        first = self.brains[0]
        self._program = open_program(first) if isinstance(first, Script) and first.is_file else None
        if self._program and self._program.sensors != "paper":
            raise Refusal(f"{self._program.name} sets SENSORS, but foraging has only one set")
        self.begin(int(key))
        self.play_to(1)

    def begin(self, key: int) -> None:
        super().begin(key)
        if self._program:
            self._program.reset()

    def live_to(self, tick: int) -> None:
        if not self._program:
            super().live_to(tick)
            return
        for now in range(self.tick, min(tick, self.length)):
            _observe(self._episode, 0, now)
            sensors = self._episode.sensors[0, :-1].copy()
            info = {
                "reward": float(self.trace[0, now, REWARD]),
                "game": self.key,
                "sensors": self.rules.NAMES,
            }
            self._policy.actions[0] = self._program.choose(sensors, info, self.rules.ACTIONS)
            super().live_to(now + 1)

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
