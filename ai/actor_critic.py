"""Actor-critic learning for a network whose views vote.

Actions are drawn by a softmax over the vote totals. A linear critic reads the hidden units of all
views. Advantages are generalised (Schulman and others, 2016).
"""

import math
from typing import NamedTuple

import numpy as np

from ai.compiled import Array, aligned_zeros, inlined
from ai.mlp import SIGNAL_BITS, Network
from ai.rng import uniform
from ai.simd import Vector, at_most, convert, load, store
from ai.voting import BALLOT, VOTE_BITS

VIEWS = 12
_RUN = 2 * VIEWS  # lanes of a pair of hidden units
_CHUNK, _ALL_BALLOTS = 16, VIEWS * BALLOT
_INVERSE_TEMPERATURE = 2.0  # of the softmax
_CRITIC_SHARE = 0.003  # of the hidden units' gradient; more, and they serve the critic alone


class Hyperparameters(NamedTuple):
    gamma: float
    decay: float
    entropy: float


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


def make_rollout(network: Network, decisions: int) -> Rollout:
    """The flat weights are the network's, a 0, then the critic's for each hidden unit and bias."""
    first, second = network.first, network.second
    pairs, lanes, spare = len(second.weights), len(first.biases), len(network.rounded) - 1
    assert len(network.ballots) == VIEWS
    into_hidden = first.weight_sources.reshape(-1, lanes, 2).transpose(0, 2, 1).reshape(-1, lanes)
    output_weights: Array = np.full((BALLOT, pairs + 1, VIEWS, 2), spare, np.uint32)
    output_weights[:, :-1] = second.weight_sources.reshape(pairs, VIEWS, BALLOT, 2).transpose(
        2, 0, 1, 3
    )
    output_weights[:, -1, :, 0] = second.bias_sources.reshape(VIEWS, BALLOT).T
    output_weights[-1] = spare + 1 + np.arange(2 * pairs + 2).reshape(-1, 1, 2)
    output_weights = output_weights.reshape(BALLOT, -1)
    return Rollout(
        inputs=np.full((decisions, len(into_hidden) + 1), 1 << SIGNAL_BITS, np.int16),
        nonzero=aligned_zeros(len(into_hidden) + 1, np.uint32),
        hidden=aligned_zeros((decisions, output_weights.shape[1]), np.int16),
        ballots=aligned_zeros((decisions, VIEWS, BALLOT), np.int32),
        probabilities=aligned_zeros((decisions, BALLOT), np.float32),
        actions=aligned_zeros(decisions, np.int64),
        values=aligned_zeros(decisions, np.float64),
        advantages=aligned_zeros(decisions, np.float64),
        output_weights=aligned_zeros(output_weights.shape, np.float32),
        output_sources=output_weights,
        input_gradients=aligned_zeros((len(into_hidden) + 1, lanes), np.float32),
        input_sources=np.vstack([into_hidden, first.bias_sources]).astype(np.uint32),
        output_gradients=aligned_zeros(output_weights.shape, np.float32),
        output_deltas=aligned_zeros((BALLOT, _RUN), np.float32),
        deltas=aligned_zeros(lanes + _RUN, np.float32),
    )


@inlined
def load_output_weights(rollout: Rollout, weights: Array) -> None:
    for index in range(rollout.output_weights.size):
        rollout.output_weights.flat[index] = weights[rollout.output_sources.flat[index]]


@inlined
def _signals(rollout: Rollout, decision: int, lane: int) -> Vector:
    units = load(rollout.hidden, decision * rollout.hidden.shape[1] + lane, _RUN)
    return convert(units, np.float32) * 2.0**-SIGNAL_BITS


