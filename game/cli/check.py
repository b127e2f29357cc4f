"""Play an environment, to tell whether it has the symmetry that it declares."""

import argparse

from game.cli.flags import Parser
from game.worlds.registry import name_task

DOES_NOT_HOLD = 1


def declare(parser: Parser) -> None:
    parser.add_argument("world", metavar="WORLD", help="gym:ID or FILE.py:NAME")


def run(given: argparse.Namespace) -> int:
    verdict = name_task(given.world).check_symmetry()
    print(verdict)
    return 0 if verdict.holds else DOES_NOT_HOLD
