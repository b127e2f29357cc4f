"""Who moves a side's legions: a network, or a script.

One record serves every kind, so that a battle is compiled once, and not for each pair of kinds.
"""

import functools
from typing import NamedTuple

import numpy as np

from ai import mlp
from ai.bagging import BALLOT, NO_ACTION, tally, winner
from ai.brains import Brain, Graph, Layered, Script
from ai.compiled import Array, aligned_zeros, inlined, kernel
from ai.graph import NOW, GraphBatch, forward, make_batch
from ai.rng import fold_in
from ai.settings import Voting
from ai.simd import at_most, load, store
from ai.symmetry import Symmetry
from game.worlds.battle.board import ROUND, SIDE, TIE_DRAWS, Field, Game
from game.worlds.battle.scripts import rate_by_script
from game.worlds.battle.sensors import ONE, READINGS, reading_views, sense
from game.worlds.battle.settings import SCRIPTS
from game.worlds.battle.turn import allowed_actions
from game.worlds.hexes.grid import ACTIONS
from game.worlds.hexes.sights import in_own_order

MLP, GRAPH = -1, -2  # any other kind is the number of a script
# [a bit for each allowed action, action]: the most that it may be rated
_CEILINGS = np.where(np.arange(128)[:, None] >> np.arange(BALLOT) & 1, 2**31 - 1, NO_ACTION)
_CEILINGS = _CEILINGS.astype(np.int32)


class Army(NamedTuple):
    """With its working memory. A thread needs its own."""

    kind: int
    wide: bool
    continuous: bool
    network: mlp.Mlp  # its inputs hold the readings, for a graph too
    graph: GraphBatch
    order: Array  # by sensor: its place among the readings
    observation: Array
    totals: Array


def make_army(voting: Voting, brain: Brain, sensors: str = "near") -> Army:
    """`sensors` is for a script, which needs none itself."""
    if not isinstance(brain, Script):
        sensors = brain.sensors
    views = reading_views(sensors)
    network, graph = _unused()
    if isinstance(brain, Script):
        kind = SCRIPTS.index(brain.name)
    elif isinstance(brain, Layered) and mlp.can_run(brain):
        kind, voters = MLP, views.only(views.voters(voting))
        network = mlp.make_mlp(voters, brain.units, rectified=brain.activation == "rectified")
        mlp.set_weights(network, np.array(brain.weights, np.float32))
    else:
        kind, voters = GRAPH, sensor_views(sensors).only(views.voters(voting))
        graph = make_batch([brain], voters, len(voters))
    return Army(
        kind=kind,
        wide=sensors == "wide",
        continuous=voting.vote == "cvb",
        network=network._replace(inputs=aligned_zeros(READINGS, np.int16)),
        graph=graph,
        order=views.sensors[0].copy(),
        observation=aligned_zeros(views.sensors.shape[1], np.float32),
        totals=aligned_zeros(BALLOT, np.int32),
    )


@functools.cache
def sensor_views(name: str) -> Symmetry:
    return in_own_order(reading_views(name))


@functools.cache
def _unused() -> tuple[mlp.Mlp, GraphBatch]:
    """Placeholders, which nothing ever writes to."""
    plain = Symmetry.plain(2, ACTIONS)
    return mlp.make_mlp(plain, 1), make_batch([Graph(2, 0, ACTIONS)], plain, 1)


@kernel
def choose(army: Army, field: Field, game: Game, legion: int, key: int) -> int:
    """The action of a legion of the side to move. The army's memory then shows why."""
    allowed = allowed_actions(field, game, legion)
    if army.kind in (MLP, GRAPH):
        sense(field, game, legion, allowed, army.wide, army.network.inputs)
        vote(army, allowed)
    else:
        rate_by_script(army.kind, field, game, legion, army.totals)
        _bar(army.totals, 0, allowed)
    return settle(army, key, game.clock[ROUND], game.clock[SIDE], legion)


@inlined
def vote(army: Army, allowed: int) -> None:
    """On the readings that the army holds. No view can vote for an action that is not allowed."""
    if army.kind == MLP:
        mlp.activate(army.network, army.continuous)
        ballots = army.network.ballots
    else:
        observe(army)
        forward(army.graph, 0, army.observation, NOW)
        ballots = army.graph.ballots
    for view in range(len(ballots)):
        _bar(ballots, view * BALLOT, allowed)
    tally(ballots, BALLOT, army.continuous, army.totals)
    _bar(army.totals, 0, allowed)


@inlined
def observe(army: Army) -> None:
    """Turn the readings into an observation."""
    for sensor in range(len(army.order)):
        army.observation[sensor] = army.network.inputs[np.uint32(army.order[sensor])] / ONE


@inlined
def settle(army: Army, key: int, turn: int, side: int, legion: int) -> int:
    """The action with the highest total."""
    return winner(army.totals, ACTIONS, fold_in(fold_in(key, TIE_DRAWS), 2 * turn + side), legion)


@inlined
def _bar(ratings: Array, start: int, allowed: int) -> None:
    ceilings = load(_CEILINGS, allowed * BALLOT, BALLOT)
    store(ratings, start, at_most(load(ratings, start, BALLOT), ceilings))
