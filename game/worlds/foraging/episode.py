"""Episodes, compiled: dealing the rewards, and living tick by tick in either world."""

import itertools
from types import ModuleType
from typing import NamedTuple

import numpy as np

from ai.compiled import Array, aligned_zeros, inlined, kernel
from ai.policies import CompiledPolicy, act, reset
from ai.rng import fold_in, randint, uniform
from game.worlds.foraging import fruit, robots
from game.worlds.foraging.arena import UNPAID, move, place, sense
from game.worlds.foraging.replay import ACTION, COLUMNS, RATE, REWARD, Scene
from game.worlds.foraging.settings import TYPES, FruitRules, Rules

_LAYOUT, _TABLES, _NOISE, _CHOICES = range(4)  # the streams of an episode's key
_ORDERS = np.array(list(itertools.permutations(range(TYPES))))
_NO_CYCLE = -1


class Episode(NamedTuple):
    """A world and its agents' record. A thread needs its own."""

    arena: fruit.Orchard | robots.Field
    payoffs: Array  # empty when the rewards are pinned
    cycle_seed: int
    noise: float
    most_reward: float
    table_of: Array  # by tick
    tables: Array  # [table, reward]
    trace: Array
    sensors: Array  # [agent, sensor], the last reward last


def module_of(rules: Rules) -> ModuleType:
    return fruit if isinstance(rules, FruitRules) else robots


def make_episode(rules: Rules, agents: int) -> Episode:
    tables = np.zeros((1 + len(rules.changes), rules.REWARDS))
    tables[:] = rules.rewards or 0
    return Episode(
        arena=module_of(rules).make_arena(rules),
        payoffs=np.array(() if rules.rewards else rules.payoffs, float),
        cycle_seed=rules.cycle_seed if rules.schedule == "cycle" else _NO_CYCLE,
        noise=float(rules.noise),
        most_reward=rules.MOST_REWARD,
        table_of=np.searchsorted(rules.changes, np.arange(rules.length), "right"),
        tables=tables,
        trace=aligned_zeros((agents, rules.length + 1, COLUMNS), np.float64),
        sensors=aligned_zeros((agents, rules.SENSORS + 1), np.float32),
    )


def scenes_of(episode: Episode, rules: Rules, first: int) -> list[Scene]:
    """Of an episode that is set up, from a tick on."""
    bushes = [(x, y, int(kind)) for x, y, kind in episode.arena.bushes.tolist()]
    starts = [first, *(tick for tick in rules.changes if first < tick < rules.length)]
    tables = episode.tables[episode.table_of[np.minimum(starts, rules.length - 1)]].tolist()
    return [Scene(tick, table, bushes) for tick, table in zip(starts, tables, strict=True)]


@inlined
def _deal(episode: Episode, key: int) -> None:
    """Give each fruit, or the bushes, the payoffs in some order. No table repeats the last."""
    tables, orders = episode.tables, len(_ORDERS)
    choices = orders ** (tables.shape[1] // TYPES)
    choice = randint(key, 0, choices)
    if not len(episode.payoffs):
        return
    for table in range(len(tables)):
        choice = digits = (choice + 1 + randint(key, 1 + table, choices - 1)) % choices
        for start in range(0, tables.shape[1], TYPES):
            for index in range(TYPES):
                tables[table, start + index] = episode.payoffs[_ORDERS[digits % orders, index]]
            digits //= orders


@kernel
def set_up(episode: Episode, key: int) -> None:
    _deal(episode, fold_in(key if episode.cycle_seed == _NO_CYCLE else episode.cycle_seed, _TABLES))
    place(episode.arena, fold_in(key, _LAYOUT), episode.trace[:, 0])


@inlined
def observe(episode: Episode, agent: int, tick: int) -> float:
    """Fill in an agent's sensors. Returns its last reward, scaled to about 0 to 1."""
    row, sensors = episode.trace[agent, tick], episode.sensors[agent]
    sense(episode.arena, row, sensors)
    scaled = sensors[len(sensors) - 1] = 0.5 + row[REWARD] / (2 * episode.most_reward)
    return scaled


@inlined
def choice_key(key: int, agent: int, tick: int) -> int:
    """The stream for one agent's chance at one tick of the episode of a key."""
    return fold_in(fold_in(fold_in(key, _CHOICES), agent), tick)


@inlined
def take_action(episode: Episode, key: int, agent: int, tick: int, action: int) -> float:
    """Returns the reward."""
    row, after = episode.trace[agent, tick], episode.trace[agent, tick + 1]
    due = move(episode.arena, row, action, after, fold_in(key, _LAYOUT), tick)
    reward = 0.0 if due == UNPAID else episode.tables[episode.table_of[tick], due]
    if episode.noise and due != UNPAID:
        chance = fold_in(fold_in(fold_in(key, _NOISE), agent), tick)
        bell = uniform(chance, 0) + uniform(chance, 1) + uniform(chance, 2)
        reward += episode.noise * (2 * bell - 3)
    after[ACTION], after[REWARD] = action, reward
    return reward


@kernel
def reset_agents(policy: CompiledPolicy, first: int, last: int) -> None:
    for agent in range(first, last):
        reset(policy, agent)


@kernel
def live(
    episode: Episode,
    policy: CompiledPolicy,
    keys: Array,
    first: int,
    last: int,
    afresh: bool,
    earned: Array,
) -> None:
    """Live some ticks of the episode of each key, adding to `earned[key's place, agent]`.

    Agents never meet, so each can live them in turn.
    """
    for index, key in enumerate(keys):
        if afresh:
            set_up(episode, key)
            reset_agents(policy, 0, len(episode.trace))
        for agent in range(len(episode.trace)):
            for tick in range(first, last):
                reward = observe(episode, agent, tick)
                action = act(
                    policy, agent, episode.sensors[agent], reward, choice_key(key, agent, tick)
                )
                earned[index, agent] += take_action(episode, key, agent, tick, action)
                episode.trace[agent, tick + 1, RATE] = policy.rates[agent]  # type: ignore[attr-defined]
