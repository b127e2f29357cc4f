"""The command line. Each command imports what is heavy only when it runs."""

import argparse
import errno
import io
import os
import sys
from collections.abc import Sequence

from game import __version__
from game.cli import check, evaluate, export, play, render, study, tournament, train, watch
from game.cli.flags import INTERRUPTED, MISTAKE, Parser
from game.installation import check_compiler, check_pygame
from game.refusal import Refusal, UserCodeError


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows takes only one code page
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = Parser(
        description="Watch and train evolved agents. With no command, opens the window."
    )
    parser.add_argument("--version", action="version", version=f"Legion Lab {__version__}")
    parser.add_task()
    parser.set_defaults(run=watch.open_home, parser=parser)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for module in (train, evaluate, watch, play, render, export, study, tournament, check):
        name, summary = module.__name__.rpartition(".")[2], module.__doc__
        command = commands.add_parser(name, help=summary, description=summary)
        module.declare(command)
        command.set_defaults(run=module.run, parser=command)
    try:
        given, extra = parser.parse_known_args(arguments)
        given.parser.refuse_extra(extra)
        return _run(given)
    except Refusal as refusal:
        if isinstance(refusal, UserCodeError):
            print(refusal.traceback, end="", file=sys.stderr)
        print(f"error: {refusal}", file=sys.stderr)
        return MISTAKE
    except OSError as error:
        # The reader of a pipe, such as `head`, has seen enough. Windows calls that EINVAL.
        if error.filename or error.errno not in (errno.EPIPE, errno.EINVAL):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return INTERRUPTED


def _run(given: argparse.Namespace) -> int:
    check_compiler()
    try:
        code = given.run(given) or 0
    except (ImportError, AttributeError):
        check_pygame()
        raise
    print(end="", flush=True)
    return code
