"""The voting switch, and the controls beside it."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace
from pygame import FRect

from ai.settings import Voting
from game.ui.controls import Controls
from game.ui.widgets import basic as widgets


class VotingSwitch:
    """Remembers the kind of voting while it is off."""

    def __init__(self, changed: Callable[[], None]) -> None:
        self._changed = changed
        self._kind = Voting()
        self.on = True

    @property
    def voting(self) -> Voting:
        return self.when(self.on)

    def when(self, on: bool) -> Voting:
        return self._kind if on else replace(self._kind, vote="none")

    def look_ahead(self, futures: int) -> None:
        self._kind = replace(self._kind, lookahead=futures)
        self._changed()

    def follow(self, voting: Voting) -> None:
        self.on = voting.vote != "none"
        self._kind = voting if self.on else replace(voting, vote=self._kind.vote)

    def draw(self, ui: Controls, areas: Sequence[FRect], *, enabled: bool) -> None:
        """The areas are for the switch, and if there are more, the kind of vote and the views."""

        def flip() -> None:
            self.on = not self.on
            self._changed()

        def chooser(name: str) -> Callable[[Any], None] | None:
            def choose(value: Any) -> None:
                self.follow(replace(self._kind, **{name: value}))
                self._changed()

            return choose if enabled else None

        tip = "The network looks at turned and mirrored views, and they vote (virtual bagging)"
        widgets.switch(
            ui, areas[0], "Voting", tip, "V", self.on and enabled, flip if enabled else None
        )
        tip = "Count one vote for each view (DVB), or sum their ratings of all moves (CVB)"
        kinds = {"dvb": "Count", "cvb": "Sum"}
        for area in areas[1:2]:
            widgets.choice(
                ui, area, "Kind of voting", tip, "K", kinds, self._kind.vote, chooser("vote")
            )
        tip = "All views vote, or only the mirror pair"
        views = {"full": "All views", "mirror": "Mirror"}
        for area in areas[2:]:
            widgets.choice(
                ui, area, "Views", tip, "M", views, self._kind.symmetry, chooser("symmetry")
            )


def mismatch(trained: Voting, playing: Voting) -> str:
    """A word for the user when a team plays otherwise than it was trained."""
    if (trained.vote == "none") == (playing.vote == "none"):
        return ""
    if playing.vote == "none":
        return (
            "It was trained with voting, and can collapse without it. "
            "The paper found the same: voting must be on in both training and play."
        )
    return (
        "It was trained without voting. The paper found that adding it only in play "
        "does harm; here it sometimes helps."
    )
