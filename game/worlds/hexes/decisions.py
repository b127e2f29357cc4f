"""One decision of a network, taken apart so that it can be shown."""

from dataclasses import dataclass

import numpy as np

from ai.bagging import VOTE_BITS
from ai.compiled import Array
from ai.graph import GraphBatch, signals_of
from ai.mlp import SIGNAL_BITS, Mlp, hidden_activations, output_activations
from ai.settings import Voting
from ai.symmetry import Symmetry
from game.worlds.hexes.grid import ACTIONS


@dataclass(frozen=True, eq=False)
class Decision:
    """Why a legion moves as it does. Arrays by view have a row for each view that voted."""

    action: int
    voting: Voting
    views: list[int]
    sensors: Array
    signals: Array  # [view, node], as a `Graph` numbers its nodes
    outputs: Array  # [view, action]
    actions: Array  # [view, output]: the action that each output unit votes for
    totals: Array  # by action; below 0 for one that is not allowed
    move: int  # which differs from the network's action where look-ahead overrules that
    costs: Array | None  # by action, with look-ahead: the imagined outcome, or NaN
    is_advice: bool = False  # in a replay, where the move was made by someone else


def last_decision(
    network: Mlp | GraphBatch,
    hidden: int,
    readings: Symmetry,
    voting: Voting,
    totals: Array,
    action: int,
    sensors: Array,
) -> Decision:
    """From the working memory of a network that has just voted, without look-ahead."""
    views, continuous = readings.voters(voting), voting.vote == "cvb"
    if isinstance(network, Mlp):
        outputs = output_activations(network, continuous)[:, :ACTIONS].clip(0)
        layers = [
            np.ones((len(views), 1)),
            network.inputs[readings.sensors[views]] / (1 << SIGNAL_BITS),
            hidden_activations(network, hidden),
            np.take_along_axis(outputs, readings.actions[views], axis=1),
        ]
        signals = np.hstack(layers)
    else:
        outputs = network.ballots[:, :ACTIONS].clip(0) / (1 << VOTE_BITS)
        signals = signals_of(network, 0)
    return Decision(
        action=action,
        move=action,
        costs=None,
        voting=voting,
        views=views,
        sensors=sensors,
        signals=signals,
        outputs=outputs,
        actions=readings.actions[views],
        totals=totals[:ACTIONS] / (1 << VOTE_BITS if continuous else 1),
    )
