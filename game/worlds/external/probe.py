"""Getting to know an outside environment, by playing it at random with fixed seeds."""

import functools
import inspect
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces

from ai import groups
from ai.compiled import Array
from ai.episodes import seed_of
from ai.interface import Choices, Interface, Ranges
from ai.symmetry import Symmetry
from ai.task import Action, Info
from game.refusal import Refusal
from game.worlds.external.environment import GymEnvironment, actions_of, check_observations
from game.worlds.external.records import MAX_TICKS, Rules
from game.worlds.external.sources import Registered, Source
from game.worlds.user_code import blamed_on

_SAMPLE_TICKS = 600  # from which the scaling is measured
_REPEAT_TICKS = 40
_LIMIT_SEARCH_TICKS = 10_000
_CLASSIC_MIRRORS = {  # by the environment's class: its observation, and its actions
    "gymnasium.envs.classic_control.cartpole.CartPoleEnv": ("flipped:4", "ring"),
    "gymnasium.envs.classic_control.acrobot.AcrobotEnv": ("fixed flipped fixed flipped:3", "row:3"),
    "gymnasium.envs.classic_control.pendulum.PendulumEnv": ("fixed flipped:2", "flipped"),
}


class Findings(NamedTuple):
    interface: Interface
    length: int  # its own time limit, if it has one
    observation_space: Any
    seeds_globals: bool  # whether it draws from the global generators, and so must play alone
    vectorised: bool
    frames_a_second: float
    draws: bool  # whether it renders as rgb_array


class Transition(NamedTuple):
    observation: Array
    action: Action
    reward: float
    following: Array
    terminated: bool
    truncated: bool
    tick: int


@functools.lru_cache(maxsize=32)
def probe(name: str, source: Source) -> Findings:
    with blamed_on(name):
        env = source.make()
        _check_is_environment(name, env)
        actions = actions_of(name, env.action_space)
        check_observations(name, env.observation_space)
        _check_steps(name, env, actions)
        seeds_globals = _needs_global_seeds(name, source, env, actions)
        environment = GymEnvironment(env, seeds_globals=seeds_globals)
        length = _length_of(source, environment, actions)
        sample = random_transitions(environment, actions, _SAMPLE_TICKS, length)
        interface = _interface_of(name, env, actions, sample)
        metadata = getattr(env, "metadata", {})
        rate = min(max(float(metadata.get("render_fps") or 30), 1), 1000)
        draws = "rgb_array" in (
            *metadata.get("render_modes", ()),
            getattr(env, "render_mode", None),
        )
        environment.close()
    has_vector = isinstance(source, Registered) and source.spec.vector_entry_point is not None
    vectorised = has_vector and interface.observed == "array"
    return Findings(
        interface, length, env.observation_space, seeds_globals, vectorised, rate, draws
    )


def random_action(actions: Choices | Ranges, info: Info, chance: np.random.Generator) -> Action:
    if isinstance(actions, Ranges):
        values = chance.uniform(actions.lows, actions.highs)
        return values.astype(actions.dtype).reshape(actions.shape)
    allowed = np.flatnonzero(info.get("action_mask", ()))
    if not len(allowed):
        return actions.action(int(chance.integers(actions.outputs)))
    return actions.action(int(allowed[chance.integers(len(allowed))]))


def random_transitions(
    environment: GymEnvironment, actions: Choices | Ranges, count: int, length: int
) -> list[Transition]:
    stream = _random_play(environment, actions, length)
    return [next(stream) for _ in range(count)]


def _random_play(
    environment: GymEnvironment, actions: Choices | Ranges, length: int, first_key: int = 0
) -> Iterator[Transition]:
    for key in range(first_key, 2**31):
        chance = np.random.default_rng([seed_of(key), 1])
        observation, info = environment.reset(key)
        for tick in range(1, length + 1):
            seen, action = np.array(observation, float), random_action(actions, info, chance)
            observation, reward, terminated, truncated, info = environment.step(action)
            following = np.array(observation, float)
            yield Transition(seen, action, float(reward), following, terminated, truncated, tick)
            if terminated or truncated:
                break


def _check_is_environment(name: str, env: Any) -> None:
    for part in ("observation_space", "action_space", "reset", "step"):
        if not hasattr(env, part):
            raise Refusal(f"{name} is no Gymnasium environment: it has no {part}")
    if hasattr(env, "num_envs") or not isinstance(env.observation_space, spaces.Space):
        raise Refusal(f"{name} must be a single Gymnasium environment, for one agent")


def _check_steps(name: str, env: Any, actions: Choices | Ranges) -> None:
    """Many tutorials teach the older Gym interface, whose mistakes Python would explain badly."""
    try:
        inspect.signature(env.reset).bind(seed=0)
    except TypeError as error:
        raise Refusal(f"{name} must have reset(self, *, seed=None, options=None)") from error
    start = env.reset(seed=0)
    if not _ends_with_info(start, 2):
        raise Refusal(f"the reset of {name} must return the observation and a dict, such as {{}}")
    step = env.step(random_action(actions, start[1], np.random.default_rng(0)))
    if not _ends_with_info(step, 5):
        raise Refusal(
            f"the step of {name} must return five values: "
            "the observation, the reward, terminated, truncated and a dict"
        )


