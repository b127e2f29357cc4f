"""Play against a trained team."""

import argparse
from typing import Any

from ai.settings import Voting
from game.cli.flags import AGENT_HELP, Parser, settings_given, take
from game.options import options_of
from game.play.battles import ARMIES, BATTLE, Battle, Seat, make_battle
from game.play.challenge import LADDER, MODES, Challenge, Share, make_challenge, read_code
from game.refusal import Refusal, unknown
from game.storage.agents import open_agent
from game.training.config import Seed, random_seed
from game.worlds.legion.settings import Rules
from game.worlds.registry import WORLDS

_ALL_MODES = (BATTLE, *MODES)
_CAMPAIGN = "campaign"


def declare(parser: Parser) -> None:
    parser.add_argument(
        "mode",
        nargs="*",
        metavar="MODE",
        help=f"{_CAMPAIGN}, {', '.join(_ALL_MODES)}; or a friend's code",
    )
    parser.add_argument("--opponent", metavar="AGENT", help=AGENT_HELP)
    parser.add_settings(
        "the game (30 turns, or 24 rounds of battle)", [Seed, Seat, Share, Voting, Rules]
    )


def run(given: argparse.Namespace) -> None:
    values, challenge = settings_given(given), None
    typed = " ".join(given.mode)  # a chat program may have broken a code in two
    mode = typed.lower().replace("co-op", "coop")
    if mode in _ALL_MODES:
        challenge = _challenge(mode, given.opponent, values)
    elif mode == _CAMPAIGN and (values or given.opponent):
        raise Refusal("each mission has its own settings; leave them out")
    elif mode not in ("", _CAMPAIGN) and "." not in mode:
        raise unknown("mode", mode, (_CAMPAIGN, *_ALL_MODES))
    elif values or given.opponent:
        raise Refusal(
            f"settings go with a mode, and a code has its own; give {', '.join(_ALL_MODES)}"
        )
    elif "." in mode:
        challenge = read_code(typed)

    from game.ui.app import App

    App().run(_CAMPAIGN if mode == _CAMPAIGN else "play", challenge)


def _challenge(mode: str, opponent: str | None, values: dict[str, Any]) -> Challenge | Battle:
    seed = take(values, Seed).seed
    if mode != BATTLE:
        name = opponent or next(iter(LADDER))
        return make_challenge(mode, name, open_agent(name), seed, values)
    name = opponent or next(iter(ARMIES))
    seed = random_seed() if seed is None else seed
    battle = make_battle(name, open_agent(name, WORLDS[BATTLE]), seed, values)
    if battle.side == "both" and (opponent or values.keys() & options_of(Voting)):
        raise Refusal("two people have no opponent; leave out --side, or --opponent and its voting")
    return battle
