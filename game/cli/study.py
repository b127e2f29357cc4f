"""Run a paper's experiment, or one of your own, and write its report."""

import argparse
import json
import sys
from datetime import timedelta

from game.budget import Budget
from game.cli.flags import Parser, settings_given, task_given, wait_for, workers_given
from game.refusal import Refusal
from game.studies.plan import Repeats, built_in_studies, open_study
from game.training.workers import WorkerCount

SOME_FAILED = 1


def declare(parser: Parser) -> None:
    parser.add_argument(
        "name", metavar="NAME", help=f"{', '.join(built_in_studies())}; or a TOML file"
    )
    parser.add_dispatch()
    parser.add_task()
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")
    parser.add_settings("size (default: the study's own)", [Repeats, Budget, WorkerCount])


def run(given: argparse.Namespace) -> int:
    values = settings_given(given)
    workers = workers_given(given, values)
    task = task_given(given)
    study = open_study(given.name, values.pop("runs", None), values)
    if task and task.name not in study.worlds:
        raise Refusal(f"that study is of {study.worlds[0]}, not {task.name}; leave out --task")

    from game.studies.executor import StudyExecutor
    from game.studies.page import REPORT_FILE, TABLE_FILE
    from game.studies.report import Report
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
            wait_for(executor.execute(todo, workers, given.scheduler), len(todo), "run")
        report = Report(executor)
        report.write()
    for failure in executor.failures:
        print(f"failed: {failure}", file=sys.stderr)
    paths = {"report": str(executor.out / REPORT_FILE), "results": str(executor.out / TABLE_FILE)}
    if given.json:
        verdicts = {finding.text: finding.verdict for finding in report.findings}
        print(json.dumps({**paths, "verdicts": verdicts, "failures": executor.failures}))
    else:
        for label, scores in report.scores.items():
            print(f"{label}: {mean_and_margin(scores)}")
        for finding in report.findings:
            print(f"{finding.text} [{finding.verdict}]")
        print(f"Report: {paths['report']}")
    return SOME_FAILED if executor.failures else 0
