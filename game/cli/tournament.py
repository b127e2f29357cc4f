"""Rank agents and Python files on the same games, and write a report."""

import argparse
import json
import sys
from typing import Any

from game.cli.flags import (
    AGENT_HELP,
    Parser,
    expanded,
    settings_given,
    take,
    wait_for,
    workers_given,
)
from game.refusal import Refusal
from game.tournaments.entrants import read_entrants
from game.tournaments.limits import Limits
from game.training.config import GameCount, Seed
from game.training.workers import WorkerCount
from game.worlds.registry import find_world

SOME_FAILED = 1
_PICTURE_WIDTH = 300


def declare(parser: Parser) -> None:
    parser.epilog = (
        "Each Python file runs in a process of its own, so that its mistakes cost only its own "
        "games. That is no defence against hostile code."
    )
    parser.add_argument("agents", nargs="+", metavar="AGENT", help=f"{AGENT_HELP}; or a folder")
    parser.add_dispatch()
    parser.add_argument("--world", help="where Python files play, if no other entrant says so")
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")
    parser.add_settings("games (with no seed, the test sequence)", [GameCount, Seed, WorkerCount])
    parser.add_settings("limits", [Limits])
    parser.add_rules()


def run(given: argparse.Namespace) -> int:
    values = settings_given(given)
    workers, limits = workers_given(given, values), take(values, Limits)
    games, seed = take(values, GameCount).games, take(values, Seed).seed
    if "versus" in values:
        raise Refusal("in a tournament every army meets every other; leave out --versus")
    entrants = read_entrants(expanded(given.agents), lambda text: print(text, file=sys.stderr))

    from game.tournaments.league import League, rules_for, world_for
    from game.training.evaluation import game_keys

    world = world_for(entrants, find_world(given.world) if given.world else None)
    rules, keys = rules_for(world, values), game_keys(seed, games).tolist()
    league = League(given.out.expanduser(), world, rules, keys, limits, entrants)
    with league.claimed():
        unit = "pair" if world.has_opponents else "entrant"
        wait_for(league.execute(workers, given.scheduler), len(league.groups), unit)
        for failure in league.failures:
            print(f"failed: {failure}", file=sys.stderr)
        if league.failures:
            print("The other games are kept. Give the command again to go on.", file=sys.stderr)
            return SOME_FAILED
        _report(league, "the test sequence" if seed is None else f"seed {seed}", given.json)
    return 0


def _report(league: Any, source: str, as_json: bool) -> None:
    from game.studies.page import REPORT_FILE, TABLE_FILE
    from game.tournaments.report import write_report
    from game.tournaments.standings import standings
    from game.ui.export import drawn

    def paint(name: str, replay: Any) -> bytes:
        title = replay.names[0] if league.world.has_opponents else name
        return drawn("PNG", league.world, [((title, ""), replay)], _PICTURE_WIDTH)

    table = standings(league)
    write_report(league, table, source, paint)
    rows = [
        {
            "agent": league.entrants[e.place].name,
            "rank": e.rank,
            "score": e.score,
            "problem": e.problem,
        }
        for e in table
    ]
    paths = {"report": str(league.out / REPORT_FILE), "results": str(league.out / TABLE_FILE)}
    if as_json:
        print(json.dumps(paths | {"ranking": rows}))
        return
    for row in rows:
        print("{rank:3}. {score:8.3f}  {agent}  {problem}".format(**row).rstrip())
    print(f"Report: {paths['report']}")
