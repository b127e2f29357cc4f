"""Draw a game as a GIF, or its end as a PNG. Needs no display."""

import argparse
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

from ai.settings import Settings
from game.agent import Agent
from game.cli.flags import Parser, open_shown, settings_given, take
from game.refusal import Refusal
from game.storage.files import replacing
from game.worlds.registry import find_world
from game.worlds.world import Match


class Picture(Settings, frozen=True):
    width: Annotated[int, Meta(ge=100, le=2000, description="pixels across each game")] = 560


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

    from game.ui.export import drawn
    from game.ui.game_panel import caption

    world, replays = find_world(sides[0][1].world), []
    for name, shown in sides:
        if isinstance(shown, Agent):
            from game.training.evaluation import start_match

            replays.append((caption(name, shown), _played(start_match(shown, seed))))
        else:
            replays.append((caption(name, shown), shown))
    with replacing(given.file.expanduser()) as file:
        file.write(drawn(given.file.suffix[1:].upper(), world, replays, width))
    print(f"Drew {given.file}")


def _played(match: Match[Any]) -> Match[Any]:
    match.play_to(match.length)
    return match
