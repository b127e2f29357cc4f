"""Score an agent, with a confidence interval."""

import argparse
import json
from pathlib import Path

from game.cli.flags import AGENT_HELP, Parser, settings_given, take
from game.training.agents import check_replay_target, open_agent, save_replay
from game.training.catalog import WORLDS
from game.training.recipe import Chance, Sample
from game.training.workers import Machine, cores


def declare(parser: Parser) -> None:
    parser.add_argument("agent", metavar="AGENT", help=AGENT_HELP)
    parser.add_argument("--replay", type=Path, metavar="FILE", help="record the first game")
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")
    parser.add_settings("games (with no seed, the test sequence)", [Sample, Chance, Machine])
    parser.add_playing_settings()


def run(given: argparse.Namespace) -> None:
    values = settings_given(given)
    games, seed = take(values, Sample).games, take(values, Chance).seed
    workers = take(values, Machine).workers or cores()
    agent = open_agent(given.agent).changed(values)
    if given.replay:
        check_replay_target(given.replay.expanduser())

    from game.training.evaluation import evaluate, game_keys, start_match

    result = evaluate(agent, game_keys(seed, games), workers)
    if given.replay:
        save_replay(given.replay.expanduser(), start_match(agent, seed).replay())
    mean, margin = result.mean, result.margin
    if given.json:
        interval = None if margin is None else [mean - margin, mean + margin]
        scores = result.scores.tolist()
        record = {"mean": mean, "interval": interval, "scores": scores, "seconds": result.seconds}
        print(json.dumps(record))
        return
    spread = "" if margin is None else f" (95% interval {mean - margin:.3f} to {mean + margin:.3f})"
    source = "the test sequence" if seed is None else f"seed {seed}"
    world = WORLDS[agent.world]
    better = "lower" if world.lower_is_better else "higher"
    print(f"{given.agent}, {agent.voting}: {mean:.3f}{spread}")
    print(f"{games:,} {world.game}{'s' * (games > 1)} of {source}; {better} is better")
