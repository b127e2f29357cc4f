"""The settings of a run, as controls made from their own declarations."""

import functools
from collections.abc import Callable
from typing import Any

from pygame import FRect

from game.training.catalog import WORLDS
from game.training.options import Option, options_of
from game.training.recipe import Recipe, groups_of, make_recipe
from game.ui import layout, theme, widgets
from game.ui.controls import Controls, Item

_BLANKS = {"seed": "random"}


class Form:
    """`values` are checked one by one as they are typed, and together in `recipe`."""

    def __init__(self) -> None:
        self.choose(next(iter(WORLDS)))

    def choose(self, world: str, method: str | None = None) -> None:
        """Take a world and a method, with the paper's settings."""
        self.show(make_recipe(world, method or next(iter(WORLDS[world].methods)), {}))
        del self.values["seed"]

    def show(self, recipe: Recipe) -> None:
        self.world, self.method = recipe.world, recipe.method
        self.values: dict[str, Any] = recipe.values()

    def recipe(self) -> Recipe:
        return make_recipe(self.world, self.method, self.values)

    def draw(self, ui: Controls, area: FRect, change: Callable[[str, Any], None] | None) -> None:
        """While a run lives, `change` takes the few settings that it can still change."""
        world, free = WORLDS[self.world], change is None
        halves = layout.columns(layout.top(area, theme.ROW, 8), 2, 6)
        worlds, methods = (self._list_worlds, self._list_methods) if free else (None, None)
        widgets.dropdown(ui, halves[0], "World", "The world to train in", "W", world.title, worlds)
        method = world.methods[self.method]
        widgets.dropdown(ui, halves[1], "Method", method.summary, "E", method.title, methods)
        reset = functools.partial(self.choose, self.world, self.method) if free else None
        row, tip = layout.bottom(area, 28, 8), "Put every setting back to the paper's value"
        widgets.button(ui, row, "The paper's settings", tip, "P", reset, icon="again")
        with widgets.scrolling(ui, area, "Settings") as rows:
            for group in groups_of(self.world, self.method):
                for name, option in options_of(group).items():
                    edit = self._set if free else change if name in world.live else None
                    self._draw_option(ui, layout.top(rows, 25, 3), option, edit)
                layout.top(rows, 4)

    def _draw_option(
        self, ui: Controls, row: FRect, option: Option, edit: Callable[[str, Any], None] | None
    ) -> None:
        def commit(text: str) -> None:
            assert edit
            edit(option.name, option.read(text) if text.strip() else option.default)

        name, value = option.name, self.values.get(option.name)
        tip = f"{option.description[0].upper()}{option.description[1:]}: {option.accepts}"
        box = layout.right(row, 142 if option.choices else 104)
        ink = theme.TEXT if edit else theme.MUTED
        ui.canvas.text(
            name.replace("_", " ").capitalize(), row.midleft, theme.SMALL, ink, width=row.w
        )
        if option.choices:
            labels = {choice: choice for choice in option.choices}
            widgets.choice(ui, box, name, tip, "", labels, str(value), commit if edit else None)
        else:
            text = "" if value is None else str(value)
            blank = _BLANKS.get(name, "no limit")
            widgets.entry(ui, box, name, tip, "", text, commit if edit else None, blank)

    def _set(self, name: str, value: Any) -> None:
        self.values = {key: kept for key, kept in self.values.items() if key != name}
        if value is not None:
            self.values[name] = value

    def _list_worlds(self) -> list[Item]:
        return [
            Item(world.title, "", functools.partial(self.choose, name))
            for name, world in WORLDS.items()
        ]

    def _list_methods(self) -> list[Item]:
        return [
            Item(method.title, name, functools.partial(self.choose, self.world, name))
            for name, method in WORLDS[self.world].methods.items()
        ]
