"""Which games are played for what, and an agent's scores on them."""

import contextlib
import math
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ai.compiled import Array
from ai.rng import fold_in, fold_in_each
from game.agent import Agent
from game.storage.agents import with_opponent
from game.training.config import MAX_SEED, TEST_GAMES
from game.training.evaluator import Evaluator
from game.worlds.world import Match

# A seed opens these streams, so no game serves two purposes.
METHOD, TRAINING, VALIDATION, EVALUATION = range(4)
_TEST_SEED = MAX_SEED + 1


def game_keys(seed: int | None, count: int, purpose: int = EVALUATION, first: int = 0) -> Array:
    """Games of a seed; with no seed, of the test sequence."""
    stream = fold_in(_TEST_SEED if seed is None else seed, purpose)
    return fold_in_each(stream, first, first + count)


def start_match(agent: Agent, seed: int | None) -> Match[Any]:
    """The first game that `evaluate` plays with this seed, to be played step by step."""
    return agent.match(game_keys(seed, 1)[0])


@dataclass(frozen=True)
class Evaluation:
    scores: Array
    seconds: float
    fresh: "Evaluation | None" = None  # on tasks new to the agent, if it may have memorised these

    @property
    def mean(self) -> float:
        return math.fsum(self.scores) / len(self.scores)

    @property
    def margin(self) -> float | None:
        """Half the width of the mean's 95% interval, by Student's t. One game gives none."""
        from scipy.special import stdtrit  # slow to import, and training never needs it

        count = len(self.scores)
        if count < 2:
            return None
        return float(stdtrit(count - 1, 0.975) * self.scores.std(ddof=1) / math.sqrt(count))

    @property
    def interval(self) -> tuple[float, float] | None:
        margin = self.margin
        return None if margin is None else (self.mean - margin, self.mean + margin)


def test_score(agent: Agent) -> float:
    return evaluate(agent, game_keys(None, TEST_GAMES)).mean


def evaluate_as_asked(
    agent: Agent, values: Mapping[str, object], keys: Array, workers: int
) -> Evaluation:
    """With a user's settings. A score that memory may have earned comes with one that it cannot."""
    playing = agent.as_asked(with_opponent(values, agent.home))
    result = evaluate(playing, keys, workers)
    if agent.has_seen(playing.rules):
        return replace(result, fresh=evaluate(playing.on_unseen(), keys, workers))
    return result


def evaluate(agent: Agent, keys: Array, workers: int = 1) -> Evaluation:
    world = agent.home
    if world.plays_in_python(agent.network):
        began = time.perf_counter()
        scores = np.array([agent.match(key).replay().score for key in keys])
        return Evaluation(scores, time.perf_counter() - began)
    workers = max(min(workers, len(keys)), 1)
    with contextlib.closing(Evaluator(world, agent.rules, agent.voting, workers)) as evaluator:
        evaluator.prepare(agent.network)  # compiling is not timed
        began = time.perf_counter()
        scores = evaluator.task.score(evaluator.play(agent.network, keys).returns)
        return Evaluation(scores, time.perf_counter() - began)
