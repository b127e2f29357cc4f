"""Run a paper's experiment, or one of your own, and write its report."""

import argparse
import json
import sys
from datetime import timedelta
from pathlib import Path

from game.budget import Budget
from game.cli.flags import Parser, settings_given, take, task_given
from game.refusal import Refusal
from game.studies.plan import Repeats, built_in_studies, open_study
from game.training.workers import WorkerCount, cores

SOME_FAILED = 1


def declare(parser: Parser) -> None:
    parser.add_argument(
        "name", metavar="NAME", help=f"{', '.join(built_in_studies())}; or a TOML file"
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", required=True, help="give it again to go on"
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask scheduler")
    parser.add_task()
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")
    parser.add_settings("size (default: the study's own)", [Repeats, Budget, WorkerCount])


def run(given: argparse.Namespace) -> int:
    values = settings_given(given)
    if given.scheduler and "workers" in values:
        raise Refusal("--workers has no effect with --scheduler, whose workers all serve; drop one")
    workers = take(values, WorkerCount).workers or cores()
    task = task_given(given)
    study = open_study(given.name, values.pop("runs", None), values)
    if task and task.name != study.world:
        raise Refusal(f"that study is of {study.world}, not {task.name}; leave out --task")

    from tqdm import tqdm

    from game.studies.executor import StudyExecutor
    from game.studies.report import REPORT_FILE, TABLE_FILE, Report
    from game.studies.statistics import mean_and_margin

    executor = StudyExecutor(study, given.out.expanduser())
    with executor.claimed():
        if todo := executor.unfinished():
            print(f"{len(todo):,} runs to do. Timing the start of each arm…", file=sys.stderr)
            seconds, workers = executor.core_seconds(todo), min(workers, len(todo))
            here = (
                ""
                if given.scheduler
                else f", or {timedelta(seconds=round(seconds / workers))} here"
            )
            if any(study.config(arm, 1).budget.target is not None for arm in study.arms):
                print("Runs end when they reach their target, which may be soon.", file=sys.stderr)
            else:
                print(f"Expect about {seconds / 3600:,.2f} core-hours{here}.", file=sys.stderr)
            ending = executor.execute(todo, workers, given.scheduler)
            for _ in tqdm(
                ending, total=len(todo), unit="run", mininterval=0.2 if sys.stderr.isatty() else 10
            ):
                pass
        report = Report(executor)
        report.write()
    for failure in executor.failures:
        print(f"failed: {failure}", file=sys.stderr)
    paths = {"report": str(executor.out / REPORT_FILE), "results": str(executor.out / TABLE_FILE)}
    if given.json:
        verdicts = {text: verdict for text, *_, verdict in report.claims()}
        print(json.dumps({**paths, "verdicts": verdicts, "failures": executor.failures}))
    else:
        for label, scores in report.scores.items():
            print(f"{label}: {mean_and_margin(scores)}")
        for text, *_, verdict in report.claims():
            print(f"{text} [{verdict}]")
        print(f"Report: {paths['report']}")
    return SOME_FAILED if executor.failures else 0
