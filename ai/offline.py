"""Offline Q-learning from other agents' stored experience, as Tucker proposes for newborns."""

import numpy as np

from ai.backpropagation import backpropagate
from ai.compiled import Array, kernel
from ai.graph import NOW, forward
from ai.q_learning import Learners, best_value
from ai.rng import randint


def check_experience(experience: Array, like: Array) -> None:
    """For rows from a file, since the kernel checks no bounds."""
    fits = experience.shape[1:] == like.shape[1:] and experience.dtype == like.dtype
    if not (fits and np.abs(experience).max(initial=0) < 100):
        raise ValueError("its stored experience is not sensors, actions and rewards")


@kernel
def train_offline(learner: Learners, experience: Array, steps: int, key: int) -> None:
    """The first agent learns from so many rows of `Learners.experience`, from a random one on.

    Its rate stays at alpha, since rewards for others' actions say nothing of how well it does.
    """
    if not len(experience):
        return
    graphs, sensors = learner.graphs, learner.senses.shape[2]
    first = randint(key, 0, len(experience))
    for step in range(first, first + steps):
        row = experience[step % len(experience)]
        action, reward, after = int(row[sensors]), row[sensors + 1], row[sensors + 2 :]
        ahead = best_value(graphs, 0, after, learner.totals)
        target = (1 - learner.gamma) * reward + learner.gamma * ahead
        forward(graphs, 0, row, NOW)
        backpropagate(graphs, 0, action, target, learner.alpha, learner.error_discount)
