import csv
import multiprocessing
import os
import sys
from pathlib import Path

import pytest
from distributed import LocalCluster

from game.processes import Processes
from game.refusal import Refusal
from game.studies import cluster
from game.studies.plan import open_study

FRUIT = 'world = "fruit"\nruns = 2\n'


def column(name):
    with Path("out/results.csv").open(encoding="utf-8-sig") as file:
        return {row["label"]: row[name] for row in csv.DictReader(file)}


def study(text):
    Path("s.toml").write_text(text)
    return "study", "s.toml", "--out", "out"


def test_equal_work_is_equally_many_training_turns(command):
    text = """world = "legion"
        runs = 2
        settings = { turns = 150, radius = 3, hidden = 4 }
        arms = [
            { method = "esp", same_work_as = "best", settings = { population = 10, trials = 1 } },
            { method = "best", settings = { rounds = 2, batch = 3 } },
        ]
        claims = [{ better = "best", worse = "esp" }]"""
    (verdict,) = command(*study(text))["verdicts"].values()
    assert column("training_ticks") == {"esp": "60000", "best": str(2 * 100 * 3 * 100)}
    assert verdict in ("holds", "fails", "undecided")


def test_work_is_matched_to_a_budget_of_games(command):
    arms = """arms = [
        { method = "rtneat", settings = { games = 200 } }, { method = "q", same_work_as = "rtneat" }
    ]"""
    command(*study(FRUIT + arms))
    assert len(set(column("training_ticks").values())) == 1


def test_an_arm_that_a_flag_cuts_says_so():
    arms = {
        arm.label + arm.note: arm.reduced for arm in open_study("robots", 1, {"episodes": 60}).arms
    }
    assert [label for label in arms if arms[label]] == [
        "rtneat, reward sensor, 300 episodes (cut to 60 episodes)",
        "rtneat-qwalr, 300 episodes (cut to 60 episodes)",
    ]


def test_a_sweep_leaves_an_arms_own_setting():
    text = """methods = ["q"]
        sweep = { epsilon = [0.02, 0.1] }
        arms = [{ label = "greedy", method = "q", settings = { epsilon = 0.0 } }]"""
    study(FRUIT + text)
    epsilons = {arm.label: arm.settings["epsilon"] for arm in open_study("s.toml").arms}
    assert epsilons == {"q, epsilon=0.02": 0.02, "q, epsilon=0.1": 0.1, "greedy": 0}


def test_a_claim_across_rules_says_so(command):
    text = """methods = ["q"]
        settings = { episodes = 1 }
        arms = [{ label = "noisy", method = "q", settings = { noise = 1 } }]
        claims = [{ better = "q", worse = "noisy" }]"""
    (verdict,) = command(*study(FRUIT + text))["verdicts"].values()
    assert verdict.endswith("under different rules")


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('arms = [{method = "qwalr", same_work_as = "q", settings = {games = 3}}]', "keep one"),
        ('arms = [{method = "qwalr", same_work_as = "qwalr"}]', "a budget of its own"),
        ("settings = {alpha = 0.1}\nsweep = {alpha = [0.2]}", "both sets and sweeps"),
        ('settings = {symmetry = "mirror"}', "affects none"),
    ],
)
def test_settings_that_would_be_dropped_are_refused(refused, text, named):
    assert named in refused(*study(f'{FRUIT}methods = ["q"]\n{text}'))


def test_a_process_that_dies_costs_only_its_own_job():
    with Processes(2, attempts=2) as pool:
        doomed, *others = [pool.submit(os._exit, 1), *(pool.submit(abs, -n) for n in range(5))]
        assert [future.result() for future in others] == [0, 1, 2, 3, 4]
        with pytest.raises(Refusal, match="died"):
            doomed.result()
    assert not multiprocessing.active_children()


@pytest.mark.skipif(sys.platform == "win32", reason="under Wine, a LocalCluster never starts")
@pytest.mark.parametrize(("workers", "named"), [(0, "has no workers"), (1, "install 9.9 there")])
def test_a_cluster_that_cannot_do_the_work_is_refused(refused, monkeypatch, workers, named):
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(cluster, "__version__", "9.9")
    words = study(FRUIT + 'methods = ["q"]')
    with LocalCluster(
        n_workers=workers, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None
    ) as dask:
        assert named in refused(*words, "--scheduler", dask.scheduler_address)
