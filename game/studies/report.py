"""A study's results.csv and report.html."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from ai.brains import Graph
from game import __version__
from game.agent import CHAMPION_FILE
from game.options import revised
from game.storage import files
from game.storage.records import read_agent
from game.studies import figures
from game.studies.executor import StudyExecutor
from game.studies.plan import Arm
from game.studies.statistics import SIGNIFICANCE, judge, mean_and_margin
from game.studies.typical import typical_sections
from game.training.config import TEST_GAMES
from game.worlds.registry import find_world

REPORT_FILE, TABLE_FILE = "report.html", "results.csv"
_MOST_LINKS_DRAWN = 400
_EQUAL_WORK = 1.05  # a run ends with a whole step, so equal budgets can differ by a little
_CSS = """
body { font: 16px/1.5 system-ui, sans-serif; color: #222; max-width: 58rem; margin: 2rem auto;
  padding: 0 1rem }
h1, h2 { font-family: Georgia, serif; font-weight: normal } h2 { margin-top: 2.5rem }
table { border-collapse: collapse; width: 100%; font-size: 0.92rem }
th, td { text-align: left; padding: 0.35rem 0.6rem; border-bottom: 1px solid #ddd }
td:nth-child(-n+3) + td { white-space: nowrap }
svg { max-width: 100%; height: auto }
"""


class Row(NamedTuple):
    """Of results.csv: one run, under one label."""

    label: str
    method: str
    seed: int
    test_score: float
    games: int
    seconds: float
    changed_moves: float | None
    training_ticks: int
    reduced_budget: bool
    fresh_score: float | None


class Report:
    def __init__(self, executor: StudyExecutor) -> None:
        self._executor, self._study = executor, executor.study
        self._world, arms = find_world(self._study.world), self._study.arms
        self._runs = {arm.label: done for arm in arms if (done := executor.results(arm))}
        self._rows = {label: self._rows_of(label) for label in self._study.labels}
        self.scores = {
            self._shown(label): [row.test_score for row in rows]
            for label, rows in self._rows.items()
        }

    def claims(self) -> Iterator[tuple[str, str, str, str, str]]:
        """Each one's text, two sides, p and verdict."""
        for claim in self._study.claims:
            sides = [self._shown(claim.better), self._shown(claim.worse)]
            scores = [self.scores[side] for side in sides]
            word, p = judge(*scores, lower_is_better=self._world.lower_is_better)
            better, worse = (f"{side}: {mean_and_margin(self.scores[side])}" for side in sides)
            text = claim.text or f"{sides[0]} beats {sides[1]}."
            verdict = word + self._caveats(claim.better, claim.worse)
            yield text, better, worse, "" if p is None else f"{p:.2g}", verdict

    def write(self) -> None:
        table = io.StringIO()
        writer = csv.writer(table, lineterminator="\n")
        writer.writerow(Row._fields)
        for label in sorted(self._rows, key=lambda label: self._study.arms.index(self._arm(label))):
            writer.writerows(row._replace(label=_as_text(row.label)) for row in self._rows[label])
        for name, text in ((TABLE_FILE, table.getvalue()), (REPORT_FILE, self._page())):
            with files.replacing(self._executor.out / name) as file:
                file.write(text.encode())

    def _arm(self, label: str) -> Arm:
        return self._study.arm(label)

    def _shown(self, label: str) -> str:
        return label + self._arm(label).note

    def _rows_of(self, label: str) -> list[Row]:
        arm = self._arm(label)
        own = label == arm.label
        return [
            Row(
                label=self._shown(label),
                method=arm.method,
                seed=seed,
                test_score=result.test_score if own else result.also_tested[label],
                games=result.games,
                seconds=result.seconds,
                changed_moves=result.changed_moves if own else None,
                training_ticks=result.training_ticks or 0,
                reduced_budget=arm.reduced,
                fresh_score=result.fresh_score if own else None,
            )
            for seed, result in self._runs.get(arm.label, {}).items()
        ]

    def _mean(self, label: str, column: str) -> float | None:
        values = [getattr(row, column) for row in self._rows[label]]
        return None if not values or None in values else fmean(values)

    def _conditions(self, label: str) -> str:
        arm = self._arm(label)
        config = self._study.config(arm, 1)
        rules, _ = revised(config.rules, config.voting, arm.also_tested.get(label, {}))
        return ", ".join(self._world.conditions(rules))

    def _caveats(self, better: str, worse: str) -> str:
        """All that makes a comparison less than it seems."""
        arms = self._arm(better), self._arm(worse)
        caveats = " at reduced budget" if any(arm.reduced for arm in arms) else ""
        work = [self._mean(label, "training_ticks") or 0 for label in (better, worse)]
        if min(work) and max(work) > _EQUAL_WORK * min(work):
            more = better if work[0] > work[1] else worse
            caveats += f", with {max(work) / min(work):.3g} times the training for {more}"
        if self._conditions(better) != self._conditions(worse):
            caveats += ", under different rules"
        return caveats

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
        if self._executor.failures:
            yield "Runs that failed", _table(["Run and cause"], zip(self._executor.failures))
        if self._study.claims:
            yield (
                "Claims",
                _table(["Claim", "Said to be better", "Than", "p", "Verdict"], self.claims()),
            )
        if not self._runs:
            return
        columns = self._summary_columns()
        yield "Scores", _table(list(columns), zip(*columns.values(), strict=True))
        scored = {label: scores for label, scores in self.scores.items() if scores}
        yield "Spread over runs", figures.box_plot(scored, "test score", logarithmic)
        curves = {
            self._shown(label): _mean_curve([r.curve for r in runs.values() if r.curve])
            for label, runs in self._runs.items()
        }
        yield (
            "Learning",
            figures.lines(curves, f"{self._world.game}s played", "mean test score", logarithmic),
        )
        has_traces = any(result.rewards for runs in self._runs.values() for result in runs.values())
        yield from typical_sections(self._median_folders(), has_traces=has_traces)
        if has_traces:
            yield "The champions' reward by tick", self._traces("rewards", "mean reward")
            yield "Their learning rate", self._traces("rates", "mean learning rate")
        if brains := self._brains():
            yield "The first run's champions", figures.networks(brains)

    def _summary_columns(self) -> dict[str, list[str]]:
        """By heading, with a cell for each label. A column with nothing to say is left out."""
        labels = list(self._rows)

        def means(column: str, layout: str, unit: float = 1) -> list[str]:
            values = [self._mean(label, column) for label in labels]
            return ["" if value is None else layout.format(value / unit) for value in values]

        published = {arm.label: arm.published for arm in self._study.arms}
        first_seconds = self._mean(next(iter(self._runs)), "seconds") or 1e-9
        columns = {
            "Arm": list(self.scores),
            "Runs": [str(len(scores)) for scores in self.scores.values()],
            "Score": [mean_and_margin(scores) for scores in self.scores.values()],
            "On fresh tables": means("fresh_score", "{:.3f}"),
            "Published": [str(published.get(label) or "") for label in labels],
            "Rules": [self._conditions(label) for label in labels],
            "Training turns or ticks": means("training_ticks", "{:,.0f}"),
            "Budget": ["reduced" if self._arm(label).reduced else "" for label in labels],
            "Seconds a run": means("seconds", "{:,.1f}"),
            "Time against the first": means("seconds", "{:.2f}×", first_seconds),
            "Moves that change when the board turns": means("changed_moves", "{:.1%}"),
        }
        return {heading: cells for heading, cells in columns.items() if any(cells)}

    def _traces(self, name: str, meaning: str) -> str:
        curves: dict[str, Any] = {}
        for arm in (arm for arm in self._study.arms if arm.label in self._runs):
            mean = np.mean([getattr(r, name) for r in self._runs[arm.label].values()], axis=0)
            if mean.any():
                curves[arm.label + arm.note] = (
                    np.linspace(0, self._study.config(arm, 1).rules.length, len(mean)),
                    mean,
                )
        return figures.lines(curves, "tick", meaning) if curves else "<p>It is always 0.</p>"

    def _median_folders(self) -> dict[str, Path]:
        folders = {}
        for label, runs in self._runs.items():
            ranked = sorted((result.test_score, seed) for seed, result in runs.items())
            seed = ranked[len(ranked) // 2][1]
            folders[self._shown(label)] = self._executor.folder(self._arm(label), seed)
        return folders

    def _brains(self) -> dict[str, Graph]:
        """Those whose topology was free to evolve, and is small enough to draw."""
        brains = {}
        for label, runs in self._runs.items():
            path = self._executor.folder(self._arm(label), min(runs)) / CHAMPION_FILE
            brain = read_agent(files.read_fields(path), path).network
            if isinstance(brain, Graph) and len(brain.links) <= _MOST_LINKS_DRAWN:
                brains[self._shown(label)] = brain
        return brains


def _as_text(label: str) -> str:
    """A spreadsheet would take a label that starts with one of these signs as a formula."""
    return f"'{label}" if label.startswith(tuple("=+-@\t\r")) else label


def _mean_curve(curves: Sequence[Sequence[tuple[int, float]]]) -> Any:
    if not curves:
        return [], []
    games = np.linspace(max(c[0][0] for c in curves), max(c[-1][0] for c in curves), 100)
    return games, np.mean([np.interp(games, *np.transpose(curve)) for curve in curves], axis=0)


def _table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(tag: str, cells: Sequence[object]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

    return f"<table>{line('th', heads)}{''.join(line('td', row) for row in rows)}</table>"
