"""Whether an environment really has the symmetry that it declares.

No environment can be put in a mirrored position from outside. So a model of its steps is fitted to
random play, and then predicts steps that it has not seen: once as they were, and once in each view.
With a true symmetry the views are steps that the environment could have made, and are as easy.
"""

from typing import NamedTuple

import numpy as np

from ai.compiled import Array
from ai.interface import Choices, Interface
from game.worlds.external.probe import Transition

SAMPLE_TICKS = 8000
_EPISODE_TICKS = 100  # many short episodes cover the starting positions evenly
_FEATURES = 200
_TOLERANCE = 3.0  # times the error on the steps as they were
_FLOOR = 0.02  # of a quantity's spread: an error below this means nothing


class SymmetryVerdict(NamedTuple):
    holds: bool
    text: str

    def __bool__(self) -> bool:
        return self.holds

    def __str__(self) -> str:
        return self.text


class _Steps(NamedTuple):
    before: Array
    actions: Array  # one-hot, or continuous
    outcomes: Array  # the change of each observation, then the reward


def episode_ticks(length: int) -> int:
    return min(length, _EPISODE_TICKS)


def judge(interface: Interface, sample: list[Transition]) -> SymmetryVerdict:
    symmetry, steps = interface.symmetry, _steps_of(interface, sample)
    held_out = np.cumsum([step.tick == 1 for step in sample]) % 4 == 0
    known, unseen = (_Steps(*(part[rows] for part in steps)) for rows in (~held_out, held_out))
    model = _Model(known)
    usual = np.maximum(model.errors(unseen), _FLOOR * steps.outcomes.std(axis=0) + 1e-9)
    worst = (0.0, 0)
    for view in range(1, len(symmetry)):
        places, signs = symmetry.sensors[view], symmetry.sensor_signs[view]
        turned = _Steps(
            before=unseen.before[:, places] * signs,
            actions=unseen.actions[:, symmetry.actions[view]] * symmetry.action_signs[view],
            outcomes=unseen.outcomes[:, [*places, -1]] * [*signs, 1],
        )
        ratios = model.errors(turned) / usual
        worst = max(worst, (float(ratios.max()), int(ratios.argmax())))
    ratio, quantity = worst
    if ratio < _TOLERANCE:
        text = (
            f"The symmetry holds in all {len(symmetry)} views, over {len(sample):,} random steps."
        )
        return SymmetryVerdict(True, text)
    what = "the reward" if quantity == len(interface.means) else f"observation {quantity}"
    return SymmetryVerdict(
        False,
        f"The symmetry does not hold: in some view, {what} does not follow the environment's "
        f"rules, and is predicted {ratio:.0f} times as badly as usual. Check the order and the "
        "signs of the observations and the actions, and that episodes start on every side.",
    )


def _steps_of(interface: Interface, sample: list[Transition]) -> _Steps:
    before = np.array([step.observation for step in sample])
    changes = np.array([step.following for step in sample]) - before
    actions = np.array([np.ravel(step.action) for step in sample])
    if isinstance(choices := interface.actions, Choices):
        chosen = np.ravel_multi_index(tuple((actions - choices.starts).T), choices.counts)
        actions = np.eye(choices.outputs)[chosen]
    else:  # a mirror flips an action about the middle of its range
        actions = actions - np.add(choices.lows, choices.highs) / 2
    return _Steps(before, actions, np.column_stack([changes, [step.reward for step in sample]]))


class _Model:
    """Ridge regression on the inputs, and on random features of them."""

    def __init__(self, steps: _Steps) -> None:
        inputs, chance = np.hstack([steps.before, steps.actions]), np.random.default_rng(0)
        self._centre, self._scale = inputs.mean(axis=0), inputs.std(axis=0) + 1e-9
        self._mixing = chance.normal(0, inputs.shape[1] ** -0.5, (inputs.shape[1], _FEATURES))
        self._phases = chance.uniform(0, 2 * np.pi, _FEATURES)
        features = self._features(steps)
        ridge = 1e-4 * len(features) * np.eye(features.shape[1])
        self._weights = np.linalg.solve(features.T @ features + ridge, features.T @ steps.outcomes)

    def errors(self, steps: _Steps) -> Array:
        """By outcome."""
        return np.abs(self._features(steps) @ self._weights - steps.outcomes).mean(axis=0)

    def _features(self, steps: _Steps) -> Array:
        inputs = (np.hstack([steps.before, steps.actions]) - self._centre) / self._scale
        waves = np.cos(inputs @ self._mixing + self._phases)
        return np.hstack([inputs, waves, np.ones((len(inputs), 1))])
