"""Actor-critic learning for a network whose views vote.

Actions are drawn by a softmax over the vote totals. A linear critic reads the hidden units of all
views. Advantages are generalised (Schulman and others, 2016).
"""

import math
from typing import NamedTuple

import numpy as np

from ai.compiled import Array, aligned_zeros, inlined
from ai.network import SIGNAL_BITS, Network
from ai.streams import uniform
from ai.vectors import Vector, at_most, convert, load, store
from ai.voting import BALLOT, VOTE_BITS

VIEWS = 12
_RUN = 2 * VIEWS  # lanes of a pair of hidden units
_CHUNK, _ALL_BALLOTS = 16, VIEWS * BALLOT
_SHARPNESS = 2.0  # of the softmax
_CRITIC_SHARE = 0.003  # of the hidden units' gradient; more, and they serve the critic alone


class Lesson(NamedTuple):
    gamma: float
    decay: float
    entropy: float


class Tape(NamedTuple):
    """An episode's decisions, and the memory to learn from them. A thread needs its own."""

    inputs: Array  # [decision, reading or bias]
    lit: Array  # the readings of a decision that are not 0
    hidden: Array  # [decision, lane]
    ballots: Array  # [decision, view, action]
    chances: Array  # [decision, action]
    actions: Array
    values: Array
    advantages: Array
    onward: Array  # [action, lane]: the weights from the hidden units, then the critic's
    onward_sources: Array  # where each comes from in the flat weights
    first_sums: Array  # [reading or bias, lane]
    first_sources: Array
    onward_sums: Array  # [action, lane], with a last run of lanes for the biases
    pushes: Array  # [action, lane in a run]
    blame: Array  # by lane


def make_tape(network: Network, decisions: int) -> Tape:
    """The flat weights are the network's, a 0, then the critic's for each hidden unit and bias."""
    first, second = network.first, network.second
    pairs, lanes, spare = len(second.weights), len(first.biases), len(network.rounded) - 1
    assert len(network.ballots) == VIEWS
    into_hidden = first.weight_sources.reshape(-1, lanes, 2).transpose(0, 2, 1).reshape(-1, lanes)
    onward: Array = np.full((BALLOT, pairs + 1, VIEWS, 2), spare, np.uint32)
    onward[:, :-1] = second.weight_sources.reshape(pairs, VIEWS, BALLOT, 2).transpose(2, 0, 1, 3)
    onward[:, -1, :, 0] = second.bias_sources.reshape(VIEWS, BALLOT).T
    onward[-1] = spare + 1 + np.arange(2 * pairs + 2).reshape(-1, 1, 2)
    onward = onward.reshape(BALLOT, -1)
    return Tape(
        inputs=np.full((decisions, len(into_hidden) + 1), 1 << SIGNAL_BITS, np.int16),
        lit=aligned_zeros(len(into_hidden) + 1, np.uint32),
        hidden=aligned_zeros((decisions, onward.shape[1]), np.int16),
        ballots=aligned_zeros((decisions, VIEWS, BALLOT), np.int32),
        chances=aligned_zeros((decisions, BALLOT), np.float32),
        actions=aligned_zeros(decisions, np.int64),
        values=aligned_zeros(decisions, np.float64),
        advantages=aligned_zeros(decisions, np.float64),
        onward=aligned_zeros(onward.shape, np.float32),
        onward_sources=onward,
        first_sums=aligned_zeros((len(into_hidden) + 1, lanes), np.float32),
        first_sources=np.vstack([into_hidden, first.bias_sources]).astype(np.uint32),
        onward_sums=aligned_zeros(onward.shape, np.float32),
        pushes=aligned_zeros((BALLOT, _RUN), np.float32),
        blame=aligned_zeros(lanes + _RUN, np.float32),
    )


@inlined
def load_onward(tape: Tape, weights: Array) -> None:
    for index in range(tape.onward.size):
        tape.onward.flat[index] = weights[tape.onward_sources.flat[index]]


@inlined
def _signals(tape: Tape, decision: int, lane: int) -> Vector:
    units = load(tape.hidden, decision * tape.hidden.shape[1] + lane, _RUN)
    return convert(units, np.float32) * 2.0**-SIGNAL_BITS


