"""Who moves the legions. A kind of team is a record with its own compiled `choose`."""

from typing import NamedTuple

import numpy as np

from ai import mlp
from ai.bagging import BALLOT, tally, winner
from ai.brains import Layered, Network
from ai.compiled import Array, aligned_zeros, implements, inlined
from ai.graph import NOW, GraphBatch, forward, make_batch
from ai.settings import Voting
from game.worlds.hexes.grid import ACTIONS
from game.worlds.legion.board import Game, Province
from game.worlds.legion.sensor_sets import (
    SensorSet,
    make_sensors,
    observe,
    read,
    reading_views,
    sensor_views,
)
from game.worlds.legion.settings import Rules

Team = tuple[object, ...]  # a record for which `choose` is implemented


def choose(team: Team, province: Province, game: Game, legion: int, ties: int) -> int:
    """The action of one legion. `ties` is the turn's stream for settling tied votes."""
    raise TypeError("only compiled code can ask a team to choose")


class MlpTeam(NamedTuple):
    """One network drives every legion. With voting off, the plain view is the only voter."""

    network: mlp.Mlp
    sensors: SensorSet
    continuous: bool
    totals: Array


class GraphTeam(NamedTuple):
    """The same, with a network of any shape."""

    network: GraphBatch
    sensors: SensorSet
    continuous: bool
    totals: Array
    observation: Array


class GivenAction(NamedTuple):
    """For moves that are chosen in Python, and for standing still."""

    action: int


def make_network_team(rules: Rules, voting: Voting, brain: Network) -> MlpTeam | GraphTeam:
    if isinstance(brain, Layered) and mlp.can_run(brain):
        team = make_mlp_team(rules, voting, brain)
        mlp.set_weights(team.network, np.array(brain.weights, np.float32))
        return team
    views = sensor_views(brain.sensors)
    voters = views.only(views.voters(voting))
    return GraphTeam(
        network=make_batch([brain], voters, len(voters)),
        sensors=make_sensors(rules, brain.sensors),
        continuous=voting.vote == "cvb",
        totals=aligned_zeros(BALLOT, np.int32),
        observation=aligned_zeros(brain.inputs, np.float32),
    )


def make_mlp_team(rules: Rules, voting: Voting, shape: Layered) -> MlpTeam:
    """For networks of that shape. It has no weights yet."""
    views = reading_views(shape.sensors)
    voters, rectified = views.only(views.voters(voting)), shape.activation == "rectified"
    return MlpTeam(
        network=mlp.make_mlp(voters, shape.units, rectified=rectified),
        sensors=make_sensors(rules, shape.sensors),
        continuous=voting.vote == "cvb",
        totals=aligned_zeros(BALLOT, np.int32),
    )


@inlined
def vote_by_mlp(team: MlpTeam, legion: int, ties: int) -> int:
    """On the readings that the network's inputs hold."""
    mlp.activate(team.network, team.continuous)
    tally(team.network.ballots, BALLOT, team.continuous, team.totals)
    return winner(team.totals, ACTIONS, ties, legion)


@inlined
def vote_by_graph(team: GraphTeam, legion: int, ties: int) -> int:
    """On the team's observation."""
    forward(team.network, 0, team.observation, NOW)
    tally(team.network.ballots, BALLOT, team.continuous, team.totals)
    return winner(team.totals, ACTIONS, ties, legion)


@implements(choose, MlpTeam)
def _by_mlp(team: MlpTeam, province: Province, game: Game, legion: int, ties: int) -> int:
    read(team.sensors, province, game, legion, team.network.inputs)
    return vote_by_mlp(team, legion, ties)


@implements(choose, GraphTeam)
def _by_graph(team: GraphTeam, province: Province, game: Game, legion: int, ties: int) -> int:
    observe(team.sensors, province, game, legion, team.observation)
    return vote_by_graph(team, legion, ties)


@implements(choose, GivenAction)
def _as_given(team: GivenAction, province: Province, game: Game, legion: int, ties: int) -> int:
    return team.action
