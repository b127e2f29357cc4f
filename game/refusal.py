"""The error for a user's mistake."""

import difflib
from collections.abc import Iterable


class Refusal(Exception):
    """Something that the user can put right. The message names the cause and the cure."""


class InUse(Refusal):
    """Another program has a file open, which on Windows keeps it from being replaced."""


class UserCodeError(Refusal):
    """An error in the user's own environment or agent."""

    def __init__(self, summary: str, traceback: str) -> None:
        super().__init__(summary, traceback)
        self.traceback = traceback

    def __str__(self) -> str:
        return str(self.args[0])


def unknown(kind: str, name: str, known: Iterable[str]) -> Refusal:
    choices = list(known)
    nearest = difflib.get_close_matches(name[:80], choices, n=1)
    cure = f"did you mean {nearest[0]!r}?" if nearest else f"choose from {', '.join(choices)}"
    return Refusal(f"unknown {kind} {name[:80]!r}; {cure}")


def in_words(error: BaseException) -> str:
    """For the window, which shows any failure as a message."""
    if isinstance(error, Refusal):
        return str(error)
    return f"Something went wrong: {type(error).__name__}: {error}"
