"""Flags, made from the settings' own declarations."""

import argparse
import re
from collections.abc import Iterable
from typing import Any, NoReturn

from ai.settings import Settings, Voting
from game.options import Option, as_typed, make_group, options_of
from game.refusal import Refusal, unknown
from game.storage.agents import Agent, open_agent, open_named
from game.training.config import Budget, Seed, groups_of
from game.worlds.registry import WORLDS

MISTAKE, INTERRUPTED = 2, 130
AGENT_HELP = "a champion file, a run folder, or a built-in name such as paper or robots:scripted"
_SETTING = "setting:"


class Parser(argparse.ArgumentParser):
    def __init__(self, **details: Any) -> None:
        super().__init__(allow_abbrev=False, **details)
        self._negative_number_matcher = re.compile(r"-\.?\d")  # so -2,1,2 is a value, not a flag

    def error(self, message: str) -> NoReturn:
        raise Refusal(f"{message}; see {self.prog} --help")

    def refuse_extra(self, extra: list[str]) -> None:
        for word in extra:
            if word.startswith("--"):
                raise unknown("flag", word.partition("=")[0], self._option_string_actions)
        if extra:
            self.error(f"unexpected {extra[0]!r}")

    def add_settings(self, title: str, groups: Iterable[type[Settings]]) -> None:
        section = self.add_argument_group(title)
        for name, option in options_of(*groups).items():
            flag = "--" + name.replace("_", "-")
            if flag not in self._option_string_actions:
                listed = "X,…" * bool(option.counts)
                section.add_argument(
                    flag,
                    dest=_SETTING + name,
                    default=argparse.SUPPRESS,
                    metavar="|".join(option.choices) or listed or ("N" if option.whole else "X"),
                    help=option.description + _default_of(option),
                )

    def add_rules(self) -> None:
        for name, world in WORLDS.items():
            self.add_settings(f"rules of {name}", [world.rules])

    def add_shown(self) -> None:
        self.add_argument("shown", metavar="AGENT|REPLAY", help=f"{AGENT_HELP}; or a replay file")
        self.add_argument(
            "--versus",
            metavar="AGENT",
            help="a second agent, on the same game; it keeps its own voting",
        )
        self.add_playing_settings()

    def add_playing_settings(self) -> None:
        self.add_settings("playing (an agent keeps its own rules and voting)", [Seed, Voting])
        self.add_rules()


def _default_of(option: Option) -> str:
    """Said only where it is the same for every world and method."""
    if option.default is None:
        return ""
    defaults = {option.default}
    for place, world in WORLDS.items():
        for method, way in world.methods.items():
            own = options_of(*groups_of(place, method)).get(option.name)
            if own and option.name not in options_of(Budget):
                defaults.add(world.defaults_with(way).get(own.name, own.default))
    return f" (default: {as_typed(*defaults) if len(defaults) == 1 else 'by world and method'})"


def settings_given(given: argparse.Namespace) -> dict[str, Any]:
    flags = vars(given).items()
    return {key.removeprefix(_SETTING): value for key, value in flags if key.startswith(_SETTING)}


def take(values: dict[str, Any], group: Any) -> Any:
    """Remove one group's settings from the values, and return them checked."""
    return make_group(group, {key: values.pop(key) for key in options_of(group) if key in values})


def open_shown(
    given: argparse.Namespace, values: dict[str, Any]
) -> tuple[list[tuple[str, Any]], int | None]:
    """The agents or the replay that `watch` or `render` was given, by name, and the seed."""
    shown = open_named(given.shown)
    if not isinstance(shown, Agent):
        if values or given.versus:
            flag = next(iter(values), "versus")
            raise Refusal(f"{given.shown} is a replay, which --{flag} cannot change; leave it out")
        return [(given.shown, shown)], None
    seed = take(values, Seed).seed
    first = shown.as_asked(values)
    if not given.versus:
        return [(given.shown, first)], seed
    if not values.keys() & {"schedule", "cycle_seed"}:
        first = first.on_unseen()
    return [(given.shown, first), (given.versus, open_agent(given.versus).beside(first))], seed
