"""Input. A screen declares its controls as it draws; events go to those of the last frame."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pygame
from pygame import FRect

from game.ui.canvas import Canvas, Point
from game.ui.keys import name_of
from game.ui.text_field import Typing

Action = Callable[[], object]
# Keys that count by their place on the keyboard, named as on a US one: by action, around S.
AROUND = ("(D)", "(E)", "(W)", "(A)", "(Z)", "(X)")
CENTRE = "(S)"
_PLACES = {getattr(pygame, f"KSCAN_{name[1]}"): name for name in (*AROUND, CENTRE)}


@dataclass
class Control:
    name: str
    area: FRect
    tip: str = ""
    keys: Mapping[str, Action] = field(default_factory=dict)
    click: Callable[[Point], object] | None = None
    drag: Callable[[Point], object] | None = None
    scroll: Callable[[float], object] | None = None
    right_click: Action | None = None
    activate: Action | None = None  # Tab reaches the control, and Enter then does this
    typed_into: bool = False  # Tab activates it at once


class Item(NamedTuple):
    label: str
    detail: str
    choose: Action


@dataclass
class Menu:
    anchor: FRect
    items: Sequence[Item]
    index: int
    first: int = 0


class Question(NamedTuple):
    text: str
    yes: str
    confirm: Action
    no: str = "Keep it"
    is_safe: bool = False  # whether the eye is led to the yes


class Controls:
    canvas: Canvas

    def __init__(self) -> None:
        self.declared: list[Control] = []
        self.mouse: Point = (-1, -1)
        self.mouse_moved_at = self.clicked_at = 0.0
        self.hovered = self.focus = self.held = ""
        self.menu: Menu | None = None
        self.question: Question | None = None
        self.typing: Typing | None = None
        self.scrolls: dict[str, float] = {}
        self._key_was_shortcut = False

    def begin(self, canvas: Canvas) -> None:
        under = self._under_mouse(lambda control: control.click or control.tip)
        self.hovered = under.name if under else ""
        if self.typing and not self.find(self.typing.name):
            self.typing = None
        self.canvas = canvas
        self.declared = []

    def add(self, control: Control) -> bool:
        """Returns whether the mouse is over it."""
        control.area = control.area.clip(self.canvas.visible)
        self.declared.append(control)
        return control.name == self.hovered

    def shortcut(self, tip: str, keys: Mapping[str, Action]) -> None:
        self.add(Control(tip, FRect(), tip, keys))

    def find(self, name: str) -> Control | None:
        return next((control for control in self.declared if control.name == name), None)

    def handle(self, event: pygame.Event, points_per_unit: float) -> bool:
        """Returns whether the screen must be drawn again before it takes another event."""
        if hasattr(event, "pos"):
            self.mouse = (event.pos[0] / points_per_unit, event.pos[1] / points_per_unit)
            self.mouse_moved_at = time.perf_counter()
        if event.type == pygame.KEYDOWN:
            return self._press(event)
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._click()
            return True
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_RIGHT:
            if (under := self._under_mouse(lambda control: control.click)) and under.right_click:
                under.right_click()
            return True
        if event.type == pygame.MOUSEBUTTONUP:
            self.held, self.clicked_at = "", self.mouse_moved_at
        elif event.type == pygame.WINDOWLEAVE:
            self.mouse = (-1, -1)
        elif event.type == pygame.MOUSEMOTION:
            if (held := self.find(self.held)) and held.drag:
                held.drag(self.mouse)
        elif event.type == pygame.MOUSEWHEEL:
            if (under := self._under_mouse(lambda control: control.scroll)) and under.scroll:
                under.scroll(-event.y)
        elif event.type == pygame.TEXTINPUT and self.typing and not self._key_was_shortcut:
            self.typing.insert(event.text)
        return False

    def _under_mouse(self, wanted: Callable[[Control], object]) -> Control | None:
        controls = reversed(self.declared)
        return next((c for c in controls if wanted(c) and c.area.collidepoint(self.mouse)), None)

    def _click(self) -> None:
        under = self._under_mouse(lambda control: control.click or control.tip)
        if not (under and self.typing and under.name == self.typing.name):
            self._finish_typing()
            self.focus = ""
        if under and under.click:
            self.held = under.name
            under.click(self.mouse)

    def _press(self, event: pygame.Event) -> bool:
        key = name_of(event)
        self._key_was_shortcut = False
        if key == "Tab":
            self._finish_typing()
            self._move_focus(-1 if event.mod & pygame.KMOD_SHIFT else 1)
        elif self.typing:
            return self._edit(self.typing, key, event.mod)
        elif event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI | pygame.KMOD_LALT):
            return False
        elif key == "Enter" and (focused := self.find(self.focus)) and focused.activate:
            focused.activate()
        else:
            controls = sorted(self.declared, key=lambda control: control.name == self.focus)
            keys = {key: act for control in controls for key, act in control.keys.items()}
            if not (action := keys.get(_PLACES.get(event.scancode, "")) or keys.get(key)):
                return False
            self._key_was_shortcut = True
            action()
        return True

    def _edit(self, typing: Typing, key: str, modifiers: int) -> bool:
        if key == "Enter":
            self._finish_typing()
        elif key == "Esc":
            self.typing = None
        else:
            typing.press(key, modifiers)
        return self.typing is None

    def _finish_typing(self) -> None:
        typing, self.typing = self.typing, None
        if typing:
            typing.commit(typing.text)

    def _move_focus(self, step: int) -> None:
        reachable = [control for control in self.declared if control.activate][::step]
        names = [control.name for control in reachable]
        if reachable:
            place = names.index(self.focus) + 1 if self.focus in names else 0
            control = reachable[place % len(reachable)]
            self.focus = control.name
            if control.typed_into and control.activate:
                control.activate()
