"""The Library screen. Only the rows in sight are read, and on another thread."""

import functools
from collections.abc import Sized
from pathlib import Path
from typing import Any

from pygame import FRect

from game.agent import Agent
from game.options import make_group
from game.play import library
from game.play.challenge import PLAYABLE, team_name
from game.play.library import Entry
from game.play.saves import SavedGame
from game.refusal import Refusal, in_words
from game.storage.agents import open_built_in
from game.ui import layout, theme
from game.ui.controls import Action, Control, Controls, Question
from game.ui.game_panel import GamePanel, describe
from game.ui.shell import Screen, Shell
from game.ui.views import view_of
from game.ui.widgets import basic as widgets
from game.ui.widgets.banner import draw_banner
from game.ui.widgets.entry import text_entry
from game.worlds.hexes.maps import Map
from game.worlds.registry import find_world

_FILTERS = {"": "All"} | {kind: f"{kind.title()}s" for kind in library.KINDS}
_ROW = 50
_READING = object()
_ON_MAPS = ("paper", "battle:evolved")  # who plays on a map for Legion II, and on one for Battle


class Library(Screen):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.entries: list[Entry] = []
        self.kind, self.index, self._first = "", 0, 0
        self._opened: dict[Entry, Any] = {}  # an agent, a replay, a game, or why not
        self._preview: tuple[Entry, GamePanel] | None = None
        self._on_map: tuple[Map | None, Agent | None] = None, None
        self._time = 0.0

    def enter(self, chosen: Path | None = None) -> None:
        self.entries = [entry for entry in library.list_entries() if self.kind in ("", entry.kind)]
        self._opened = {}
        self._preview = None
        paths = [entry.path for entry in self.entries]
        self._go_to(paths.index(chosen) if chosen in paths else self.index)

    def update(self, seconds: float) -> None:
        if self._preview and (panel := self._preview[1]).game:
            self._time = (self._time + seconds * panel.view.rate(panel.game)) % panel.game.length

    def draw(self, ui: Controls) -> None:
        area = self.draw_frame(ui, "Library", "Drop a file on the window to add it")
        details = widgets.panel(ui, layout.right(area, max(460, area.w * 0.38), theme.GAP))
        listing = widgets.panel(ui, area)
        row = layout.top(listing, 32, 10)
        widgets.choice(
            ui,
            layout.left(row, 480),
            "Kind",
            "What to list",
            "K",
            _FILTERS,
            self.kind,
            self._filter,
        )
        ui.canvas.text(
            f"{len(self.entries):,} entries", row.midright, theme.SMALL, theme.MUTED, "midright"
        )
        if self.entries:
            self._draw_list(ui, listing)
            self._draw_details(ui, details, self.entries[self.index])
        else:
            widgets.note(ui, listing, "Nothing here yet. Train, play, or save something in Watch.")

    def _draw_list(self, ui: Controls, area: FRect) -> None:
        count = int(area.h // _ROW)
        steps = {"Up": -1, "Down": 1, "Page Up": -count, "Page Down": count}
        keys = {
            key: functools.partial(self._go_to, self.index + step) for key, step in steps.items()
        }
        ui.shortcut("Choose another entry", keys)
        ui.add(
            Control(
                "List", area, scroll=lambda notches: self._go_to(self.index + round(2 * notches))
            )
        )
        self._first = max(
            min(self._first, self.index, len(self.entries) - count), self.index - count + 1, 0
        )
        if len(self.entries) > count:
            share = area.h / len(self.entries)
            bar = FRect(area.right + 5, area.y + self._first * share, 4, max(count * share, 8))
            ui.canvas.box(bar, theme.FAINT, 2)
        for index, entry in enumerate(self.entries[self._first : self._first + count], self._first):
            opened = self._open(entry)
            choose = functools.partial(self._go_to, index)
            box = layout.top(area, _ROW - 4, 4)
            row = widgets.card(
                ui, box, f"Entry {entry.name}", "", "", choose, index == self.index
            ).inflate(0, 10)
            _draw_picture(ui, layout.left(row, row.h, 12), opened)
            ui.canvas.text(
                _score(opened), layout.right(row, 80).midright, theme.FIGURE, anchor="midright"
            )
            kind = "shipped" if entry.shipped else entry.kind
            ui.canvas.text(kind, layout.right(row, 64).midleft, theme.SMALL, theme.MUTED)
            ui.canvas.text(_title(entry), (row.x, row.centery - 9), theme.STRONG, width=row.w - 8)
            ink = theme.EMBER if isinstance(opened, Refusal) else theme.MUTED
            ui.canvas.text(
                _summary(opened), (row.x, row.centery + 10), theme.SMALL, ink, width=row.w - 8
            )

    def _draw_details(self, ui: Controls, area: FRect, entry: Entry) -> None:
        opened = self._open(entry)
        go = self.shell.go
        sound, own = not (opened is _READING or isinstance(opened, Refusal)), not entry.shipped
        game = isinstance(opened, SavedGame)
        team = isinstance(opened, Agent) and opened.world in PLAYABLE
        name = entry.name if entry.shipped else str(entry.path)
        shown = opened
        if isinstance(opened, Map):
            name = _ON_MAPS[opened.is_for_battle]
            shown = self._team_on(opened)
            team = True
        resume = ("play" if game else "train", entry.path)
        rows: list[list[tuple[str, str, str, str, Action, bool]]] = [
            [
                (
                    "Watch",
                    "eye",
                    "Open it in Watch",
                    "W",
                    lambda: go("watch", [(name, shown)]),
                    sound and not game,
                ),
                (
                    "Resume",
                    "forward",
                    "Go on with this run or game",
                    "R",
                    lambda: go(*resume),
                    game or entry.kind == "run",
                ),
                (
                    "Play against",
                    "unit",
                    "Make it your opponent",
                    "P",
                    lambda: go("play", (name, shown)),
                    team,
                ),
            ],
            [
                (
                    "Export",
                    "save",
                    "Copy it to your Downloads folder",
                    "E",
                    lambda: self._export(entry),
                    sound,
                ),
                (
                    "Delete",
                    "bin",
                    "Delete it, after a question",
                    "Delete",
                    lambda: self._ask(ui, entry),
                    own,
                ),
            ],
        ]
        for buttons in reversed(rows):
            cells = layout.columns(layout.bottom(area, 34, 6), len(buttons), 6)
            for cell, (label, icon, tip, key, act, possible) in zip(cells, buttons, strict=True):
                widgets.button(
                    ui,
                    cell,
                    label,
                    tip,
                    key,
                    act if possible else None,
                    icon=icon,
                    primary=label == "Watch",
                )
        row = layout.bottom(area, 32, 10)
        rename = functools.partial(self._rename, entry) if own else None
        ui.canvas.text("Name", layout.left(row, 50).midleft, theme.SMALL, theme.MUTED)
        text_entry(ui, row, "Name", "Rename it", "N", entry.name, rename)
        widgets.note(ui, layout.bottom(area, 54 if sound else area.h, 4), _summary(opened))
        if sound and not game:
            if not self._preview or self._preview[0] != entry:
                self._preview = (entry, GamePanel(self.shell, name, shown, None, slot=self))
                self._time = 0.0
            self._preview[1].draw(ui, area, self._time, "Preview", None, lambda _: None, None)
        elif game:
            widgets.tile(
                ui,
                layout.fitted(layout.inset(area, 90), 1),
                {"raid": "warband", "battle": "battle"}.get(opened.mode, "legion"),
            )

    def _open(self, entry: Entry) -> Any:
        def read() -> Any:
            try:
                opened = entry.open()
                if isinstance(opened, Map):
                    rules = find_world("battle" if opened.is_for_battle else "legion").rules
                    make_group(rules, {"map": opened})  # which refuses one without room
                return opened
            except Exception as error:
                return Refusal(in_words(error))

        if entry not in self._opened:
            if len(self._opened) > 200:
                del self._opened[next(iter(self._opened))]
            self._opened[entry] = _READING
            self.shell.later(read, functools.partial(self._opened.__setitem__, entry), slot=entry)
        return self._opened[entry]

    def _team_on(self, drawn: Map) -> Agent | None:
        """A map is shown with a team at play on it."""
        if self._on_map[0] is not drawn:
            self._on_map = (
                drawn,
                open_built_in(_ON_MAPS[drawn.is_for_battle]).changed({"map": drawn}),
            )
        return self._on_map[1]

    def _go_to(self, index: int) -> None:
        self.index = max(min(index, len(self.entries) - 1), 0)

    def _filter(self, kind: str) -> None:
        self.kind, self.index = kind, 0
        self.enter()

    def _rename(self, entry: Entry, name: str) -> None:
        self.shell.release(entry.path)
        path = library.rename(entry, name)
        self.shell.renamed(entry.path, path)
        self.enter(path)

    def _export(self, entry: Entry) -> None:
        self.shell.later(
            lambda: library.export(entry), lambda path: self.shell.tell(f"Saved {path}")
        )

    def _ask(self, ui: Controls, entry: Entry) -> None:
        def delete() -> None:
            self.shell.release(entry.path)
            library.delete(entry)
            self.enter()

        ui.question = Question(
            f"Delete the {entry.kind} {entry.name}? This cannot be undone.", "Delete", delete
        )


def _title(entry: Entry) -> str:
    return team_name(entry.name) if entry.shipped and entry.kind == "agent" else entry.name


def _draw_picture(ui: Controls, area: FRect, opened: Any) -> None:
    if isinstance(opened, Agent) and opened.banner:
        draw_banner(ui.canvas, area.center, area.h * 1.1, opened.banner)
        return
    world = getattr(opened.opponent if isinstance(opened, SavedGame) else opened, "world", "")
    sprite = view_of(find_world(world)).sprite if world else "fallen"
    widgets.tile(ui, area, "mountain" if isinstance(opened, Map) else sprite)


def _score(opened: Any) -> str:
    score = opened.test_score if isinstance(opened, Agent) else getattr(opened, "score", None)
    return "" if score is None else f"{score:.2f}"


def _counted(things: Sized, word: str) -> str:
    return f"{len(things) or 'no'} {word}{'' if len(things) == 1 else 's'}"


def _summary(opened: Any) -> str:
    if opened is _READING or isinstance(opened, Refusal | SavedGame):
        return "" if opened is _READING else str(opened)
    if isinstance(opened, Map):
        mountains, gates = _counted(opened.mountains, "mountain"), _counted(opened.gates, "gate")
        return f"A map with {mountains} and {gates}."
    return f"{find_world(opened.world).title}. {describe(opened)}"
