"""The library's objects behave in ordinary Python: copied, pickled, or given the wrong thing."""

import copy
import itertools
import pickle
import random
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

from ai.adam import Adam
from ai.brains import Graph, Layered
from ai.esp import Esp
from ai.graph import Net
from ai.rtneat import RtNeat
from ai.settings import EspSettings, NeatSettings, QSettings, Voting
from game import api
from game.worlds.legion.settings import Rules
from tests.makers import ROOT

SUM = Graph(2, 0, 1, ((1, 3, 1.0), (2, 3, 1.0)))
each_way = pytest.mark.parametrize(
    "duplicate", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))]
)


def first_weight(brain):
    return brain.links[0][2]


def search(evolution, count):
    return list(itertools.islice(evolution.search(first_weight), count))


@each_way
def test_copies_work_as_their_originals(duplicate):
    net = Net(SUM)
    assert duplicate(net)([1, 2]) == net([1, 2]) != net([0, 0])
    totals = api.bag(np.cumsum, [[0, 1], [1, 0]], [[0, 1], [1, 0]])
    assert duplicate(totals)([1, 2]).tolist() == [4, 5]
    adam = duplicate(Adam(np.zeros(1)))
    adam.step(np.ones((1, 1), np.float32), np.ones(1))
    assert adam.weights[0] > 0
    evolution = RtNeat(NeatSettings(add_node=0.5), SUM, 1)
    search(evolution, 30)
    assert search(duplicate(evolution), 30) == search(evolution, 30)


@pytest.mark.parametrize("stop", [7, 20, 33])
def test_a_search_resumes_exactly(stop):
    whole, first, second = (RtNeat(NeatSettings(), SUM, 1) for _ in range(3))
    begun = search(first, stop)
    second.restore(first.state())
    assert begun + search(second, 60 - stop) == search(whole, 60)


def test_another_thread_that_draws_random_numbers_changes_no_birth():
    def draw():
        while not done.is_set():
            random.random()

    quiet, done = search(RtNeat(NeatSettings(), SUM, 1), 400), threading.Event()
    thread = threading.Thread(target=draw)
    thread.start()
    try:
        assert search(RtNeat(NeatSettings(), SUM, 1), 400) == quiet
    finally:
        done.set()
        thread.join()


@pytest.mark.parametrize(
    ("mistake", "named"),
    [
        (lambda: Net(SUM)([1]), "takes 2 inputs"),
        (lambda: Net(Graph(1, 0, 1, q=QSettings())), "cannot learn"),
        (lambda: Graph(0, 0, 1), "inputs cannot be 0"),
        (lambda: Graph(1, 0, 1, ((1, 2, 0.5), (1, 2, 0.5))), "same nodes"),
        (lambda: Layered(1, 0, 1, (0.0,)), "hidden cannot be 0"),
        (lambda: NeatSettings(add_node=7), "add_node cannot be 7"),
        (lambda: Voting("cbv"), "vote cannot be"),
        (lambda: Rules(radius=2.5), "radius cannot be"),
        (lambda: Esp(EspSettings(population=5), [3], 1).tell(np.zeros(99)), "one finite cost"),
        (lambda: Esp(EspSettings(population=5), [3], 1).networks(0, 99), "has 15 networks"),
        (lambda: next(RtNeat(NeatSettings(), SUM, 1).search(lambda _: np.nan)), "finite"),
    ],
)
def test_a_mistake_raises_an_error_that_names_it(mistake, named):
    with pytest.raises(ValueError, match=named):
        mistake()


def test_settings_take_numpys_numbers():
    assert NeatSettings(np.int64(30), add_node=np.float32(0.5)) == NeatSettings(30, add_node=0.5)


def test_another_package_called_assets_does_not_hide_the_shipped_agents():
    Path("assets").mkdir()
    Path("assets/__init__.py").touch()
    code = (
        f"import sys, assets; sys.path.append({str(ROOT)!r}); import game.api as a; a.load('paper')"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
