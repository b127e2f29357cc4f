"""Inside one legion's move: what it senses, its network lit up, and the views' votes."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pygame
from pygame import FRect, Vector2

from game.ui import layout, theme
from game.ui.canvas import Canvas, Point
from game.ui.controls import Control, Controls
from game.ui.theme import GOLD, MUTED, NIGHT, PANEL, RAISED, TEXT, mix
from game.ui.views.legion.terrain import HexLayout
from game.ui.views.legion.units import legions_before
from game.ui.widgets import basic as widgets
from game.ui.widgets.network import draw_network
from game.worlds.hexes.grid import ACTION_NAMES, ACTIONS, KINDS, SENSORS, SIDES, STAY, ring_sizes
from game.worlds.legion.settings import REACHES

if TYPE_CHECKING:
    from game.worlds.legion.decisions import Decision

_LABELS_WIDTH = 84
_SHADE = (50, 34, 20)


class Inspector:
    def __init__(self) -> None:
        self._kind = KINDS.index("warbands")
        self._view = 0
        self._kept: dict[str, tuple[object, Any]] = {}

    def draw_slices(
        self, canvas: Canvas, area: FRect, land: Canvas, game: Any, turn: int, legion: int
    ) -> None:
        """Each slice is darker the more that the legion senses in it."""
        decision = self._decision(game, turn, legion)

        def shade() -> Canvas:
            layer = Canvas(pygame.Surface(land.surface.size, pygame.SRCALPHA), canvas.scale)
            here = Vector2(
                HexLayout(layer.area, game.rules.radius).centre(legions_before(game, turn)[legion])
            )
            rays = [
                here + Vector2(2 * area.w, 0).rotate(30 - 60 * side) for side in range(SIDES + 1)
            ]
            sums = self._slice_sums(decision)
            for side, value in enumerate(sums):
                depth = round(105 * value / max(sums.max(), 0.5))
                layer.polygon([here, rays[side], rays[side + 1]], (*_SHADE, depth))
            for ray in rays:
                pygame.draw.line(
                    layer.surface, (*_SHADE, 170), here * canvas.scale, ray * canvas.scale
                )
            layer.surface.blit(land.surface, special_flags=pygame.BLEND_RGBA_MIN)
            return layer

        key = (decision, self._kind, land)
        canvas.paste(self._keep("slices", key, shade), area.topleft)

    def draw_readings(self, canvas: Canvas, area: FRect, game: Any, turn: int, legion: int) -> None:
        board = HexLayout(area, game.rules.radius)
        decision = self._decision(game, turn, legion)
        here = Vector2(board.centre(legions_before(game, turn)[legion]))
        if decision.costs is not None:
            _draw_costs(canvas, here, max(board.span * 1.25, 44), decision)
            return
        for side, value in enumerate(self._slice_sums(decision)):
            tag = FRect(0, 0, 38, 19)
            tag.center = here + Vector2(max(board.span * 2.4, 60), 0).rotate(-60 * side)
            if area.contains(tag):
                canvas.box(tag, NIGHT, 9)
                canvas.text(f"{value:.2f}", tag.center, theme.LABEL, anchor="center")

    def draw_panel(self, ui: Controls, area: FRect, game: Any, turn: int, legion: int) -> None:
        decision = self._decision(game, turn, legion)
        move = "stays" if decision.move == STAY else f"marches {ACTION_NAMES[decision.move]}"
        ui.canvas.text(f"Legion {legion + 1} {move}", layout.top(area, 26, 8).midleft, theme.FIGURE)
        if decision.costs is not None:
            verdict = "agrees with" if decision.move == decision.action else "changes"
            text = f"Look-ahead {verdict} the vote. The board shows each move's imagined pillage."
            widgets.note(ui, layout.top(area, 38, 4), text, GOLD)
        kinds = dict(enumerate(KINDS))
        tip = "What the slices on the map sense"
        choose = lambda kind: setattr(self, "_kind", kind)  # noqa: E731
        widgets.choice(ui, layout.top(area, 26, 8), "Slices", tip, "I", kinds, self._kind, choose)

        row_height = min(area.h / 30, 22)
        table = layout.bottom(area, row_height * (len(decision.views) + 1) + 34)
        self._view %= len(decision.views)
        self._declare_rows(ui, table, row_height, decision)

        def picture() -> Canvas:
            layer = ui.canvas.layer(area.union(table))
            layer.text_size = 1  # its table has no room for more
            layer.surface.fill(PANEL)
            space = layer.area.copy()
            _draw_network(layer, layout.top(space, area.h), game.brain, decision, self._view)
            _draw_votes(layer, space, row_height, decision, self._view)
            return layer

        key = (decision, self._view, area.size, ui.canvas.scale)
        ui.canvas.paste(self._keep("panel", key, picture), area.topleft)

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

    def _slice_sums(self, decision: "Decision") -> Any:
        """An adjacent object has a sensor of its own. It lies in its slice too, at distance 1."""
        _, adjacent, farther = np.split(decision.sensors.reshape(len(KINDS), -1), [1, 1 + SIDES], 1)
        return (adjacent + farther)[self._kind]

    def _decision(self, game: Any, turn: int, legion: int) -> "Decision":
        key = (game, turn, legion, game.turns[turn], game.votings[turn])
        return self._keep("decision", key, lambda: game.decision(turn, legion))

    def _keep(self, name: str, key: object, make: Any) -> Any:
        """A decision lasts many frames, and so do its pictures."""
        if name not in self._kept or self._kept[name][0] != key:
            self._kept[name] = (key, make())
        return self._kept[name][1]


def _draw_costs(canvas: Canvas, here: Vector2, reach: float, decision: "Decision") -> None:
    """Around the legion, each in the direction of its move. That of staying lies on the legion."""
    assert decision.costs is not None
    for action in np.flatnonzero(np.isfinite(decision.costs)).tolist():
        tag = FRect(0, 0, 42, 19)
        is_made = action == decision.move
        tag.center = here + Vector2(0 if action == STAY else reach, 0).rotate(-60 * action)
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


def _draw_network(canvas: Canvas, area: FRect, brain: Any, decision: "Decision", view: int) -> None:
    columns = _action_columns(area)
    groups = [(kind, SENSORS // len(KINDS)) for kind in KINDS]
    if brain.sensors in REACHES:
        sizes = ring_sizes(REACHES[brain.sensors])
        groups = [
            ("warbands", sizes[0]),
            ("legions", sum(sizes[1:3])),
            ("cities, edge", sum(sizes[3:8])),
        ]
        if sizes[8:]:
            groups.append(("headings", sum(sizes[8:])))
    xs = [columns[action].centerx for action in decision.actions[view]]
    draw_network(canvas, area, brain, decision.signals[view].tolist(), groups, xs)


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
        canvas.text(figure, cell.center, theme.LABEL, NIGHT if won else TEXT, "center")
