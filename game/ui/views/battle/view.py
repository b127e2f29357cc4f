"""Battle for the screens: the board, its figures, its legend and its inspector."""

from typing import TYPE_CHECKING, Any

from pygame import FRect

from ai.brains import Script
from game.play.challenge import team_name
from game.ui import layout, theme
from game.ui.canvas import Canvas, Point
from game.ui.controls import Controls
from game.ui.shell import Shell
from game.ui.views.battle import board
from game.ui.views.battle.yard import BattleYard
from game.ui.views.legion.terrain import ASPECT, HexLayout
from game.ui.views.view import DrillYard, View
from game.ui.views.votes import VotePanel, draw_costs, draw_verdict
from game.ui.widgets import basic as widgets
from game.worlds.battle.settings import BLUE, REACHES, RED, SIDE_NAMES
from game.worlds.hexes.grid import ring_sizes

if TYPE_CHECKING:
    from game.worlds.hexes.decisions import Decision

_LEGEND = (
    (
        "battle",
        "Two beat one",
        "A legion routs an enemy if a friend stands next to that enemy too.",
    ),
    ("city", "City", "It pays 1 a turn to the army that last entered it. More points win."),
    ("warband-wild", "Warband", "It sacks an empty city. A lone legion slays it, for 1 point."),
    ("camp", "Camp", "A routed legion misses two turns, and comes back here."),
)


class BattleView(View):
    aspect = ASPECT
    unit = "round"
    steps_a_second = 0.5
    training_speed = 2
    sprite = "battle"
    agent = "legion"
    flies_pennants = False  # their colours would be taken for a side's
    member = "team"
    standing_name = "lead"
    standing_leader = "largest"
    miniature_key = (("legion-token", "member"), ("blue-token", "enemy"), ("wild-token", "warband"))

    def __init__(self) -> None:
        self._votes = VotePanel()
        self._decided: tuple[object, Decision | None] = (None, None)

    def draw(
        self, canvas: Canvas, area: FRect, game: Any, time: float, selected: int | None
    ) -> None:
        moment = board.moment_of(game, time)
        hexes = board.draw_ground(canvas, area, game.map, moment.shown)
        if selected is None:
            board.draw_units(canvas, hexes, game.map, moment)
            return
        place = self.places(area, game, time)[selected]
        canvas.circle(place, hexes.side * 0.95, theme.NIGHT, 3)
        board.draw_units(canvas, hexes, game.map, moment)
        decision = self._decision(game, min(int(time), game.length - 1), selected)
        if decision and decision.costs is not None:
            draw_costs(canvas, place, hexes.span, decision)

    def draw_miniature(self, canvas: Canvas, area: FRect, game: Any, time: float) -> None:
        moment = board.moment_of(game, time)
        hexes = board.draw_ground(canvas, area, game.map, moment.shown)
        board.draw_tokens(canvas, hexes, game.map, moment)

    def standing(self, game: Any, step: int) -> int:
        return board.moment_of(game, step).shown.lead(RED)

    def drill_yard(self, shell: Shell) -> DrillYard:
        return BattleYard(shell)

    def facts(self, game: Any, step: int) -> list[tuple[str, str]]:
        points = board.moment_of(game, step).shown.points
        blue = team_name(game.names[BLUE])[:22]
        label = blue if blue == SIDE_NAMES[BLUE] else f"{SIDE_NAMES[BLUE]}: {blue}"
        return [(SIDE_NAMES[RED], str(points[RED])), (label, str(points[BLUE]))]

    def draw_marks(self, canvas: Canvas, area: FRect, game: Any) -> None:
        """Red's lead rises from the middle, and Blue's hangs from it."""
        width = area.w / game.length
        for index, boards in enumerate(game.turns):
            lead = boards[-1].lead(RED)
            height = min(abs(lead) / 20, 1) * area.h / 2
            bar = FRect(
                area.x + index * width, area.centery - height * (lead > 0), width - 1, height
            )
            canvas.surface.fill(board.INKS[lead < 0], canvas.pixels(bar))

    def places(self, area: FRect, game: Any, time: float) -> list[Point]:
        """Red's and then Blue's. A routed legion counts as in its camp."""
        hexes, moment = HexLayout(area, game.map.radius), board.moment_of(game, time)
        return [
            place or hexes.centre(camp)
            for side, camp in enumerate(game.map.camps)
            for place in board.legion_places(hexes, moment, side, calm=False)
        ]

    def draw_legend(self, ui: Controls, area: FRect) -> None:
        widgets.legend(ui, area, "The battle", _LEGEND)

    def prepare_inspector(self, game: Any) -> None:
        """Playing has compiled all that it needs."""

    def draw_inspector(
        self, ui: Controls, area: FRect, game: Any, step: int, selected: int
    ) -> None:
        side, legion = divmod(selected, game.rules.legions)
        name, brain = f"{SIDE_NAMES[side]} legion {legion + 1}", game.brain_of(side)
        decision = self._decision(game, min(step, game.length - 1), selected)
        if not decision:
            ui.canvas.text(name, layout.top(area, 26, 8).midleft, theme.FIGURE)
            is_written = isinstance(brain, Script)
            widgets.note(ui, area, "It follows a script." if is_written else "It misses this turn.")
            return
        draw_verdict(ui, area, name, decision, "lead")
        sizes = ring_sizes(REACHES[brain.sensors])
        groups = [("units", sum(sizes[:4])), ("cities", sum(sizes[4:7])), ("steps", sum(sizes[7:]))]
        self._votes.draw(ui, area, brain, groups, decision)

    def _decision(self, game: Any, turn: int, selected: int) -> "Decision | None":
        key = (game, turn, selected, game.votings[turn], game.turns[turn][-1])
        if self._decided[0] != key:
            self._decided = key, game.decision(turn, *divmod(selected, game.rules.legions))
        return self._decided[1]
