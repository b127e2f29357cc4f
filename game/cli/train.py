"""Train an agent, or go on with a run."""

import argparse
import json
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ai.settings import Teaching, Voting
from game.agent import CHAMPION_FILE
from game.budget import Budget, overridden
from game.cli.flags import INTERRUPTED, Parser, expanded, settings_given, take, task_given
from game.cli.train_help import HelpByWorld
from game.options import options_of, refuse_overruled
from game.refusal import Refusal, UserCodeError
from game.storage.agents import open_agent
from game.storage.records import open_file
from game.storage.toml import read_toml, with_files
from game.training.config import Seed, Validation
from game.training.following import follow
from game.training.request import requested_config
from game.training.runner import Runner, run_class, stop_signals
from game.training.workers import WorkerCount, cores
from game.worlds.legion.replay import Replay
from game.worlds.legion.settings import Rules
from game.worlds.presets import PRESETS
from game.worlds.registry import every_method, find_world, name_world

if TYPE_CHECKING:
    from game.training.run import Run


def declare(parser: Parser) -> None:
    parser.add_argument("-h", "--help", action=HelpByWorld, nargs=0, default=argparse.SUPPRESS)
    parser.add_argument("world", nargs="?", metavar="WORLD")
    parser.add_argument("--method", metavar="M")
    parser.add_argument(
        "--preset", metavar="NAME", help=f"settings to start from: {', '.join(PRESETS)}"
    )
    parser.add_task()
    parser.add_argument("--out", type=Path, metavar="DIR", help="a folder for the new run")
    parser.add_argument("--resume", type=Path, metavar="DIR", help="go on with this run")
    parser.add_argument(
        "--repeat", type=Path, metavar="DIR", help="do this run again, with each change made to it"
    )
    parser.add_argument(
        "--from",
        dest="ancestor",
        metavar="CHAMPION",
        help="start around this agent, by default with its world, method and rules",
    )
    parser.add_argument(
        "--teach",
        nargs="+",
        default=[],
        metavar="REPLAY",
        help="games whose moves Legion's rtneat learns from",
    )
    parser.add_argument("--config", type=Path, metavar="FILE.toml", help="settings; flags override")
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")
    parser.add_settings("budget (default: the paper's)", [Budget])
    parser.add_settings("run", [Seed, WorkerCount, Validation, Voting])
    groups = dict.fromkeys(group for entry in every_method() for group in entry.settings)
    parser.add_settings("methods (each takes those that apply to it)", groups)
    parser.add_rules()


def run(given: argparse.Namespace) -> int:
    from_file = {}
    if given.config:
        path = given.config.expanduser()
        from_file = with_files(read_toml(path), options_of(Rules), path)
    named = {name: getattr(given, name) for name in ("method", "preset") if getattr(given, name)}
    if given.world:
        named["world"] = name_world(given.world).name
    values = overridden(from_file, settings_given(given) | named)
    if task := task_given(given):
        world = find_world(str(values.setdefault("world", task.name)))
        if world.name != task.name:
            raise Refusal(f"--task names {task.name}, but the world is {world.name}; keep one")
    if "world" in values:
        values["world"] = find_world(str(values["world"])).name
    workers = take(values, WorkerCount).workers or cores()
    plan = _repeated if given.repeat else _resumed if given.resume else _started
    runner = Runner(plan(given, values, workers))
    _follow(runner, quiet=given.json)
    if isinstance(runner.error, UserCodeError) and runner.run:
        print(f"The run is saved. Mend the error, then {_resume_hint(runner.run)}", file=sys.stderr)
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

    world = values.pop("world", None)
    method = str(values.pop("method", "")).lower()
    ancestor = open_agent(given.ancestor) if given.ancestor else None
    config = requested_config(world, method, values, ancestor, taught=bool(given.teach))
    if given.teach and Teaching not in config.learning:
        raise Refusal("--teach goes with legion --method rtneat")
    replays = [_example(Path(name).expanduser()) for name in expanded(given.teach)]
    examples = config.home.examples(replays) if replays else None
    path = given.out.expanduser() if given.out else new_run_folder(config)
    network = ancestor.network if ancestor else None
    return lambda: run_class().start(path, config, workers, network, examples)


