"""An exported network. `python_file.py` copies this code, with its own text and tables."""

import json
from typing import Any

import numpy as np

SENSORS = "paper"
TABLES = json.loads("{}")


def _numbers(values: Any) -> Any:
    return np.array(values, np.float32)


_READ = np.array(TABLES["sensors"])  # [view, input]: the sensor that it reads
_GAINS, _OFFSETS = _numbers(TABLES["gains"]), _numbers(TABLES["offsets"])
_VOTES, _BASE_VOTES = _numbers(TABLES["votes"]), _numbers(TABLES["base_votes"])
_LAYERS = [
    (first, _numbers(weights), _numbers(biases), activation)
    for first, weights, biases, activation in TABLES["layers"]
]
_ACTIONS = np.array(TABLES["actions"], TABLES["dtype"])  # by choice; or the two bounds
_memory = np.zeros((len(_READ), TABLES["memory"]), np.float32)  # only a recurrent network has one


def reset() -> None:
    """Call it before each episode."""
    _memory[:] = 0


def act(observation: Any, info: Any = None) -> Any:
    """The action with the highest total. A tie goes to the first."""
    summed = totals(observation, info)
    if TABLES["is_continuous"]:
        lows, highs = _ACTIONS
        levels = (summed / len(_READ)).reshape(lows.shape)
        action = (lows + highs) / 2 + levels * (highs - lows) / 2
        return action.clip(lows, highs).astype(_ACTIONS.dtype)
    action = _ACTIONS[np.argmax(summed)]
    return action.copy() if action.ndim else action.item()


def totals(observation: Any, info: Any = None) -> Any:
    """The votes of all views for each action."""
    info = info or {}
    sensors = _flat(observation, info)
    signals = np.hstack([sensors[_READ] * _GAINS + _OFFSETS, _memory])
    for first, weights, biases, activation in _LAYERS:
        units = _fire(signals[:, first : first + len(weights)] @ weights + biases, *activation)
        signals = np.hstack([signals, units])
    start = _READ.shape[1] + _memory.shape[1]
    _memory[:] = signals[:, start : start + _memory.shape[1]]

    ballots = (units[:, None] @ _VOTES)[:, 0] + _BASE_VOTES
    ballots[:, np.flatnonzero(sensors[TABLES["barring"]])] = -np.inf
    if TABLES["has_mask"] and info.get("action_mask") is not None:
        ballots[:, np.equal(info["action_mask"], 0)] = -np.inf
    if TABLES["is_counted"]:
        ballots = ballots == ballots.max(axis=1, keepdims=True)
    return ballots.sum(axis=0)


def _flat(observation: Any, info: Any) -> Any:
    """A part that has choices becomes a 1 among zeros for each of its numbers."""
    parts = []
    for path, choices in TABLES["parts"]:
        part = observation
        for key in path:
            part = part[key]
        if choices:
            pairs = zip(np.ravel(part), choices, strict=True)
            parts += [np.arange(start, start + count) == value for value, (start, count) in pairs]
        else:
            parts.append(np.ravel(part))
    if TABLES["senses_reward"]:
        parts.append([info.get("reward", 0)])
    sensors = np.concatenate(parts).astype(np.float32)
    if len(sensors) != _READ.shape[1]:
        raise ValueError(f"this network reads {_READ.shape[1]} numbers, not {len(sensors)}")
    return sensors


def _fire(sums: Any, low: float, high: float, curve: Any, steps: int, rounding: float) -> Any:
    x = sums.clip(low, high)
    if curve:  # the logistic function, in the form with which the network was trained
        even, odd = curve[0] * x * x + curve[2], curve[1] * x
        rise, fall = even + odd, even - odd
        for _ in range(3):
            rise, fall = rise * rise, fall * fall
        x = rise / (rise + fall)
    return np.floor(x * steps + rounding) / steps if steps else x
