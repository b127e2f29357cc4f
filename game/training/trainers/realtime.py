"""Tick by tick: a population, or a lone learner, lives on in a world that never stops."""

import bisect
from collections.abc import Callable, Mapping

import numpy as np
from msgspec.structs import replace

from ai.brains import Brain, Graph, Network
from ai.compiled import Array
from ai.graph import learned_graph
from ai.offline import check_experience, train_offline
from ai.open_es import OpenEs
from ai.population import Individual
from ai.priority import give_way
from ai.q_learning import make_learners
from ai.rng import fold_in
from ai.rtneat import RtNeat
from ai.rtneat_method import learning_graph
from ai.settings import (
    Inheritance,
    NeatSettings,
    OfflineTraining,
    Recurrence,
    StrategySettings,
    Wiring,
)
from ai.task import RealtimeTask, Simulation
from game.training.config import RunConfig
from game.training.evaluator import Evaluator
from game.training.progress import Outcome
from game.training.trainers.trainer import Trainer

_EARLY_CANDIDATES = (2, 8)  # episodes of an evolution strategy, so that a short run has a champion


class RealtimeTrainer(Trainer):
    """The window may read its `simulation` while that lives."""

    simulation: Simulation

    @property
    def moment(self) -> int:
        return self.simulation.tick

    @property
    def task(self) -> RealtimeTask:
        assert isinstance(self.evaluator.task, RealtimeTask)
        return self.evaluator.task

    def change(self, config: RunConfig) -> None:
        super().change(config)
        self.simulation.follow(self.task)

    def news(self) -> str:
        return f"tick {self.simulation.tick:,}"

    def ticks_to_first_birth(self) -> float:
        """0 once there has been one, and where agents are not born one at a time."""
        return 0

    def _compile(self) -> None:
        self.simulation.live_to(0)


