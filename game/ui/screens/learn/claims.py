"""The papers' claims, tested there and then on new games. Each gives its result in a sentence."""

import contextlib
import statistics
import tempfile
from collections.abc import Callable
from concurrent.futures import wait
from pathlib import Path

from ai.cancellation import check
from game.processes import Processes
from game.storage.agents import open_built_in
from game.training.config import make_config, random_seed

_GAMES = 300
_RUNS = 10
_METHODS = ("rtneat-qwalr", "rtneat-q")
_VERDICTS = {
    "holds": "The claim holds here.",
    "fails": "The claim fails here.",
    "undecided": "Chance alone could give that, so this does not bear the claim out.",
}
Report = Callable[[float], None]  # takes the share of a test that is done


def compare_teams(first: tuple[str, str], second: tuple[str, str], report: Report) -> str:
    """Each is a built-in name, and what to call it."""
    from game.training.evaluation import Evaluation, evaluate, game_keys  # slow to import

    keys = game_keys(random_seed(), _GAMES)
    ours = evaluate(open_built_in(first[0]), keys)
    report(0.5)
    theirs = evaluate(open_built_in(second[0]), keys)
    gap = Evaluation(theirs.scores - ours.scores, 0)
    verdict = "That is no accident." if abs(gap.mean) > (gap.margin or 0) else "That may be chance."
    wins = int((gap.scores > 0).sum())
    return (
        f"In {_GAMES} new games, {first[1]} lost {ours.mean:.1f}% to pillage, and {second[1]} lost "
        f"{theirs.mean:.1f}%. The first did better in {wins} of them. {verdict}"
    )


def compare_learning_rates(world: str, report: Report) -> str:
    """Trains each method anew, several times, with the paper's settings.

    That is done in a process, since breeding is Python code and would wait for every frame.
    """
    seeds = [random_seed() for _ in range(_RUNS)]
    scores = []
    with Processes(1) as pool:
        runs = [pool.submit(_train, world, method, seed) for method in _METHODS for seed in seeds]
        for run in runs:
            while not wait([run], 0.1).done:
                check()
            scores.append(run.result())
            report(len(scores) / len(runs))
    return learning_rates_verdict(scores[:_RUNS], scores[_RUNS:])


def learning_rates_verdict(adaptive: list[float], fixed: list[float]) -> str:
    from game.studies.statistics import judge  # slow to import

    verdict = _VERDICTS[judge(adaptive, fixed, lower_is_better=False).word]
    return (
        f"In {len(fixed)} new runs of each, the adaptive rate earned "
        f"{statistics.mean(adaptive):.2f} a tick and the fixed rate {statistics.mean(fixed):.2f}. "
        f"{verdict}"
    )


def _train(world: str, method: str, seed: int) -> float:
    from game.training.run import Run

    config = make_config(world, method, {"seed": seed})
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.closing(Run.start(Path(folder), config, 1)) as run,
    ):
        run.finish()
    assert run.progress.champion.test_score is not None
    return run.progress.champion.test_score
