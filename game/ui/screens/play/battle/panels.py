"""The panels beside a battle's board: each army's standing, the key to the marks, and the end."""

from typing import TYPE_CHECKING

from pygame import FRect

from game.play.coach.accounts import battle_accounts
from game.ui import layout, theme
from game.ui.controls import Control, Controls
from game.ui.screens.play.ending import VERDICTS, Summary
from game.ui.views.battle.board import INKS, SPRITES, TOKENS
from game.ui.widgets import basic as widgets
from game.ui.widgets.banner import draw_banner
from game.ui.widgets.chart import Curve, draw_chart
from game.worlds.battle.replay import Board
from game.worlds.battle.settings import SIDE_NAMES

if TYPE_CHECKING:
    from game.play.fight import Fight

ARMY_HEIGHT = 190
_KEY = (
    ("swords", None, "You can rout this enemy now. Yellow cells lead to that."),
    (
        "warning",
        None,
        "Two enemies could rout your legion here, even in a city. Point to see which.",
    ),
    ("arrow", theme.MUTED, "As things stand, a warband steps this way, and a faint one arrives."),
    ("flame", None, "A sacked city pays nobody."),
    ("camp", None, "Routed legions return here."),
)
_RULES = (
    "A city pays 1 as each of its owner's turns begins, and once more at the end. "
    "A warband that is slain pays 1. More points win."
)


def draw_army(ui: Controls, area: FRect, fight: "Fight", board: Board, side: int) -> None:
    canvas, is_moving = ui.canvas, board.side == side and board.turn < fight.rules.turns
    canvas.box(area, theme.PANEL, 10, INKS[side] if is_moving else None)
    area = layout.inset(area, 14)
    head = layout.top(area, 40, 2)
    banner = fight.save.opponent.banner if side not in fight.battle.sides else None
    canvas.sprite(TOKENS[side], layout.left(head, 26, 8).center, 24)
    if banner:
        draw_banner(canvas, layout.right(head, 36).center, 42, banner)
    canvas.text(fight.name_of(side), head.midleft, theme.FIGURE, width=head.w)

    row = layout.top(area, 62, 6)
    figure = canvas.text(str(board.points[side]), row.midleft, theme.BANNER._replace(size=54))
    cities = board.owners.count(side)
    layout.left(row, max(figure.w, 56), 12)
    canvas.text(f"+{cities} a turn", (row.x, row.centery - 9), theme.STRONG, INKS[side])
    source = f"from {cities} {'city' if cities == 1 else 'cities'}"
    canvas.text(source, (row.x, row.centery + 10), theme.SMALL, theme.MUTED, width=row.w)

    cells = layout.columns(layout.top(area, 58), max(fight.rules.legions, 5), 2)
    for legion, (cell, away) in enumerate(zip(cells, board.away[side], strict=False), 1):
        spot = cell.centerx, cell.y + 19
        canvas.sprite(SPRITES[side], spot, min(cell.w, 38), None, 0.25 if away else 1)
        if away:
            back = board.turn + away + (side <= board.side)
            is_in_time = back <= fight.rules.turns
            fate = f"is back in round {back}" if is_in_time else "the battle ends first"
            tip = f"Legion {legion} is routed. It misses two turns, and {fate}"
            ui.add(Control(f"{SIDE_NAMES[side]} legion {legion}", cell.copy(), tip))
            canvas.text(str(back) if is_in_time else "–", spot, theme.FIGURE, anchor="center")
    if any(board.away[side]) and board.turn < fight.rules.turns:
        text = "Each returns in the round shown"
        canvas.text(text, (area.x, area.y - 8), theme.SMALL, theme.MUTED, width=area.w)


def draw_key(ui: Controls, area: FRect) -> None:
    widgets.heading(ui, area, "On the board")
    for sprite, tint, meaning in _KEY:
        row = layout.top(area, max(ui.canvas.measure(meaning, theme.SMALL, area.w - 36)[1], 22), 6)
        if area.h < -12:
            return
        ui.canvas.sprite(sprite, (layout.left(row, 26, 10).centerx, row.y + 12), 24, tint)
        widgets.note(ui, row, meaning, theme.TEXT)
    if area.h > ui.canvas.measure(_RULES, theme.SMALL, area.w)[1] + 28:
        widgets.heading(ui, area, "Points")
        widgets.note(ui, area, _RULES)


def summary_of(fight: "Fight") -> Summary:
    result, side = fight.save.result, fight.battle.sides[0]
    assert result
    verdict = VERDICTS[result.verdict]
    if fight.battle.side == "both" and result.verdict != "tied":
        verdict = f"{SIDE_NAMES[result.verdict == 'lost']} wins"
    text = f"{result.points} points to {result.enemy_points}."
    names = fight.name_of(side), fight.name_of(1 - side)
    return Summary(verdict, text, names, battle_accounts(fight.boards, side))


def draw_race(ui: Controls, area: FRect, fight: "Fight") -> None:
    widgets.heading(ui, area, "Points by round")
    ends = {board.turn: board for board in reversed(fight.boards)}
    curves = [
        Curve(
            fight.name_of(side), ink, [(turn, ends[turn].points[side]) for turn in sorted(ends)], 2
        )
        for side, ink in enumerate(INKS)
    ]
    draw_chart(ui.canvas, area, curves, fight.rules.turns, [], [], logarithmic=False)
