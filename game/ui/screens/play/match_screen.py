"""A game in progress: the boards, the bar of commands, and keeping the game on disk."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from pygame import FRect

from ai.brains import Script
from game.agent import Banner
from game.play.missions import Mission
from game.play.saves import Order
from game.refusal import Refusal
from game.ui import layout, theme
from game.ui.canvas import Point
from game.ui.controls import AROUND, CENTRE, Action, Control, Controls
from game.ui.game_panel import HEADER, draw_header
from game.ui.screens.play.board import draw_board
from game.ui.screens.play.coaching import draw_lesson
from game.ui.screens.play.ending import WIDTH, Buttons, Ending
from game.ui.screens.play.guide import advice, guide_to
from game.ui.screens.play.keeper import Keeper
from game.ui.screens.play.player_input import PlayerInput
from game.ui.screens.play.race import draw_race, rival_name, summary_of
from game.ui.shell import Shell
from game.ui.views.legion import units
from game.ui.views.legion.terrain import ASPECT, HexLayout
from game.ui.views.legion.view import LegionView
from game.ui.widgets import basic as widgets
from game.ui.widgets.banner import draw_pennants
from game.ui.widgets.stars import draw_aim
from game.ui.widgets.voting import VotingSwitch
from game.worlds.hexes.grid import SIDES

if TYPE_CHECKING:
    from game.play.contest import Contest

_TURNS_A_SECOND = 2.4
_HOLD_RULES = (
    "Legions move first, by their numbers, and slay one by stepping on it. "
    "Faint warbands are yet to come. If a unit stands on their cell, they arrive elsewhere."
)
_GUIDED_TURNS = 3  # for which a Raid or a Co-op shows its guide


class MatchScreen:
    def __init__(self, shell: Shell, contest: "Contest", keeper: Keeper, end: Ending) -> None:
        self.contest, self.keeper, self.ending = contest, keeper, end
        self._sounds = shell.sounds
        self.save = contest.save
        self.player = PlayerInput(contest)
        self._view = LegionView()
        self.time, self.running, self.refusal = self._rest, False, ""
        self.switch = VotingSwitch(self._act(lambda: contest.switch_voting(self.switch.voting)))
        self.switch.follow(contest.voting)
        self._heard = contest.turn
        self._mouse: Point | None = None  # where it was at the last key, until it moves

    @property
    def settled(self) -> bool:
        return self.time == self._rest

    def update(self, seconds: float) -> None:
        self.ending.update()
        haste = max(self._rest - self.time, 1) * (1.7 if self.running else 1)
        self.time = min(self.time + seconds * _TURNS_A_SECOND * haste, self._rest)
        if self._heard < self.contest.turn and self.time > self._heard + 0.5:
            self._sound_turn()
        if self.running and self.settled:
            self.running = not (self.contest.save.result or self.contest.attention())
            if self.running:
                self._end_turn()

    def draw(self, ui: Controls, area: FRect, endings: Buttons) -> None:
        contest, mission = self.contest, self.ending.mission
        if contest.save.result and self.settled:
            self.ending.draw(ui, layout.right(area, WIDTH, theme.GAP), summary_of(contest), endings)
            self._draw_review(ui, area)
            return
        self._draw_bar(ui, widgets.panel(ui, layout.bottom(area, 56, 2)).inflate(0, 8))
        self._draw_words(ui, layout.bottom(area, 34))
        if mission:
            self._draw_mission(ui, widgets.panel(ui, layout.left(area, 280, theme.GAP)), mission)
            other = layout.right(area, 320, theme.GAP)
        else:
            area, other = layout.columns(area, 2, 2 * theme.GAP)
        self._draw_own(ui, self._draw_header(ui, area, self._title(self.time), contest, self.time))
        if contest.save.mode == "duel":
            self._draw_rival(ui, other, self.time)
        else:
            self._draw_guide(ui, widgets.panel(ui, other))

    def _draw_review(self, ui: Controls, area: FRect) -> None:
        """Both boards at the end, or at the turn of one of the coach's lessons."""
        contest, lesson = self.contest, self.ending.lesson
        time = lesson.turn + units.ARRIVED if lesson else contest.length
        chart = widgets.panel(ui, layout.bottom(area, 180, theme.GAP))
        draw_race(ui, chart, contest, lesson and lesson.turn)
        own, other = layout.left(area, area.w * 0.57, theme.GAP), area
        stage = self._draw_header(ui, own, self._title(time), contest, time)
        draw_board(ui.canvas, stage, contest, time, None)
        if lesson:
            draw_lesson(ui.canvas, HexLayout(stage, contest.rules.radius), lesson)
        self._draw_rival(ui, other, time)

    def _draw_rival(self, ui: Controls, area: FRect, time: float) -> None:
        contest = self.contest
        banner = contest.save.opponent.banner if contest.save.mode == "duel" else None
        title = rival_name(contest), "with no leader" if contest.raid else "the same game"
        stage = self._draw_header(ui, area, title, contest.rival, time, banner)
        self._view.draw(ui.canvas, stage, contest.rival, time, None)
        if banner:
            places = self._view.places(stage, contest.rival, time)
            draw_pennants(ui.canvas, places, stage.w / 26, banner)

    def _draw_mission(self, ui: Controls, area: FRect, mission: Mission) -> None:
        contest = self.contest
        draw_aim(ui, area, mission, self.ending.earned)
        widgets.heading(ui, area, "The idea")
        widgets.prose(ui, area, mission.advice)
        if not contest.save.result:
            cost = f"{contest.preview.pillage:+}"
            ui.canvas.text(cost, layout.bottom(area, 30).midleft, theme.TITLE, theme.GOLD)
            widgets.heading(ui, layout.bottom(area, 20), "Pillage if the turn ends now")
        worth = f", and {contest.rules.city_pillage} in a city" if contest.cities else ""
        if not contest.raid:
            widgets.note(ui, area, f"A warband takes 1 a turn{worth}. {_HOLD_RULES}")

    def _draw_guide(self, ui: Controls, area: FRect) -> None:
        contest, steps = self.contest, guide_to(self.contest)
        if self.ending.mission:
            steps = steps[:-1]  # the last is the aim of a game that has no other
        else:
            target = f"{rival_name(contest)}: {sum(t.pillage for t in contest.rival.turns):,}"
            ui.canvas.text(target, layout.top(area, 28, 4).midleft, theme.FIGURE, width=area.w)
        if contest.turn >= _GUIDED_TURNS and not (contest.save.guided or self.ending.mission):
            widgets.note(ui, area, steps[-1])
            draw_race(ui, area, contest)
            return
        widgets.heading(ui, area, "How to play")
        for number, step in enumerate(steps, 1):
            ui.canvas.text(str(number), (area.x, area.y + 11), theme.FIGURE, theme.GOLD)
            text = ui.canvas.paragraph(step, (area.x + 26, area.y), area.w - 26, theme.READING)
            layout.top(area, text.h, 14)

    def _title(self, time: float) -> tuple[str, str]:
        length = self.contest.length
        return "You", f"turn {min(int(time) + 1, length)} of {length}"

    @property
    def _rest(self) -> float:
        return min(self.contest.turn + units.ARRIVED, self.contest.length)

    def _draw_header(
        self,
        ui: Controls,
        area: FRect,
        title: tuple[str, str],
        game: Any,
        time: float,
        banner: Banner | None = None,
    ) -> FRect:
        stage = layout.fitted(FRect(area.x, area.y + HEADER, area.w, area.h - HEADER), ASPECT)
        _, slain, pillage, _ = self._view.facts(game, int(time))
        facts = [slain, pillage]
        if self.contest.raid:
            facts = [("warbands lost", slain[1]), ("taken", pillage[1])]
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
        def button(name: str, icon: str, tip: str, key: str, act: Action, gap: float = 6) -> None:
            box = layout.left(bar, 48 + 7.5 * len(name), gap)
            live = None if contest.save.result else act
            widgets.button(ui, box, name, tip, key, live, icon=icon, primary=key == "Space")

        contest, player, is_mission = self.contest, self.player, bool(self.save.mission)
        button("End turn", "forward", "Carry out the orders", "Space", self._act(self._end_turn))
        button("Run on", "play", "Play turns until something needs you", "Enter", self._run_on, 22)
        button("Next", "unit", "Select the next unit", "N", self._act(player.select_next))
        hold = self._act(player.give, Order("hold"))
        button("Hold", "shield", "Let this unit stay where it is", "B", hold)
        if contest.raid:
            tip = "Let this warband act by its own rule"
            button("Free", "network", tip, "G", self._act(player.give, None), 22)
        else:
            tip = "Keep a city: step out to slay a lone warband at its gates, and return"
            button("Guard", "guard", tip, "R", self._act(player.guard), 22 if is_mission else 6)
            if not is_mission:
                tip = "Let this legion act as the network would"
                button("Network", "network", tip, "G", self._act(player.give, Order("network")), 22)
            tip = "Show the network's move; again to follow it (assisted)"
            button("Hint", "bulb", tip, "H", self._act(player.ask_hint))
        tip = "Take back a turn" + ("" if is_mission else " (assisted)")
        button("Undo", "again", tip, "U", self._act(self._undo))
        icon = "mute" if self._sounds.muted else "sound"
        widgets.icon_button(
            ui, layout.right(bar, 40, 8), icon, "Sound on or off", "M", self._sounds.toggle
        )
        votes = not isinstance(contest.save.opponent.network, Script) and not contest.save.result
        if not is_mission:
            self.switch.draw(ui, [layout.right(bar, 136, 8)], enabled=votes)
        if contest.save.assisted:
            ui.canvas.text("Assisted", bar.midright, theme.SMALL, theme.MUTED, "midright")

    def _act(self, action: Callable[..., object], *details: object) -> Callable[[], None]:
        """An input ends all motion, so that its effect, or its refusal, shows at once."""

        def act() -> None:
            self.time, self.running, self.refusal = self._rest, False, ""
            self.keeper.has_changes, turn = True, self.contest.turn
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
        self.keeper.keep_turn(self.contest.replay)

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
