"""An agent as plain tables, from which both the Python file and the ONNX model are written.

    observation -> a row for each view -> layers -> a ballot for each view -> totals -> action

The tables repeat the rounding of `ai.mlp` and `ai.graph`, so an export chooses as its agent does.
"""

from typing import Any, NamedTuple

import numpy as np

from ai import mlp
from ai.bagging import VOTE_BITS
from ai.brains import BIAS, Graph, Layered, Network, Script
from ai.compiled import Array
from ai.graph import MAX_OUTPUT
from ai.interface import Choices, Ranges
from game.agent import Agent
from game.refusal import Refusal
from game.worlds.wiring import WorldWiring, depths_of

_ENDLESS = 1e30


class Activation(NamedTuple):
    """A sum is clipped, then bent if there is a curve, and then rounded if there are steps."""

    low: float
    high: float
    # The logistic function, as r / (r + f), where r and f are (a x² + c ± b x) to the eighth power.
    curve: tuple[float, float, float] | None = None
    steps: int = 0  # in 1
    rounding: float = 0  # 0.5 goes to the nearest step, and 0 down


class Layer(NamedTuple):
    """Signals are numbered as nodes are, without the bias: the inputs, and then each layer's."""

    first: int  # of the signals that it reads
    weights: Array  # [signal, unit]
    biases: Array
    activation: Activation


class Frozen(NamedTuple):
    size: int  # of an observation
    sensors: Array  # [view, input]: the sensor that it reads
    gains: Array  # the same: what that is multiplied by
    offsets: Array  # by input: what is then added
    layers: list[Layer]  # the last one is the outputs
    memory: int  # hidden units whose last values follow the inputs, in a recurrent network
    votes: Array  # [view, output, action]: what each output adds to a ballot
    base_votes: Array  # [view, action]
    barring: list[int]  # by action: the sensor that rules it out
    is_counted: bool  # whether each view has one vote
    actions: Choices | Ranges
    has_mask: bool  # whether info["action_mask"] may rule actions out
    senses_reward: bool  # as the observation's last number


def freeze(agent: Agent) -> Frozen:
    brain = _plain_network(agent)
    wiring, interface = agent.home.wiring(brain), brain.interface
    views = wiring.symmetry.only(wiring.symmetry.voters(agent.voting))
    gains = views.sensor_signs[:, : brain.inputs].astype(float)
    offsets = np.zeros(brain.inputs)
    senses_reward = bool(wiring.most_reward) and brain.inputs == views.sensors.shape[1]
    if interface:
        gains /= interface.spreads
        offsets -= np.divide(interface.means, interface.spreads)
    elif senses_reward:
        gains[:, -1] /= 2 * wiring.most_reward
        offsets[-1] = 0.5

    count = views.actions.shape[1]
    actions = interface.actions if interface else Choices((count,), (0,))
    hidden, output = _activations(brain, wiring, is_summed=agent.voting.vote == "cvb")
    if isinstance(actions, Ranges) and not output.curve:
        output = output._replace(low=max(output.low, -1), high=1)
    plain, base = _plain_votes(brain.outputs, count, isinstance(actions, Ranges), output)
    votes, base_votes = np.zeros((len(views), *plain.shape)), np.zeros((len(views), count))
    for view, (targets, signs) in enumerate(zip(views.actions, views.action_signs, strict=True)):
        votes[view][:, targets], base_votes[view, targets] = plain * signs, base * signs
    return Frozen(
        size=brain.inputs,
        sensors=views.sensors[:, : brain.inputs],
        gains=gains,
        offsets=offsets,
        layers=_layers(brain, wiring, hidden, output),
        memory=brain.units if isinstance(brain, Graph) and brain.recurrent else 0,
        votes=votes,
        base_votes=base_votes,
        barring=list(wiring.barring),
        is_counted=agent.voting.vote == "dvb",
        actions=actions,
        has_mask=bool(interface and not interface.continuous),
        senses_reward=senses_reward,
    )


