"""A study's results.csv and report.html."""

from collections.abc import Sequence
from html import escape
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from ai.brains import Graph
from game.agent import CHAMPION_FILE
from game.options import revised
from game.storage import files
from game.storage.records import read_agent
from game.studies import figures
from game.studies.claims import Finding, findings
from game.studies.executor import StudyExecutor
from game.studies.page import Html, Page
from game.studies.plan import Arm, Claim
from game.studies.statistics import SIGNIFICANCE, interquartile_mean, mean_and_margin
from game.studies.typical import add_typical_runs
from game.training.config import TEST_GAMES
from game.worlds.registry import find_world
from game.worlds.world import World

_METHOD = (
    f"A run's score is the mean of its champion on {TEST_GAMES} test games. After ± comes half the "
    "width of the 95% interval over runs. The interquartile mean leaves out the best and the worst "
    "quarter of the runs, and has a 95% bootstrap interval."
)
_CLAIMS = (
    f"Each claim has a one-tailed Welch test. It holds if its p is below {SIGNIFICANCE} after "
    "Holm's correction across all the claims, and fails only if its opposite holds. The effect "
    "size is Hedges' g: the lead of the side that is said to be better, in standard deviations."
)
_TRACES = {"rewards": "reward", "rates": "learning rate"}
_LEAST_FOR_QUARTERS = 4  # runs
_MOST_LINKS_DRAWN = 400
_EQUAL_WORK = 1.05  # a run ends with a whole step, so equal budgets can differ by a little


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
    world: str
    reached_target: bool | None


