"""Lesson 1: what a legion senses, and how its network turns that into a move."""

from pygame import FRect

from game.ui import layout, theme
from game.ui.controls import Controls
from game.ui.game_panel import COMPILING
from game.ui.screens.learn.lesson import BRYANT, Lesson, Page
from game.ui.screens.learn.sandbox import RADIUS, Sandbox, draw_move
from game.ui.shell import Shell
from game.ui.views.legion.terrain import ASPECT, HexLayout
from game.ui.views.legion.view import LegionView
from game.ui.widgets import basic as widgets


class Senses(Lesson):
    name = "Senses"
    title = "What a legion senses"
    source = BRYANT
    pages = (
        Page(
            (
                "The red legion defends the city. Blue warbands pillage the land until a legion "
                "steps on them, and take a hundred times as much in a city.",
                "A legion cannot see the board as you do. It feels six slices around it. "
                "Each number says how much danger lies that way. A warband next door counts "
                "1, and one that is four cells away counts a quarter. One on the line between two "
                "slices is shared between them.",
            ),
            "Click cells to add or remove warbands. See the numbers change.",
        ),
        Page(
            (
                "It has such slices for cities and for other legions too, and it feels what stands "
                "on each cell next to it.",
                "All those numbers enter a neural network, at the top right. Each line is a "
                "weight, which pushes the unit below it up or down. The move that is pushed "
                "highest wins: that is the gold arrow.",
                "Nobody chose those weights. The next lesson shows where they came from.",
            ),
            "Put a warband next to the legion. Does it strike on every side?",
            "Not on every side: it ignores a lone warband to its east. Lesson 3 mends that.",
        ),
    )

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.sandbox = Sandbox(shell, "paper-none", [(3, -1), (-2, -1)], self.did_task)
        self._view = LegionView()

    def draw_stage(self, ui: Controls, area: FRect) -> None:
        puzzle = self.sandbox.puzzle
        if not puzzle:
            widgets.waiting(ui, area, COMPILING)
            return
        if self.page:
            panel = widgets.panel(ui, layout.right(area, 330, theme.GAP))
            self._view.draw_inspector(ui, panel, puzzle, 1, 0)
        stage = layout.fitted(area, ASPECT)
        self._view.draw(ui.canvas, stage, puzzle, 1, 0)
        if self.page:
            draw_move(ui.canvas, HexLayout(stage, RADIUS), puzzle.decision().action)
        self.sandbox.declare(ui, stage)