def _plain_network(agent: Agent) -> Network:
    """Refuses an agent that is more than its network."""
    brain = agent.network
    if isinstance(brain, Script):
        raise Refusal(f"{brain.name} is written by hand, so it has no network to export")
    if agent.voting.lookahead:
        raise Refusal(
            "look-ahead plays the game's own rules, which an export lacks; "
            "add --lookahead 0 for the network alone"
        )
    if isinstance(brain, Graph) and brain.q and (brain.q.alpha or brain.q.epsilon):
        raise Refusal(
            "this agent learns and explores during each episode, so its frozen weights would play "
            "otherwise; export it as .svg, or train one with --method rtneat or esp"
        )
    if brain.sensors == "memory":
        raise Refusal(
            "this agent learns in each episode what each option pays, in a memory outside its "
            "network; export it as .svg, or train one with --method rtneat or esp"
        )
    return brain


def _activations(
    brain: Network, wiring: WorldWiring, is_summed: bool
) -> tuple[Activation, Activation]:
    """Of the hidden units, and of the outputs."""
    if wiring.is_fixed_point:
        logistic = Activation(-12, 12, (0, 1, 16), 1 << mlp.SIGNAL_BITS, 0.5)
        rectified = Activation(0, mlp.MAX_RECTIFIED, None, 1 << mlp.SIGNAL_BITS)
        output = logistic._replace(steps=1 << VOTE_BITS)
        hidden = rectified if brain.activation == "rectified" else logistic
        return hidden, output if is_summed else Activation(-_ENDLESS, _ENDLESS)
    by_name = {
        "logistic": Activation(-24, 24, (1, 48, 768)),
        "rectified": Activation(0, MAX_OUTPUT),
        "clamped": Activation(-1, 1),
        "linear": Activation(-MAX_OUTPUT, MAX_OUTPUT),
    }
    name = brain.q.outputs if isinstance(brain, Graph) and brain.q else brain.output
    return by_name[brain.activation], by_name[name]._replace(steps=1 << VOTE_BITS)


def _plain_votes(outputs: int, actions: int, is_signed: bool, output: Activation) -> Any:
    """[output, action], and by action, for the world as it is."""
    if outputs < actions:  # each output is a switch, and an action is their bits
        bits = np.arange(actions) >> np.arange(outputs)[:, None] & 1
        return 2 * bits - 1, (1 - bits).sum(axis=0)
    if is_signed and output.curve:
        return 2 * np.eye(actions), -np.ones(actions)
    return np.eye(actions), np.zeros(actions)


def _layers(
    brain: Network, wiring: WorldWiring, hidden: Activation, output: Activation
) -> list[Layer]:
    """Hidden units are renumbered by their depth, so that each layer reads only earlier ones."""
    inputs, units = brain.inputs, brain.units
    is_recurrent = isinstance(brain, Graph) and brain.recurrent
    depths = np.array([1] * units if is_recurrent else depths_of(brain), int)
    place = np.arange(-1, inputs + units + brain.outputs)  # by node: its signal
    place[1 + inputs + np.argsort(depths, kind="stable")] = inputs + np.arange(units)
    links = np.array(brain.links).reshape(-1, 3)
    sources, targets, weights = links[:, 0].astype(int), links[:, 1].astype(int), links[:, 2]
    if wiring.is_fixed_point and isinstance(brain, Layered):
        weights = mlp.as_played(weights)

    layers, start = [], inputs
    widths = [*np.bincount(depths)[1:].tolist(), brain.outputs]
    for width in widths:
        own = (start <= place[targets]) & (place[targets] < start + width)
        is_link, is_bias = own & (sources != BIAS), own & (sources == BIAS)
        rows = place[sources[is_link]]
        first = int(rows.min()) if len(rows) else 0
        matrix, biases = np.zeros((rows.max(initial=0) + 1 - first, width)), np.zeros(width)
        matrix[rows - first, place[targets[is_link]] - start] = weights[is_link]
        biases[place[targets[is_bias]] - start] = weights[is_bias]
        layers.append(Layer(first, matrix, biases, hidden))
        start += width
    return [*layers[:-1], layers[-1]._replace(activation=output)]
