"""Playing episodes step by step, for any task that has no compiled game of its own."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ai.actor import DONE, TERMINATED, TRUNCATED, Actors, BadStep
from ai.cancellation import check
from ai.compiled import Array
from ai.priority import give_way
from ai.task import Action, Environment, Info, Results


def play_in_lockstep(
    environments: Sequence[Environment], actors: Actors, keys: Array, length: int
) -> Results:
    """Each agent plays in an environment of its own, so that one call chooses for them all."""
    count = len(keys)
    observations, rewards, status = list(actors.observations), actors.rewards, actors.status
    returns, ticks = [0.0] * count, np.full(count, length)
    masked, learns = False, actors.learns
    actors.begin(keys)
    for agent, key in enumerate(keys.tolist()):
        observations[agent][:], info = environments[agent].reset(key)
        actors.read_mask(agent, info)
        masked |= "action_mask" in info
    playing = [(agent, environments[agent].step, observations[agent]) for agent in range(count)]
    for tick in range(1, length + 1):
        check()
        give_way()
        chosen = actors.act()
        actions: Any = chosen.tolist() if chosen.ndim == 1 and chosen.dtype.kind == "i" else chosen
        ended = False
        for agent, step, observation in playing:
            observation[:], reward, terminated, truncated, info = step(actions[agent])
            returns[agent] += float(reward)
            if learns:
                rewards[agent] = reward
            if masked or "action_mask" in info:
                masked = True
                actors.read_mask(agent, info)
            if terminated or truncated or tick == length:
                status[agent] = TERMINATED if terminated else TRUNCATED
                ticks[agent], ended = tick, True
        if ended:
            playing = [each for each in playing if DONE < status[each[0]] < TRUNCATED]
        if not playing:
            break
    actors.act()  # learners learn from their last step
    return checked(Results(np.array(returns), ticks))


def play_vector(environments: Any, actors: Actors, keys: Array, length: int) -> Results:
    """All agents in one of Gymnasium's vector environments, which the first key seeds."""
    actors.begin(keys)
    observations, status = actors.observations, actors.status
    returns, ticks = np.zeros(len(keys)), np.full(len(keys), length)
    playing = np.ones(len(keys), bool)
    seen, info = environments.reset(seed=seed_of(int(keys[0])))
    for tick in range(1, length + 1):
        check()
        observations[:] = seen.reshape(len(keys), -1)
        if "action_mask" in info:
            actors.read_mask(slice(None), info)
        seen, rewards, terminated, truncated, info = environments.step(actors.act())
        actors.rewards[:] = rewards
        np.add(returns, rewards, out=returns, where=playing)
        ended = (terminated | truncated) & playing
        if ended.any():
            status[ended], ticks[ended] = DONE, tick
            playing &= ~ended
            if not playing.any():
                break
    return checked(Results(returns, ticks))


def play_episode(
    environment: Environment, act: Callable[[Array, Info], Action], key: int, length: int
) -> Results:
    """One episode of a policy that is written in Python."""
    observation, info = environment.reset(key)
    total, tick, ended = 0.0, 0, False
    while not ended and tick < length:
        if tick % 256 == 0:
            check()
        give_way()
        observation, reward, terminated, truncated, info = environment.step(act(observation, info))
        total += float(reward)
        tick += 1
        ended = terminated or truncated
    return checked(Results(np.array([total]), np.array([tick])))


def seed_of(key: int) -> int:
    """For an outside library. Some take no more than 32 bits."""
    return key % 2**32


def checked(results: Results) -> Results:
    if not np.abs(results.returns).max(initial=0) < 1e100:
        raise BadStep("a reward is not a finite number")
    return results