class Report:
    def __init__(self, executor: StudyExecutor) -> None:
        self._executor, self._study = executor, executor.study
        arms = self._study.arms
        self._runs = {arm.label: done for arm in arms if (done := executor.results(arm))}
        self._rows = {label: self._rows_of(label) for label in self._study.labels}
        self.scores = {self._shown(label): self._sample(label) for label in self._rows}
        self.findings = findings(self._study, self._sample, self._caveats)

    def write(self) -> None:
        study = self._study
        page = Page(self._executor.out, study.title, _METHOD)
        labels = sorted(self._rows, key=lambda label: study.arms.index(self._arm(label)))
        page.write_results(Row._fields, (row for label in labels for row in self._rows[label]))
        if self._executor.failures:
            page.head("Runs that failed")
            page.table(["Run and cause"], zip(self._executor.failures))
        if self.findings:
            page.head("Claims")
            page.say(_CLAIMS)
            heads = ["Claim", "Effect size", "p", "Corrected p", "Verdict"]
            page.table(heads, map(_claim_row, self.findings))
        for name in study.worlds:
            own = [label for label in self._rows if self._arm(label).world == name]
            if self._runs.keys() & own:
                world = find_world(name)
                self._add_world(
                    page, f"{world.title}: " if len(study.worlds) > 1 else "", world, own
                )
        page.write()

    def _sample(self, label: str, measure: str = "score") -> list[float]:
        column = "test_score" if measure == "score" else measure
        return [getattr(row, column) for row in self._rows[label]]

    def _arm(self, label: str) -> Arm:
        return self._study.arm(label)

    def _shown(self, label: str) -> str:
        return self._study.shown(label)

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
                world=arm.world,
                reached_target=result.reached_target,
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
        return ", ".join(config.home.conditions(rules))

    def _caveats(self, claim: Claim) -> str:
        """All that makes a comparison less than it seems."""
        better, worse = claim.better, claim.worse
        arms = self._arm(better), self._arm(worse)
        caveats = " at reduced budget" if any(arm.reduced for arm in arms) else ""
        work = [self._mean(label, "training_ticks") or 0 for label in (better, worse)]
        if claim.measure == "score" and min(work) and max(work) > _EQUAL_WORK * min(work):
            more = better if work[0] > work[1] else worse
            caveats += f", with {max(work) / min(work):.3g} times the training for {more}"
        missed = sum(row.reached_target is False for row in self._rows[better] + self._rows[worse])
        if claim.measure != "score" and missed:
            caveats += f", though {missed} of the runs ended short of their target"
        if self._conditions(better) != self._conditions(worse):
            caveats += ", under different rules"
        return caveats

    def _add_world(self, page: Page, prefix: str, world: World[Any], labels: list[str]) -> None:
        """Scores of two worlds do not compare, so each has its own table and figures."""
        arms = [label for label in labels if label in self._runs]
        page.head(f"{prefix}Scores")
        page.say(f"{'Lower' if world.lower_is_better else 'Higher'} is better.")
        columns = self._summary_columns(labels)
        if len(rules := set(columns["Rules"])) == 1 and columns.pop("Rules")[0]:
            page.say(f"All played with {rules.pop()}.")
        page.table(list(columns), zip(*columns.values(), strict=True))
        scored = {self._shown(label): self._sample(label) for label in labels if self._rows[label]}
        page.head(f"{prefix}Spread over runs")
        page.figure(f"{prefix}spread", figures.box_plot(scored, "test score", world.logarithmic))
        curves = {
            self._shown(label): _on_one_axis(found)
            for label in arms
            if (found := [run.curve for run in self._runs[label].values() if run.curve])
        }
        if curves:
            page.head(f"{prefix}Learning")
            page.say("A band is the 95% interval of the mean over runs.")
            across = f"{world.game}s played"
            learning = figures.lines(curves, across, "mean test score", world.logarithmic)
            page.figure(f"{prefix}learning", learning)
        has_traces = any(run.rewards for label in arms for run in self._runs[label].values())
        add_typical_runs(page, prefix, self._median_folders(arms), has_traces)
        for name, meaning in _TRACES.items() if has_traces else ():
            if traces := self._traces(arms, name):
                page.head(f"{prefix}The champions' {meaning} by tick")
                page.figure(prefix + meaning, figures.lines(traces, "tick", f"mean {meaning}"))
        if brains := self._brains(arms):
            page.head(f"{prefix}The first run's champions")
            page.say("Inputs are on the left. Orange links excite, and blue ones inhibit.")
            page.figure(f"{prefix}networks", figures.networks(brains))

    def _summary_columns(self, labels: list[str]) -> dict[str, list[str]]:
        """By heading, with a cell for each label."""

        def reached(label: str) -> str:
            share, runs = self._mean(label, "reached_target"), len(self._rows[label])
            return "" if share is None else f"{round(share * runs)} of {runs}"

        def means(column: str, layout: str, unit: float = 1) -> list[str]:
            values = [self._mean(label, column) for label in labels]
            return ["" if value is None else layout.format(value / unit) for value in values]

        published = {arm.label: arm.published for arm in self._study.arms}
        first_seconds = (
            next(filter(None, (self._mean(each, "seconds") for each in labels)), 0) or 1e-9
        )
        samples = [self._sample(label) for label in labels]
        return {
            "Arm": [self._shown(label) for label in labels],
            "Runs": [str(len(scores)) for scores in samples],
            "Score": [mean_and_margin(scores) for scores in samples],
            "Interquartile mean": [_middle_of(scores) for scores in samples],
            "Reached the target": [reached(label) for label in labels],
            "On fresh tables": means("fresh_score", "{:.3f}"),
            "Published": [str(published.get(label) or "") for label in labels],
            "Rules": [self._conditions(label) for label in labels],
            "Training turns or ticks": means("training_ticks", "{:,.0f}"),
            "Budget": ["reduced" if self._arm(label).reduced else "" for label in labels],
            "Seconds a run": means("seconds", "{:,.1f}"),
            "Time against the first": means("seconds", "{:.2f}×", first_seconds),
            "Moves that change when the board turns": means("changed_moves", "{:.1%}"),
        }

    def _traces(self, arms: list[str], name: str) -> dict[str, figures.Curves]:
        curves = {}
        for label in arms:
            runs = np.array([getattr(run, name) for run in self._runs[label].values()])
            length = self._study.config(self._arm(label), 1).rules.length
            if runs.any():
                ticks = np.linspace(0, length, runs.shape[1])
                curves[self._shown(label)] = figures.Curves(ticks, runs)
        return curves

    def _median_folders(self, arms: list[str]) -> dict[str, Path]:
        folders = {}
        for label in arms:
            ranked = sorted((result.test_score, seed) for seed, result in self._runs[label].items())
            seed = ranked[len(ranked) // 2][1]
            folders[self._shown(label)] = self._executor.folder(self._arm(label), seed)
        return folders

    def _brains(self, arms: list[str]) -> dict[str, Graph]:
        """Those whose topology was free to evolve, and is small enough to draw."""
        brains = {}
        for label in arms:
            path = self._executor.folder(self._arm(label), min(self._runs[label])) / CHAMPION_FILE
            brain = read_agent(files.read_fields(path), path).network
            if isinstance(brain, Graph) and len(brain.links) <= _MOST_LINKS_DRAWN:
                brains[self._shown(label)] = brain
        return brains


def _claim_row(finding: Finding) -> tuple[str, ...]:
    better, worse = map(escape, finding.sides)
    claim = Html(f"{escape(finding.text)}<br><small>{better}<br>{worse}</small>")
    return claim, finding.effect, finding.p, finding.corrected_p, finding.verdict


def _middle_of(scores: Sequence[float]) -> str:
    if len(scores) < _LEAST_FOR_QUARTERS:
        return ""
    return "{:.3f} ({:.3f} to {:.3f})".format(*interquartile_mean(scores))


def _on_one_axis(curves: Sequence[Sequence[tuple[int, float]]]) -> figures.Curves:
    """A run that has ended keeps its last score."""
    games = np.linspace(max(c[0][0] for c in curves), max(c[-1][0] for c in curves), 100)
    runs = [np.interp(games, *np.transpose(curve)) for curve in curves]
    return figures.Curves(games, np.array(runs))
