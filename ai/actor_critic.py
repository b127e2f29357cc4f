"""Actor-critic learning for a network whose views vote.

Actions are drawn by a softmax over the vote totals. The critic is linear in features of the whole
position, which the world supplies, and which only training sees. Advantages are generalised
(Schulman and others, 2016). Only the four basic operations and square roots are used, since each
system's `exp` and `log` round in their own way.

The hidden units lie in lanes as `ai.mlp` has them: a run of lanes for each pair of units.

    | unit 0, 1 of view 0 | unit 0, 1 of view 1 | …  ||  unit 2, 3 of view 0 | …  || biases
"""

from typing import NamedTuple

import numpy as np

from ai.bagging import BALLOT, VOTE_BITS
from ai.compiled import Array, aligned_zeros, inlined
from ai.mlp import SIGNAL_BITS, Mlp, set_weights
from ai.rng import fold_in, uniform
from ai.simd import Vector, at_most, convert, load, store, sum_across
from ai.task import Gradients, Hyperparameters, Parameters

_LANES, _WIDE_LANES = 8, 16  # that are worked on together
_INVERSE_TEMPERATURE = 2.0  # of the softmax
_LOWEST_LOGIT = -30.0  # below the best action's; any lower one is never drawn
_LEAST_CHANCE = 0.05  # with which a decision is learned from
_GRAM_STRIDE = 7  # a sample of the decisions tells well enough how the features vary together


class Sizes(NamedTuple):
    """A world passes these as a constant, so that the compiler can unroll the loops over them."""

    views: int
    actions: int


class Rollout(NamedTuple):
    """An episode's decisions, and the memory to learn from them. A thread needs its own."""

    made: Array  # one number: the decisions so far
    features: Array  # [decision, feature]: for the critic, which the world fills in first
    rewards: Array  # by decision: all that came before the next one
    inputs: Array  # [decision, reading or bias]
    nonzero: Array  # the readings of a decision that are not 0
    hidden: Array  # [decision, lane]
    ballots: Array  # [decision, view, action]
    logits: Array  # [decision, action]
    probabilities: Array
    actions: Array
    values: Array
    advantages: Array
    output_weights: Array  # [action, lane]: the weights from the hidden units
    output_sources: Array  # where each comes from in the flat weights
    input_gradients: Array  # [reading or bias, lane]
    input_sources: Array
    output_gradients: Array  # [action, lane], with a last run of lanes for the biases
    output_deltas: Array  # [action, lane in a run]
    deltas: Array  # by lane


def make_rollout(network: Mlp, actions: int, features: int, decisions: int) -> Rollout:
    first, second = network.first, network.second
    views, pairs, lanes = len(network.ballots), len(second.weights), len(first.biases)
    if 2 * views % _LANES or features % _LANES or actions > BALLOT:
        raise ValueError(f"it needs views in fours, features in eights, and {BALLOT} actions")
    spare = len(network.rounded) - 1  # the source of padding
    into_hidden = first.weight_sources.reshape(-1, lanes, 2).transpose(0, 2, 1).reshape(-1, lanes)
    sources: Array = np.full((BALLOT, pairs + 1, views, 2), spare, np.uint32)
    sources[:, :-1] = second.weight_sources.reshape(pairs, views, BALLOT, 2).transpose(2, 0, 1, 3)
    sources[:, -1, :, 0] = second.bias_sources.reshape(views, BALLOT).T
    sources = sources.reshape(BALLOT, -1)[:actions]
    return Rollout(
        made=aligned_zeros(1, np.int64),
        features=aligned_zeros((decisions, features), np.float32),
        rewards=aligned_zeros(decisions, np.float64),
        inputs=np.full((decisions, len(into_hidden) + 1), 1 << SIGNAL_BITS, np.int16),
        nonzero=aligned_zeros(len(into_hidden) + 1, np.uint32),
        hidden=np.full((decisions, sources.shape[1]), 1 << SIGNAL_BITS, np.int16),
        ballots=aligned_zeros((decisions, views, BALLOT), np.int32),
        logits=aligned_zeros((decisions, actions), np.float64),
        probabilities=aligned_zeros((decisions, actions), np.float64),
        actions=aligned_zeros(decisions, np.int64),
        values=aligned_zeros(decisions, np.float64),
        advantages=aligned_zeros(decisions, np.float64),
        output_weights=aligned_zeros(sources.shape, np.float32),
        output_sources=sources,
        input_gradients=aligned_zeros((len(into_hidden) + 1, lanes), np.float32),
        input_sources=np.vstack([into_hidden, first.bias_sources]).astype(np.uint32),
        output_gradients=aligned_zeros(sources.shape, np.float32),
        output_deltas=aligned_zeros((actions, 2 * views), np.float32),
        deltas=aligned_zeros(lanes + 2 * views, np.float32),
    )


