"""Open the window on an agent or a replay."""

import argparse

from game.cli.flags import Parser, open_shown, settings_given, task_given


def declare(parser: Parser) -> None:
    parser.add_shown()


def run(given: argparse.Namespace) -> None:
    sides, seed = open_shown(given, settings_given(given))

    from game.ui.app import App

    App().run("watch", sides, seed)


def open_home(given: argparse.Namespace) -> None:
    task_given(given)

    from game.ui.app import App

    App().run("home")