@inlined
def sample(rollout: Rollout, network: Network, totals: Array, decision: int, key: int) -> int:
    """Record the network's last activation, and draw its action."""
    lanes, actions = rollout.hidden.shape[1] - _RUN, BALLOT - 1
    for index in range(rollout.inputs.shape[1] - 1):
        rollout.inputs[decision, index] = network.inputs[index]
    for lane in range(lanes + _RUN):
        rollout.hidden[decision, lane] = network.hidden[lane] if lane < lanes else 1 << SIGNAL_BITS
    store(rollout.ballots, decision * VIEWS * BALLOT, load(network.ballots, 0, _ALL_BALLOTS))
    value = _signals(rollout, decision, 0) * 0
    for lane in range(0, lanes + _RUN, _RUN):
        critic = load(rollout.output_weights, actions * (lanes + _RUN) + lane, _RUN)
        value = value + _signals(rollout, decision, lane) * critic
    store(rollout.deltas, 0, value)
    rollout.values[decision] = 0
    for lane in range(_RUN):
        rollout.values[decision] += rollout.deltas[lane]
    probabilities, whole = rollout.probabilities[decision], 0.0
    for action in range(actions):
        probabilities[action] = math.exp(
            (totals[action] - totals[0]) * _INVERSE_TEMPERATURE / (1 << VOTE_BITS)
        )
        whole += probabilities[action]
    left, chosen = uniform(key, decision), 0
    for action in range(actions):
        probabilities[action] /= whole
        chosen = action if left > 0 else chosen
        left -= probabilities[action]
    rollout.actions[decision] = chosen
    return chosen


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
def add_gradient(rollout: Rollout, entropy: float, gradient: Array) -> None:
    """Uphill, for the whole episode."""
    width, actions = rollout.hidden.shape[1], BALLOT - 1
    for decision in range(len(rollout.actions)):
        probabilities, advantage, spread = (
            rollout.probabilities[decision],
            rollout.advantages[decision],
            0.0,
        )
        for action in range(actions):
            rollout.deltas[action] = math.log(probabilities[action] + np.float32(1e-9))
            spread -= probabilities[action] * rollout.deltas[action]
        for action in range(actions):
            delta = advantage * ((action == rollout.actions[decision]) - probabilities[action])
            delta = _INVERSE_TEMPERATURE * (
                delta - entropy * probabilities[action] * (rollout.deltas[action] + spread)
            )
            delta = delta if abs(delta) > 1e-12 else 0.0
            for view in range(VIEWS):
                vote = rollout.ballots[decision, view, action] / (1 << VOTE_BITS)
                rollout.output_deltas[action, 2 * view] = rollout.output_deltas[
                    action, 2 * view + 1
                ] = delta * vote * (1 - vote)
        for lane in range(_RUN):
            rollout.output_deltas[actions, lane] = advantage * _CRITIC_SHARE
        for lane in range(0, width, _RUN):
            signals = _signals(rollout, decision, lane)
            deltas = signals * 0
            for action in range(BALLOT):
                at, output_deltas = (
                    action * width + lane,
                    load(rollout.output_deltas, action * _RUN, _RUN),
                )
                store(
                    rollout.output_gradients,
                    at,
                    load(rollout.output_gradients, at, _RUN) + output_deltas * signals,
                )
                deltas = deltas + output_deltas * load(rollout.output_weights, at, _RUN)
            store(rollout.deltas, lane, deltas * at_most(signals * (1 << SIGNAL_BITS), 1))
        _add_input_gradients(rollout, decision)
    _fold(rollout.input_gradients, rollout.input_sources, gradient)
    _fold(rollout.output_gradients, rollout.output_sources, gradient)


@inlined
def _add_input_gradients(rollout: Rollout, decision: int) -> None:
    """Most readings are 0. Listing the others costs less than a wrong guess at each branch."""
    (readings, lanes), count = rollout.input_gradients.shape, np.uint32(0)
    for reading in range(readings):
        rollout.nonzero[count] = reading
        count = np.uint32(count + (rollout.inputs[decision, reading] != 0))
    for reading in rollout.nonzero[:count]:
        level = rollout.inputs[decision, reading] / (1 << SIGNAL_BITS)
        for lane in range(0, lanes, _CHUNK):
            at, step = reading * lanes + lane, load(rollout.deltas, lane, _CHUNK) * level
            store(rollout.input_gradients, at, load(rollout.input_gradients, at, _CHUNK) + step)


@inlined
def _fold(sums: Array, sources: Array, gradient: Array) -> None:
    """The views share their weights."""
    for index in range(sums.size):
        gradient[sources.flat[index]] += sums.flat[index]
        sums.flat[index] = 0
