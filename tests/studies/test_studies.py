import csv
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from distributed import LocalCluster
from scipy import stats

from game.cli import main
from game.figures.style import file_of
from game.studies import figures
from game.studies.plan import built_in_studies, open_study
from game.studies.statistics import judge, mean_and_margin
from game.training.folder import read_champions, read_progress
from tests.makers import ROOT

STUDY = """
World = "Fruit"
runs = 3
methods = ["Q"]
[settings]
episodes = 4
table-ticks = 20
[sweep]
alpha = [1e-1, 0.5]
[[arms]]
label = "=<script>alert($x$)</script>"
method = "rtneat"
[[claims]]
better = "q, alpha=0.5"
worse = "=<script>alert($x$)</script>"
"""


@pytest.fixture(autouse=True)
def study_file(private_folders):
    Path("my study.toml").write_bytes(STUDY.replace("\n", "\r\n").encode("utf-8-sig"))


def rows(out):
    with Path(out, "results.csv").open(encoding="utf-8-sig") as file:
        return [row | {"seconds": ""} for row in csv.DictReader(file)]


def test_verdicts_agree_with_scipy_and_flip_with_the_data():
    low, high = [2.9, 3.1, 2.7, 3.3, 3.0], [4.4, 3.6, 5.1, 4.9]
    p = stats.ttest_ind(low, high, equal_var=False, alternative="less").pvalue
    assert judge(low, high, lower_is_better=True) == ("holds", pytest.approx(p))
    assert judge(high, low, lower_is_better=True).word == "fails"
    assert judge(low, high, lower_is_better=False).word == "fails"
    assert judge(low, low[::-1], lower_is_better=True).word == "undecided"
    assert judge([1], high, lower_is_better=True).word == "undecided"
    assert mean_and_margin(low) == "3.000 ± 0.278"


@pytest.mark.parametrize("name", ["bagging", "fruit", "robots", "questions"])
def test_built_in_studies_have_the_papers_size(name):
    study = open_study(name)
    assert (study.runs, any(arm.reduced for arm in study.arms)) == (31, False)
    assert study.config(study.arms[0], 1).budget.steps == (5000 if name == "bagging" else 60)
    assert all(arm.reduced for arm in open_study(name, budget={"generations": 2}).arms)


def test_labels_stay_text_more_runs_can_be_added_and_a_failure_costs_no_other(command):
    command("study", "my study.toml", "--out", "out", "--runs", 2)
    first, page = rows("out"), Path("out/report.html").read_text("utf-8")
    assert [row["label"] for row in first[::2]] == [
        "q, alpha=0.1",
        "q, alpha=0.5",
        "'=<script>alert($x$)</script>",
    ]
    assert "<script" not in page
    assert page.count("<svg") == len(list(Path("out/figures").glob("*.pdf"))) == 7
    assert "alert($x$)" in Path("out/figures/spread.svg").read_text("utf-8")
    assert Path("out/results.csv").read_bytes().startswith(b"\xef\xbb\xbflabel")
    kept = {path: path.stat().st_mtime_ns for path in Path("out/runs").glob("*/*.json")}
    broken = Path("out/runs", open_study("my study.toml").arms[0].slug + "-3")
    broken.mkdir()
    (broken / "checkpoint.npz").write_text("torn")
    assert main(["study", "my study.toml", "--out", "out"]) == 1
    assert [row for row in rows("out") if row["seed"] != "3"] == first
    assert len(rows("out")) == 8
    assert "seed 3" in Path("out/report.html").read_text("utf-8")
    assert kept == {path: path.stat().st_mtime_ns for path in kept}


def test_the_bagging_study_measures_consistency_and_voting_switched(command):
    text = (
        built_in_studies()["bagging"].read_text()
        + "[settings]\npopulation = 4\nturns = 9\nbatch = 1\n"
    )
    Path("small.toml").write_text(text)
    verdicts = command("study", "small.toml", "--out", "out", "--runs", 1, "--generations", 1)[
        "verdicts"
    ]
    *papers, ours = verdicts.values()
    assert set(papers) == {"undecided at reduced budget"}
    assert ours == "undecided at reduced budget, with 8.33 times the training for best"
    changed = {row["label"]: row["changed_moves"] for row in rows("out")}
    assert float(changed["none"]) > 0.5 > float(changed["cvb"]) == float(changed["best"]) == 0
    assert "cvb in training only" in changed


