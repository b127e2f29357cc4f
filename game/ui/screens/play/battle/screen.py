"""A battle in progress: the board, the person's input, and the enemy's turn as it is played out."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING

from pygame import FRect

from ai.brains import Script
from game.play.battles import Move
from game.refusal import Refusal, in_words
from game.ui import layout, theme
from game.ui.controls import AROUND, CENTRE, Control, Controls, Question
from game.ui.screens.play.battle import panels
from game.ui.screens.play.battle.guide import advice
from game.ui.screens.play.battle.marks import Marks
from game.ui.screens.play.coaching import draw_lesson
from game.ui.screens.play.ending import WIDTH, Buttons, Ending
from game.ui.screens.play.keeper import Keeper
from game.ui.shell import Shell
from game.ui.views.battle import board as drawing
from game.ui.views.legion.terrain import ASPECT
from game.ui.widgets import basic as widgets
from game.ui.widgets.stars import draw_goals
from game.ui.widgets.voting import VotingSwitch
from game.worlds.battle.settings import BLUE, RED
from game.worlds.hexes.grid import Cell, neighbours

if TYPE_CHECKING:
    from game.play.fight import Fight

# How long a step is shown, in seconds.
_OWN_STEP, _ENEMY_STEP, _EVENT = 0.16, 0.3, 0.7
_SOUNDS = ("rout", "sack", "capture", "clash", "tribute")  # the first that a step has is played
_SIDE_WIDTH = 250
_FINISHING = (
    "Finish the battle without you? Your legions get no more orders, while the enemy plays on. "
    "The result counts in your record."
)


class BattleScreen:
    """`time` counts the fight's boards. At 2.5, the step from board 2 to board 3 is half drawn."""

    def __init__(self, shell: Shell, fight: "Fight", keeper: Keeper, end: Ending) -> None:
        self._shell, self.fight, self.keeper, self.ending = shell, fight, keeper, end
        self.save = fight.save
        self.time = float(len(fight.boards) - 1)
        self.selected: int | None = None
        self.hint: Cell | None = None
        self.refusal = ""
        self.is_left = False
        self.switch = VotingSwitch(self._act(lambda: fight.switch_voting(self.switch.voting)))
        self.switch.follow(self.save.voting)
        self._marks: Marks | None = None
        self._passed: set[int] = set()  # legions that the person has told to stay
        self._is_thinking = self._was_warned = self._is_finishing = False
        self._heard = int(self.time)
        self._select_next()

    @property
    def settled(self) -> bool:
        return self.time == len(self.fight.boards) - 1

    @property
    def marks(self) -> Marks:
        self._marks = self._marks or Marks(self.fight, self.selected)
        return self._marks

    def update(self, seconds: float) -> None:
        fight = self.fight
        self.ending.update()
        if self._is_finishing:
            if fight.is_persons_turn:
                self._end_turn()
            self._skip()
        if not self.settled:
            before, after = fight.boards[int(self.time) : int(self.time) + 2]
            happened = drawing.events(before, after)
            pace = _OWN_STEP if before.side in fight.battle.sides else _ENEMY_STEP
            self.time = min(
                self.time + seconds / (_EVENT if happened else pace), int(self.time) + 1
            )
            if self.time > self._heard + 0.45:
                self._heard += 1
                is_last = fight.is_over and after is fight.board
                heard = [self.save.result.verdict] if is_last and self.save.result else []
                for name in (heard + [name for name in _SOUNDS if name in happened])[:1]:
                    self._shell.sounds.play(name)
        if not (fight.is_over or fight.is_persons_turn or self._is_thinking):
            self._is_thinking = True
            self._shell.later(fight.think, self._play_enemy, self._enemy_failed)

    def draw(self, ui: Controls, area: FRect, endings: Buttons) -> None:
        fight = self.fight
        lesson, mission = self.ending.lesson, self.ending.mission
        time = fight.beginnings[lesson.turn] if lesson else self.time
        moment = drawing.moment_among(fight.boards, time)
        is_over = fight.is_over and self.settled
        if not is_over:
            self._draw_bar(ui, widgets.panel(ui, layout.bottom(area, 56, theme.GAP)).inflate(0, 8))
        left = layout.left(area, _SIDE_WIDTH, theme.GAP)
        right = layout.right(area, WIDTH if is_over else _SIDE_WIDTH, theme.GAP)
        for side, column in ((RED, left), (BLUE, left if is_over else right)):
            box = layout.top(column, panels.ARMY_HEIGHT, theme.GAP)
            panels.draw_army(ui, box, fight, moment.shown, side)
        if is_over:
            panels.draw_race(ui, widgets.panel(ui, left), fight)
            self.ending.draw(ui, right, panels.summary_of(fight), endings)
        else:
            self._draw_words(ui, widgets.panel(ui, left), moment.shown.turn)
            right = widgets.panel(ui, right)
            if mission:
                draw_goals(ui, right, mission, self.ending.earned)
            panels.draw_key(ui, right)
        self._draw_board(ui, layout.fitted(area, ASPECT), moment)

    def _draw_board(self, ui: Controls, stage: FRect, moment: drawing.Moment) -> None:
        fight, canvas = self.fight, ui.canvas
        hexes = drawing.draw_ground(canvas, stage, fight.map, moment.shown)
        pointed, is_waiting = hexes.cell_at(ui.mouse), fight.is_persons_turn and self.settled
        if is_waiting:
            self.marks.draw_under(canvas, hexes, pointed)
        drawing.draw_units(canvas, hexes, fight.map, moment)
        if is_waiting:
            self.marks.draw_over(canvas, hexes, pointed, self.hint)
        if self.ending.lesson:
            draw_lesson(canvas, hexes, self.ending.lesson)
        if fight.is_over and self.settled:
            return
        click = self._order(self._click)
        control = Control("Board", stage, click=lambda point: click(hexes.cell_at(point)))
        control.right_click = self._order(self._undo)
        ui.add(control)
        step, select = self._order(self._step), self._order(self._select)
        keys = {key: functools.partial(step, side) for side, key in enumerate(AROUND)}
        ui.shortcut("Step: the keys around S, by their places", keys)
        numbers = range(fight.rules.legions)
        keys = {str((legion + 1) % 10): functools.partial(select, legion) for legion in numbers}
        ui.shortcut("Select a legion, or take its move back", keys)

    def _draw_words(self, ui: Controls, area: FRect, turn: int) -> None:
        fight, turns = self.fight, self.fight.rules.turns
        title = "Last round" if turn + 1 >= turns else f"Round {turn + 1} of {turns}"
        ui.canvas.text(title, layout.top(area, 32, 4).midleft, theme.TITLE)
        widgets.meter(ui, layout.top(area, 5, 14), turn / turns)
        if self.refusal:
            widgets.prose(ui, area, self.refusal, theme.EMBER)
        elif self.hint:
            widgets.prose(ui, area, "The ring is the hint. Press H again to follow it.", theme.GOLD)
        elif self._is_enemy_shown:
            widgets.prose(ui, area, "The enemy is moving. Click the board to skip.", theme.MUTED)
        elif fight.is_persons_turn:
            is_urgent = self.save.guided or self.marks.routs or self.marks.threats
            if self.marks.recap.sentences and not self.save.moves:
                widgets.note(ui, area, " ".join(self.marks.recap.sentences), theme.SKY)
            whose = f"{fight.name_of(fight.side)} to move. " if self.save.side == "both" else ""
            text = whose + advice(fight, self.marks)
            widgets.prose(ui, area, text, theme.GOLD if is_urgent else theme.TEXT)
            mission = self.ending.mission
            if mission and area.h > ui.canvas.measure(mission.advice, theme.SMALL, area.w)[1]:
                widgets.note(ui, area, mission.advice)

    def _draw_bar(self, ui: Controls, bar: FRect) -> None:
        is_own = self.fight.is_persons_turn and not self._is_enemy_shown
        first = ("End turn", "forward", "End your turn", "Space", self._order(self._ask_to_end))
        if not is_own:
            first = ("Skip", "forward", "Skip the enemy's moves", "Space", self._skip)
        name, icon, tip, key, act = first
        widgets.button(ui, layout.left(bar, 130, 26), name, tip, key, act, icon=icon, primary=True)
        for name, icon, tip, key, action in (
            ("Stay", "shield", "Leave this legion where it is", CENTRE, self._stay),
            ("Undo", "again", "Take back your last move; a right click does too", "U", self._undo),
            ("Hint", "bulb", "Show the strongest network's move (assisted)", "H", self._ask_hint),
        ):
            live = self._order(action) if is_own else None
            widgets.button(ui, layout.left(bar, 92, 6), name, tip, key, live, icon=icon)
        finish = functools.partial(self._ask_to_finish, ui)
        tip = "Give no more orders, and see the result at once"
        widgets.button(ui, layout.left(bar, 92, 6), "Finish", tip, "F", finish, icon="flag")
        sounds = self._shell.sounds
        icon = "mute" if sounds.muted else "sound"
        widgets.icon_button(
            ui, layout.right(bar, 40, 8), icon, "Sound on or off", "M", sounds.toggle
        )
        has_mind = self.save.side != "both" and not isinstance(self.save.opponent.network, Script)
        if has_mind and not self.save.mission:
            self.switch.draw(ui, [layout.right(bar, 136, 8)], enabled=True)
            label = layout.right(bar, 130)
            ui.canvas.text(
                "The enemy's mind:", label.midright, theme.SMALL, theme.MUTED, "midright"
            )
        if self.save.assisted:
            cost = "earn a third star" if self.save.mission else "count in your record"
            text = f"Assisted, so it will not {cost}"
            ui.canvas.text(text, (bar.x + 12, bar.centery), theme.SMALL, theme.MUTED, width=bar.w)

    @property
    def _is_enemy_shown(self) -> bool:
        """Whether any of the enemy's turn is still to be played or drawn."""
        sides = self.fight.battle.sides
        return any(board.side not in sides for board in self.fight.boards[int(self.time) :])

    def _order(self, action: Callable[..., object]) -> Callable[..., None]:
        """While the enemy's turn is shown, any input only skips to its end."""

        def order(*details: object) -> None:
            if self._is_enemy_shown or not self.fight.is_persons_turn:
                self._skip()
            else:
                self._act(action)(*details)

        return order

    def _act(self, action: Callable[..., object]) -> Callable[..., None]:
        def act(*details: object) -> None:
            self._skip()
            self.refusal, self.keeper.has_changes = "", True
            try:
                action(*details)
            except Refusal as refusal:
                self.refusal = str(refusal)
            self._marks = None
            self.time = min(self.time, len(self.fight.boards) - 1)
            self._heard = int(self.time)
            self._shell.sounds.play("refusal" if self.refusal else "order")

        return act

    def _skip(self) -> None:
        self.time = self._heard = len(self.fight.boards) - 1

    def _click(self, cell: Cell) -> None:
        own = self.fight.own_cells
        if cell in own:
            self._select(own.index(cell))
        else:
            self._command(cell)

    def _select(self, legion: int) -> None:
        if any(legion == mover for mover, _ in self.save.moves):
            self.fight.take_back(legion)
            self._skip()
        self.fight.check_ready(legion)
        self.selected, self.hint = legion, None

    def _select_next(self) -> None:
        """In the first battle, one that can rout or help comes first."""
        fight, self.hint, self.selected = self.fight, None, None
        if fight.is_persons_turn:
            busy = self._passed | fight.marches.keys()
            ready = [legion for legion in fight.ready if legion not in busy]
            self.selected = next(iter(ready), None)
            if self.save.guided and (victims := fight.routs()):
                victim, (rout, *_) = next(iter(victims.items()))
                cell = rout.attacker if rout.helper in neighbours(victim) else rout.helper
                if fight.own_cells.index(cell) in ready:
                    self.selected = fight.own_cells.index(cell)

    def _command(self, cell: Cell) -> None:
        self.fight.command(self._legion, cell)
        self._select_next()

    def _step(self, side: int) -> None:
        here = self.fight.own_cells[self._legion]
        assert here
        self._command(neighbours(here)[side])

    def _stay(self) -> None:
        self.fight.halt(self._legion)
        self._passed.add(self._legion)
        self._select_next()

    def _undo(self) -> None:
        if not self.save.moves:
            raise Refusal("Nothing has moved in this turn yet.")
        self._select(self.save.moves[-1][0])

    def _ask_hint(self) -> None:
        """Asking again follows it."""
        if not self.hint:
            self.hint = self.fight.hint(self._legion)
        elif self.hint == self.fight.own_cells[self._legion]:
            self._stay()
        else:
            self._command(self.hint)

    @property
    def _legion(self) -> int:
        if self.selected is None:
            is_done = not self.fight.ready
            raise Refusal("All have moved. End the turn." if is_done else "First click a legion.")
        return self.selected

    def _ask_to_end(self) -> None:
        """An idle turn takes two presses, unless the last one was such too."""
        is_idle = self.fight.ready and not (self.save.moves or self.fight.marches or self._passed)
        if is_idle and not self._was_warned:
            self._was_warned = True
            raise Refusal("No legion has moved. Press End turn again to pass.")
        self._was_warned = bool(is_idle)
        self._end_turn()

    def _ask_to_finish(self, ui: Controls) -> None:
        finish = functools.partial(setattr, self, "_is_finishing", True)
        ui.question = Question(_FINISHING, "Finish it", finish, "Play on")

    def _end_turn(self, moves: list[Move] | None = None) -> None:
        self.fight.end_turn(moves)
        self._passed, self._marks = set(), None
        self._select_next()
        self.keeper.keep_turn(self.fight.replay)

    def _play_enemy(self, moves: list[Move]) -> None:
        self._is_thinking = False
        if not self.is_left:  # or it would write over the game that has been opened since
            self._end_turn(moves)

    def _enemy_failed(self, error: BaseException) -> None:
        """A user's own code leads it. The game is saved, and can go on once that is mended."""
        self.refusal = in_words(error)