@inlined
def sample(tape: Tape, network: Network, totals: Array, decision: int, key: int) -> int:
    """Record the network's last activation, and draw its action."""
    lanes, actions = tape.hidden.shape[1] - _RUN, BALLOT - 1
    for index in range(tape.inputs.shape[1] - 1):
        tape.inputs[decision, index] = network.inputs[index]
    for lane in range(lanes + _RUN):
        tape.hidden[decision, lane] = network.hidden[lane] if lane < lanes else 1 << SIGNAL_BITS
    store(tape.ballots, decision * VIEWS * BALLOT, load(network.ballots, 0, _ALL_BALLOTS))
    value = _signals(tape, decision, 0) * 0
    for lane in range(0, lanes + _RUN, _RUN):
        critic = load(tape.onward, actions * (lanes + _RUN) + lane, _RUN)
        value = value + _signals(tape, decision, lane) * critic
    store(tape.blame, 0, value)
    tape.values[decision] = 0
    for lane in range(_RUN):
        tape.values[decision] += tape.blame[lane]
    chances, whole = tape.chances[decision], 0.0
    for action in range(actions):
        chances[action] = math.exp((totals[action] - totals[0]) * _SHARPNESS / (1 << VOTE_BITS))
        whole += chances[action]
    left, chosen = uniform(key, decision), 0
    for action in range(actions):
        chances[action] /= whole
        chosen = action if left > 0 else chosen
        left -= chances[action]
    tape.actions[decision] = chosen
    return chosen


@inlined
def judge(tape: Tape, rewards: Array, gamma: float, decay: float) -> None:
    """Advantages, where a team makes equally many decisions before each reward."""
    team, ahead = len(tape.actions) // len(rewards), 0.0
    for turn in range(len(rewards) - 1, -1, -1):
        value = 0.0
        for decision in range(turn * team, (turn + 1) * team):
            value += tape.values[decision] / team
        # The episode is cut short, not ended, so its last turn stands for all that follows.
        outcome = rewards[turn] + gamma * ahead if turn + 1 < len(rewards) else value
        for decision in range(turn * team, (turn + 1) * team):
            tape.advantages[decision] = outcome - tape.values[decision]
        ahead = decay * outcome + (1 - decay) * value


@inlined
def add_gradient(tape: Tape, entropy: float, gradient: Array) -> None:
    """Uphill, for the whole episode."""
    width, actions = tape.hidden.shape[1], BALLOT - 1
    for decision in range(len(tape.actions)):
        chances, advantage, spread = tape.chances[decision], tape.advantages[decision], 0.0
        for action in range(actions):
            tape.blame[action] = math.log(chances[action] + np.float32(1e-9))
            spread -= chances[action] * tape.blame[action]
        for action in range(actions):
            push = advantage * ((action == tape.actions[decision]) - chances[action])
            push = _SHARPNESS * (push - entropy * chances[action] * (tape.blame[action] + spread))
            push = push if abs(push) > 1e-12 else 0.0
            for view in range(VIEWS):
                vote = tape.ballots[decision, view, action] / (1 << VOTE_BITS)
                tape.pushes[action, 2 * view] = tape.pushes[action, 2 * view + 1] = (
                    push * vote * (1 - vote)
                )
        for lane in range(_RUN):
            tape.pushes[actions, lane] = advantage * _CRITIC_SHARE
        for lane in range(0, width, _RUN):
            signals = _signals(tape, decision, lane)
            blame = signals * 0
            for action in range(BALLOT):
                at, pushes = action * width + lane, load(tape.pushes, action * _RUN, _RUN)
                store(tape.onward_sums, at, load(tape.onward_sums, at, _RUN) + pushes * signals)
                blame = blame + pushes * load(tape.onward, at, _RUN)
            store(tape.blame, lane, blame * at_most(signals * (1 << SIGNAL_BITS), 1))
        _blame_inputs(tape, decision)
    _fold(tape.first_sums, tape.first_sources, gradient)
    _fold(tape.onward_sums, tape.onward_sources, gradient)


@inlined
def _blame_inputs(tape: Tape, decision: int) -> None:
    """Most readings are 0. Listing the others costs less than a wrong guess at each branch."""
    (readings, lanes), count = tape.first_sums.shape, np.uint32(0)
    for reading in range(readings):
        tape.lit[count] = reading
        count = np.uint32(count + (tape.inputs[decision, reading] != 0))
    for reading in tape.lit[:count]:
        level = tape.inputs[decision, reading] / (1 << SIGNAL_BITS)
        for lane in range(0, lanes, _CHUNK):
            at, step = reading * lanes + lane, load(tape.blame, lane, _CHUNK) * level
            store(tape.first_sums, at, load(tape.first_sums, at, _CHUNK) + step)


@inlined
def _fold(sums: Array, sources: Array, gradient: Array) -> None:
    """The views share their weights."""
    for index in range(sums.size):
        gradient[sources.flat[index]] += sums.flat[index]
        sums.flat[index] = 0
