"""The user's hands in a foraging world. An edit pins the rewards or the bushes until released."""

import functools
import itertools
import math
import random
from collections.abc import Callable, Sequence
from typing import Any

from pygame import FRect

from game.refusal import Refusal
from game.ui import layout, theme
from game.ui.controls import Controls
from game.ui.widgets import basic as widgets
from game.worlds.foraging.replay import Scene
from game.worlds.foraging.settings import MAX_BUSHES, TYPES, Bush

Edit = Callable[[dict[str, Any]], None]
BUSH_NAMES = ("blueberry", "rosehip", "starflower")
_CHANCE = random.Random()  # not the global one, which breeding borrows


def layout_of(bushes: Sequence[Bush]) -> dict[str, Any]:
    return {"layout": tuple(round(number, 1) for bush in bushes for number in bush)}


def draw_reward_buttons(ui: Controls, row: FRect, rules: Any, scene: Scene, edit: Edit) -> None:
    def shuffle() -> None:
        rewards: list[float] = []
        for start in range(0, len(scene.rewards), TYPES):
            now = tuple(scene.rewards[start : start + TYPES])
            rewards += _CHANCE.choice([p for p in itertools.permutations(now) if p != now] or [now])
        edit({"rewards": tuple(rewards)})

    pins = [name for name in ("rewards", "layout") if getattr(rules, name, None) is not None]
    release = functools.partial(edit, dict.fromkeys(pins)) if pins else None
    tip = "Deal the rewards out in another order"
    widgets.button(ui, layout.left(row, 100, 6), "Shuffle", tip, "H", shuffle, icon="shuffle")
    tip = "Let the world draw its own rewards and bushes again"
    widgets.button(ui, layout.left(row, 100, 10), "Unpin", tip, "U", release, icon="again")
    hint = "Drag a bush; right-click removes it." if hasattr(rules, "layout") else ""
    text = f"Pinned: {' and '.join(pins)}." if pins else hint
    ui.canvas.text(text, row.midleft, theme.SMALL, theme.MUTED, width=row.w)


def draw_bush_controls(ui: Controls, row: FRect, rules: Any, scene: Scene, edit: Edit) -> None:
    def add(kind: int) -> None:
        if len(scene.bushes) >= MAX_BUSHES:
            raise Refusal(f"A field holds at most {MAX_BUSHES} bushes.")
        spots = [[_CHANCE.uniform(0.1, 0.9) * rules.size for _ in "xy"] for _ in range(30)]
        x, y = max(
            spots, key=lambda at: min((math.dist(at, b[:2]) for b in scene.bushes), default=0)
        )
        edit(layout_of([*scene.bushes, (x, y, kind)]))

    def set_reward(kind: int, value: float) -> None:
        edit({"rewards": (*scene.rewards[:kind], value, *scene.rewards[kind + 1 :])})

    for kind, cell in enumerate(layout.columns(row, TYPES, 12)):
        name = BUSH_NAMES[kind]
        box = layout.left(cell, 42, 8)
        adding = functools.partial(add, kind)
        widgets.button(
            ui, box, f"Add {name}", f"Add a {name} bush", str(kind + 1), adding, labelled=False
        )
        ui.canvas.sprite(f"bush-{kind}", (box.x + 25, box.centery), 26)
        ui.canvas.sprite("icons/plus", (box.x + 8, box.y + 9), 12)
        tip = f"What a {name} bush pays a tick"
        limit = rules.MOST_REWARD
        setting = functools.partial(set_reward, kind)
        widgets.slider(
            ui, cell, f"{name} reward", tip, scene.rewards[kind], (-limit, limit), setting
        )
    ui.shortcut("Remove the newest bush", {"Backspace": lambda: edit(layout_of(scene.bushes[:-1]))})
