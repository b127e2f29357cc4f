"""Some agents in one world, with all that can happen to them between two ticks."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from msgspec import structs

from ai.brains import MAX_WEIGHT, Brain, Graph, Script
from ai.compiled import Array
from ai.graph import NOW, has_room, load_graph
from ai.minds import Mind
from ai.q_learning import make_learners
from ai.settings import Voting
from game.foraging.episode import live, live_episodes, make_episode, module_of, set_up, wake_up
from game.foraging.replay import Scene
from game.foraging.settings import Rules


def make_mind(rules: Rules, voting: Voting, brains: Sequence[Any], keeps_weights: bool) -> Mind:
    world = module_of(rules)
    if isinstance(brains[0], Script):
        return world.make_script(len(brains))
    return make_learners(brains, world.SYMMETRY, keeps_weights).voting_by(voting)


class Scorer:
    """Plays one agent's episodes, each from its weights at birth. A thread needs its own."""

    def __init__(self, rules: Rules, voting: Voting, brain: Brain) -> None:
        self._episode, self._length = make_episode(rules, 1), rules.length
        self._mind = make_mind(rules, voting, [brain], keeps_weights=False)

    def __call__(self, keys: Array) -> Array:
        earned = np.zeros((len(keys), 1))
        live_episodes(self._episode, self._mind, keys, earned)
        return earned[:, 0] / self._length


class Life:
    """Another thread may draw it: `trace` is final up to `tick`, until the next episode begins."""

    def __init__(
        self, rules: Rules, voting: Voting, brains: Sequence[Brain], keeps_weights: bool = False
    ) -> None:
        self.rules, self.voting, self.brains = rules, voting, list(brains)
        self.world, self.length = module_of(rules).NAME, rules.length
        self._episode = make_episode(rules, len(brains))
        self._mind = make_mind(rules, voting, brains, keeps_weights)
        self.trace, self.earned = self._episode.trace, np.zeros(len(brains))
        self.tick = self.key = 0
        self.scenes: list[Scene] = []

    def begin(self, key: int) -> None:
        self.tick, self.key, self.earned[:] = 0, key, 0
        self._lay_out()
        wake_up(self._mind, 0, len(self.brains))

    def live_to(self, tick: int) -> None:
        live(self._episode, self._mind, self.key, self.tick, min(tick, self.length), self.earned)
        self.tick = min(tick, self.length)

    def change(self, rules: Rules, voting: Voting) -> None:
        """From this tick on. Only the rewards, the bushes and the voting may differ."""
        if rules != self.rules:
            record = {"trace": self.trace, "sensors": self._episode.sensors}
            self.rules, self._episode = rules, make_episode(rules, 0)._replace(**record)
            self._lay_out()
        if voting != self.voting:
            self.voting, self._mind = voting, self._mind.voting_by(voting)

    def adopt(self, agent: int, brain: Graph) -> None:
        """A new life begins in a body."""
        self.brains[agent], mind = brain, self._mind
        if not has_room(mind.graphs, brain):
            memory = mind.memory()
            mind = make_mind(self.rules, self.voting, self.brains, mind.keeps_weights)
            _overwrite(mind.memory(), memory)
        load_graph(mind.graphs, agent, brain)
        mind.birth_weights[agent] = mind.graphs.weights[agent]
        wake_up(mind, agent, agent + 1)
        self._mind = mind

    def learned(self, agent: int) -> Graph:
        """An agent's network, with its weights as they are now."""
        brain, weights = self.brains[agent], self._mind.graphs.weights[agent].tolist()
        assert isinstance(brain, Graph)
        links = tuple((a, b, w) for (a, b, _), w in zip(brain.links, weights, strict=False))
        return structs.replace(brain, links=links)

    def signals(self, agent: int) -> Array:
        """[view, node]: the values of an agent's network at the last tick."""
        graphs = self._mind.graphs
        return graphs.values[agent, NOW, : graphs.voters].copy()

    def state(self) -> dict[str, Array]:
        record = {"trace": self.trace[:, : self.tick + 1], "earned": self.earned}
        return self._mind.memory() | record

    def restore(self, state: Mapping[str, Array]) -> None:
        """Go on with the episode that has begun."""
        self.tick = min(state["trace"].shape[1] - 1, self.length)
        if self.tick < 0 or np.abs(state["weights"]).max() > MAX_WEIGHT:
            raise ValueError("its agents' memory is out of range")
        _overwrite(self.state(), state)

    def _lay_out(self) -> None:
        episode = self._episode
        set_up(episode, self.key)
        bushes = [(x, y, int(kind)) for x, y, kind in episode.world.bushes.tolist()]
        starts = [self.tick, *(t for t in self.rules.changes if self.tick < t < self.length)]
        tables = episode.tables[episode.table_of[np.minimum(starts, self.length - 1)]].tolist()
        past = [scene for scene in self.scenes if scene.tick < self.tick]
        self.scenes = past + [
            Scene(t, table, bushes) for t, table in zip(starts, tables, strict=True)
        ]


def _overwrite(arrays: Mapping[str, Array], sources: Mapping[str, Array]) -> None:
    """The last axis may differ in length, since it has spare room for networks to grow."""
    for name, array in arrays.items():
        source = sources[name]
        shapes_fit = source.shape[:-1] == array.shape[:-1] and source.ndim
        if not (
            shapes_fit and source.dtype == array.dtype and np.abs(source).max(initial=0) < 1e12
        ):
            raise ValueError(f"its {name} do not fit its settings, or are not numbers")
        shared = min(array.shape[-1], source.shape[-1])
        array[..., :shared] = source[..., :shared]