def test_a_killed_study_and_a_cluster_that_loses_a_worker_give_the_same_table(command):
    words = ["study", "my study.toml", "--runs", 4, "--episodes", 30]
    command(*words, "--out", "whole")

    def start(*more):
        return subprocess.Popen([sys.executable, ROOT / "main.py", *map(str, words), *more])

    def wait_for_a_result(program, out):
        while not list(Path(out).glob("runs/*/result.json")) and program.poll() is None:
            time.sleep(0.01)

    with start("--out", "cut") as program:
        wait_for_a_result(program, "cut")
        program.kill()
    time.sleep(0.5)
    command(*words, "--out", "cut")
    assert rows("cut") == rows("whole")
    if sys.platform == "win32":  # under Wine, a LocalCluster of processes never starts
        return
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, dashboard_address=None, host="127.0.0.1"
        ) as cluster,
        start("--out", "far", "--scheduler", cluster.scheduler_address) as program,
    ):
        wait_for_a_result(program, "far")
        os.kill(cluster.workers[0].pid, getattr(signal, "SIGKILL", signal.SIGTERM))
        assert program.wait(200) == 0
    assert rows("far") == rows("whole")


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("runs", "rnus", "did you mean 'runs'"),
        ("alpha = [", "alhpa = [", "did you mean 'alpha'"),
        ('better = "q, alpha=0.5"', 'better = "q, alpha=0.6"', "unknown arm"),
        ("[1e-1, 0.5]", "[0.5, 0.5]", "one label"),
        ("[1e-1, 0.5]", "[7]", "alpha must be"),
    ],
)
def test_a_bad_study_is_refused_by_name(refused, old, new, named):
    Path("bad.toml").write_text(STUDY.replace(old, new))
    assert named in refused("study", "bad.toml", "--out", "out")
    assert not Path("out").exists()


def test_a_study_from_notepad_reads_like_a_clean_one():
    text = """world = "fruit"
        methods = ["q"]
        sweep = { table_ticks = [1000, 20] }
        arms = [{ method = "best", same_work_as = "q, table_ticks=20" }]
        claims = [{ better = "q, table_ticks=20", worse = "q, table_ticks=1000" }]"""
    typed = text.replace("_work_", "-work-").replace("table_", "Table-").replace("[1000", "[1_000")
    typed = typed.replace('as = "q, Table-', 'as = "q, table_').replace('"q"', '"Q"')
    Path("é tude").mkdir()
    Path("own.toml").write_text(text)
    Path("é tude/own.toml").write_bytes(typed.replace("\n", "\r\n").encode("utf-8-sig"))
    assert open_study("é tude/own.toml") == open_study("own.toml")


@pytest.mark.parametrize("scores", [[2.5, 90.0], [3.1, 3.4]])
def test_a_log_axis_has_plain_numbers(scores):
    curve = figures.lines({"a": figures.Curves([0, 1], np.array([scores]))}, "games", "score", True)
    for figure in (curve, figures.box_plot({"a": scores}, "score", True)):
        svg = file_of(figure, "svg").decode()
        assert "$" not in svg
        assert (">20<" if scores[1] > 20 else ">3.2<") in svg


def test_a_folder_of_other_runs_or_files_is_left_alone(command, refused):
    command("study", "my study.toml", "--out", "out", "--runs", 1)
    assert "other settings" in refused("study", "my study.toml", "--out", "out", "--episodes", 9)
    assert "other files" in refused("study", "my study.toml", "--out", ".")


def test_the_report_shows_the_median_run_with_its_new_champions_and_one_episode(command, tmp_path):
    (tmp_path / "own.toml").write_text('world = "robots"\nmethods = ["rtneat-qwalr"]\nruns = 3')
    with mock.patch("game.studies.figures.median_runs", wraps=figures.median_runs) as drawn:
        command("study", "own.toml", "--out", "out", "--episodes", 12, "--workers", 1)
    folders = [path.parent for path in (tmp_path / "out").rglob("checkpoint.npz")]
    median = sorted(folders, key=lambda folder: read_progress(folder).champion.test_score)[1]
    ((scores, gains),) = drawn.call_args.args[0].values()
    assert scores == [row.test_score for row in read_progress(median).history]
    assert gains == [step for step in read_champions(median).steps if step > 1]
    assert "in one test episode" in (tmp_path / "out/report.html").read_text("utf-8")


def test_arms_may_play_in_different_worlds_and_claims_may_be_about_cost(command, refused):
    arms = [("few", "fruit", 2), ("many", "fruit", 9), ("far", "robots", 1)]
    text = "runs = 3\nfirst_seed = 7\n" + "".join(
        f'[[arms]]\nlabel = "{label}"\nworld = "{world}"\nmethod = "rtneat"\n'
        f"settings = {{ episodes = {count}, target = 9 }}\n"
        for label, world, count in arms
    )
    claim = '[[claims]]\nbetter = "few"\nworse = "many"\nmeasure = "games"\n'
    Path("own.toml").write_text(text + claim)
    verdicts = command("study", "own.toml", "--out", "out")["verdicts"]
    assert verdicts == {
        "few beats many in games.": "holds, though 6 of the runs ended short of their target"
    }
    assert {(row["seed"], row["world"], row["reached_target"]) for row in rows("out")} == {
        (seed, world, "False") for seed in "789" for world in ("fruit", "robots")
    }
    assert "Robots: Scores" in Path("out/report.html").read_text("utf-8")
    Path("own.toml").write_text(text + claim.replace("many", "far"))
    assert "another world" in refused("study", "own.toml", "--out", "other")
    assert len(open_study("classic").worlds) == 4


def test_swept_arms_match_the_work_of_their_own_kind():
    text = 'world = "fruit"\nmethods = ["q"]\nsweep = { noise = [0, 1] }\n'
    Path("own.toml").write_text(text + 'arms = [{ method = "best", same_work_as = "q" }]')
    matched = [arm.same_work_as for arm in open_study("own.toml").arms[2:]]
    assert matched == ["q, noise=0", "q, noise=1"]
