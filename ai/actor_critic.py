"""Actor-critic learning for a network whose views vote.

Actions are drawn by a softmax over the vote totals. A linear critic reads the hidden units of all
views. Advantages are generalised (Schulman and others, 2016).

The hidden units lie in lanes as `ai.mlp` has them: a run of lanes for each pair of units.

    | unit 0, 1 of view 0 | unit 0, 1 of view 1 | …  ||  unit 2, 3 of view 0 | …  || biases
"""

import math
from typing import NamedTuple

import numpy as np

from ai.bagging import BALLOT, VOTE_BITS
from ai.compiled import Array, aligned_zeros, inlined
from ai.mlp import SIGNAL_BITS, Mlp
from ai.rng import uniform
from ai.simd import Vector, at_most, convert, load, store

_LANES, _WIDE_LANES = 8, 16  # that are worked on together
_CRITIC = BALLOT - 1  # its row among the outputs
_INVERSE_TEMPERATURE = 2.0  # of the softmax
_CRITIC_SHARE = 0.003  # of the hidden units' gradient; more, and they serve the critic alone


class Sizes(NamedTuple):
    """A world passes these as a constant, so that the compiler can unroll the loops over them."""

    views: int
    actions: int


class Rollout(NamedTuple):
    """An episode's decisions, and the memory to learn from them. A thread needs its own."""

    inputs: Array  # [decision, reading or bias]
    nonzero: Array  # the readings of a decision that are not 0
    hidden: Array  # [decision, lane]
    ballots: Array  # [decision, view, action]
    probabilities: Array  # [decision, action]
    actions: Array
    values: Array
    advantages: Array
    output_weights: Array  # [action, lane]: the weights from the hidden units, then the critic's
    output_sources: Array  # where each comes from in the flat weights
    input_gradients: Array  # [reading or bias, lane]
    input_sources: Array
    output_gradients: Array  # [action, lane], with a last run of lanes for the biases
    output_deltas: Array  # [action, lane in a run]
    deltas: Array  # by lane


def make_rollout(network: Mlp, actions: int, decisions: int) -> Rollout:
    """The flat weights are the network's, a 0, then the critic's for each hidden unit and bias."""
    first, second = network.first, network.second
    views, pairs, lanes = len(network.ballots), len(second.weights), len(first.biases)
    if 2 * views % _LANES or actions > _CRITIC:
        raise ValueError(f"it needs views in fours, and at most {_CRITIC} actions")
    spare = len(network.rounded) - 1
    into_hidden = first.weight_sources.reshape(-1, lanes, 2).transpose(0, 2, 1).reshape(-1, lanes)
    sources: Array = np.full((BALLOT, pairs + 1, views, 2), spare, np.uint32)
    sources[:, :-1] = second.weight_sources.reshape(pairs, views, BALLOT, 2).transpose(2, 0, 1, 3)
    sources[:, -1, :, 0] = second.bias_sources.reshape(views, BALLOT).T
    sources[_CRITIC] = spare + 1 + np.arange(2 * pairs + 2).reshape(-1, 1, 2)
    sources = sources.reshape(BALLOT, -1)
    return Rollout(
        inputs=np.full((decisions, len(into_hidden) + 1), 1 << SIGNAL_BITS, np.int16),
        nonzero=aligned_zeros(len(into_hidden) + 1, np.uint32),
        hidden=aligned_zeros((decisions, sources.shape[1]), np.int16),
        ballots=aligned_zeros((decisions, views, BALLOT), np.int32),
        probabilities=aligned_zeros((decisions, actions), np.float32),
        actions=aligned_zeros(decisions, np.int64),
        values=aligned_zeros(decisions, np.float64),
        advantages=aligned_zeros(decisions, np.float64),
        output_weights=aligned_zeros(sources.shape, np.float32),
        output_sources=sources,
        input_gradients=aligned_zeros((len(into_hidden) + 1, lanes), np.float32),
        input_sources=np.vstack([into_hidden, first.bias_sources]).astype(np.uint32),
        output_gradients=aligned_zeros(sources.shape, np.float32),
        output_deltas=aligned_zeros((BALLOT, 2 * views), np.float32),
        deltas=aligned_zeros(lanes + 2 * views, np.float32),
    )


@inlined
def load_output_weights(rollout: Rollout, weights: Array) -> None:
    for index in range(rollout.output_weights.size):
        rollout.output_weights.flat[index] = weights[rollout.output_sources.flat[index]]


@inlined
def _signals(rollout: Rollout, decision: int, lane: int) -> Vector:
    units = load(rollout.hidden, decision * rollout.hidden.shape[1] + lane, _LANES)
    return convert(units, np.float32) * 2.0**-SIGNAL_BITS


