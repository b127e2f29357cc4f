"""The paper's five methods in either foraging world: a population or a lone learner lives on."""

import bisect
from collections.abc import Callable, Mapping

import numpy as np
from msgspec.structs import replace

from ai.brains import Brain, Graph
from ai.compiled import Array
from ai.rng import fold_in
from ai.rtneat import RtNeat
from ai.settings import Adaptation, Inheritance, NeatSettings, QSettings, Recurrence, Wiring
from game.training.config import RunConfig
from game.training.evaluation import METHOD, TRAINING
from game.training.progress import Outcome
from game.worlds.foraging.replay import REWARD
from game.worlds.foraging.simulation import Simulation


def _shape(config: RunConfig) -> Graph:
    rules, learning = config.rules, config.learning
    q, loops = learning.get(QSettings), learning.get(Recurrence, Recurrence("off")).recurrent
    return Graph(
        inputs=rules.SENSORS + (learning[Wiring].reward_sensor == "on"),
        hidden=0,
        outputs=rules.ACTIONS if q else getattr(rules, "WHEELS", rules.ACTIONS),
        recurrent=config.voting.vote == "none" if loops == "auto" else loops == "on",
        q=q,
        adaptation=learning.get(Adaptation),
    )


class Foraging:
    """A `Habitat`. A lone learner never breeds."""

    def __init__(self, config: RunConfig, workers: int) -> None:
        self._config, self._episode, self._credited = config, 0, 0
        self.breeds, self.games = NeatSettings in config.learning, 0
        inheritance = config.learning.get(Inheritance, Inheritance()).inheritance
        self.keeps_weights = inheritance == "lamarckian" or not self.breeds
        self._found(_shape(config))
        self._settle()
        self.simulation.live_to(0)  # compiling is not counted as training

    def begin(self, ancestor: Brain | None) -> Brain:
        if ancestor is not None:
            self.evolution.centre_on(ancestor)
            self._settle()
        return self.simulation.brains[0]

    def advance(self, go_on: Callable[[], bool], ticks: int | None) -> Outcome | None:
        simulation = self.simulation
        end = min(simulation.tick + (ticks or simulation.length), simulation.length)
        while simulation.tick < end:
            due = self._replacements_by(simulation.tick)
            birth = bisect.bisect(range(end), due, lo=simulation.tick, key=self._replacements_by)
            simulation.live_while(go_on, birth)
            for _ in range(self._replacements_by(simulation.tick) - due):
                self._replace(None)
            if simulation.tick < birth:
                break
        return self._end_episode() if simulation.tick == simulation.length else None

    def change(self, config: RunConfig) -> None:
        self._config = config
        self.simulation.change(config.rules, config.voting)
        self.evolution.reopen()

    def cull(self, serial: int) -> bool:
        serials = [member.serial for member in self.evolution.members]
        if self.breeds and serial in serials:
            self._replace(serials.index(serial))
            return True
        return False

    def residents(self) -> list[tuple[int, int, float, float]]:
        if not self.breeds:
            return []
        evolution = self.evolution
        ages = evolution.ages + max(self.simulation.tick - self._credited, 0)
        fitness = (evolution.earnings + self.simulation.earned) / np.maximum(ages, 1)
        facts = zip(evolution.members, ages.tolist(), fitness.tolist(), strict=True)
        return [(member.serial, member.species, age, fit) for member, age, fit in facts]

    def news(self) -> str:
        tick, evolution = self.simulation.tick, self.evolution
        wait = evolution.maturity - self._episode * self.simulation.length - tick
        if self.breeds and wait > 0:
            return f"first birth in {wait:,.0f} ticks"
        births = f", {evolution.births - len(evolution.members):,} born" * self.breeds
        return f"tick {tick:,}{births}"

    def state(self) -> dict[str, Array]:
        counts = np.array([self._credited, self.simulation.brains[0].recurrent])
        return {"evolution": self.evolution.state(), "counts": counts, **self.simulation.state()}

    def restore(self, state: Mapping[str, Array], step: int) -> None:
        self._episode, (self._credited, recurrent) = step, map(int, state["counts"])
        # Whether loops may evolve was settled by the voting with which the run began.
        self._found(replace(_shape(self._config), recurrent=bool(recurrent)))
        self.evolution.restore(state["evolution"])
        self._settle()
        self.simulation.restore(state)
        if not 0 <= self._credited <= self.simulation.tick:
            raise ValueError("its clock is wrong")
        self.simulation.born_at[:] = np.maximum(self._credited - self.evolution.ages, 0)

    def _found(self, shape: Graph) -> None:
        config = self._config
        settings = config.learning.get(NeatSettings, NeatSettings())
        self.evolution = RtNeat(
            settings,
            shape,
            fold_in(config.seed, METHOD),
            maturity=settings.maturity * config.rules.length,
            biased=config.learning[Wiring].bias == "on",
            size=None if self.breeds else 1,
        )

    def _settle(self) -> None:
        config = self._config
        self.simulation = Simulation(
            config.rules, config.voting, self.evolution.brains, self.keeps_weights
        )
        self._begin_episode()

    def _begin_episode(self) -> None:
        self.simulation.begin(fold_in(fold_in(self._config.seed, TRAINING), self._episode))

    def _replacements_by(self, tick: int) -> int:
        return self.breeds * self.evolution.replacements_by(
            self._episode * self.simulation.length + tick
        )

    def _credit(self) -> None:
        """Only at births and at an episode's end, so that pauses cannot change any rounding."""
        simulation = self.simulation
        self.evolution.credit(slice(None), simulation.earned, simulation.tick - self._credited)
        simulation.earned[:], self._credited = 0, simulation.tick

    def _replace(self, body: int | None) -> None:
        self._credit()
        body = self.evolution.replace(body, self.simulation.learned if self.keeps_weights else None)
        if body is not None:
            self.simulation.adopt(body, self.evolution.members[body].brain)

    def _end_episode(self) -> Outcome:
        self._credit()
        simulation, body = self.simulation, self.evolution.nominate() if self.breeds else 0
        candidate = None if body is None else simulation.heir(body)
        score = float(simulation.trace[:, 1:, REWARD].mean())
        self.games += len(simulation.brains)
        self._episode, self._credited = self._episode + 1, 0
        self._begin_episode()
        species = self.evolution.census() if self.breeds else ()
        return Outcome(
            score, len(simulation.brains) * simulation.length, candidate, not self.breeds, species
        )
