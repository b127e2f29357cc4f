"""Networks that act in an outside task, many with each call of compiled code."""

import math

import numpy as np

from ai.bagging import VOTE_BITS, tally
from ai.brains import MAX_WEIGHT, Graph, Network, Script
from ai.compiled import Array, Bound, inlined, kernel
from ai.graph import NOW, GraphBatch, empty_batch, forward, learned_graph, load_rows, make_batch
from ai.interface import Choices, Ranges
from ai.policies import act, reset
from ai.q_learning import Learners, learners_in
from ai.rng import fold_in
from ai.settings import Voting
from ai.task import Action, Info, Networks, Variants, each_brain

DONE, ACTING, TRUNCATED, TERMINATED = range(4)  # a learner gets one more call at an episode's end
_FINE = -1


class BadStep(ValueError):
    """The environment gave something that no network can act on."""


class Actors:
    """Each of `count` agents plays one episode. Fill in `observations` and `rewards`, and `act`."""

    def __init__(self, networks: Networks, count: int, voting: Voting) -> None:
        shape = networks.shape if isinstance(networks, Variants) else networks[0]
        assert not isinstance(shape, Script)
        assert shape.interface
        self._actions = shape.interface.actions
        if isinstance(self._actions, Ranges):
            self._bounds = np.array([self._actions.lows, self._actions.highs])
        self.batch = _batch_of(networks, shape, count, voting)
        self.learns = isinstance(shape, Graph) and shape.q is not None
        self._sensors = np.ones((count, shape.inputs + shape.outputs), np.float32)
        self._inputs = shape.inputs
        self._learners = learners_in(self.batch, shape, self._sensors.shape[1], keeps_weights=False)
        self._learners = self._learners._replace(continuous=voting.vote != "dvb")
        self.rewards = np.zeros(count)
        self.status = np.full(count, DONE)
        self._keys = np.zeros(count, np.int64)
        self._choices = np.zeros(count, np.int64)
        self._levels = np.zeros((count, shape.outputs))
        arrays = self._sensors, self.rewards, self.status, self._keys, self._choices, self._levels
        low, high = map(float, shape.interface.rewards)
        self._act = Bound(_act, (self._learners, *arrays, low, high), later=())

    @property
    def observations(self) -> Array:
        """[agent, sensor], to write into."""
        return self._sensors[:, : self._inputs]

    def begin(self, keys: Array) -> None:
        """The keys fix a learner's random actions."""
        self._keys[:], self.status[:], self.rewards[:] = keys, ACTING, 0
        self._sensors[:] = 1
        _reset_all(self._learners)

    def read_mask(self, agents: int | slice, info: Info) -> None:
        if not self.batch.mask_at:
            return
        allowed = self._sensors[agents, self._inputs :]
        mask = info.get("action_mask")
        if mask is not None and np.shape(mask) != allowed.shape:
            raise BadStep(
                f"info['action_mask'] needs a 0 or 1 for each of {allowed.shape[-1]} actions"
            )
        allowed[:] = 1 if mask is None else np.not_equal(mask, 0)

    def act(self) -> Array:
        """A new array of each agent's action, as the environment takes it."""
        if (agent := self._act()) != _FINE:
            raise BadStep(self._fault_of(agent))
        actions = self._actions
        if isinstance(actions, Choices):
            return actions.action(self._choices)
        lows, highs = self._bounds
        values = (lows + highs) / 2 + self._levels * ((highs - lows) / 2)
        return values.clip(lows, highs).astype(actions.dtype).reshape(-1, *actions.shape)

    def learned(self, agent: int, brain: Graph) -> Graph:
        return learned_graph(self.batch, agent, brain)

    def _fault_of(self, agent: int) -> str:
        if not np.isfinite(self.observations[agent]).all():
            return f"an observation is not finite: {self.observations[agent][:20]}"
        return "info['action_mask'] allows no action"


