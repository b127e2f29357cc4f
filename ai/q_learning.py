"""Q-learning with an adaptive learning rate (Tucker, QwALR), in networks of any topology.

Plain Q-learning is the case of no capriciousness. A graph without Q settings only acts.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ai.backpropagation import backpropagate
from ai.bagging import NO_ACTION, VOTE_BITS, tally, top_of, winner
from ai.brains import Graph, Network
from ai.compiled import Array, aligned_zeros, implements, inlined
from ai.graph import NOW, SPARE, GraphBatch, forward, make_batch
from ai.policies import act, reset
from ai.rng import randint, uniform
from ai.settings import Adaptation, QSettings, Voting
from ai.simd import store
from ai.symmetry import Symmetry

REMEMBERED_STEPS = 64  # a power of two, so that a mask finds a tick's place
_REWARD_BINS = 17
_NEGLIGIBLE_RATE = 1e-9  # changes no weight, and smaller numbers are slow on some processors
_UNSEEN_REWARDS = 10.0  # an outside task may pay far more than it did while it was measured
_NO_LEARNING, _FIXED_RATE = QSettings(alpha=0), Adaptation(capriciousness=0)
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
    reward_slack: float  # how far a scaled reward may lie outside 0 to 1
    terminal_value: float  # the worth of no reward for ever, as rewards are scaled
    terminal: Array  # by agent: whether the episode has ended with the present sensors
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

    def experience(self) -> Array:
        """Each agent's steps since waking, in order, if it remembers them all.

        A row has the sensors, the action, its reward, and the sensors that followed.
        """
        lives = []
        for agent, ticks in enumerate(self.ticks):
            senses = self.senses[agent, :ticks]
            actions, rewards = self.actions[agent, :ticks], self.rewards[agent, :ticks]
            lives.append(np.column_stack([senses[:-1], actions[:-1], rewards[1:], senses[1:]]))
        return np.concatenate(lives, dtype=np.float32)

    def shown_view(self, agent: int) -> int:
        return 0

    def born(self, agent: int) -> None:
        self.birth_weights[agent] = self.graphs.weights[agent]

    def voting_by(self, voting: Voting) -> "Learners":
        voters = 1 if voting.vote == "none" else len(self.graphs.ballots)
        graphs = self.graphs._replace(voters=voters)
        return self._replace(graphs=graphs, continuous=voting.vote != "dvb")


def make_learners(
    brains: Sequence[Network], symmetry: Symmetry, keeps_weights: bool, recorded: int = 1
) -> Learners:
    batch = make_batch(brains, symmetry, 1)
    return learners_in(batch, brains[0], symmetry.sensors.shape[1], keeps_weights, recorded)


def learners_in(
    batch: GraphBatch, like: Network, sensors: int, keeps_weights: bool, recorded: int = 1
) -> Learners:
    """The networks of a batch. Each learns as `like` does, and remembers `recorded` ticks."""
    q = like.q if isinstance(like, Graph) else None
    adaptation = (isinstance(like, Graph) and like.adaptation) or _FIXED_RATE
    settings, count = q or _NO_LEARNING, len(batch.hidden)
    steps = REMEMBERED_STEPS if settings.rehearsals else 1
    while steps < recorded:
        steps *= 2
    return Learners(
        graphs=batch,
        continuous=True,
        learns=q is not None,
        keeps_weights=keeps_weights,
        alpha=float(settings.alpha),
        gamma=float(settings.gamma),
        epsilon=float(settings.epsilon),
        error_discount=float(settings.error_discount),
        capriciousness=float(adaptation.capriciousness),
        rehearsals=settings.rehearsals,
        ranks_rewards=adaptation.reward_model == "learned",
        reward_slack=_UNSEEN_REWARDS if like.interface else 0.0,
        terminal_value=terminal_value(like),
        terminal=np.zeros(count, np.bool_),
        totals=aligned_zeros(batch.ballots.shape[1], np.int32),
        birth_weights=batch.weights.copy(),
        rates=np.zeros(count),
        greedy=np.zeros(count, np.bool_),
        ticks=np.zeros(count, np.int64),
        actions=np.zeros((count, steps), np.int64),
        rewards=np.zeros((count, steps)),
        senses=np.zeros((count, steps, sensors), np.float32),
        reward_counts=np.zeros((count, _REWARD_BINS)),
    )


def terminal_value(brain: Network) -> float:
    low, high = brain.interface.rewards if brain.interface else (0, 1)
    return -low / (high - low)


@implements(reset, Learners)
def _reset(policy: Learners, agent: int) -> None:
    weights, at_birth = policy.graphs.weights[agent], policy.birth_weights[agent]
    if not policy.keeps_weights:
        for index in range(weights.size):
            weights.flat[index] = at_birth.flat[index]
    values, counts = policy.graphs.values[agent], policy.reward_counts[agent]
    for index in range(values.size):
        values.flat[index] = 0
    for index in range(len(counts)):
        counts[index] = 0
    policy.rates[agent] = policy.alpha
    policy.ticks[agent] = 0


@implements(act, Learners)
def _act(policy: Learners, agent: int, sensors: Array, reward: float, key: int) -> int:
    """Learns from the last step, then again from some recent ones, and then chooses."""
    graphs, tick, last = policy.graphs, policy.ticks[agent], policy.actions.shape[1] - 1
    senses, actions, rewards = policy.senses[agent], policy.actions[agent], policy.rewards[agent]
    for index in range(len(sensors)):
        senses[tick & last, index] = sensors[index]
    rewards[tick & last] = min(max(reward, -policy.reward_slack), 1 + policy.reward_slack)
    updates = 1 + policy.rehearsals if policy.learns and tick > 0 else 0
    if updates and policy.greedy[agent]:
        _adapt_rate(policy, agent, min(max(reward, 0.0), 1.0))
    then = tick  # the end of the step to learn from, whose start the network still shows
    for update in range(max(updates, 1)):
        if updates and policy.rates[agent] > _NEGLIGIBLE_RATE:
            ahead = policy.terminal_value
            if policy.gamma and not (then == tick and policy.terminal[agent]):
                ahead = best_value(graphs, agent, senses[then & last], policy.totals)
            target = (1 - policy.gamma) * rewards[then & last] + policy.gamma * ahead
            taken, rate = actions[(then - 1) & last], _rate(policy, agent)
            backpropagate(graphs, agent, taken, target, rate, policy.error_discount)
        then = tick + 1
        if update + 1 < updates:
            then = tick - randint(key, _REHEARSALS + update, min(tick, REMEMBERED_STEPS - 1))
        forward(graphs, agent, senses[(then - 1) & last], NOW)
    places = len(policy.totals)
    tally(graphs.ballots[: graphs.voters], places, policy.continuous, policy.totals)
    action = winner(policy.totals, graphs.actions.shape[1], key, _TIE)
    policy.greedy[agent] = not policy.learns or uniform(key, _EXPLORING) > policy.epsilon
    if not policy.greedy[agent]:
        action = _random_action(graphs, key)
    actions[tick & last] = action
    policy.ticks[agent] = tick + 1
    return action


@inlined
def _rate(policy: Learners, agent: int) -> float:
    """In an outside task it is normalised by the signals' size, so that it cannot diverge."""
    graphs, energy = policy.graphs, 1.0
    if not graphs.mask_at:
        return policy.rates[agent]
    values, start = graphs.values[agent, NOW, 0], graphs.layout.places + 1
    for node in range(start, start + graphs.layout.inputs + graphs.hidden[agent]):
        energy += values[node] * values[node]
    return policy.rates[agent] / energy