@inlined
def begin(rollout: Rollout, network: Mlp, parameters: Parameters) -> None:
    """An episode begins, with these weights."""
    weights = parameters.actor
    set_weights(network, weights)
    for index in range(rollout.output_weights.size):
        source = rollout.output_sources.flat[index]
        rollout.output_weights.flat[index] = weights[source] if source < len(weights) else 0
    rollout.made[0] = 0
    rollout.features[:] = 0
    rollout.rewards[:] = 0


@inlined
def pay(rollout: Rollout, reward: float) -> None:
    """For the last decision."""
    if rollout.made[0]:
        rollout.rewards[rollout.made[0] - 1] += reward


@inlined
def sample(rollout: Rollout, sizes: Sizes, network: Mlp, totals: Array, key: int) -> int:
    """Record the network's last activation, and draw its action."""
    decision = rollout.made[0]
    rollout.made[0] += 1
    _record(rollout, sizes, network, decision)
    logits, probabilities = rollout.logits[decision], rollout.probabilities[decision]
    best, whole = totals[0], 0.0
    for action in range(sizes.actions):
        best = max(best, totals[action])
    for action in range(sizes.actions):
        logit = (totals[action] - best) * _INVERSE_TEMPERATURE / (1 << VOTE_BITS)
        logits[action] = logit
        probabilities[action] = _exp(logit) if logit > _LOWEST_LOGIT else 0
        whole += probabilities[action]
    left, chosen = uniform(key, decision), 0
    for action in range(sizes.actions):
        probabilities[action] /= whole
        if left > 0 and probabilities[action] > 0:
            chosen = action
        left -= probabilities[action]
    rollout.actions[decision] = chosen
    return chosen


@inlined
def _exp(x: float) -> float:
    """The series for x / 256, squared eight times."""
    small = x / 256
    power = 1 + small * (1 + small * (1 / 2 + small * (1 / 6)))
    for _ in range(8):
        power *= power
    return power


@inlined
def _record(rollout: Rollout, sizes: Sizes, network: Mlp, decision: int) -> None:
    views, width = sizes.views, rollout.hidden.shape[1]
    for index in range(rollout.inputs.shape[1] - 1):
        rollout.inputs[decision, index] = network.inputs[index]
    for lane in range(0, width - 2 * views, _LANES):
        store(rollout.hidden, decision * width + lane, load(network.hidden, lane, _LANES))
    for view in range(views):
        ballot = load(network.ballots, view * BALLOT, BALLOT)
        store(rollout.ballots, (decision * views + view) * BALLOT, ballot)


@inlined
def compute_gae(
    rollout: Rollout, critic: Array, hyperparameters: Hyperparameters, team: int, is_cut: bool
) -> None:
    """The discounts are for a turn, in which a team makes so many decisions.

    If the episode was cut short, its last decision only stands for all that would follow.
    """
    gamma = 1 - (1 - hyperparameters.gamma) / team
    decay = 1 - (1 - hyperparameters.trace_decay) / team
    for decision in range(rollout.made[0]):
        rollout.values[decision] = _value(rollout, critic, decision)
    ahead = 0.0
    if is_cut:
        rollout.made[0] -= 1
        ahead = rollout.values[rollout.made[0]]
    for decision in range(rollout.made[0] - 1, -1, -1):
        outcome = rollout.rewards[decision] + gamma * ahead
        rollout.advantages[decision] = outcome - rollout.values[decision]
        ahead = decay * outcome + (1 - decay) * rollout.values[decision]


@inlined
def _value(rollout: Rollout, critic: Array, decision: int) -> float:
    sums = load(critic, 0, _LANES) * 0
    for start in range(0, len(critic), _LANES):
        features = load(rollout.features, decision * len(critic) + start, _LANES)
        sums = sums + features * load(critic, start, _LANES)
    store(rollout.deltas, 0, sum_across(sums))
    value: float = rollout.deltas[0]
    return value


@inlined
def set_critic_gradients(rollout: Rollout, gradients: Gradients) -> None:
    """Means over the episode: of the error along each feature, and of the features' products."""
    count = rollout.made[0]
    gradients.critic[:] = 0
    gradients.gram[:] = 0
    for decision in range(count):
        features = rollout.features[decision]
        _add_scaled(gradients.critic, features, rollout.advantages[decision] / count)
    sampled = range(0, count, _GRAM_STRIDE)
    for decision in sampled:
        features = rollout.features[decision]
        for index in range(len(features)):
            if features[index]:
                _add_scaled(gradients.gram[index], features, features[index] / len(sampled))


@inlined
def _add_scaled(target: Array, source: Array, scale: float) -> None:
    for start in range(0, len(target), _LANES):
        store(target, start, load(target, start, _LANES) + load(source, start, _LANES) * scale)


