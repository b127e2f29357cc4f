"""The paper's five methods in either foraging world: a population or a lone learner lives on."""

import bisect
from collections.abc import Callable, Mapping

import numpy as np
from msgspec.structs import replace

from ai.brains import Brain, Graph
from ai.compiled import Array
from ai.rtneat import RtNeat
from ai.settings import Adaptation, Inheritance, NeatSettings, QSettings, Recurrence, Wiring
from ai.streams import draw
from game.foraging.life import Life
from game.foraging.replay import REWARD
from game.training.evaluation import METHOD, TRAINING
from game.training.progress import Outcome
from game.training.recipe import Recipe


def _shape(recipe: Recipe) -> Graph:
    rules, learning = recipe.rules, recipe.learning
    q, loops = learning.get(QSettings), learning.get(Recurrence, Recurrence("off")).recurrent
    return Graph(
        inputs=rules.SENSORS + (learning[Wiring].reward_sensor == "on"),
        hidden=0,
        outputs=rules.ACTIONS if q else getattr(rules, "WHEELS", rules.ACTIONS),
        recurrent=recipe.voting.vote == "none" if loops == "auto" else loops == "on",
        q=q,
        adaptation=learning.get(Adaptation),
    )


class Foraging:
    """A `Habitat`. A lone learner never breeds."""

    def __init__(self, recipe: Recipe, workers: int) -> None:
        self._recipe, self._episode, self._credited = recipe, 0, 0
        self.breeds, self.games = NeatSettings in recipe.learning, 0
        inheritance = recipe.learning.get(Inheritance, Inheritance()).inheritance
        self.keeps_weights = inheritance == "lamarckian" or not self.breeds
        self._found(_shape(recipe))
        self._settle()
        self.life.live_to(0)  # compiling is not counted as training

    def begin(self, ancestor: Brain | None) -> Brain:
        if ancestor is not None:
            self.evolution.centre_on(ancestor)
            self._settle()
        return self.life.brains[0]

    def advance(self, go_on: Callable[[], bool], ticks: int | None) -> Outcome | None:
        life = self.life
        end = min(life.tick + (ticks or life.length), life.length)
        while life.tick < end:
            due = self._replacements_by(life.tick)
            birth = bisect.bisect(range(end), due, lo=life.tick, key=self._replacements_by)
            life.live_while(go_on, birth)
            for _ in range(self._replacements_by(life.tick) - due):
                self._replace(None)
            if life.tick < birth:
                break
        return self._end_episode() if life.tick == life.length else None

    def change(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self.life.change(recipe.rules, recipe.voting)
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
        ages = evolution.ages + max(self.life.tick - self._credited, 0)
        fitness = (evolution.earnings + self.life.earned) / np.maximum(ages, 1)
        facts = zip(evolution.members, ages.tolist(), fitness.tolist(), strict=True)
        return [(member.serial, member.species, age, fit) for member, age, fit in facts]

    def news(self) -> str:
        tick, evolution = self.life.tick, self.evolution
        wait = evolution.maturity - self._episode * self.life.length - tick
        if self.breeds and wait > 0:
            return f"first birth in {wait:,.0f} ticks"
        births = f", {evolution.births - len(evolution.members):,} born" * self.breeds
        return f"tick {tick:,}{births}"

    def state(self) -> dict[str, Array]:
        counts = np.array([self._credited, self.life.brains[0].recurrent])
        return {"evolution": self.evolution.state(), "counts": counts, **self.life.state()}

    def restore(self, state: Mapping[str, Array], step: int) -> None:
        self._episode, (self._credited, recurrent) = step, map(int, state["counts"])
        # Whether loops may evolve was settled by the voting with which the run began.
        self._found(replace(_shape(self._recipe), recurrent=bool(recurrent)))
        self.evolution.restore(state["evolution"])
        self._settle()
        self.life.restore(state)
        if not 0 <= self._credited <= self.life.tick:
            raise ValueError("its clock is wrong")
        self.life.born_at[:] = np.maximum(self._credited - self.evolution.ages, 0)

    def _found(self, shape: Graph) -> None:
        recipe = self._recipe
        settings = recipe.learning.get(NeatSettings, NeatSettings())
        self.evolution = RtNeat(
            settings,
            shape,
            draw(recipe.seed, METHOD),
            maturity=settings.maturity * recipe.rules.length,
            biased=recipe.learning[Wiring].bias == "on",
            size=None if self.breeds else 1,
        )

    def _settle(self) -> None:
        recipe = self._recipe
        self.life = Life(recipe.rules, recipe.voting, self.evolution.brains, self.keeps_weights)
        self._begin_episode()

    def _begin_episode(self) -> None:
        self.life.begin(draw(draw(self._recipe.seed, TRAINING), self._episode))

    def _replacements_by(self, tick: int) -> int:
        return self.breeds * self.evolution.replacements_by(self._episode * self.life.length + tick)

    def _credit(self) -> None:
        """Only at births and at an episode's end, so that pauses cannot change any rounding."""
        life = self.life
        self.evolution.credit(slice(None), life.earned, life.tick - self._credited)
        life.earned[:], self._credited = 0, life.tick

    def _replace(self, body: int | None) -> None:
        self._credit()
        body = self.evolution.replace(body, self.life.learned if self.keeps_weights else None)
        if body is not None:
            self.life.adopt(body, self.evolution.members[body].brain)

    def _end_episode(self) -> Outcome:
        self._credit()
        life, body = self.life, self.evolution.nominate() if self.breeds else 0
        candidate = None if body is None else life.heir(body)
        score = float(life.trace[:, 1:, REWARD].mean())
        self.games += len(life.brains)
        self._episode, self._credited = self._episode + 1, 0
        self._begin_episode()
        species = self.evolution.census() if self.breeds else ()
        return Outcome(score, len(life.brains) * life.length, candidate, not self.breeds, species)
