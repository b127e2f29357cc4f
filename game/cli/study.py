"""Run a paper's experiment, or one of your own, and write its report."""

import argparse
import json
import sys
from datetime import timedelta
from pathlib import Path

from game.cli.flags import Parser, settings_given, take
from game.refusal import Refusal
from game.studies.plan import Repeats, built_in_studies, open_study
from game.training.recipe import Budget
from game.training.workers import Machine, cores

SOME_FAILED = 1


def declare(parser: Parser) -> None:
    parser.add_argument(
        "name", metavar="NAME", help=f"{', '.join(built_in_studies())}; or a TOML file"
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", required=True, help="give it again to go on"
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask scheduler")
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")
    parser.add_settings("size (default: the study's own)", [Repeats, Budget, Machine])


def run(given: argparse.Namespace) -> int:
    values = settings_given(given)
    if given.scheduler and "workers" in values:
        raise Refusal("--workers has no effect with --scheduler, whose workers all serve; drop one")
    workers = take(values, Machine).workers or cores()
    study = open_study(given.name, values.pop("runs", None), values)

    from tqdm import tqdm

    from game.studies.conduct import Conductor
    from game.studies.report import REPORT_FILE, TABLE_FILE, Report
    from game.studies.verdicts import mean_and_margin

    conductor = Conductor(study, given.out.expanduser())
    with conductor.claimed():
        if todo := conductor.unfinished():
            print(f"{len(todo):,} runs to do. Timing the start of each arm…", file=sys.stderr)
            seconds, workers = conductor.core_seconds(todo), min(workers, len(todo))
            here = (
                ""
                if given.scheduler
                else f", or {timedelta(seconds=round(seconds / workers))} here"
            )
            print(f"Expect about {seconds / 3600:,.2f} core-hours{here}.", file=sys.stderr)
            ending = conductor.conduct(todo, workers, given.scheduler)
            for _ in tqdm(
                ending, total=len(todo), unit="run", mininterval=0.2 if sys.stderr.isatty() else 10
            ):
                pass
        report = Report(conductor)
        report.write()
    for failure in conductor.failures:
        print(f"failed: {failure}", file=sys.stderr)
    paths = {"report": str(conductor.out / REPORT_FILE), "results": str(conductor.out / TABLE_FILE)}
    if given.json:
        verdicts = {text: verdict for text, *_, verdict in report.claims()}
        print(json.dumps({**paths, "verdicts": verdicts, "failures": conductor.failures}))
    else:
        for label, scores in report.scores.items():
            print(f"{label}: {mean_and_margin(scores)}")
        for text, *_, verdict in report.claims():
            print(f"{text} [{verdict}]")
        print(f"Report: {paths['report']}")
    return SOME_FAILED * bool(conductor.failures)