@inlined
def centre_advantages(rollout: Rollout) -> None:
    """Otherwise, until the critic has learned, all moves seem bad, and the network freezes."""
    count, total = rollout.made[0], 0.0
    for decision in range(count):
        total += rollout.advantages[decision]
    for decision in range(count):
        rollout.advantages[decision] -= total / count


@inlined
def set_actor_gradient(
    rollout: Rollout, sizes: Sizes, entropy: float, key: int, gradient: Array
) -> None:
    """Uphill, for the whole episode.

    A likely action with a small advantage adds little. Such decisions are mostly skipped, and the
    rest count for more, so the gradient's expectation stays as it is.
    """
    count, usual = rollout.made[0], 1e-9
    for decision in range(count):
        usual += abs(rollout.advantages[decision]) / count
    for decision in range(count):
        surprise = 1 - rollout.probabilities[decision, rollout.actions[decision]]
        chance = abs(rollout.advantages[decision]) * surprise / usual
        chance = min(max(chance, _LEAST_CHANCE), 1)
        if uniform(fold_in(key, -1), decision) <= chance:
            _set_output_deltas(rollout, sizes, decision, entropy, 1 / chance)
            _add_output_gradients(rollout, sizes, decision)
            _add_input_gradients(rollout, decision)
    gradient[:] = 0
    _fold(rollout.input_gradients, rollout.input_sources, gradient)
    _fold(rollout.output_gradients, rollout.output_sources, gradient)


@inlined
def _set_output_deltas(
    rollout: Rollout, sizes: Sizes, decision: int, entropy_bonus: float, weight: float
) -> None:
    probabilities, logits = rollout.probabilities[decision], rollout.logits[decision]
    advantage, mean_logit = rollout.advantages[decision], 0.0
    for action in range(sizes.actions):
        mean_logit += probabilities[action] * logits[action]
    for action in range(sizes.actions):
        delta = advantage * ((action == rollout.actions[decision]) - probabilities[action])
        delta -= entropy_bonus * probabilities[action] * (logits[action] - mean_logit)
        delta *= _INVERSE_TEMPERATURE * weight
        if abs(delta) <= 1e-12:  # smaller numbers are slow on some processors
            delta = 0.0
        for view in range(sizes.views):
            vote = rollout.ballots[decision, view, action] / (1 << VOTE_BITS)
            slope = delta * vote * (1 - vote)
            rollout.output_deltas[action, 2 * view] = slope
            rollout.output_deltas[action, 2 * view + 1] = slope


@inlined
def _signals(rollout: Rollout, decision: int, lane: int) -> Vector:
    units = load(rollout.hidden, decision * rollout.hidden.shape[1] + lane, _LANES)
    return convert(units, np.float32) * 2.0**-SIGNAL_BITS


@inlined
def _add_output_gradients(rollout: Rollout, sizes: Sizes, decision: int) -> None:
    """Also passes the deltas back to the hidden units."""
    run, width = 2 * sizes.views, rollout.hidden.shape[1]
    gradients = rollout.output_gradients
    for start in range(0, run, _LANES):
        for lane in range(start, width, run):
            signals = _signals(rollout, decision, lane)
            passed = signals * 0
            for output in range(sizes.actions):
                at = output * width + lane
                deltas = load(rollout.output_deltas, output * run + start, _LANES)
                store(gradients, at, load(gradients, at, _LANES) + deltas * signals)
                passed = passed + deltas * load(rollout.output_weights, at, _LANES)
            is_active = at_most(signals * (1 << SIGNAL_BITS), 1)
            store(rollout.deltas, lane, passed * is_active)


@inlined
def _add_input_gradients(rollout: Rollout, decision: int) -> None:
    """Most readings are 0. Listing the others costs less than a wrong guess at each branch."""
    (readings, lanes), count = rollout.input_gradients.shape, np.uint32(0)
    for reading in range(readings):
        rollout.nonzero[count] = reading
        count = np.uint32(count + (rollout.inputs[decision, reading] != 0))
    for reading in rollout.nonzero[:count]:
        level = rollout.inputs[decision, reading] / (1 << SIGNAL_BITS)
        for lane in range(0, lanes, _WIDE_LANES):
            at, step = reading * lanes + lane, load(rollout.deltas, lane, _WIDE_LANES) * level
            store(
                rollout.input_gradients, at, load(rollout.input_gradients, at, _WIDE_LANES) + step
            )


@inlined
def _fold(sums: Array, sources: Array, gradient: Array) -> None:
    """The views share their weights."""
    for index in range(sums.size):
        if sources.flat[index] < len(gradient):
            gradient[sources.flat[index]] += sums.flat[index]
        sums.flat[index] = 0