def _ends_with_info(values: Any, count: int) -> bool:
    return (
        isinstance(values, tuple | list)
        and len(values) == count
        and isinstance(values[-1], Mapping)
    )


def _needs_global_seeds(name: str, source: Source, env: Any, actions: Choices | Ranges) -> bool:
    """A seed must fix an episode, or no run could be repeated or resumed."""

    def repeats(seeds_globals: bool) -> bool:
        one, other = (GymEnvironment(e, seeds_globals=seeds_globals) for e in (env, twin))
        alone = random_transitions(one, actions, _REPEAT_TICKS, _REPEAT_TICKS)
        again, disturber = (_random_play(each, actions, _REPEAT_TICKS) for each in (one, other))
        for first in alone:
            if not seeds_globals:
                next(disturber)
            second = next(again)
            same = np.array_equal(first.following, second.following, equal_nan=True)
            if not (same and np.array_equal(first.reward, second.reward, equal_nan=True)):
                return False
        return True

    twin = source.make()
    for seeds_globals in (False, True):
        if repeats(seeds_globals):
            GymEnvironment(twin).close()
            return seeds_globals
    raise Refusal(
        f"{name} plays differently with the same seed; in its reset, call "
        "super().reset(seed=seed), and draw all chance from self.np_random"
    )


def _length_of(source: Source, environment: GymEnvironment, actions: Choices | Ranges) -> int:
    spec = source.spec if isinstance(source, Registered) else getattr(environment.env, "spec", None)
    if spec and spec.max_episode_steps:
        return min(spec.max_episode_steps, MAX_TICKS)
    longest = 0
    for _, step in zip(
        range(_LIMIT_SEARCH_TICKS), _random_play(environment, actions, MAX_TICKS), strict=False
    ):
        if step.truncated or step.terminated:
            longest = max(longest, step.tick)
        if step.truncated:
            break
    return max(longest, Rules().ticks)


def _interface_of(
    name: str, env: Any, actions: Choices | Ranges, sample: list[Transition]
) -> Interface:
    space = env.observation_space
    flat: Any = spaces.flatten_space(space)
    for shape in {step.following.shape for step in sample} - {flat.shape}:
        raise Refusal(f"{name} gives an observation of shape {shape}, but declares {flat.shape}")
    seen = np.array([step.following for step in sample])
    rewards = [0.0, *(step.reward for step in sample)]
    if not (np.abs(seen).max() < 1e30 and np.abs(rewards).max() < 1e30):
        raise Refusal(f"{name} gives an observation or a reward that is not a finite number")
    means, spreads = _scaling(seen, flat.low.astype(float), flat.high.astype(float))
    symmetry = _symmetry_of(env)
    observed = {spaces.Box: "array", spaces.Discrete: "number"}.get(type(space), "nested")
    try:
        return Interface(
            means=tuple(means.tolist()),
            spreads=tuple(spreads.tolist()),
            actions=actions,
            rewards=(min(rewards), max(rewards)) if any(rewards) else (0.0, 1.0),
            observed=observed,  # type: ignore[arg-type]
            first_observation=int(space.start) if observed == "number" else 0,
            views=symmetry.tables if symmetry and len(symmetry) > 1 else None,
        )
    except ValueError as error:
        raise Refusal(f"{name} has a wrong symmetry: {error}") from error


def _scaling(seen: Array, lows: Array, highs: Array) -> tuple[Array, Array]:
    """Random play stays near the start, so a spread is at least a fiftieth of a modest range."""
    means, spreads = seen.mean(axis=0), seen.std(axis=0)
    with np.errstate(over="ignore"):
        ranges = highs - lows
    modest = (ranges < 1000 * spreads) | ((spreads == 0) & (ranges < 1e6))
    spreads = np.maximum(spreads, np.where(modest, ranges / 50, 0))
    is_switch = (lows == 0) & (highs == 1) & np.isin(seen, (0, 1)).all(axis=0)
    means[is_switch] = 0
    spreads[is_switch | (spreads < 1e-20)] = 1
    # Rounded, so that no library's last digit can change a run.
    return means.astype(np.float32).astype(float), spreads.astype(np.float32).astype(float)


def _symmetry_of(env: Any) -> Symmetry | None:
    """Its `symmetry` attribute. A wrapper may change the spaces, so it must declare its own."""
    from gymnasium.wrappers import OrderEnforcing, PassiveEnvChecker, TimeLimit

    while not hasattr(env, "symmetry") and isinstance(
        env, TimeLimit | OrderEnforcing | PassiveEnvChecker
    ):
        env = env.env
    if (own := getattr(env, "symmetry", None)) is not None:
        if not isinstance(own, Symmetry):
            raise Refusal("an environment's symmetry must be an api.Symmetry, as api.mirror makes")
        return own
    parts = _CLASSIC_MIRRORS.get(f"{type(env).__module__}.{type(env).__name__}")
    return groups.mirror(*parts) if parts else None
