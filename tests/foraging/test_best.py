import numpy as np
import pytest

from ai.bandit_memory import DOUBTED, STANDING, UNBEATEN, UNTRIED, forget, make_memories, remember
from ai.bandit_memory import recall as _recall
from ai.compiled import exposed, kernel
from ai.open_es import OpenEs
from ai.settings import StrategySettings
from game.storage.agents import open_agent
from game.training.evaluation import evaluate, game_keys


@kernel
def recall(memories, option, facts):
    _recall(memories, 0, option, range(3), facts)


def recalled(tastes):
    memories, facts = make_memories(1, 3), np.zeros((3, 4))
    exposed(forget)(memories, 0)
    note = exposed(remember)
    for option, reward in tastes:
        note(memories, 0, option, float(reward))
    for option in range(3):
        recall(memories, option, facts[option])
    return facts.T


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (0.01, -7), (500, 3)])
def test_the_memory_ranks_options_and_doubts_them_after_a_surprise_at_any_scale(scale, shift):
    def after(*tastes):
        return recalled([(option, reward * scale + shift) for option, reward in tastes])

    assert after((0, 1))[UNTRIED].tolist() == [0, 1, 1]
    assert not after((0, 1), (1, 0))[UNBEATEN].any()
    known = after((0, 1), (1, -2), (2, 2), (2, 2))
    assert known[STANDING] == pytest.approx([0.75, 0, 1], abs=1e-3)
    assert known[UNBEATEN].tolist() == [0, 0, 1]
    assert after((0, 1), (1, -2), (2, 2), (2, 2), (2, 1), (0, 2))[DOUBTED].tolist() == [0, 1, 0]


def stepped(scores, **settings):
    """The weights after one plain step from 1, 1, 1."""
    search = OpenEs(StrategySettings(population=4, optimiser="sgd", **settings), np.ones(3), 0)
    search.tell(np.array(scores, float))
    return search.ask().mean(axis=0)


def test_standardised_scores_give_the_same_step_at_any_scale():
    large = stepped([1, 0, 3, 2], standardise="on")
    assert stepped([0.01, 0, 0.03, 0.02], standardise="on") == pytest.approx(large)
    assert stepped([0.01, 0, 0.03, 0.02]) != pytest.approx(stepped([1, 0, 3, 2]))


def test_equal_scores_leave_only_the_decay():
    weights = stepped([2] * 4, standardise="on", learning_rate=0.5, weight_decay=0.2)
    assert weights == pytest.approx([0.9] * 3)


def test_noise_is_no_surprise():
    noise = np.random.default_rng(0).normal(0, 0.1, 60)
    steady = [(0, 1 + n) for n in noise[:40]] + [(1, 0)] + [(0, 1 + n) for n in noise[40:]]
    assert not recalled(steady)[DOUBTED, 1]
    assert recalled([*steady, (0, 0)])[DOUBTED, 1]


@pytest.mark.parametrize(
    ("world", "values", "least"),
    [
        ("robots", {}, 1.6),
        ("robots", {"payoffs": "-1,-0.5,1"}, 0),
        ("robots", {"changes": "150,300,550,800"}, 0),
        ("robots", {"noise": 0.5}, 0),
        ("fruit", {"schedule": "fresh"}, 0.95),
        ("fruit", {"schedule": "fresh", "payoffs": "-0.3,0.1,0.6"}, 0),
        ("fruit", {"schedule": "fresh", "table_ticks": 60, "tables": 9}, 0),
        ("fruit", {"schedule": "fresh", "noise": 0.3}, 0),
    ],
)
def test_best_beats_the_papers_method_in_worlds_that_it_never_saw(world, values, least):
    agents = [open_agent(f"{world}:{name}").changed(values) for name in ("best", "rtneat-qwalr")]
    best, paper = (evaluate(agent, game_keys(None, 200)).mean for agent in agents)
    assert best > max(paper, least)
