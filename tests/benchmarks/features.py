"""Tournaments, exports, animations and the coach, at their usual size and at about ten times it."""

import os
import sys
import time

from game import api
from game.play.challenge import make_challenge
from game.play.coach.legion import LegionCoach
from game.play.contest import Contest
from game.play.fairness import made_fair
from game.play.saves import Save
from game.storage import files
from game.storage.agents import open_built_in
from tests.benchmarks.tools import header, row, timed

FOLDER = files.data_folder()
THOUGHTLESS = "def act(observation, info):\n    return (info['turn'] // 3 + {}) % 7\n"


def tournament(count, *flags):
    folder = FOLDER / f"class-{count}-{len(flags)}-{flags[1]}"
    folder.mkdir()
    for number in range(count):
        (folder / f"student{number}.py").write_text(THOUGHTLESS.format(number))
    return timed("tournament", folder, "--out", f"{folder}-out", *flags)


def in_python(code):
    return timed("-c", f"from game import api; {code}", program=[sys.executable])


def long_replay(turns):
    path = FOLDER / f"replay-{turns}.json"
    agent = open_built_in("idle").changed({"radius": 40, "turns": turns})
    files.write_record(path, agent.match(1).replay())
    return timed("render", path, FOLDER / "end.png")


def coach(**rules):
    """The seconds to open a game, and to judge its last turn."""
    began = time.perf_counter()
    game = made_fair(make_challenge("duel", "paper", open_built_in("paper"), None, rules))
    contest = Contest(Save.of(game))
    adviser, opened = LegionCoach(contest), time.perf_counter() - began
    for _ in range(20):
        contest.end_turn()
    began = time.perf_counter()
    adviser.question(19)()
    return opened, time.perf_counter() - began


def main():
    os.chdir(FOLDER)
    api.export("paper", "warm.py")
    tournament(1, "--games", 1)
    tournament(2, "--games", 1, "--world", "battle")
    jobs = {
        "A Legion tournament of 100 games: 3 and 30 files": [
            lambda n=n: tournament(n, "--games", 100) for n in (3, 30)
        ],
        "A Battle tournament of 10 maps: 3 and 28 pairs of files": [
            lambda n=n: tournament(n, "--games", 10, "--world", "battle") for n in (3, 8)
        ],
        **{
            f"`export` as {kind}: `paper` and `best`": [
                lambda n=name, k=kind: timed("export", n, f"{n}{k}") for name in ("paper", "best")
            ]
            for kind in (".py", ".onnx", ".svg")
        },
        "`api.watch`: 20 and 200 turns": [
            lambda n=n: in_python(f"api.watch('paper', turns={n})") for n in (20, 200)
        ],
        "`api.train` with a callback: 100 and 1,000 steps": [
            lambda n=n: in_python(f"api.train('fruit', 'q', episodes={n}, callback=lambda _: None)")
            for n in (100, 1000)
        ],
        "`render` of a crowded replay: 7 and 69 MB": [
            lambda n=n: long_replay(n) for n in (1300, 4000)
        ],
    }
    header("Job", "Seconds", "Peak MB")
    for name, runs in jobs.items():
        small, large = (run() for run in runs)
        seconds = f"{small.seconds:.1f} and {large.seconds:.1f}"
        row(name, seconds, f"{small.megabytes:.0f} and {large.megabytes:.0f}")
    coach()
    print()
    header("A Duel with", "Seconds to open", "Seconds for the coach to judge a turn")
    for name, rules in (
        ("5 legions", {}),
        ("50 legions, and radius 25", {"legions": 50, "radius": 25}),
    ):
        row(name, *coach(**rules))