@inlined
def sample(
    rollout: Rollout, sizes: Sizes, network: Mlp, totals: Array, decision: int, key: int
) -> int:
    """Record the network's last activation, and draw its action."""
    _record(rollout, sizes, network, decision)
    rollout.values[decision] = _value(rollout, sizes, decision)
    probabilities, whole = rollout.probabilities[decision], 0.0
    for action in range(sizes.actions):
        lead = (totals[action] - totals[0]) * _INVERSE_TEMPERATURE / (1 << VOTE_BITS)
        probabilities[action] = math.exp(lead)
        whole += probabilities[action]
    left, chosen = uniform(key, decision), 0
    for action in range(sizes.actions):
        probabilities[action] /= whole
        if left > 0:
            chosen = action
        left -= probabilities[action]
    rollout.actions[decision] = chosen
    return chosen


@inlined
def _record(rollout: Rollout, sizes: Sizes, network: Mlp, decision: int) -> None:
    views, width = sizes.views, rollout.hidden.shape[1]
    for index in range(rollout.inputs.shape[1] - 1):
        rollout.inputs[decision, index] = network.inputs[index]
    for lane in range(0, width - 2 * views, _LANES):
        store(rollout.hidden, decision * width + lane, load(network.hidden, lane, _LANES))
    for lane in range(width - 2 * views, width):
        rollout.hidden[decision, lane] = 1 << SIGNAL_BITS
    for view in range(views):
        ballot = load(network.ballots, view * BALLOT, BALLOT)
        store(rollout.ballots, (decision * views + view) * BALLOT, ballot)


@inlined
def _value(rollout: Rollout, sizes: Sizes, decision: int) -> float:
    """The critic's estimate."""
    run, width = 2 * sizes.views, rollout.hidden.shape[1]
    for start in range(0, run, _LANES):
        sums = _signals(rollout, decision, 0) * 0
        for lane in range(start, width, run):
            critic = load(rollout.output_weights, _CRITIC * width + lane, _LANES)
            sums = sums + _signals(rollout, decision, lane) * critic
        store(rollout.deltas, start, sums)
    value = 0.0
    for lane in range(run):
        value += rollout.deltas[lane]
    return value


@inlined
def compute_gae(rollout: Rollout, rewards: Array, gamma: float, decay: float) -> None:
    """Advantages, where a team makes equally many decisions before each reward."""
    team, ahead = len(rollout.actions) // len(rewards), 0.0
    for turn in range(len(rewards) - 1, -1, -1):
        value = 0.0
        for decision in range(turn * team, (turn + 1) * team):
            value += rollout.values[decision] / team
        # The episode is cut short, not ended, so its last turn stands for all that follows.
        outcome = rewards[turn] + gamma * ahead if turn + 1 < len(rewards) else value
        for decision in range(turn * team, (turn + 1) * team):
            rollout.advantages[decision] = outcome - rollout.values[decision]
        ahead = decay * outcome + (1 - decay) * value


@inlined
def add_gradient(rollout: Rollout, sizes: Sizes, entropy: float, gradient: Array) -> None:
    """Uphill, for the whole episode."""
    for decision in range(len(rollout.actions)):
        _set_output_deltas(rollout, sizes, decision, entropy)
        _add_output_gradients(rollout, sizes, decision)
        _add_input_gradients(rollout, decision)
    _fold(rollout.input_gradients, rollout.input_sources, gradient)
    _fold(rollout.output_gradients, rollout.output_sources, gradient)


@inlined
def _set_output_deltas(rollout: Rollout, sizes: Sizes, decision: int, entropy_bonus: float) -> None:
    probabilities, advantage = rollout.probabilities[decision], rollout.advantages[decision]
    logs, entropy = rollout.deltas, 0.0
    for action in range(sizes.actions):
        logs[action] = math.log(probabilities[action] + np.float32(1e-9))
        entropy -= probabilities[action] * logs[action]
    for action in range(sizes.actions):
        delta = advantage * ((action == rollout.actions[decision]) - probabilities[action])
        delta -= entropy_bonus * probabilities[action] * (logs[action] + entropy)
        delta *= _INVERSE_TEMPERATURE
        if abs(delta) <= 1e-12:  # smaller numbers are slow on some processors
            delta = 0.0
        for view in range(sizes.views):
            vote = rollout.ballots[decision, view, action] / (1 << VOTE_BITS)
            slope = delta * vote * (1 - vote)
            rollout.output_deltas[action, 2 * view] = slope
            rollout.output_deltas[action, 2 * view + 1] = slope
    for lane in range(2 * sizes.views):
        rollout.output_deltas[_CRITIC, lane] = advantage * _CRITIC_SHARE


@inlined
def _add_output_gradients(rollout: Rollout, sizes: Sizes, decision: int) -> None:
    """Also passes the deltas back to the hidden units."""
    run, width = 2 * sizes.views, rollout.hidden.shape[1]
    gradients = rollout.output_gradients
    for start in range(0, run, _LANES):
        for lane in range(start, width, run):
            signals = _signals(rollout, decision, lane)
            passed = signals * 0
            for output in range(BALLOT):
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
        gradient[sources.flat[index]] += sums.flat[index]
        sums.flat[index] = 0