@inlined
def _random_action(graphs: GraphBatch, key: int) -> int:
    """One of those that are allowed."""
    votes, choices, allowed = graphs.ballots[0], graphs.actions.shape[1], 0
    for action in range(choices):
        allowed += votes[action] != NO_ACTION
    skipped = randint(key, _RANDOM_ACTION, allowed)
    for action in range(choices):
        skipped -= votes[action] != NO_ACTION
        if skipped < 0:
            break
    return action


@inlined
def _adapt_rate(policy: Learners, agent: int, reward: float) -> None:
    standing = _rank(policy.reward_counts[agent], reward) if policy.ranks_rewards else reward
    wanted = policy.alpha * (1 - standing)
    policy.rates[agent] += policy.capriciousness * (wanted - policy.rates[agent])


@inlined
def _rank(counts: Array, reward: float) -> float:
    """The share of the rewards so far that were no better than this one."""
    own = int(reward * (len(counts) - 1) + 0.5)
    counts[own] += 1
    no_better = seen = 0.0
    for index in range(len(counts)):
        seen += counts[index]
        if index <= own:
            no_better += counts[index]
    return no_better / max(seen, 1.0)


@inlined
def best_value(graphs: GraphBatch, agent: int, sensors: Array, totals: Array) -> float:
    """The highest Q-value, as the mean of the views."""
    forward(graphs, agent, sensors, SPARE)
    tally(graphs.ballots[: graphs.voters], len(totals), True, totals)
    store(totals, 0, top_of(totals, 0, len(totals)))
    return totals[0] / (graphs.voters << VOTE_BITS)
