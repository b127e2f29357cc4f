"""A network lit up, above the table of its views' votes."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from pygame import FRect, Vector2

from ai.brains import Network
from game.ui import layout, theme
from game.ui.canvas import Canvas, Point
from game.ui.controls import Control, Controls
from game.ui.theme import GOLD, MUTED, NIGHT, PANEL, RAISED, TEXT, mix
from game.ui.widgets import basic as widgets
from game.ui.widgets.network import draw_network
from game.worlds.hexes.grid import ACTION_NAMES, ACTIONS, SIDES, STAY

if TYPE_CHECKING:
    from game.worlds.hexes.decisions import Decision

_LABELS_WIDTH = 84


class VotePanel:
    def __init__(self) -> None:
        self._view = 0  # whose signals light the network
        self._drawn: tuple[object, Canvas] | None = None

    def draw(
        self,
        ui: Controls,
        area: FRect,
        brain: Network,
        groups: Sequence[tuple[str, int]],
        decision: "Decision",
    ) -> None:
        """`groups` names the runs of inputs, and gives their lengths."""
        row_height = min(area.h / 30, 22)
        table = layout.bottom(area, row_height * (len(decision.views) + 1) + 34)
        self._view %= len(decision.views)
        self._declare_rows(ui, table, row_height, decision)
        key = (decision, self._view, area.size, ui.canvas.scale)
        if not self._drawn or self._drawn[0] != key:
            layer = ui.canvas.layer(area.union(table))
            layer.text_size = 1  # its table has no room for more
            layer.surface.fill(PANEL)
            space = layer.area.copy()
            top = layout.top(space, area.h)
            xs = [_action_columns(top)[action].centerx for action in decision.actions[self._view]]
            draw_network(layer, top, brain, decision.signals[self._view].tolist(), groups, xs)
            _draw_votes(layer, space, row_height, decision, self._view)
            self._drawn = key, layer
        ui.canvas.paste(self._drawn[1], area.topleft)

    def _declare_rows(
        self, ui: Controls, table: FRect, height: float, decision: "Decision"
    ) -> None:
        def point_at(point: Point) -> None:
            self._view = min(
                max(int((point[1] - table.y) / height - 1), 0), len(decision.views) - 1
            )

        keys = {"O": lambda: setattr(self, "_view", self._view + 1)}
        tip = "Each view's vote. Pick one to light up the network as it sees the board"
        ui.add(Control("Votes", table, tip, keys, point_at, point_at))


def draw_verdict(ui: Controls, area: FRect, name: str, decision: "Decision", costs: str) -> None:
    """A legion's move, and how that relates to the vote. `costs` names what look-ahead imagines."""
    ui.canvas.text(
        f"{name} {_in_words(decision.move)}", layout.top(area, 26, 8).midleft, theme.FIGURE
    )
    agrees = decision.move == decision.action
    if decision.is_advice:
        advice = "agrees" if agrees else f"instead {_in_words(decision.action)}"
        text = f"This is a replay. Asked in its place, the strongest network {advice}, as below."
    elif decision.costs is not None:
        verdict = "agrees with" if agrees else "changes"
        text = f"Look-ahead {verdict} the vote. The board shows each move's imagined {costs}."
    else:
        return
    widgets.note(ui, layout.top(area, 38, 4), text, GOLD)


def _in_words(action: int) -> str:
    return "stays" if action == STAY else f"marches {ACTION_NAMES[action]}"


def draw_costs(canvas: Canvas, here: Point, reach: float, decision: "Decision") -> None:
    """Around the legion, each in the direction of its move. That of staying lies on the legion."""
    assert decision.costs is not None
    for action in np.flatnonzero(np.isfinite(decision.costs)).tolist():
        tag = FRect(0, 0, 42, 19)
        is_made = action == decision.move
        tag.center = Vector2(here) + Vector2(0 if action == STAY else reach, 0).rotate(-60 * action)
        canvas.box(tag, GOLD if is_made else NIGHT, 9)
        cost = decision.costs[action]
        figure = f"{cost:.1f}" if cost < 1000 else f"{cost:.0f}"
        canvas.text(figure, tag.center, theme.LABEL, NIGHT if is_made else TEXT, "center")


def view_name(view: int) -> str:
    if view % SIDES == 0:
        return "mirrored" if view else "as it is"
    return f"{'mirror' if view >= SIDES else 'turned'} {60 * (view % SIDES)}°"


def _action_columns(area: FRect) -> list[FRect]:
    return layout.columns(
        FRect(area.x + _LABELS_WIDTH, area.y, area.w - _LABELS_WIDTH, area.h), ACTIONS, 2
    )


def _draw_votes(
    canvas: Canvas, area: FRect, height: float, decision: "Decision", shown: int
) -> None:
    for name, cell in zip(ACTION_NAMES, _action_columns(layout.top(area, height)), strict=True):
        canvas.text(name, cell.center, theme.LABEL, MUTED, "center")
    continuous = decision.voting.vote == "cvb"
    for index, (view, outputs) in enumerate(zip(decision.views, decision.outputs, strict=True)):
        row = layout.top(area, height - 2, 2)
        name = view_name(view) if len(decision.views) > 1 else "rating"
        canvas.text(name, row.midleft, theme.SMALL, GOLD if index == shown else MUTED)
        for value, cell in zip(outputs, _action_columns(row), strict=True):
            fill = mix(
                NIGHT, GOLD, value / max(decision.outputs.max(), 1e-9) * (1 if continuous else 0.45)
            )
            canvas.box(cell, fill, 0)
            if value == outputs.max() and not continuous:
                canvas.circle(cell.center, 3.5, TEXT)
    row = layout.bottom(area, 28)
    tally = "choice" if len(decision.views) == 1 else "sum" if continuous else "votes"
    canvas.text(tally, row.midleft, theme.STRONG)
    for action, cell in enumerate(_action_columns(row)):
        won = action == decision.action
        total = decision.totals[action]
        canvas.box(cell, GOLD if won else RAISED, 4)
        figure = f"{total:.2f}"[:4].rstrip(".") if continuous else f"{total:.0f}"
        canvas.text(
            "–" if total < 0 else figure, cell.center, theme.LABEL, NIGHT if won else TEXT, "center"
        )
