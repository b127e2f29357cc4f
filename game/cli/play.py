"""Play against a trained team."""

import argparse

from ai.settings import Voting
from game.cli.flags import AGENT_HELP, Parser, settings_given, take
from game.play.challenge import LADDER, MODES, Share, make_challenge, read_code
from game.refusal import Refusal, unknown
from game.storage.agents import open_agent
from game.training.config import Seed, random_seed
from game.worlds.legion.settings import Rules


def declare(parser: Parser) -> None:
    parser.add_argument(
        "mode", nargs="*", metavar="MODE", help=f"{', '.join(MODES)}; or a friend's code"
    )
    parser.add_argument("--opponent", metavar="AGENT", help=AGENT_HELP)
    parser.add_settings("the game (30 turns unless set)", [Seed, Share, Voting, Rules])


def run(given: argparse.Namespace) -> None:
    values, challenge = settings_given(given), None
    typed = " ".join(given.mode)  # a chat program may have broken a code in two
    mode = typed.lower().replace("co-op", "coop")
    if mode in MODES:
        seed, name = take(values, Seed).seed, given.opponent or next(iter(LADDER))
        seed = random_seed() if seed is None else seed
        challenge = make_challenge(mode, name, open_agent(name), seed, values)
    elif mode and "." not in mode:
        raise unknown("mode", mode, MODES)
    elif values or given.opponent:
        raise Refusal(f"settings go with a mode, and a code has its own; give {', '.join(MODES)}")
    elif mode:
        challenge = read_code(typed)

    from game.ui.app import App

    App().run("play", challenge)
