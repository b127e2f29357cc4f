"""Train an agent, or go on with a run."""

import argparse
import json
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ai.settings import Teaching, Voting
from game.cli.flags import INTERRUPTED, Parser, settings_given, take
from game.options import options_of, read_toml
from game.refusal import Refusal
from game.storage.agents import CHAMPION_FILE, open_agent, open_file
from game.training.config import Budget, Seed, overridden
from game.training.request import requested_config
from game.training.runner import RESUME, START, Runner, stop_signals
from game.training.workers import WorkerCount, cores
from game.worlds.legion.replay import Replay
from game.worlds.registry import WORLDS, build

if TYPE_CHECKING:
    from game.training.run import Run


def declare(parser: Parser) -> None:
    methods = "; ".join(f"{name}: {', '.join(world.methods)}" for name, world in WORLDS.items())
    parser.add_argument("world", nargs="?", metavar="WORLD", help=", ".join(WORLDS))
    parser.add_argument("--method", metavar="M", help=methods)
    parser.add_argument("--out", type=Path, metavar="DIR", help="a folder for the new run")
    parser.add_argument("--resume", type=Path, metavar="DIR", help="go on with this run")
    parser.add_argument(
        "--from",
        dest="ancestor",
        metavar="CHAMPION",
        help="start around this agent, by default with its world, method and rules",
    )
    parser.add_argument(
        "--teach",
        type=Path,
        nargs="+",
        default=[],
        metavar="REPLAY",
        help="games whose moves Legion's rtneat learns from",
    )
    parser.add_argument("--config", type=Path, metavar="FILE.toml", help="settings; flags override")
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")
    parser.add_settings("budget (default: the paper's)", [Budget])
    parser.add_settings("run", [Seed, WorkerCount, Voting])
    every = [method for world in WORLDS.values() for method in world.methods.values()]
    groups = dict.fromkeys(group for method in every for group in method.groups)
    parser.add_settings("methods (each takes those that apply to it)", groups)
    parser.add_rules()


def run(given: argparse.Namespace) -> int:
    from_file = read_toml(given.config.expanduser()) if given.config else {}
    named = {key: getattr(given, key) for key in ("world", "method") if getattr(given, key)}
    values = overridden(from_file, settings_given(given) | named)
    workers = take(values, WorkerCount).workers or cores()
    plan = _resumed if given.resume else _started
    runner = Runner(plan(given, values, workers))
    _follow(runner, quiet=given.json)
    if runner.error:
        raise runner.error
    if runner.alive or not runner.run:
        print("Stopped before any training.", file=sys.stderr)
        return INTERRUPTED
    _report(runner.run, as_json=given.json)
    return 0 if runner.run.finished else INTERRUPTED


def _started(
    given: argparse.Namespace, values: dict[str, Any], workers: int
) -> "Callable[[], Run]":
    from game.training.folder import new_run_folder

    world, method = (str(values.pop(key, "")).lower() for key in ("world", "method"))
    ancestor = open_agent(given.ancestor) if given.ancestor else None
    config = requested_config(world, method, values, ancestor, taught=bool(given.teach))
    if given.teach and Teaching not in config.learning:
        raise Refusal("--teach goes with legion --method rtneat")
    examples = [_example(path.expanduser()) for path in given.teach]
    path = given.out.expanduser() if given.out else new_run_folder(config)
    return lambda: build(
        START, path, config, workers, ancestor.network if ancestor else None, examples
    )


def _example(path: Path) -> Replay:
    replay = open_file(path)
    if not isinstance(replay, Replay):
        raise Refusal(f"{path} is not a Legion replay, which --teach takes")
    try:
        replay.check_moves()
    except ValueError as error:
        raise Refusal(f"{path} is no game that the rules allow: {error}") from error
    return replay


def _resumed(
    given: argparse.Namespace, values: dict[str, Any], workers: int
) -> "Callable[[], Run]":
    from game.training.folder import read_progress

    path = given.resume.expanduser()
    if given.ancestor or given.teach or given.out not in (None, given.resume):
        raise Refusal(
            "--resume goes on in the run's own folder; leave out --out, --from and --teach"
        )
    config = read_progress(path).config
    names = {key: str(values.pop(key)).lower() for key in ("world", "method") if key in values}
    kept = {"world": config.world, "method": config.method, **config.values()}
    for name, value in (config.changed(values).values() | names).items():
        if name not in options_of(Budget) and value != kept.get(name):
            raise Refusal(
                f"this run's {name} is {kept.get(name)}, and only its budget can change; "
                f"for {name} {value}, start a new run with --from {path}"
            )
    return lambda: build(RESUME, path, workers, values)


def _follow(runner: Runner, *, quiet: bool) -> None:
    """Show progress until the run ends. Ctrl-C, a plain kill or a closed terminal saves it."""
    from tqdm import tqdm

    caught: list[int] = []
    before = {
        number: signal.signal(number, lambda number, _: caught.append(number))
        for number in stop_signals()
    }
    layout = "{percentage:3.0f}%|{bar}| {desc}"
    on_screen = sys.stderr.isatty()
    try:
        with tqdm(
            desc="compiling",
            total=1,
            bar_format=layout,
            disable=quiet and not on_screen,
            delay=0 if on_screen else 2,
            mininterval=0.2 if on_screen else 10,
            miniters=0,
            dynamic_ncols=True,
        ) as bar:
            while runner.alive and not caught:
                runner.wait(0.1)
                if runner.run:
                    bar.set_description_str(runner.run.progress.summary(), refresh=False)
                    bar.update(runner.run.progress.fraction_done - bar.n)
            bar.leave = runner.run is not None
    finally:
        runner.close()
        for number, handler in before.items():
            signal.signal(number, handler)


def _report(run: "Run", *, as_json: bool) -> None:
    from game.training.evaluation import test_score

    progress, champion = run.progress, run.progress.champion
    path, fresh = run.folder.path / CHAMPION_FILE, None
    if run.finished and champion.has_seen(champion.rules):
        fresh = test_score(champion.on_unseen())
    if as_json:
        result = {
            "champion": str(path),
            "test_score": champion.test_score,
            "seconds": progress.seconds,
            **dict([("games", progress.games), progress.work]),
            "training_ticks": progress.training_ticks,
            f"{WORLDS[progress.config.world].step}s": progress.step,
            "seed": progress.config.seed,
            "finished": run.finished,
        }
        if fresh is not None:
            result["fresh_test_score"] = fresh
        print(json.dumps(result))
    else:
        score = "not yet scored"
        if champion.test_score is not None:
            score = f"test score {champion.test_score:.3f}"
        if fresh is not None:
            score += f" on the tables that it was trained on, and {fresh:.3f} on fresh ones"
        steps = f"{progress.step:,} {progress.step_word}s"
        print(f"Champion: {path}, {score}")
        print(f"Seed {progress.config.seed}, {steps}, {progress.seconds:.0f} s")
    if run.folder.history_held:
        print("history.csv is open elsewhere; close it, and --resume updates it", file=sys.stderr)
    if not run.finished:
        print(f'Stopped and saved. Go on with: train --resume "{run.folder.path}"', file=sys.stderr)
