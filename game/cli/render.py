"""Draw a game as a GIF, or its end as a PNG. Needs no display."""

import argparse
from pathlib import Path

from game.cli.flags import Parser, open_shown, settings_given, take
from game.refusal import Refusal
from game.storage.files import replacing
from game.ui.picture import Picture
from game.worlds.registry import find_world


def declare(parser: Parser) -> None:
    parser.add_shown()
    parser.add_argument("file", type=Path, metavar="FILE.gif|.png")
    parser.add_settings("picture", [Picture])


def run(given: argparse.Namespace) -> None:
    if given.file.suffix.lower() not in (".gif", ".png"):
        raise Refusal(f"cannot draw to {given.file}; end its name with .gif or .png")
    values = settings_given(given)
    width = take(values, Picture).width
    sides, seed = open_shown(given, values)

    from game.ui.export import drawn, played

    world, games = find_world(sides[0][1].world), played(sides, seed)
    with replacing(given.file.expanduser()) as file:
        file.write(drawn(given.file.suffix[1:].upper(), world, games, width))
    print(f"Drew {given.file}")