class RealtimeNeatTrainer(RealtimeTrainer):
    """Tucker's five methods. A lone learner is a population of one that never breeds."""

    def __init__(self, config: RunConfig, evaluator: Evaluator, like: Brain | None) -> None:
        super().__init__(config, evaluator, like)
        self._episode = 0
        self._credited = 0  # the tick up to which members have been paid
        self.breeds = self.is_editable = NeatSettings in config.learning
        inheritance = (config.learning.get(Inheritance) or Inheritance()).inheritance
        self.keeps_weights = inheritance == "lamarckian" or not self.breeds
        offline = config.learning.get(OfflineTraining) or OfflineTraining()
        self._offline_episodes = offline.offline_episodes
        self._found_population(self._shape())
        self._start_simulation()
        self._experience = self.simulation.experience()  # of the last episode, so none yet
        self._compile()

    def begin(self, ancestor: Brain | None) -> Brain:
        if ancestor is not None:
            self.evolution.centre_on(ancestor)
            self._start_simulation()
        return self.simulation.brains[0]

    def advance(self, go_on: Callable[[], bool], limit: int | None) -> Outcome | None:
        simulation = self.simulation
        end = min(simulation.tick + (limit or simulation.length), simulation.length)
        while simulation.tick < end:
            due = self._births_by(simulation.tick)
            next_birth = bisect.bisect(range(end), due, lo=simulation.tick, key=self._births_by)
            simulation.live_while(go_on, next_birth)
            for _ in range(self._births_by(simulation.tick) - due):
                self._replace(None)
                give_way()
            if simulation.tick < next_birth:
                break
        return self._end_episode() if simulation.tick == simulation.length else None

    def change(self, config: RunConfig) -> None:
        super().change(config)
        self.evolution.reopen()

    def cull(self, serial: int) -> bool:
        body = self.evolution.body_of(serial)
        if body is not None:
            self._replace(body)
        return body is not None

    def breed_from(self, parent: Network, serial: int) -> None:
        assert isinstance(parent, Graph)
        self._credit()
        for body in self.evolution.breed_from(parent, serial):
            self.simulation.adopt(body, self.evolution.members[body].brain)

    def members(self, count: int) -> list[Individual]:
        """By body. Another thread may ask."""
        if not self.breeds:
            return []
        evolution, length = self.evolution, self.simulation.length
        ages = evolution.ages + max(self.simulation.tick - self._credited, 0)
        fitness = (evolution.earnings + self.simulation.earned) / np.maximum(ages, 1)
        records = zip((ages[:count] / length).tolist(), fitness.tolist(), strict=False)
        return [evolution.individual(body, *record) for body, record in enumerate(records)]

    def ticks_to_first_birth(self) -> float:
        wait = self.evolution.maturity - self._clock(self.simulation.tick)
        return max(wait, 0) if self.breeds else 0

    def news(self) -> str:
        if not self.breeds:
            return super().news()
        evolution = self.evolution
        if wait := self.ticks_to_first_birth():
            return f"first birth in {wait:,.0f} ticks"
        return f"{super().news()}, {evolution.births - len(evolution.members):,} born"

    def state(self) -> dict[str, Array]:
        counts = np.array([self._credited, self.simulation.brains[0].recurrent])
        state = {"evolution": self.evolution.state(), "counts": counts, **self.simulation.state()}
        if self._offline_episodes:
            state["experience"] = self._experience
        return state

    def restore(self, state: Mapping[str, Array], step: int) -> None:
        self._episode = step
        self._credited, recurrent = map(int, state["counts"])
        # Whether loops may evolve was settled by the voting with which the run began.
        self._found_population(replace(self._shape(), recurrent=bool(recurrent)))
        self.evolution.restore(state["evolution"])
        self._start_simulation()
        self.simulation.restore(state)
        if not 0 <= self._credited <= self.simulation.tick:
            raise ValueError("its clock is wrong")
        self.simulation.born_at[:] = np.maximum(self._credited - self.evolution.ages, 0)
        if self._offline_episodes:
            check_experience(state["experience"], like=self._experience)
            self._experience = np.ascontiguousarray(state["experience"])

    def _shape(self) -> Graph:
        learning, spaces = self.config.learning, self.task.spaces
        if learning[Wiring].reward_sensor == "on":
            spaces = spaces._replace(inputs=spaces.inputs + 1)
        shape = learning_graph(spaces, learning)
        loops = (learning.get(Recurrence) or Recurrence("off")).recurrent
        recurrent = self.config.voting.vote == "none" if loops == "auto" else loops == "on"
        outputs = shape.outputs if shape.q else self.task.switches or shape.outputs
        return replace(shape, outputs=outputs, recurrent=recurrent)

    def _found_population(self, shape: Graph) -> None:
        settings = self.config.learning.get(NeatSettings) or NeatSettings()
        self.evolution = RtNeat(
            settings,
            shape,
            self.method_key,
            maturity=settings.maturity * self.task.length,
            biased=self.config.learning[Wiring].bias == "on",
            size=None if self.breeds else 1,
        )
        if self._offline_episodes:
            self.evolution.teacher = self._train_offline

    def _train_offline(self, newborn: Graph, key: int) -> Graph:
        assert self.task.symmetry is not None
        learner = make_learners([newborn], self.task.symmetry, False).voting_by(self.config.voting)
        steps = self._offline_episodes * self.task.length
        train_offline(learner, self._experience, steps, key)
        return learned_graph(learner.graphs, 0, newborn)

    def _compile(self) -> None:
        super()._compile()
        if self._offline_episodes:
            self._train_offline(self.simulation.brains[0], 0)

    def _start_simulation(self) -> None:
        records = self._offline_episodes > 0
        self.simulation = self.task.simulate(self.evolution.brains, self.keeps_weights, records)
        self._begin_episode()

    def _begin_episode(self) -> None:
        self.simulation.begin(fold_in(self.episode_stream, self._episode))

    def _clock(self, tick: int) -> int:
        """Ticks since the run began."""
        return self._episode * self.simulation.length + tick

    def _births_by(self, tick: int) -> int:
        return self.evolution.replacements_by(self._clock(tick)) if self.breeds else 0

    def _credit(self) -> None:
        """Only at births and at an episode's end, so that pauses cannot change any rounding."""
        simulation = self.simulation
        self.evolution.credit(slice(None), simulation.earned, simulation.tick - self._credited)
        simulation.earned[:] = 0
        self._credited = simulation.tick

    def _replace(self, body: int | None) -> None:
        self._credit()
        body = self.evolution.replace(body, self.simulation.learned if self.keeps_weights else None)
        if body is not None:
            self.simulation.adopt(body, self.evolution.members[body].brain)

    def _end_episode(self) -> Outcome:
        self._credit()
        simulation = self.simulation
        count = len(self.simulation.brains)
        body = self.evolution.nominate() if self.breeds else 0
        outcome = Outcome(
            population_score=simulation.mean_reward(),
            ticks=count * simulation.length,
            candidate=None if body is None else simulation.heir(body),
            unopposed=not self.breeds,
            species=self.evolution.census() if self.breeds else (),
        )
        if self._offline_episodes:
            self._experience = simulation.experience()
        self.games += count
        self._episode += 1
        self._credited = 0
        self._begin_episode()
        return outcome


