"""A game in progress: the boards, the bar of commands, and keeping the game on disk."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pygame import FRect

from ai.brains import Script
from game.agent import Banner
from game.play.library import replays_folder
from game.play.saves import Order, SaveFile
from game.refusal import Refusal
from game.storage.files import write_new_record
from game.ui import layout, theme
from game.ui.canvas import Point
from game.ui.controls import AROUND, CENTRE, Action, Control, Controls
from game.ui.game_panel import HEADER, draw_header
from game.ui.screens.play import ending
from game.ui.screens.play.board import draw_board
from game.ui.screens.play.guide import advice
from game.ui.screens.play.player_input import PlayerInput
from game.ui.shell import Shell
from game.ui.sound import Sounds
from game.ui.views.legion import units
from game.ui.views.legion.terrain import ASPECT, HexLayout
from game.ui.views.legion.view import LegionView
from game.ui.widgets import basic as widgets
from game.ui.widgets.banner import draw_pennants
from game.ui.widgets.voting import VotingSwitch
from game.worlds.hexes.grid import SIDES

if TYPE_CHECKING:
    from game.play.contest import Contest

_TURNS_A_SECOND = 2.4
_GOALS = {
    "raid": "You lead the barbarians. A warband pillages 1 a turn, and far more in a city. "
    "Take more than the par: what they take by themselves, arriving at random on the border.",
    "coop": "You lead the numbered legions, and the network leads the rest. "
    "Together, lose less than the network loses alone.",
}


class MatchScreen:
    def __init__(self, shell: Shell, contest: "Contest", file: SaveFile, sounds: Sounds) -> None:
        self._shell, self.contest, self._file, self._sounds = shell, contest, file, sounds
        self.save = contest.save
        self.player = PlayerInput(contest)
        self._view = LegionView()
        self.time, self.running, self.refusal = self._rest, False, ""
        self.switch = VotingSwitch(self._act(lambda: contest.switch_voting(self.switch.voting)))
        self.switch.follow(contest.voting)
        self._heard, self._unsaved = contest.turn, False
        self._mouse: Point | None = None  # where it was at the last key, until it moves

    @property
    def path(self) -> Path | None:
        return self._file.path

    @property
    def settled(self) -> bool:
        return self.time == self._rest

    def update(self, seconds: float) -> None:
        haste = max(self._rest - self.time, 1) * (1.7 if self.running else 1)
        self.time = min(self.time + seconds * _TURNS_A_SECOND * haste, self._rest)
        if self._heard < self.contest.turn and self.time > self._heard + 0.5:
            self._sound_turn()
        if self.running and self.settled:
            self.running = not (self.contest.save.result or self.contest.attention())
            if self.running:
                self._end_turn()

    def keep(self) -> None:
        if self._unsaved:
            if self._file.write(self.contest.save):
                self._shell.tell("Another window has played on in this game, so yours is a copy.")
            self._unsaved = False

    def draw(self, ui: Controls, area: FRect, endings: ending.Buttons) -> None:
        contest = self.contest
        over = bool(contest.save.result) and self.settled
        if not over:
            self._draw_bar(ui, widgets.panel(ui, layout.bottom(area, 56, 2)).inflate(0, 8))
            self._draw_words(ui, layout.bottom(area, 34))
        own, other = layout.columns(area, 2, 2 * theme.GAP)
        stage = self._draw_header(
            ui,
            own,
            ("You", f"turn {min(contest.turn + 1, contest.length)} of {contest.length}"),
            contest,
        )
        self._draw_own(ui, stage)
        if over:
            ending.draw_ending(ui, layout.inset(widgets.panel(ui, other), 8), contest, endings)
        elif contest.save.mode == "duel":
            title = (contest.challenge.title, "lose less than they do to win")
            stage = self._draw_header(ui, other, title, contest.rival, contest.save.opponent.banner)
            self._view.draw(ui.canvas, stage, contest.rival, self.time, None)
            if banner := contest.save.opponent.banner:
                places = self._view.places(stage, contest.rival, self.time)
                draw_pennants(ui.canvas, places, stage.w / 26, banner)
        else:
            panel = widgets.panel(ui, other)
            target = (
                f"{ending.rival_name(contest)}: {sum(t.pillage for t in contest.rival.turns):,}"
            )
            ui.canvas.text(target, layout.top(panel, 28, 4).midleft, theme.FIGURE, width=panel.w)
            widgets.note(ui, panel, _GOALS[contest.save.mode])
            widgets.heading(ui, panel, "Pillage by turn")
            ending.draw_race(ui.canvas, panel, contest)

    @property
    def _rest(self) -> float:
        return min(self.contest.turn + units.ARRIVED, self.contest.length)

    def _draw_header(
        self,
        ui: Controls,
        area: FRect,
        title: tuple[str, str],
        game: Any,
        banner: Banner | None = None,
    ) -> FRect:
        stage = layout.fitted(FRect(area.x, area.y + HEADER, area.w, area.h - HEADER), ASPECT)
        _, slain, pillage, _ = self._view.facts(game, int(self.time))
        facts = [slain, pillage]
        draw_header(
            ui.canvas, FRect(stage.x, stage.y - HEADER, stage.w, HEADER), title, facts, banner
        )
        return stage

    def _draw_own(self, ui: Controls, stage: FRect) -> None:
        contest = self.contest
        player = self.player
        board = HexLayout(stage, self.contest.rules.radius)

        def steer(action: Action) -> None:
            self._mouse = ui.mouse
            self._act(action)()

        cursor = player.cursor if self._mouse == ui.mouse else board.cell_at(ui.mouse)
        waiting = self.settled and not contest.save.result and not self.running
        marks = (player.selected, cursor, player.hint) if waiting else None
        draw_board(ui.canvas, stage, contest, self.time, marks)
        if contest.save.result:
            return
        control = Control(
            "Board", stage, click=lambda at: self._act(player.click, board.cell_at(at))()
        )
        control.right_click = self._act(lambda: player.send(board.cell_at(ui.mouse)))
        ui.add(control)
        keys = {
            AROUND[side]: functools.partial(steer, functools.partial(player.steer, side))
            for side in range(SIDES)
        }
        ui.shortcut("Aim: the keys around S, by their places", keys)
        ui.shortcut(
            "Confirm the aimed cell, as a click would",
            {CENTRE: functools.partial(steer, player.press_centre)},
        )

    def _draw_words(self, ui: Controls, row: FRect) -> None:
        alarm = self.contest.attention()
        if self.player.hint or (
            self.player.selected and self.contest.idle_units and "orders" in alarm
        ):
            alarm = ""
        ink = (
            theme.EMBER
            if self.refusal
            else theme.GOLD
            if alarm or self.contest.save.guided
            else theme.MUTED
        )
        text = self.refusal or alarm or advice(self.player)
        ui.canvas.text(text, row.center, theme.STRONG, ink, "center", row.w)

    def _draw_bar(self, ui: Controls, bar: FRect) -> None:
        contest, player = self.contest, self.player
        free = (
            ("Free", "Let this warband act by its own rule", None)
            if contest.raid
            else ("Network", "Let this legion act as the network would", Order("network"))
        )
        hint = None if contest.raid else self._act(player.ask_hint)
        buttons = [
            (
                "End turn",
                "forward",
                "Carry out the orders",
                "Space",
                self._act(self._end_turn),
                118,
            ),
            ("Run on", "play", "Play turns until something needs you", "Enter", self._run_on, 104),
            ("Next", "unit", "Select the next unit", "N", self._act(player.select_next), 86),
            (
                "Hold",
                "shield",
                "Let this unit stay where it is",
                "B",
                self._act(player.give, Order("hold")),
                86,
            ),
            (free[0], "network", free[1], "G", self._act(player.give, free[2]), 108),
            (
                "Hint",
                "bulb",
                "Show the network's move; again to follow it (assisted)",
                "H",
                hint,
                82,
            ),
            ("Undo", "again", "Take back a turn (assisted)", "U", self._act(self._undo), 88),
        ]
        for place, (name, icon, tip, key, act, width) in enumerate(buttons):
            box = layout.left(bar, width, 26 if place in (1, 4, 6) else 6)
            live = None if contest.save.result else act
            widgets.button(ui, box, name, tip, key, live, icon=icon, primary=not place)
        icon = "mute" if self._sounds.muted else "sound"
        widgets.icon_button(
            ui, layout.right(bar, 40, 8), icon, "Sound on or off", "M", self._sounds.toggle
        )
        votes = not isinstance(contest.save.opponent.network, Script) and not contest.save.result
        self.switch.draw(ui, [layout.right(bar, 136, 8)], enabled=votes)
        if contest.save.assisted:
            ui.canvas.text("Assisted", bar.midright, theme.SMALL, theme.MUTED, "midright")

    def _act(self, action: Callable[..., object], *details: object) -> Callable[[], None]:
        """An input ends all motion, so that its effect, or its refusal, shows at once."""

        def act() -> None:
            self.time, self.running, self.refusal = self._rest, False, ""
            self._unsaved, turn = True, self.contest.turn
            try:
                action(*details)
            except Refusal as refusal:
                self.refusal = str(refusal)
            self._sounds.play(
                "refusal" if self.refusal else "order" if turn == self.contest.turn else "turn"
            )

        return act

    def _run_on(self) -> None:
        if self.running:
            self.running = False
        else:
            self._act(self._end_turn)()
            self.running = not self.refusal

    def _end_turn(self) -> None:
        self.contest.end_turn()
        self.player.begin_turn()
        self._unsaved = True
        self.keep()
        if self.contest.save.result:
            assert self.path
            stem = f"{self.path.stem}-replay"
            replay = self.contest.replay
            self._shell.later(lambda: write_new_record(replays_folder(), stem, replay()))

    def _undo(self) -> None:
        self.contest.undo()
        self.switch.follow(self.contest.voting)
        self.player.begin_turn()
        self.time, self._heard = self._rest, self.contest.turn

    def _sound_turn(self) -> None:
        contest = self.contest
        turn = self.contest.turn - 1
        self._heard = contest.turn
        cities = set(contest.cities)
        sacked = cities & {*contest.turns[turn].barbarians} - {
            *units.warbands_before(contest, turn)
        }
        if contest.save.result:
            self._sounds.play(contest.save.result.verdict)
        elif sacked or units.slain(contest, turn):
            self._sounds.play("sack" if sacked else "clash")