class NetworkPolicy:
    """One network as a `Policy`, on flat observations."""

    def __init__(self, brain: Network, voting: Voting) -> None:
        self.actors = Actors([brain], 1, voting)
        self._episodes = 0
        self.reset()

    def reset(self, key: int | None = None) -> None:
        self._episodes += 1
        self.actors.begin(np.array([self._episodes if key is None else key]))

    def __call__(self, observation: Array, info: Info | None = None) -> Action:
        actors, info = self.actors, info or {}
        if np.shape(observation) != actors.observations.shape[1:]:
            raise ValueError(f"an observation has {actors.observations.shape[1]} numbers")
        actors.observations[0] = observation
        actors.rewards[0] = info.get("reward", 0)
        actors.read_mask(0, info)
        action = actors.act()[0]
        return action if isinstance(action, np.ndarray) else action.item()


def _batch_of(networks: Networks, shape: Network, count: int, voting: Voting) -> GraphBatch:
    assert shape.interface
    symmetry = shape.interface.symmetry
    views = symmetry.only(symmetry.voters(voting))
    if not isinstance(networks, Variants):
        brains = [brain for brain in each_brain(networks, count) if not isinstance(brain, Script)]
        return make_batch(brains, views, len(views))
    batch = empty_batch(shape, count, shape.units, views, len(views))
    load_rows(batch, shape, networks.rows.clip(-MAX_WEIGHT, MAX_WEIGHT))
    return batch


@kernel
def _reset_all(learners: Learners) -> None:
    for agent in range(len(learners.rates)):
        reset(learners, agent)


@kernel
def _act(
    learners: Learners,
    sensors: Array,
    rewards: Array,
    status: Array,
    keys: Array,
    choices: Array,
    levels: Array,
    low: float,
    high: float,
) -> int:
    """Returns an agent that cannot act, if there is one."""
    batch, totals = learners.graphs, learners.totals
    for agent in range(len(status)):
        if status[agent] == DONE or (status[agent] != ACTING and not learners.learns):
            continue
        if not _is_sound(batch, sensors[agent], status[agent] == ACTING):
            return agent
        if learners.learns:
            learners.terminal[agent] = status[agent] == TERMINATED
            reward = (rewards[agent] - low) / (high - low)
            key = fold_in(keys[agent], learners.ticks[agent])
            choices[agent] = act(learners, agent, sensors[agent], reward, key)
            status[agent] = ACTING if status[agent] == ACTING else DONE
            continue
        forward(batch, agent, sensors[agent], NOW)
        tally(batch.ballots, batch.layout.places, learners.continuous, totals)
        if batch.signed:
            for action in range(batch.layout.outputs):
                levels[agent, action] = totals[action] / (batch.voters << VOTE_BITS)
        else:
            choices[agent] = _symmetric_winner(batch, agent, totals)
    return _FINE


@inlined
def _is_sound(batch: GraphBatch, sensors: Array, must_act: bool) -> bool:
    finite, allowed = True, False
    for index in range(batch.layout.inputs):
        finite &= math.isfinite(sensors[index])
    for index in range(batch.layout.inputs, len(sensors)):
        allowed |= sensors[index] > 0
    return finite and (allowed or not must_act)


@inlined
def _symmetric_winner(batch: GraphBatch, agent: int, totals: Array) -> int:
    """The action with the highest total. A tie goes the way that the canonical view leans.

    That is the view whose inputs come last in order, which is the same however the world is turned.
    """
    inputs, start = batch.values[agent, NOW], batch.layout.places + 1
    canonical = 0
    for view in range(1, batch.voters):
        for index in range(start, start + batch.layout.inputs):
            if inputs[view, index] != inputs[canonical, index]:
                canonical = view if inputs[view, index] > inputs[canonical, index] else canonical
                break
    actions, votes = batch.actions[canonical], batch.ballots[canonical]
    best = actions[0]
    for action in actions:
        if (totals[action], votes[action]) > (totals[best], votes[best]):
            best = action
    return best
