import csv
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from distributed import LocalCluster

from game import api
from game.storage.records import open_file
from game.studies.statistics import mean_and_margin
from game.tournaments.entrants import read_entrants
from tests.makers import ROOT

STAY = "def act(observation, info):\n    return 6\n"
FAULTS = {  # the second line of each, and what is said of it
    "raises": ("1 / 0", "ZeroDivisionError"),
    "hangs": ("while True: pass", "more than its 1 seconds"),
    "hangs_in_c": ("sum(range(10**15))", "more than its 1 seconds"),
    "prints": ("print('hello')", "it printed"),
    "exits": ("raise SystemExit(0)", "tried to exit"),
    "leaves": ("__import__('os')._exit(0)", "tried to exit"),
    "asks": ("input()", "EOFError"),
    "is_wrong": ("return 'north'", "whole number from 0 to 6"),
    "is_no_python": ("retrun 6", "SyntaxError"),
}
MARKUP = "=$a$ é&" if sys.platform == "win32" else "=$a$ é<script>"


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, "utf-8")
    return name


def results(out="out"):
    with Path(out, "results.csv").open(encoding="utf-8-sig") as file:
        return {row["agent"]: row for row in csv.DictReader(file)}


def test_each_fault_costs_only_its_own_games_and_is_named_with_its_line(command):
    for name, (line, _) in FAULTS.items():
        write(f"class/{name}.py", f"def act(observation, info):\n    {line}\n    return 6\n")
    write("class/random.py", STAY)  # which must not stand in for Python's own
    limit = "--seconds", 1
    command("tournament", "class", "idle", "--out", "out", "--games", 5, "--turns", 6, *limit)
    table = results()
    for name, (_, reason) in FAULTS.items():
        row = table[f"{name}.py"]
        assert (float(row["score"]), row["forfeited"], row["rank"]) == (100, "5", "3")
        assert reason in row["problem"]
        assert f"{name}.py, line 2: " in row["problem"]
    assert table["random.py"] | {"agent": "idle"} == table["idle"]
    assert (table["idle"]["rank"], table["idle"]["problem"]) == ("1", "")


def test_a_file_that_eats_memory_is_stopped(command):
    eats = write("eats.py", STAY.replace("return 6", "[b'x' * 10**7 for _ in range(500)]"))
    limits = "--seconds", 120, "--megabytes", 200
    command("tournament", eats, "idle", "--out", "out", "--games", 3, "--turns", 6, *limits)
    row = results()[eats]
    assert (row["forfeited"], row["rank"]) == ("3", "2")
    assert "more than its 200 MB of memory" in row["problem"]
    assert "line 2" in row["problem"] or sys.platform != "linux"


def test_scores_are_those_of_evaluate_with_paired_gaps_and_replays(command):
    starter = shutil.copy(ROOT / "docs/examples/legion_starter.py", f"{MARKUP}.py")
    sometimes = write("some.py", STAY.replace("return 6", "return 6 / (info['game'] % 2) and 6"))
    words = "--games", 6, "--seed", 4, "--turns", 20
    ranking = command("tournament", sometimes, starter, "paper", "--out", "out", *words)["ranking"]
    mine, paper = (api.evaluate(name, 6, 4, turns=20) for name in (starter, "paper"))
    assert [row["score"] for row in ranking[:2]] == pytest.approx([paper.mean, mine.mean])
    assert 0 < int(results()["some.py"]["forfeited"]) < 6
    assert f"'{starter}" in results()
    page = Path("out/report.html").read_text("utf-8")
    assert mean_and_margin(mine.scores - paper.scores) in page
    assert "<script" not in page
    assert "=$a$ é" in Path("out/figures/spread.svg").read_text("utf-8")
    best, worst = (open_file(path) for path in sorted(Path("out/replays").glob("a-é*")))
    assert (best.score, worst.score) == (mine.scores.min(), mine.scores.max())


