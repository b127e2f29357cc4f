"""Reading what earlier formats stored. Each function leaves present data as it is."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

if TYPE_CHECKING:
    from ai.compiled import Array

_PAPER_INPUTS, _WIDE_INPUTS = 39, 188


def upgraded_agent(fields: Mapping[str, Any]) -> Mapping[str, Any]:
    """In format 1, a network's flags and size told its activation and its sensors."""
    if not isinstance(fields.get("network"), dict):
        return fields
    network = dict(fields["network"])
    if network.pop("rectified", False) is True:
        network["activation"] = "rectified"
    if network.pop("appraises", False) is True:
        network["sensors"] = "memory"
    if network.get("kind") == "layered" and network.get("inputs") == _WIDE_INPUTS:
        network.setdefault("sensors", "wide")
    return {**fields, "network": network}


def upgraded_progress(fields: dict[str, Any], length: int) -> dict[str, Any]:
    """`length` is a game's. Format 1 counted games alone."""
    if "training_ticks" in fields:
        return fields
    for purpose in ("training", "scoring"):
        games = fields.get(f"{purpose}_games")
        fields[f"{purpose}_ticks"] = games * length if isinstance(games, int) else None
    is_gradient = (fields.get("world"), fields.get("method")) == ("legion", "best")
    if is_gradient and isinstance(fields.get("champion"), dict):
        # It was validated on 10 games, and must play all those that its rivals will.
        fields["champion"]["validation_score"] = None
    return fields


def upgraded_state(state: "dict[str, Array]", rules: Any) -> "dict[str, Array]":
    """Format 1 had a trainer for each pair of a world and a method, and each had its own arrays."""
    import numpy as np

    if "returns" in state:
        return state
    if "pool" in state:
        returns = 0.0 - state.pop("pillage")
    elif "scores" in state:
        played, replaced = state.pop("counts")
        returns = 0.0 - np.rint(state.pop("scores")[:played] * rules.most_pillage / 100)
        state["replaced"] = np.array([replaced])
    else:
        if "pillage" in state:
            short = replace(rules, turns=min(rules.turns, 100))
            state["rollout_scores"] = short.score(state.pop("pillage"))
        if "certainty" in state:
            state = _without_adam(state)
        elif "adam" in state and "trace" in state:
            state.setdefault("origin", np.zeros(1))
        return state
    ticks = np.full(len(returns), rules.length)
    return state | {"returns": returns, "ticks": ticks, "bred": state.get("replaced", np.zeros(1))}


def _without_adam(state: "dict[str, Array]") -> "dict[str, Array]":
    """Legion's `best` had a critic on its hidden units, whose weights followed the network's."""
    weights, average = state["adam"][:2]
    inputs = _WIDE_INPUTS if (len(weights) - 10) % (_WIDE_INPUTS + 9) == 0 else _PAPER_INPUTS
    hidden = (len(weights) - 10) // (inputs + 9)
    size = len(weights) - hidden - 3
    return {
        "weights": weights[:size],
        "average": average[:size],
        "steps": state["adam_steps"] + 100 * state["attempt"],  # it may have started over
        "rollout_scores": state["rollout_scores"],
    }
