"""A study's results.csv and report.html."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from statistics import fmean
from typing import Any

import numpy as np

from ai.brains import Graph
from game import __version__, files
from game.studies import figures
from game.studies.conduct import Conductor
from game.studies.verdicts import SIGNIFICANCE, judge, mean_and_margin
from game.training.agents import CHAMPION_FILE, open_file
from game.training.catalog import TEST_GAMES, WORLDS

REPORT_FILE, TABLE_FILE = "report.html", "results.csv"
_COLUMNS = ("label", "method", "seed", "test_score", "games", "seconds", "changed_moves")
_CSS = """
body { font: 16px/1.5 system-ui, sans-serif; color: #222; max-width: 58rem; margin: 2rem auto;
  padding: 0 1rem }
h1, h2 { font-family: Georgia, serif; font-weight: normal } h2 { margin-top: 2.5rem }
table { border-collapse: collapse; width: 100%; font-size: 0.92rem }
th, td { text-align: left; padding: 0.35rem 0.6rem; border-bottom: 1px solid #ddd }
td + td { white-space: nowrap }
svg { max-width: 100%; height: auto }
"""


class Report:
    def __init__(self, conductor: Conductor) -> None:
        self._conductor, self._study = conductor, conductor.study
        self._world, arms = WORLDS[self._study.world], self._study.arms
        self._runs = {arm.label: done for arm in arms if (done := conductor.results(arm))}
        self.rows: list[tuple[Any, ...]] = []
        for arm in arms:
            runs = self._runs.get(arm.label, {}).items()
            self.rows += [
                (arm.label, arm.method, seed, r.test_score, r.games, r.seconds, r.changed_moves)
                for seed, r in runs
            ]
            for label in arm.also_tested:
                self.rows += [
                    (label, arm.method, seed, r.also_tested[label], r.games, r.seconds, None)
                    for seed, r in runs
                ]
        self._turned = any(row[-1] is not None for row in self.rows)
        self.scores = {
            name: [row[3] for row in self.rows if row[0] == name] for name in self._study.labels
        }

    def claims(self) -> Iterator[tuple[str, str, str, str, str]]:
        """Each one's text, two sides, p and verdict."""
        for claim in self._study.claims:
            sides = claim.better, claim.worse
            word, p = judge(
                *(self.scores[side] for side in sides), lower_is_better=self._world.lower_is_better
            )
            better, worse = (f"{side}: {mean_and_margin(self.scores[side])}" for side in sides)
            text = claim.text or f"{claim.better} beats {claim.worse}."
            yield (
                text,
                better,
                worse,
                "" if p is None else f"{p:.2g}",
                word + " at reduced budget" * self._study.reduced,
            )

    def write(self) -> None:
        table = io.StringIO()
        # A spreadsheet would take a label that starts with one of these as a formula.
        rows = [
            ("'" * row[0].startswith(tuple("=+-@\t\r")) + row[0], *row[1:]) for row in self.rows
        ]
        csv.writer(table, lineterminator="\n").writerows([_COLUMNS, *rows])
        for name, text in ((TABLE_FILE, table.getvalue()), (REPORT_FILE, self._page())):
            with files.replacing(self._conductor.out / name) as file:
                file.write(text.encode())

    def _page(self) -> str:
        world, title = self._world, escape(self._study.title)
        body = "".join(f"<h2>{heading}</h2>{content}" for heading, content in self._sections())
        return (
            f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>'
            f'<meta name="viewport" content="width=device-width"><style>{_CSS}</style>'
            f"<h1>{title}</h1><p>Legion Lab {__version__}. A score is the mean of a run's champion "
            f"on {TEST_GAMES} test {world.game}s; {'lower' if world.lower_is_better else 'higher'} "
            "is better. ± gives the 95% interval over runs. Claims are judged by one-tailed Welch "
            f"tests at {SIGNIFICANCE}, and fail only if the opposite holds.</p>{body}</html>"
        )

    def _sections(self) -> Iterator[tuple[str, str]]:
        logarithmic = self._world.logarithmic
        if self._conductor.failures:
            yield "Runs that failed", _table(["Run and cause"], zip(self._conductor.failures))
        if self._study.claims:
            yield (
                "Claims",
                _table(["Claim", "Said to be better", "Than", "p", "Verdict"], self.claims()),
            )
        if not self.rows:
            return
        heads = ["Arm", "Runs", "Score", "Published", "Seconds a run", "Time against the first"]
        heads += ["Moves that change when the board turns"] * self._turned
        yield "Scores", _table(heads, self._summaries())
        scored = {label: scores for label, scores in self.scores.items() if scores}
        yield "Spread over runs", figures.box_plot(scored, "test score", logarithmic)
        curves = {
            label: _mean_curve([r.curve for r in runs.values() if r.curve])
            for label, runs in self._runs.items()
        }
        yield (
            "Learning",
            figures.lines(curves, f"{self._world.game}s played", "mean test score", logarithmic),
        )
        if self._world.foraging:
            yield "The champions' reward by tick", self._traces("rewards", "mean reward")
            yield "Their learning rate", self._traces("rates", "mean learning rate")
            yield "The first run's champions", figures.networks(self._brains())

    def _summaries(self) -> Iterator[list[Any]]:
        published = {arm.label: arm.published for arm in self._study.arms}
        seconds = {
            label: fmean(r.seconds for r in runs.values()) for label, runs in self._runs.items()
        }
        first = max(next(iter(seconds.values())), 1e-9)
        for label, scores in self.scores.items():
            row = [label, len(scores), mean_and_margin(scores), published.get(label) or ""]
            if label in self._runs:
                row += [f"{seconds[label]:,.1f}", f"{seconds[label] / first:.2f}×"]
                changed = [r.changed_moves or 0 for r in self._runs[label].values()]
                row += [f"{np.mean(changed):.1%}"] * self._turned
            yield row

    def _traces(self, name: str, meaning: str) -> str:
        curves: dict[str, Any] = {}
        for arm in (arm for arm in self._study.arms if arm.label in self._runs):
            mean = np.mean([getattr(r, name) for r in self._runs[arm.label].values()], axis=0)
            if mean.any():
                curves[arm.label] = (
                    np.linspace(0, self._study.recipe(arm, 1).rules.length, len(mean)),
                    mean,
                )
        return figures.lines(curves, "tick", meaning) if curves else "<p>It is always 0.</p>"

    def _brains(self) -> dict[str, Graph]:
        return {
            arm.label: open_file(self._conductor.folder(arm, min(runs)) / CHAMPION_FILE).network
            for arm in self._study.arms
            if (runs := self._runs.get(arm.label))
        }


def _mean_curve(curves: Sequence[Sequence[tuple[int, float]]]) -> Any:
    if not curves:
        return [], []
    games = np.linspace(max(c[0][0] for c in curves), max(c[-1][0] for c in curves), 100)
    return games, np.mean([np.interp(games, *np.transpose(curve)) for curve in curves], axis=0)


def _table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(tag: str, cells: Sequence[object]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

    return f"<table>{line('th', heads)}{''.join(line('td', row) for row in rows)}</table>"
