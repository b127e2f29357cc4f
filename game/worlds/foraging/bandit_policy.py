"""`best`'s foragers. One evolved network appraises each option from the memory of its rewards.

An option is an action for the fruit shown, or a type of bush. A robot's network also sees that
type's four sensors and proposes a move, and the most appealing option gets its way.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ai.bagging import BALLOT, NO_ACTION, tally, winner
from ai.bandit_memory import RECALLED, Memories, forget, make_memories, recall, remember
from ai.brains import BIAS, Network
from ai.compiled import Array, aligned_zeros, implements, inlined
from ai.graph import NOW, GraphBatch, forward, make_batch
from ai.policies import act, reset
from ai.settings import Voting
from ai.symmetry import Symmetry
from game.worlds.foraging import robots
from game.worlds.foraging.fruit import fruit_shown
from game.worlds.foraging.robots import FORAGING, PER_TYPE
from game.worlds.foraging.settings import TYPES, RobotRules

_NONE = -1
_MOVES = RobotRules.ACTIONS
# An option has its memory, whether it is being pursued, its nearest radar echo, and its sensors.
_PURSUED, _NEAREST, _SENSORS = range(RECALLED, RECALLED + 3)
_FEATURES = _SENSORS + PER_TYPE


class BanditPolicy(NamedTuple):
    graphs: GraphBatch  # a view an option; when robots vote, then their mirror images
    memories: Memories
    continuous: bool
    features: Array
    ballots: Array
    totals: Array
    rates: Array
    pursued: Array  # by agent

    def memory(self) -> dict[str, Array]:
        networks = {"weights": self.graphs.weights, "values": self.graphs.values}
        return {"pursued": self.pursued, **self.memories._asdict(), **networks}

    def voting_by(self, voting: Voting) -> "BanditPolicy":
        voters = TYPES if voting.vote == "none" else len(self.graphs.ballots)
        return self._replace(
            graphs=self.graphs._replace(voters=voters), continuous=voting.vote != "dvb"
        )

    def shown_view(self, agent: int) -> int:
        return int(self.pursued[agent]) % TYPES

    def born(self, agent: int) -> None:
        """Weights never change in a life, so there is nothing to note."""


def wiring(inputs: int, outputs: int) -> list[tuple[int, int]]:
    """The links' ends. Moves read the sensors, and appeal reads the rest.

    Fully linked networks often settle for the second-best bush.
    """
    sensed = [BIAS, *range(1 + _SENSORS, 1 + inputs)]
    *moves, appeal = range(1 + inputs, 1 + inputs + outputs)
    return [(a, move) for move in moves for a in sensed] + [
        (a, appeal) for a in range(1, 1 + min(inputs, _SENSORS))
    ]


def make_bandit_policy(brains: Sequence[Network]) -> BanditPolicy:
    first, count = brains[0], len(brains)
    mirrors: list[tuple[Any, Any]] = [((), ())]
    if first.outputs > 1:
        mirrors = list(zip(robots.SYMMETRY.sensors, robots.SYMMETRY.actions, strict=True))
    sensors, actions = [], []
    for radars, moves in mirrors:
        own = np.array([*range(_SENSORS), *(_SENSORS + radar for radar in radars[:PER_TYPE])])
        sensors += [own + option * _FEATURES for option in range(TYPES)]
        actions += [[*moves, first.outputs - 1]] * TYPES
    ballots = aligned_zeros((len(mirrors), BALLOT), np.int32)
    ballots[:] = NO_ACTION
    return BanditPolicy(
        graphs=make_batch(brains, Symmetry(np.array(sensors), np.array(actions)), TYPES),
        memories=make_memories(count, TYPES * TYPES),
        continuous=True,
        features=aligned_zeros(TYPES * _FEATURES, np.float32),
        ballots=ballots,
        totals=aligned_zeros(BALLOT, np.int32),
        rates=np.zeros(count),
        pursued=np.zeros(count, np.int64),
    )


@implements(reset, BanditPolicy)
def _reset(policy: BanditPolicy, agent: int) -> None:
    forget(policy.memories, agent)
    policy.pursued[agent] = _NONE


@inlined
def _payer(policy: BanditPolicy, agent: int, sensors: Array, steers: bool) -> int:
    """The option that paid the last reward."""
    paid = policy.pursued[agent]
    if steers and paid != _NONE:
        paid = _NONE
        for kind in range(TYPES):
            paid = kind if sensors[kind * PER_TYPE + FORAGING] else paid
    return paid if 0 <= paid < TYPES * TYPES else _NONE


@implements(act, BanditPolicy)
def _act(policy: BanditPolicy, agent: int, sensors: Array, reward: float, key: int) -> int:
    graphs, steers = policy.graphs, policy.graphs.layout.outputs > 1
    paid = _payer(policy, agent, sensors, steers)
    if paid != _NONE:
        remember(policy.memories, agent, paid, reward)
    first = 0 if steers else TYPES * fruit_shown(sensors)
    for option in range(TYPES):
        features = policy.features[option * _FEATURES :]
        recall(policy.memories, agent, first + option, range(first, first + TYPES), features)
        features[_PURSUED] = policy.pursued[agent] == first + option
        features[_NEAREST] = 0
        if steers:
            for sensor in range(PER_TYPE):
                features[_SENSORS + sensor] = sensors[option * PER_TYPE + sensor]
                features[_NEAREST] = max(features[_NEAREST], features[_SENSORS + sensor])
    forward(graphs, agent, policy.features, NOW)
    chosen, most = 0, -1
    for option in range(TYPES):
        appeal = 0
        for view in range(option, graphs.voters, TYPES):
            appeal += graphs.ballots[view, graphs.layout.outputs - 1]
        if appeal > most:
            chosen, most = option, appeal
    policy.pursued[agent] = first + chosen
    if not steers:
        return chosen
    for mirror in range(graphs.voters // TYPES):
        for move in range(_MOVES):
            policy.ballots[mirror, move] = graphs.ballots[mirror * TYPES + chosen, move]
    tally(policy.ballots[: graphs.voters // TYPES], BALLOT, policy.continuous, policy.totals)
    return winner(policy.totals, _MOVES, key, 0)