def _example(path: Path) -> Replay:
    replay = open_file(path)
    if not isinstance(replay, Replay):
        raise Refusal(f"{path} is not a Legion replay, which --teach takes")
    try:
        replay.check_moves()
    except ValueError as error:
        raise Refusal(f"{path} is no game that the rules allow: {error}") from error
    return replay


def _repeated(
    given: argparse.Namespace, values: dict[str, Any], workers: int
) -> "Callable[[], Run]":
    from game.training.folder import new_run_folder, read_progress
    from game.training.repeat import first_config, repeat

    source = given.repeat.expanduser()
    config = first_config(read_progress(source))
    others = values.pop("world", config.world) != config.world or values
    if others or given.resume or given.ancestor or given.teach:
        raise Refusal("--repeat takes every setting from its run; give only --out and --workers")
    path = given.out.expanduser() if given.out else new_run_folder(config)
    return lambda: repeat(source, path, workers)


def _resumed(
    given: argparse.Namespace, values: dict[str, Any], workers: int
) -> "Callable[[], Run]":
    from game.training.folder import read_progress

    path = given.resume.expanduser()
    if given.ancestor or given.teach or "preset" in values or given.out not in (None, given.resume):
        raise Refusal(
            "--resume goes on in the run's own folder; "
            "leave out --out, --preset, --from and --teach"
        )
    config = read_progress(path).config
    names = {key: str(values.pop(key)) for key in ("world", "method") if key in values}
    names["method"] = names.get("method", config.method).lower()
    kept = {"world": config.world, "method": config.method, **config.values()}
    refuse_overruled(values, config.rules)
    for name, value in (config.changed(values).values() | names).items():
        if name not in options_of(Budget) and value != kept.get(name):
            raise Refusal(
                f"this run's {name} is {kept.get(name)}, and only its budget can change; "
                f"for {name} {value}, start a new run with --from {path}"
            )
    return lambda: run_class().resume(path, workers, values)


def _follow(runner: Runner, *, quiet: bool) -> None:
    """Show progress until the run ends. Ctrl-C, a plain kill or a closed terminal saves it."""
    caught: list[int] = []
    before = {
        number: signal.signal(number, lambda number, _: caught.append(number))
        for number in stop_signals()
    }

    def wait() -> bool:
        runner.wait(0.1)
        return not caught

    try:
        follow(runner, wait, shown=not quiet or sys.stderr.isatty())
    finally:
        runner.close()
        for number, handler in before.items():
            signal.signal(number, handler)


def _report(run: "Run", *, as_json: bool) -> None:
    from game.training.evaluation import test_score

    progress, champion = run.progress, run.progress.champion
    path = run.folder.path / CHAMPION_FILE
    fresh = None
    if run.finished and champion.has_seen(champion.rules):
        fresh = test_score(champion.on_unseen())
    if as_json:
        result: dict[str, object] = {
            "champion": str(path),
            "test_score": champion.test_score,
            "validation_score": champion.validation_score,
            "seconds": progress.seconds,
            "games": progress.games,
            "ticks": progress.ticks,
            "training_ticks": progress.training_ticks,
            f"{progress.config.home.step}s": progress.step,
            "seed": progress.config.seed,
            "finished": run.finished,
        }
        if champion.drill:
            result["drill"] = champion.drill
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
        if champion.conditions:
            print(f"That score is under these rules: {champion.conditions}")
        print(f"Seed {progress.config.seed}, {steps}, {progress.seconds:.0f} s")
    if run.folder.history_held:
        print("history.csv is open elsewhere; close it, and --resume updates it", file=sys.stderr)
    if not run.finished:
        print(f"Stopped and saved. You can {_resume_hint(run)}", file=sys.stderr)


def _resume_hint(run: "Run") -> str:
    task = f' --task "{typed}"' if (typed := run.progress.config.home.task_flag) else ""
    return f'go on with: train --resume "{run.folder.path}"{task}'
