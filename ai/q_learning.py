"""Q-learning with an adaptive learning rate (Tucker, QwALR), in networks of any topology.

Plain Q-learning is the case of no capriciousness. A graph without Q settings only acts.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ai.brains import Graph
from ai.compiled import Array, aligned_zeros, implements, inlined
from ai.graph import NOW, SPARE, GraphBatch, backpropagate, forward, make_batch
from ai.policies import act, reset
from ai.rng import randint, uniform
from ai.settings import Adaptation, QSettings, Voting
from ai.symmetry import Symmetry
from ai.voting import BALLOT, VOTE_BITS, tally, winner

REMEMBERED_STEPS = 64  # a power of two, so that a mask finds a tick's place
_REWARD_BINS = 17
_NEGLIGIBLE_RATE = 1e-9  # changes no weight, and smaller numbers are slow on some processors
_EXPLORING, _RANDOM_ACTION, _TIE, _REHEARSALS = range(4)  # draws of a tick


class Learners(NamedTuple):
    graphs: GraphBatch
    continuous: bool
    learns: bool
    keeps_weights: bool  # from one episode to the next
    alpha: float
    gamma: float
    epsilon: float
    error_discount: float
    capriciousness: float
    rehearsals: int
    ranks_rewards: bool
    totals: Array
    birth_weights: Array
    rates: Array
    greedy: Array  # whether the last action was
    ticks: Array  # since waking
    actions: Array  # [agent, tick modulo the steps remembered]
    rewards: Array  # the same, each the reward that came before that tick
    senses: Array  # the same, then by sensor
    reward_counts: Array  # [agent, bin]

    def memory(self) -> dict[str, Array]:
        """All that changes during a life."""
        own = {name: getattr(self, name) for name in self._fields[self._fields.index("rates") :]}
        return own | {"weights": self.graphs.weights, "values": self.graphs.values}

    def shown_view(self, agent: int) -> int:
        return 0

    def born(self, agent: int) -> None:
        self.birth_weights[agent] = self.graphs.weights[agent]

    def voting_by(self, voting: Voting) -> "Learners":
        voters = 1 if voting.vote == "none" else len(self.graphs.ballots)
        graphs = self.graphs._replace(voters=voters)
        return self._replace(graphs=graphs, continuous=voting.vote != "dvb")


def make_learners(brains: Sequence[Graph], symmetry: Symmetry, keeps_weights: bool) -> Learners:
    graphs, count = make_batch(brains, symmetry, 1), len(brains)
    q, adaptation = brains[0].q or QSettings(alpha=0), brains[0].adaptation or Adaptation(0)
    steps = REMEMBERED_STEPS if q.rehearsals else 1
    return Learners(
        graphs=graphs,
        continuous=True,
        learns=brains[0].q is not None,
        keeps_weights=keeps_weights,
        alpha=float(q.alpha),
        gamma=float(q.gamma),
        epsilon=float(q.epsilon),
        error_discount=float(q.error_discount),
        capriciousness=float(adaptation.capriciousness),
        rehearsals=q.rehearsals,
        ranks_rewards=adaptation.reward_model == "learned",
        totals=aligned_zeros(BALLOT, np.int32),
        birth_weights=graphs.weights.copy(),
        rates=np.zeros(count),
        greedy=np.zeros(count, np.bool_),
        ticks=np.zeros(count, np.int64),
        actions=np.zeros((count, steps), np.int64),
        rewards=np.zeros((count, steps)),
        senses=np.zeros((count, steps, symmetry.sensors.shape[1]), np.float32),
        reward_counts=np.zeros((count, _REWARD_BINS)),
    )


@implements(reset, Learners)
def _reset(policy: Learners, agent: int) -> None:
    weights, at_birth = policy.graphs.weights[agent], policy.birth_weights[agent]
    for index in range(0 if policy.keeps_weights else weights.size):
        weights.flat[index] = at_birth.flat[index]
    values, counts = policy.graphs.values[agent], policy.reward_counts[agent]
    for index in range(values.size):
        values.flat[index] = 0
    for index in range(len(counts)):
        counts[index] = 0
    policy.rates[agent], policy.ticks[agent] = policy.alpha, 0


@implements(act, Learners)
def _act(policy: Learners, agent: int, sensors: Array, reward: float, key: int) -> int:
    """Learns from the last step, then again from some recent ones, and then chooses."""
    graphs, tick, last = policy.graphs, policy.ticks[agent], policy.actions.shape[1] - 1
    senses, actions, rewards = policy.senses[agent], policy.actions[agent], policy.rewards[agent]
    for index in range(len(sensors)):
        senses[tick & last, index] = sensors[index]
    rewards[tick & last] = min(max(reward, 0.0), 1.0)
    lessons = 1 + policy.rehearsals if policy.learns and tick > 0 else 0
    if lessons and policy.greedy[agent]:
        _adapt_rate(policy, agent, rewards[tick & last])
    then = tick  # the end of the step to learn from, whose start the network still shows
    for lesson in range(max(lessons, 1)):
        if lessons and policy.rates[agent] > _NEGLIGIBLE_RATE:
            best = (
                _best_value(graphs, agent, senses[then & last], policy.totals)
                if policy.gamma
                else 0
            )
            target = (1 - policy.gamma) * rewards[then & last] + policy.gamma * best
            taken, rate = actions[(then - 1) & last], policy.rates[agent]
            backpropagate(graphs, agent, taken, target, rate, policy.error_discount)
        then = tick + 1
        if lesson + 1 < lessons:
            then = tick - randint(key, _REHEARSALS + lesson, min(tick, last))
        forward(graphs, agent, senses[(then - 1) & last], NOW)
    tally(graphs.ballots[: graphs.voters], policy.continuous, policy.totals)
    choices = graphs.symmetry.actions.shape[1]
    action = winner(policy.totals, choices, key, _TIE)
    policy.greedy[agent] = not policy.learns or uniform(key, _EXPLORING) > policy.epsilon
    if not policy.greedy[agent]:
        action = randint(key, _RANDOM_ACTION, choices)
    actions[tick & last], policy.ticks[agent] = action, tick + 1
    return action


@inlined
def _adapt_rate(policy: Learners, agent: int, reward: float) -> None:
    standing = _rank(policy.reward_counts[agent], reward) if policy.ranks_rewards else reward
    policy.rates[agent] += policy.capriciousness * (
        policy.alpha * (1 - standing) - policy.rates[agent]
    )


@inlined
def _rank(counts: Array, reward: float) -> float:
    """The share of the rewards so far that were no better than this one."""
    own = int(reward * (len(counts) - 1) + 0.5)
    counts[own] += 1
    no_better = seen = 0.0
    for index in range(len(counts)):
        no_better, seen = no_better + counts[index] * (index <= own), seen + counts[index]
    return no_better / max(seen, 1.0)


@inlined
def _best_value(graphs: GraphBatch, agent: int, sensors: Array, totals: Array) -> float:
    """The highest Q-value, as the mean of the views."""
    forward(graphs, agent, sensors, SPARE)
    tally(graphs.ballots[: graphs.voters], True, totals)
    best = totals[0]
    for action in range(1, graphs.outputs):
        best = max(best, totals[action])
    return best / (graphs.voters << VOTE_BITS)
