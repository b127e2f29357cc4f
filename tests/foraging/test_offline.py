import numpy as np
import pytest

from ai.brains import Graph
from ai.graph import learned_graph
from ai.offline import train_offline
from ai.q_learning import make_learners
from ai.settings import QSettings, Voting
from game.worlds.foraging.replay import ACTION, REWARD
from game.worlds.foraging.robots import SYMMETRY
from game.worlds.foraging.settings import RobotRules
from game.worlds.foraging.simulation import Simulation

RULES = RobotRules(ticks=200, changes=(90,), layout=(50, 50, 0, 60, 65, 1, 35, 40, 2))
LINKS = tuple((source, 13 + action, 0.0) for source in range(13) for action in range(4))
LEARNER = Graph(12, 0, 4, LINKS, q=QSettings(gamma=0.4))


@pytest.mark.parametrize("vote", ["none", "cvb"])
def test_an_offline_step_teaches_what_the_live_step_taught(vote):
    simulation = Simulation(RULES, Voting(vote), [LEARNER], records=True)
    simulation.begin(3)
    simulation.live_to(RULES.length)
    learner = make_learners([LEARNER], SYMMETRY, False).voting_by(Voting(vote))
    for row in simulation.experience():
        train_offline(learner, row[None], 1, 0)
    live = simulation.learned(0).weights
    assert np.abs(live).max() > 0.1
    assert learned_graph(learner.graphs, 0, LEARNER).weights == pytest.approx(live, abs=1e-5)


def test_experience_has_each_life_since_its_birth():
    simulation = Simulation(RULES, Voting("none"), [LEARNER] * 3, records=True)
    simulation.begin(3)
    simulation.live_to(150)
    simulation.adopt(1, LEARNER)
    simulation.live_to(200)
    simulation.adopt(2, LEARNER)
    ticks = np.vstack([simulation.trace[0, 1:200], simulation.trace[1, 151:200]])
    actions, rewards = simulation.experience()[:, 13:15].T
    assert actions.tolist() == ticks[:, ACTION].tolist()
    assert (4 * rewards - 2).tolist() == ticks[:, REWARD].tolist()
