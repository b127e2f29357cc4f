"""The papers' claims, tested there and then on new games. Each gives its result in a sentence."""

import contextlib
import statistics
import tempfile
from concurrent.futures import wait
from pathlib import Path

from ai.cancellation import check
from game.processes import Processes
from game.storage.agents import open_built_in
from game.training.config import make_config, random_seed

_GAMES = 300
_RUNS = 10
_VERDICTS = {
    "holds": "so the claim holds",
    "fails": "so the claim fails",
    "undecided": "a gap that may be chance",
}


def compare_teams(first: tuple[str, str], second: tuple[str, str]) -> str:
    """Each is a built-in name, and what to call it."""
    from game.training.evaluation import Evaluation, evaluate, game_keys  # slow to import

    keys = game_keys(random_seed(), _GAMES)
    ours, theirs = (evaluate(open_built_in(name), keys) for name, _ in (first, second))
    gap = Evaluation(theirs.scores - ours.scores, 0)
    verdict = "That is no accident." if abs(gap.mean) > (gap.margin or 0) else "That may be chance."
    wins = int((gap.scores > 0).sum())
    return (
        f"In {_GAMES} new games, {first[1]} lost {ours.mean:.1f}% to pillage, and {second[1]} lost "
        f"{theirs.mean:.1f}%. The first did better in {wins} of them. {verdict}"
    )


def compare_learning_rates() -> str:
    """In a process, since breeding is Python code and would wait for every frame."""
    with Processes(1) as pool:
        finding = pool.submit(_compare_learning_rates)
        while not wait([finding], 0.1).done:
            check()
        return finding.result()


def _compare_learning_rates() -> str:
    """Trains each method anew, several times, at the paper's budget."""
    from game.studies.statistics import judge

    seeds, sentences = [random_seed() for _ in range(_RUNS)], []
    for world, place in (
        ("robots", "For robots"),
        ("fruit", "In his simpler task of sorting fruit"),
    ):
        adaptive, fixed = (
            [_train(world, m, s) for s in seeds] for m in ("rtneat-qwalr", "rtneat-q")
        )
        verdict = judge(adaptive, fixed, lower_is_better=False).word
        sentences.append(
            f"{place}, the adaptive rate earned {statistics.mean(adaptive):.2f} a tick "
            f"and the fixed rate {statistics.mean(fixed):.2f}, {_VERDICTS[verdict]}."
        )
    return f"Each was evolved {_RUNS} times. " + " ".join(sentences)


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
