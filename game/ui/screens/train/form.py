"""The settings of a run, as controls made from their own declarations."""

import contextlib
import functools
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from pygame import FRect

from ai.settings import Voting
from game.budget import STEP_NAMES, Budget
from game.options import Option, as_typed, options_of, values_of
from game.refusal import Refusal
from game.training.config import SEEDS, RunConfig, groups_of, make_config
from game.training.request import inert_settings
from game.ui import layout, theme
from game.ui.controls import Controls, Item
from game.ui.widgets import basic as widgets
from game.ui.widgets.entry import text_entry
from game.worlds.methods import MethodEntry
from game.worlds.registry import DEFAULT_WORLD, find_world, offered_worlds
from game.worlds.world import World

Change = Callable[[dict[str, Any]], None]


class _Field(NamedTuple):
    option: Option
    label: str
    blank: str  # what it shows with no value
    unused: str = ""  # why it has no effect at present


class Form:
    """`values` are checked one by one as they are typed, and together in `config`."""

    def __init__(self) -> None:
        self._last_checked: tuple[object, RunConfig | None] = (None, None)
        self.choose(DEFAULT_WORLD)

    @property
    def home(self) -> World[Any]:
        return find_world(self.world)

    @property
    def entry(self) -> MethodEntry:
        return self.home.method(self.method)

    def choose(
        self, world: str, method: str | None = None, values: Mapping[str, object] | None = None
    ) -> None:
        """Take a world and a method, with their default settings where `values` has none."""
        self.show(make_config(world, method or next(iter(find_world(world).methods)), values or {}))
        self.set(dict.fromkeys(SEEDS))

    def show(self, config: RunConfig) -> None:
        self.world, self.method = config.world, config.method
        self.values: dict[str, Any] = config.values()

    def config(self) -> RunConfig:
        return make_config(self.world, self.method, self.values)

    def describes(self, config: RunConfig) -> bool:
        """Whether these are a run's settings, but for those that it can change as it goes on."""
        theirs = config.values()
        free = {*options_of(Budget), *SEEDS - self.values.keys(), *self.home.live}
        same = all(
            self.values.get(key) == theirs.get(key) for key in {*theirs, *self.values} - free
        )
        return same and (self.world, self.method) == (config.world, config.method)

    def live_values(self) -> dict[str, Any]:
        """The settings that can change during a run."""
        known = options_of(*groups_of(self.world, self.method))
        return {name: self.values.get(name) for name in self.home.live if name in known}

    def compares_with(self, other: RunConfig) -> bool:
        """Whether a run's curve is over the same games and the same kind of step as this one's."""
        config = self.checked()
        if not config or self.entry.step != other.entry.step:
            return False
        return self.home.conditions(config.rules) == other.home.conditions(other.rules)

    def set(self, values: Mapping[str, Any], *, checked: bool = False) -> None:
        merged = {
            key: value for key, value in {**self.values, **values}.items() if value is not None
        }
        if not merged.keys() & options_of(Budget):
            merged |= values_of(make_config(self.world, self.method, {}).budget)
        if checked:
            rules = make_config(self.world, self.method, merged).rules
            merged |= {name: getattr(rules, name) for name in rules.fixed()}
        self.values = merged

    def draw(self, ui: Controls, area: FRect, change: Change | None, last_seed: int | None) -> None:
        """While a run lives, `change` takes the few settings that it can still change."""
        world = self.home
        free = change is None
        halves = layout.top(area, theme.ROW, 8)
        worlds, methods = (self._list_worlds, self._list_methods) if free else (None, None)
        box = layout.left(halves, 110, 4)
        method = self.entry
        widgets.dropdown(ui, box, "World", "The world to train in", "W", world.title, worlds)
        widgets.dropdown(ui, halves, "Method", method.summary, "E", method.title, methods)
        reset = functools.partial(self.choose, self.world, self.method) if free else None
        row = layout.bottom(area, 28, 8)
        tip = "Put every setting back: to the paper's value, in the papers' methods"
        widgets.button(ui, row, "Default settings", tip, "P", reset, icon="again")
        hidden = {*STEP_NAMES, "training_ticks"} - {f"{world.step}s", *self.values}
        hidden |= options_of(Voting).keys() - set(world.live)
        drawn = "random" if last_seed is None else str(last_seed) if change else f"was {last_seed}"
        inert = self._inert()
        with widgets.scrolling(ui, area, "Settings") as rows:
            for group in groups_of(self.world, self.method):
                for name, option in options_of(group).items():
                    if name in hidden or option.record:
                        continue
                    edit = self.set if free else change if name in world.live else None
                    blank = "not pinned" if option.counts else "no limit"
                    if name == "validation_games":
                        blank = "as usual"
                    label = name.replace("_", " ")
                    if name in STEP_NAMES:
                        label = f"{method.step}s"
                    field = _Field(option, label, drawn if name in SEEDS else blank)
                    if name in inert:
                        field = field._replace(unused=f"No effect {inert[name]}")
                        edit = None
                    _draw_option(ui, layout.top(rows, 24, 3), field, self.values.get(name), edit)
                layout.top(rows, 3)

    def _inert(self) -> dict[str, str]:
        config = self.checked()
        if not config:
            return {}
        inert = inert_settings(config)
        inert |= {name: f"while {owner} sets it" for name, owner in config.rules.fixed().items()}
        if not self.home.can_vote():
            inert["vote"] = "in a task that declares no symmetry"
        return inert

    def checked(self) -> RunConfig | None:
        """The config, unless the settings do not fit together yet. It is made once for them."""
        key = (self.world, self.method, self.values)
        if self._last_checked[0] != key:
            self._last_checked = (key, None)
            with contextlib.suppress(Refusal):
                self._last_checked = (key, self.config())
        return self._last_checked[1]

    def _list_worlds(self) -> list[Item]:
        return [
            Item(world.title, world.kind, functools.partial(self.choose, world.name))
            for world in offered_worlds()
        ]

    def _switch_method(self, method: str) -> None:
        """The world's rules and rewards stay, so that a drill can be tried with another method."""
        kept = self.home.rules, self.home.reward
        known = options_of(*(group for group in groups_of(self.world, method) if group in kept))
        self.choose(self.world, method, {k: v for k, v in self.values.items() if k in known})

    def _list_methods(self) -> list[Item]:
        return [
            Item(method.title, name, functools.partial(self._switch_method, name))
            for name, method in self.home.methods.items()
        ]


def _draw_option(
    ui: Controls, row: FRect, field: _Field, value: object, edit: Change | None
) -> None:
    option, label, blank, unused = field

    def commit(text: str) -> None:
        assert edit
        if text != as_typed(value):
            cleared = None if option.name in SEEDS else option.default
            edit({option.name: option.read(text) if text.strip() else cleared})

    name = option.name
    tip = unused or f"{option.description[0].upper()}{option.description[1:]}: {option.accepts}"
    box = layout.right(row, 146 if option.choices else 104)
    ink = theme.TEXT if edit else theme.MUTED
    ui.canvas.text(label.capitalize(), row.midleft, theme.SMALL, ink, width=row.w)
    if option.choices:
        labels = {choice: choice for choice in option.choices}
        widgets.choice(ui, box, name, tip, "", labels, str(value), commit if edit else None)
    else:
        text_entry(ui, box, name, tip, "", as_typed(value), commit if edit else None, blank)
