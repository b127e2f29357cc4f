"""Who moves the legions. A kind of team is a record with its own compiled `choose`."""

from typing import Any, NamedTuple

import numpy as np

from ai.brains import Graph, Layered
from ai.compiled import Array, aligned_zeros, implements, inlined
from ai.graph import NOW, GraphBatch, forward, make_batch
from ai.mlp import Network, activate, make_network
from ai.settings import Voting
from ai.symmetry import Symmetry
from ai.voting import BALLOT, tally, winner
from game.worlds.hexes.grid import ACTIONS, SENSORS, STAY
from game.worlds.legion.board import Game, Province, make_province
from game.worlds.legion.sensors import READING_OF_SENSOR, READINGS, VIEWS, sense, views_that_vote
from game.worlds.legion.settings import Rules
from game.worlds.legion.stepping import observe
from game.worlds.legion.wide_sensors import WIDE_VIEWS, Chart, make_chart, sense_wide

Team = Any  # a record for which `choose` is implemented


def choose(team: Team, province: Province, game: Game, legion: int, ties: int) -> int:
    """The action of one legion. `ties` is the turn's stream for settling tied votes."""
    raise TypeError("only compiled code can ask a team to choose")


class NetworkTeam(NamedTuple):
    """One network drives every legion. With voting off, the plain view is the only voter."""

    network: Network
    continuous: bool
    totals: Array


def views_for(shape: Layered) -> Symmetry:
    """With the readings as the sensors. A network's size tells which set it has."""
    plain = VIEWS._replace(sensors=READING_OF_SENSOR[VIEWS.sensors])
    return plain if shape.inputs == SENSORS else WIDE_VIEWS


def make_network_team(rules: Rules, shape: Layered, voting: Voting) -> Team:
    """For networks of that shape. It has no weights yet."""
    views = views_for(shape).only(views_that_vote(voting))
    network = make_network(views, shape.hidden, rectified=shape.rectified)
    team = NetworkTeam(network, voting.vote == "cvb", aligned_zeros(BALLOT, np.int32))
    return team if shape.inputs == SENSORS else WideTeam(*team, make_chart(make_province(rules)))


@inlined
def vote(team: Team, legion: int, ties: int) -> int:
    activate(team.network, team.continuous)
    tally(team.network.ballots, team.continuous, team.totals)
    return winner(team.totals, ACTIONS, ties, legion)


@implements(choose, NetworkTeam)
def _by_vote(team: NetworkTeam, province: Province, game: Game, legion: int, ties: int) -> int:
    sense(province, game, legion, team.network.inputs)
    return vote(team, legion, ties)


class WideTeam(NamedTuple):
    """The same, with the wider sensors."""

    network: Network
    continuous: bool
    totals: Array
    chart: Chart


@implements(choose, WideTeam)
def _by_wide_vote(team: WideTeam, province: Province, game: Game, legion: int, ties: int) -> int:
    sense_wide(province, team.chart, game, legion, team.network.inputs)
    return vote(team, legion, ties)


class GraphTeam(NamedTuple):
    """The same, with a network of any topology."""

    graphs: GraphBatch
    continuous: bool
    totals: Array
    readings: Array
    sensors: Array


def make_graph_team(brain: Graph, voting: Voting) -> GraphTeam:
    views = VIEWS.only(views_that_vote(voting))
    graphs = make_batch([brain], views, len(views.sensors))
    working = (np.int32, BALLOT), (np.int16, READINGS), (np.float32, SENSORS)
    return GraphTeam(graphs, voting.vote == "cvb", *(aligned_zeros(n, kind) for kind, n in working))


@implements(choose, GraphTeam)
def _by_graph(team: GraphTeam, province: Province, game: Game, legion: int, ties: int) -> int:
    observe(province, game, team.readings, team.sensors, legion)
    forward(team.graphs, 0, team.sensors, NOW)
    tally(team.graphs.ballots, team.continuous, team.totals)
    return winner(team.totals, ACTIONS, ties, legion)


class IdleTeam(NamedTuple):
    action: int = STAY


@implements(choose, IdleTeam)
def _stand(team: IdleTeam, province: Province, game: Game, legion: int, ties: int) -> int:
    return team.action
