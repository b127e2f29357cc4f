"""Flags, made from the settings' own declarations."""

import argparse
import functools
import glob
import os
import re
import sys
from collections.abc import Container, Iterable, Mapping
from pathlib import Path
from typing import Any, NoReturn

from ai.settings import Settings, Voting
from game.agent import Agent
from game.budget import Budget
from game.options import Option, as_typed, make_group, options_of
from game.refusal import Refusal, unknown
from game.storage.agents import must_be_agent, open_named
from game.training.config import Seed
from game.training.workers import WorkerCount, cores
from game.worlds.registry import WORLDS, every_method, name_task, name_world
from game.worlds.world import Replay, World

MISTAKE, INTERRUPTED = 2, 130
AGENT_HELP = "a champion file, a run folder, a Python file, or a built-in name such as paper"
_SETTING = "setting:"


class Parser(argparse.ArgumentParser):
    def __init__(self, **details: Any) -> None:
        super().__init__(allow_abbrev=False, conflict_handler="resolve", **details)
        self._negative_number_matcher = re.compile(r"-\.?\d")  # so -2,1,2 is a value, not a flag

    def error(self, message: str) -> NoReturn:
        raise Refusal(f"{message}; see {self.prog} --help")

    def refuse_extra(self, extra: list[str]) -> None:
        for word in extra:
            if word.startswith("--"):
                raise unknown("flag", word.partition("=")[0], self._option_string_actions)
        if extra:
            self.error(f"unexpected {extra[0]!r}")

    def add_settings(
        self,
        title: str,
        groups: Iterable[type[Settings]],
        defaults: Mapping[str, Any] | None = None,
        without: Container[str] = (),
    ) -> None:
        """`defaults` are given where the world and the method are known."""
        section = self.add_argument_group(title)
        groups = list(groups)
        for name, option in options_of(*groups).items():
            # Worlds may give one setting different choices.
            namesakes = [options_of(group)[name] for group in groups if name in options_of(group)]
            choices = dict.fromkeys(choice for each in namesakes for choice in each.choices)
            flag = "--" + name.replace("_", "-")
            if flag not in self._option_string_actions and name not in without:
                section.add_argument(
                    flag,
                    dest=_SETTING + name,
                    default=argparse.SUPPRESS,
                    metavar="|".join(choices) or _placeholder(option),
                    help=option.description + _default_of(option, defaults),
                )

    def add_task(self) -> None:
        self.add_argument(
            "--task",
            metavar="FILE.py:NAME",
            default=argparse.SUPPRESS,
            help="your own environment, which a champion, run or study needs in order to play",
        )

    def add_dispatch(self) -> None:
        """For a command whose work goes on in a folder, here or on a cluster."""
        self.add_argument(
            "--out", type=Path, metavar="DIR", required=True, help="give it again to go on"
        )
        self.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask scheduler")

    def add_rules(self) -> None:
        for name, world in WORLDS.items():
            self.add_settings(f"rules of {name}", [world.rules])

    def add_shown(self) -> None:
        self.add_argument("shown", metavar="AGENT|REPLAY", help=f"{AGENT_HELP}; or a replay file")
        self.add_argument(
            "--versus",
            metavar="AGENT",
            help="a second agent, on the same game or in Battle as Blue; it keeps its own voting",
        )
        self.add_playing_settings()

    def add_playing_settings(self) -> None:
        self.add_argument(
            "--world", metavar="WORLD", help="where an agent that is a Python file plays"
        )
        self.add_task()
        self.add_settings("playing (an agent keeps its own rules and voting)", [Seed, Voting])
        self.add_rules()


def _placeholder(option: Option) -> str:
    if option.record:
        return "AGENT" if option.name == "versus" else "FILE.json"
    if option.counts:
        return "X,…"
    return "N" if option.whole else "X"