class RealtimeEsTrainer(RealtimeTrainer):
    """An evolution strategy. In each episode, pairs of agents live with opposite changes."""

    def __init__(self, config: RunConfig, evaluator: Evaluator, like: Brain | None) -> None:
        super().__init__(config, evaluator, like)
        self._shape = self.task.bandit_shape()
        self._settings = config.learning[StrategySettings]
        self.simulation = self.task.simulate([self._shape] * self._settings.population, False)
        self._start_from(self._shape)
        self._compile()
        OpenEs(self._settings, np.zeros(1), 0).tell(np.zeros(self._settings.population))

    def begin(self, ancestor: Brain | None) -> Brain:
        if ancestor is not None:
            if (
                not isinstance(ancestor, Graph)
                or self._brain(np.array(ancestor.weights)) != ancestor
            ):
                raise ValueError("its network is of another kind")
            self._start_from(ancestor)
        return self._brain(self._search.average)

    def advance(self, go_on: Callable[[], bool], limit: int | None) -> Outcome | None:
        simulation, search = self.simulation, self._search
        simulation.live_while(go_on, simulation.tick + (limit or simulation.length))
        if simulation.tick < simulation.length:
            return None
        scores = self.task.score(simulation.earned)
        search.tell(scores)
        self.games += len(scores)
        self._begin_episode()
        # Validation costs more than an episode, so candidates thin out as the run grows long.
        gap = 20 if search.generation < 200 else 50
        due = search.age % gap == 0 or search.generation in _EARLY_CANDIDATES
        candidate = self._brain(search.average) if due else None
        return Outcome(float(scores.mean()), len(scores) * simulation.length, candidate)

    def state(self) -> dict[str, Array]:
        return self._search.state() | self.simulation.state()

    def restore(self, state: Mapping[str, Array], step: int) -> None:
        self._search.restore(state, step)
        self._begin_episode()
        self.simulation.restore(state)

    def _start_from(self, brain: Graph) -> None:
        self._search = OpenEs(self._settings, np.array(brain.weights), self.method_key)
        self._begin_episode()

    def _begin_episode(self) -> None:
        for body, weights in enumerate(self._search.ask()):
            self.simulation.adopt(body, self._brain(weights))
        self.simulation.begin(fold_in(self.episode_stream, self._search.generation))
        self.simulation.pair_up()  # so that a pair differs by no luck

    def _brain(self, weights: Array) -> Graph:
        pairs = zip(self._shape.links, weights.tolist(), strict=False)
        links = tuple((source, target, weight) for (source, target, _), weight in pairs)
        return replace(self._shape, links=links)
