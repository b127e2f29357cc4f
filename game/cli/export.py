"""Write a network for use elsewhere: as Python, as ONNX, or as a drawing."""

import argparse
from pathlib import Path

from ai.settings import Voting
from game.cli.flags import Parser, open_given_agent, settings_given


def declare(parser: Parser) -> None:
    parser.add_argument(
        "agent", metavar="AGENT", help="a champion, a run folder or a built-in name"
    )
    parser.add_argument("file", type=Path, metavar="FILE.py|.onnx|.svg")
    parser.add_task()
    parser.add_settings("voting (default: the agent's own)", [Voting])
    parser.set_defaults(world=None)


def run(given: argparse.Namespace) -> None:
    agent = open_given_agent(given, given.agent).as_asked(settings_given(given))

    from game.exports.writing import export

    export(agent, given.file.expanduser())
    print(f"Wrote {given.file}")