def _default_of(option: Option, known: Mapping[str, Any] | None) -> str:
    """Unless it is known, it is said only where it is the same for every world and method."""
    if known is not None:
        value = known.get(option.name, option.default)
        return "" if value is None else f" (default: {as_typed(value)})"
    if option.default is None:
        return ""
    defaults = _defaults_in_use().get(option.name, set()) | {option.default}
    return f" (default: {as_typed(*defaults) if len(defaults) == 1 else 'by world and method'})"


@functools.cache
def _defaults_in_use() -> dict[str, set[object]]:
    """By setting. An outside task's time limit is its own, and None stands for that."""
    defaults: dict[str, set[object]] = {"ticks": {None}}
    for world in WORLDS.values():
        for name, value in world.defaults().items():
            defaults.setdefault(name, set()).add(value)
    for entry in every_method():
        own = {name: option.default for name, option in options_of(*entry.settings).items()}
        for name, value in (own | dict(entry.defaults)).items():
            defaults.setdefault(name, set()).add(value)
    for name in options_of(Budget):
        defaults.pop(name, None)
    return defaults


def task_given(given: argparse.Namespace) -> World[Any] | None:
    """Naming it is what lets the program run its code."""
    return name_task(given.task) if "task" in given else None


def open_given(given: argparse.Namespace, name: str, rival: Agent | None = None) -> Agent | Replay:
    """A Python file plays in the world that was named, or else in its rival's."""
    task = task_given(given)
    world = name_world(given.world) if given.world else task
    opened = open_named(name, world or (rival.home if rival else None))
    if isinstance(opened, Agent):
        opened = opened.in_task(task)
    if world and opened.world != world.name:
        raise Refusal(f"{name} plays in {opened.world}, not {world.name}; leave that out")
    return opened


def open_given_agent(given: argparse.Namespace, name: str, rival: Agent | None = None) -> Agent:
    return must_be_agent(name, open_given(given, name, rival))


def named_rival(given: argparse.Namespace, name: str | None) -> Agent | None:
    """A Python file is opened later, since it plays in the other agent's world."""
    is_plain = name and name != "none" and not name.endswith(".py")
    return open_given_agent(given, name) if name and is_plain else None


def settings_given(given: argparse.Namespace) -> dict[str, Any]:
    flags = vars(given).items()
    return {key.removeprefix(_SETTING): value for key, value in flags if key.startswith(_SETTING)}


def take(values: dict[str, Any], group: Any) -> Any:
    """Remove one group's settings from the values, and return them checked."""
    return make_group(group, {key: values.pop(key) for key in options_of(group) if key in values})


def expanded(names: Iterable[str]) -> list[str]:
    """On Windows no shell expands a pattern such as *.json, so we do."""
    found = []
    for name in names:
        path = str(Path(name).expanduser())
        found += [name] if os.path.lexists(path) else sorted(glob.glob(path)) or [name]  # noqa: PTH207
    return found


def workers_given(given: argparse.Namespace, values: dict[str, Any]) -> int:
    if given.scheduler and "workers" in values:
        raise Refusal("--workers has no effect with --scheduler, whose workers all serve; drop one")
    count: int = take(values, WorkerCount).workers or cores()
    return count


def wait_for(endings: Iterable[object], count: int, unit: str) -> None:
    """With a progress bar."""
    from tqdm import tqdm

    for _ in tqdm(endings, total=count, unit=unit, mininterval=0.2 if sys.stderr.isatty() else 10):
        pass


def open_shown(
    given: argparse.Namespace, values: dict[str, Any]
) -> tuple[list[tuple[str, Any]], int | None]:
    """The agents or the replay that `watch` or `render` was given, by name, and the seed."""
    rival = named_rival(given, given.versus)
    shown = open_given(given, given.shown, rival)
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
    rival = rival or open_given_agent(given, given.versus, first)
    if first.home.has_opponents:
        return [(given.shown, first.against(given.versus, rival))], seed
    return [(given.shown, first), (given.versus, rival.beside(first))], seed
