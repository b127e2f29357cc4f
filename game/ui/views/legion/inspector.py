"""Inside one legion's move: what it senses, its network lit up, and the views' votes."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pygame
from pygame import FRect, Vector2

from game.ui import layout, theme
from game.ui.canvas import Canvas
from game.ui.controls import Controls
from game.ui.theme import NIGHT
from game.ui.views.legion.terrain import HexLayout
from game.ui.views.legion.units import legions_before
from game.ui.views.votes import VotePanel, draw_costs, draw_verdict
from game.ui.widgets import basic as widgets
from game.worlds.hexes.grid import KINDS, SENSORS, SIDES, ring_sizes
from game.worlds.legion.settings import REACHES

if TYPE_CHECKING:
    from game.worlds.hexes.decisions import Decision

_SHADE = (50, 34, 20)


class Inspector:
    def __init__(self) -> None:
        self._kind = KINDS.index("warbands")
        self._votes = VotePanel()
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
            draw_costs(canvas, here, max(board.span * 1.25, 44), decision)
            return
        for side, value in enumerate(self._slice_sums(decision)):
            tag = FRect(0, 0, 38, 19)
            tag.center = here + Vector2(max(board.span * 2.4, 60), 0).rotate(-60 * side)
            if area.contains(tag):
                canvas.box(tag, NIGHT, 9)
                canvas.text(f"{value:.2f}", tag.center, theme.LABEL, anchor="center")

    def draw_panel(self, ui: Controls, area: FRect, game: Any, turn: int, legion: int) -> None:
        decision = self._decision(game, turn, legion)
        draw_verdict(ui, area, f"Legion {legion + 1}", decision, "pillage")
        kinds = dict(enumerate(KINDS))
        tip = "What the slices on the map sense"
        choose = lambda kind: setattr(self, "_kind", kind)  # noqa: E731
        widgets.choice(ui, layout.top(area, 26, 8), "Slices", tip, "I", kinds, self._kind, choose)

        self._votes.draw(ui, area, game.brain, _groups_of(game.brain), decision)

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


def _groups_of(brain: Any) -> list[tuple[str, int]]:
    """The runs of its inputs."""
    if brain.sensors not in REACHES:
        return [(kind, SENSORS // len(KINDS)) for kind in KINDS]
    sizes = ring_sizes(REACHES[brain.sensors])
    groups = {
        "warbands": sizes[0],
        "legions": sum(sizes[1:3]),
        "cities, edge": sum(sizes[3:8]),
        "headings": sum(sizes[8:]),
    }
    return [(name, size) for name, size in groups.items() if size]
