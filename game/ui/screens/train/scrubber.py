"""The track under the curve, which plays the champion of any earlier step, and its milestones."""

import functools

from msgspec import structs
from pygame import FRect

from ai.cancellation import check
from ai.priority import give_way
from game.agent import Agent
from game.training.archive import Archive
from game.training.config import RunConfig
from game.training.progress import Progress
from game.ui import layout, theme
from game.ui.canvas import Point
from game.ui.controls import Control, Controls
from game.ui.shell import Shell
from game.ui.widgets import basic as widgets

_BATCH = 6  # champions that are examined before any milestone is shown
_MILESTONE_TICKS = 6000  # that each champion plays


class Scrubber:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self.follow(Archive())

    def follow(self, champions: Archive) -> None:
        """Another run is on screen."""
        self.champions = champions
        self.step: int | None = None  # none while it follows the latest champion
        self.milestones: dict[str, int] = {}  # the step of each
        self._examined = -1
        self._is_examining = False
        self._picked: Agent | None = None

    def update(self, config: RunConfig) -> None:
        """Have the champions that are new since the last call examined."""
        champions = self.champions
        fresh = [step for step in champions.steps if step > self._examined][:_BATCH]

        def receive(found: dict[str, int]) -> None:
            if champions is self.champions:
                self.milestones, self._is_examining = found, False

        if fresh and not self._is_examining and config.home.has_milestones:
            self._examined = fresh[-1]
            self._is_examining = True
            work = functools.partial(_examine, config, champions, fresh, self.milestones)
            self._shell.later(work, receive)

    def picked(self, progress: Progress) -> Agent | None:
        """The champion of the chosen step, under the run's present rules."""
        if self.step is None:
            return None
        champion = progress.champion
        found = self.champions.found_by(self.step)
        if not self._picked or (self._picked.step, self._picked.rules) != (found, champion.rules):
            step, self.step = self.step, None  # for good, if that champion is damaged
            found, network = self.champions.at(found, champion.rules)
            unscored = {"validation_score": None, "test_score": None}
            self._picked = structs.replace(champion, step=found, network=network, **unscored)
            self.step = step
        return self._picked

    def draw_track(self, ui: Controls, track: FRect, axis: float, last: int, word: str) -> None:
        """The track spans steps up to `axis`, of which the run has had `last`."""

        def scrub(point: Point) -> None:
            self._pick(round((point[0] - track.x) / track.w * axis), last)

        def hop(way: int) -> None:
            steps = [0, *self.champions.steps]
            now = last + 1 if self.step is None else self.step
            earlier = max(step for step in steps if step < max(now, 1))
            later = min((step for step in steps if step > now), default=last + 1)
            self._pick(later if way > 0 else earlier, last + 1)

        if not self.champions.steps:
            return
        tip = f"Drag it to watch the champion of an earlier {word}"
        keys = {"Left": lambda: hop(-1), "Right": lambda: hop(1)}
        ui.add(Control("Earlier champions", track.inflate(16, 0), tip, keys, scrub, scrub))
        line = FRect(track.x, track.y + 9, track.w, 5)
        caption = (track.centerx, track.bottom - 12)
        ui.canvas.text(
            "Drag to watch an earlier champion", caption, theme.SMALL, theme.MUTED, "center"
        )
        shown = last if self.step is None else self.step
        widgets.meter(ui, line, min(last / axis, 1), theme.FAINT)
        for step in self.milestones.values():
            ui.canvas.circle((line.x + line.w * min(step / axis, 1), line.centery), 4, theme.GOLD)
        ui.canvas.circle((line.x + line.w * min(shown / axis, 1), line.centery), 7, theme.TEXT)

    def draw_milestones(self, ui: Controls, area: FRect, word: str) -> None:
        widgets.heading(ui, area, "First reached · click one to watch it")
        if not self.milestones:
            widgets.note(ui, area, "Milestones will be listed here as champions reach them.")
        for name, step in sorted(self.milestones.items(), key=lambda pair: pair[1]):
            if area.h < 22:
                break
            pick = functools.partial(self._pick, step, step + 1)
            tip = f"Watch the first champion that {name}"
            row = layout.top(area, 22, 2)
            widgets.card(ui, row, name, tip, "", pick, self.step == step)
            ui.canvas.circle((row.x + 12, row.centery), 4, theme.GOLD)
            ui.canvas.text(name.capitalize(), (row.x + 24, row.centery), theme.SMALL)
            end = (row.right - 8, row.centery)
            ui.canvas.text(f"{word} {step:,}", end, theme.SMALL, theme.MUTED, "midright")

    def _pick(self, step: int, end: int) -> None:
        self.step = None if step >= end else max(step, 0)


def _examine(
    config: RunConfig, champions: Archive, steps: list[int], known: dict[str, int]
) -> dict[str, int]:
    from game.training.evaluation import VALIDATION, game_keys  # slow to import

    found = dict(known)
    keys = game_keys(config.seed, max(_MILESTONE_TICKS // config.rules.length, 1), VALIDATION)
    for step in steps:
        check()
        give_way()
        network = champions.at(step, config.rules)[1]
        for name in config.home.milestones(config.rules, config.voting, network, keys):
            found.setdefault(name, step)
    return found
