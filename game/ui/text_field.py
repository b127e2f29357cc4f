"""A line that is being typed in, with its caret and its selection."""

import contextlib
from collections.abc import Callable

import pygame

_MAX_TYPED = 200


class Typing:
    """The selection lies between `anchor` and `caret`. At first it is all of the text."""

    def __init__(self, name: str, text: str, commit: Callable[[str], object]) -> None:
        self.name, self.text, self.commit = name, text, commit
        self.anchor = 0
        self.caret = len(text)
        self.scroll = 0.0  # how much of a long text lies to the left of the field

    @property
    def selection(self) -> slice:
        return slice(min(self.anchor, self.caret), max(self.anchor, self.caret))

    def move(self, place: int, *, extend: bool = False) -> None:
        self.caret = min(max(place, 0), len(self.text))
        if not extend:
            self.anchor = self.caret

    def insert(self, text: str) -> None:
        before, after = self.text[: self.selection.start], self.text[self.selection.stop :]
        before += text[: max(_MAX_TYPED - len(before) - len(after), 0)]
        self.text = before + after
        self.move(len(before))

    def press(self, key: str, modifiers: int) -> None:
        extend = bool(modifiers & pygame.KMOD_SHIFT)
        has_selection = self.anchor != self.caret
        selection = self.selection
        if modifiers & (pygame.KMOD_CTRL | pygame.KMOD_GUI) and key in ("A", "C", "V", "X"):
            self._command(key)
        elif key in ("Left", "Right") and has_selection and not extend:
            self.move(selection.start if key == "Left" else selection.stop)
        elif key in ("Left", "Right"):
            self.move(self.caret + (1 if key == "Right" else -1), extend=extend)
        elif key in ("Home", "End"):
            self.move(0 if key == "Home" else len(self.text), extend=extend)
        elif key in ("Backspace", "Delete"):
            if not has_selection:
                self.move(self.caret + (1 if key == "Delete" else -1), extend=True)
            self.insert("")

    def _command(self, key: str) -> None:
        with contextlib.suppress(pygame.error):  # another program holds the clipboard
            if key == "A":
                self.anchor = 0
                self.caret = len(self.text)
            elif key == "V":
                self.insert(pygame.scrap.get_text())
            elif selected := self.text[self.selection]:
                pygame.scrap.put_text(selected)
                if key == "X":
                    self.insert("")