def test_armies_meet_each_other_and_cannot_disturb_each_other(command):
    vandal = "import helper\ndef act(o, info):\n    info['board'].clear()\n    o[:] = 0\n"
    for folder, action in (("ann", 6), ("bob", 0)):
        write(f"{folder}/helper.py", f"ACTION = {action}")
        write(f"{folder}/army.py", vandal + "    return helper.ACTION\n")
    starter = shutil.copy(ROOT / "docs/examples/battle_starter.py", ".")
    write("hangs.py", "def act(o, info):\n    while True: pass\n")
    entrants = "ann/army.py", "bob/army.py", starter, "hangs.py", "battle:idle", "battle:cohort"
    limit = "--seconds", 5 if sys.platform == "win32" else 1  # under Wine, pipes are slow
    command("tournament", *entrants, "--out", "out", "--games", 2, "--turns", 10, *limit)
    table = results()
    assert list(table)[:2] == ["battle:cohort", "battle_starter.py"]
    assert table["ann/army.py"]["score"] == table["battle:idle"]["score"]
    assert table["ann/army.py"]["score"] != table["bob/army.py"]["score"]
    assert (table["hangs.py"]["score"], table["hangs.py"]["forfeited"]) == ("0.0", "20")
    assert [name for name, row in table.items() if row["problem"]] == ["hangs.py"]
    ratings = [int(row["rating"]) for row in table.values()]
    assert ratings == sorted(ratings, reverse=True)
    assert "Who beat whom" in Path("out/report.html").read_text("utf-8")


def test_foragers_meet_fresh_tables_and_a_forfeit_is_the_worst_reward(command):
    write("bad.py", STAY)
    command("tournament", "fruit:rtneat-q", "bad.py", "--out", "out", "--games", 3)
    fresh = api.evaluate("fruit:rtneat-q", 3, schedule="fresh").mean
    assert [float(row["score"]) for row in results().values()] == pytest.approx([fresh, -1])


def test_it_goes_on_after_a_kill_or_an_edit_and_a_cluster_gives_the_same(command):
    write("class/_luck.py", "import random\ndef pick(): return random.randrange(7)")
    for name in "abc":
        write(f"class/{name}.py", "from _luck import pick\ndef act(o, info): return pick()")
    words = ["tournament", "class/*[a-c].py", "--games", "3", "--turns", "9", "--out"]
    with subprocess.Popen(
        [sys.executable, ROOT / "main.py", *words, "out", "--workers", "1"]
    ) as cut:
        while not (done := list(Path("out/games").glob("?" * 16 + ".json"))) and not cut.poll():
            time.sleep(0.01)
        cut.kill()
    stamp = done[0].stat().st_mtime_ns
    command(*words, "out")
    assert done[0].stat().st_mtime_ns == stamp
    first = results()
    assert len({row["score"] for row in first.values()}) == 1
    if sys.platform != "win32":
        with LocalCluster(n_workers=1, dashboard_address=None, host="127.0.0.1") as cluster:
            command(*words, "far", "--scheduler", cluster.scheduler_address)
        assert results("far") == first
    write("class/_luck.py", "def pick(): return 6")
    command(*words, "out")
    assert float(results()["a.py"]["score"]) == pytest.approx(api.evaluate("idle", 3, turns=9).mean)


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (["paper", "battle:grab"], "plays in battle, not legion"),
        (["battle:grab"], "from 2 to"),
        (["paper", "paper"], "entered twice"),
        (["missing.py"], "cannot read"),
        (["paper", "--noise", 1], "noise"),
    ],
)
def test_a_mistake_is_refused_before_any_game(refused, words, named):
    assert named in refused("tournament", *words, "--out", "out")
    assert not Path("out").exists()


def test_a_class_folder_gives_its_entrants_and_neither_helpers_nor_data():
    write("class/ann.py", "import helper\nfrom lib import w\nDATA = 'weights.json'\n" + STAY)
    write("class/bob.py", "")
    parts = ["class/helper.py", "class/lib/w.py", "class/weights.json"]
    for part in parts:
        write(part, "1")
    shutil.copy(ROOT / "assets/agents/legion/paper.json", "class/champion.json")
    told = []
    entrants = read_entrants(["class"], told.append)
    assert [each.name for each in entrants] == ["ann.py", "bob.py", "class"]
    assert ["weights.json" in line for line in told] == [True]
    digests = {entrants[0].digest}
    for part in parts:
        write(part, "2")
        digests.add(read_entrants(["class/ann.py"])[0].digest)
    assert len(digests) == 4
