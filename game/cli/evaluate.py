"""Score an agent, with a confidence interval."""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING

from game.cli.flags import AGENT_HELP, Parser, named_rival, open_given_agent, settings_given, take
from game.storage.agents import with_opponent
from game.storage.records import check_replay_target, save_replay
from game.training.config import GameCount, Seed
from game.training.workers import WorkerCount, cores

if TYPE_CHECKING:
    from game.training.evaluation import Evaluation


def declare(parser: Parser) -> None:
    parser.add_argument("agent", metavar="AGENT", help=AGENT_HELP)
    parser.add_argument("--replay", type=Path, metavar="FILE", help="record the first game")
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")
    parser.add_settings("games (with no seed, the test sequence)", [GameCount, Seed, WorkerCount])
    parser.add_playing_settings()


def run(given: argparse.Namespace) -> None:
    values = settings_given(given)
    games, seed = take(values, GameCount).games, take(values, Seed).seed
    workers = take(values, WorkerCount).workers or cores()
    trained = open_given_agent(given, given.agent, named_rival(given, values.get("versus")))
    values = with_opponent(values, trained.home)
    agent = trained.as_asked(values)
    if given.replay:
        check_replay_target(given.replay.expanduser())

    from ai.brains import is_file
    from game.training.evaluation import evaluate_as_asked, game_keys, start_match

    result = evaluate_as_asked(trained, values, game_keys(seed, games), workers)
    if given.replay:
        save_replay(given.replay.expanduser(), start_match(agent, seed).replay())
    if given.json:
        print(json.dumps(_record(result)))
        return
    world = agent.home
    source = "the test sequence" if seed is None else f"seed {seed}"
    better = "lower" if world.lower_is_better else "higher"
    plural = "s" if games > 1 else ""
    who = given.agent if is_file(agent.network) else f"{given.agent}, {agent.voting}"
    print(f"{who}: {_mean_and_interval(result)}")
    if result.fresh:
        print("That is on the tables that it was trained on, which it may have memorised.")
        print(f"On fresh tables: {_mean_and_interval(result.fresh)}")
    print(f"{games:,} {world.game}{plural} of {source}; {better} is better")
    if world.has_opponents:
        print(f"That is its share of the wins against {agent.rules.opponent}, from both sides.")
    if agent.conditions:
        print(f"Rules: {agent.conditions}")


def _record(result: "Evaluation") -> dict[str, object]:
    record = {
        "mean": result.mean,
        "interval": result.interval,
        "scores": result.scores.tolist(),
        "seconds": result.seconds,
    }
    return record | {"fresh": _record(result.fresh)} if result.fresh else record


def _mean_and_interval(result: "Evaluation") -> str:
    if not result.interval:
        return f"{result.mean:.3f}"
    low, high = result.interval
    return f"{result.mean:.3f} (95% interval {low:.3f} to {high:.3f})"
