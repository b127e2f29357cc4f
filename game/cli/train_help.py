"""The help of `train`: a short one, and for each world and method only the flags that apply."""

import argparse
import textwrap
from typing import Any

from ai.settings import Teaching, Voting
from game.budget import Budget
from game.cli.flags import Parser
from game.training.config import Seed, Validation, make_config
from game.training.workers import WorkerCount
from game.worlds.presets import PRESETS
from game.worlds.registry import WORLDS, name_world

_OVERVIEW = f"""\
usage: %(prog)s WORLD [--method M] [--out DIR] [settings]

Train an agent, or go on with a run.

examples:
  train --preset quick                       evolve legions for half a minute
  train legion --method esp --seconds 60     Bryant's method, for a minute
  train robots --method rtneat-qwalr         Tucker's method
  train gym:CartPole-v1 --target 475         any Gymnasium environment
  train my_task.py:MyEnv --out my-run        an environment of your own
  train --resume my-run --seconds 600        go on, until ten minutes in all

the flags that matter most:
  WORLD            {", ".join(WORLDS)}, gym:ID or FILE.py:NAME
  --method M       how it learns; the default is the strongest, best
  --preset NAME    {", ".join(PRESETS)}
  --out DIR        where the run is kept; by default, where the window lists it
  --seconds X      a budget; so are --generations, --games and --target
  --seed N         fixes all chance, so that a run can be repeated
  --resume DIR     go on with a run
  --from CHAMPION  start around a trained agent

For a world's methods and all their settings: %(prog)s WORLD [--method M] --help
"""
_RUN_FLAGS = ("preset", "task", "out", "resume", "repeat", "ancestor", "config", "json")


class HelpByWorld(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, given: Any, *_: Any) -> None:
        if given.world:
            _parser_for(parser, given.world, given.method).print_help()
        else:
            print(_OVERVIEW % {"prog": parser.prog}, end="")
        parser.exit()


def _parser_for(full: argparse.ArgumentParser, typed: str, method: str | None) -> Parser:
    world = name_world(typed)
    method = method.lower() if method else next(iter(world.methods))
    config, entry = make_config(world.name, method, {}), world.method(method)
    methods = [
        textwrap.fill(
            f"{name:14}{each.summary}", 78, initial_indent="  ", subsequent_indent=" " * 16
        )
        for name, each in world.methods.items()
    ]
    parser = Parser(
        usage=f"{full.prog} {typed} --method {method} [flags]".replace("%", "%%"),
        description="\n".join(
            ["methods (add --method M before --help for its settings):", *methods]
        ),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        add_help=False,
    )
    wanted = {*_RUN_FLAGS, *(["teach"] if Teaching in entry.settings else [])}
    for action in full._actions:
        if action.dest in wanted and (action.dest != "task" or world.runs_python):
            parser._add_action(action)
    defaults = config.values() | dict.fromkeys(("seed", "cycle_seed"))
    parser.add_settings("budget (a run ends at the first that it reaches)", [Budget], defaults)
    parser.add_settings("run", [Seed, WorkerCount, Validation], defaults)
    if world.can_vote() and not entry.voting:
        parser.add_settings("voting", [Voting], defaults, without={"lookahead"})
    parser.add_settings(f"settings of {method}", entry.settings, defaults)
    parser.add_settings(f"rules of {world.title}", [world.rules], defaults)
    return parser
