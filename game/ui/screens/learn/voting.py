"""Lesson 3: the board turns into 12 views, which vote."""

import functools
from typing import TYPE_CHECKING

import numpy as np
from pygame import FRect

from game.options import values_of
from game.storage.agents import open_built_in
from game.ui import layout, theme
from game.ui.canvas import Canvas
from game.ui.controls import Controls
from game.ui.game_panel import COMPILING
from game.ui.screens.learn import claims
from game.ui.screens.learn.games import Games
from game.ui.screens.learn.lesson import BRYANT, Lesson, Page
from game.ui.screens.learn.sandbox import LEGION, RADIUS, Sandbox, draw_move
from game.ui.shell import Shell
from game.ui.views.legion.terrain import ASPECT, HexLayout, terrain
from game.ui.views.legion.view import LegionView
from game.ui.views.votes import view_name
from game.ui.widgets import basic as widgets
from game.ui.widgets.voting import VotingSwitch
from game.worlds.hexes.grid import STAY, turned

if TYPE_CHECKING:
    from game.worlds.legion.still import Puzzle

_COMPASS = ("east", "north-east", "north-west", "west", "south-west", "south-east", "stay")
_TURNING_SECONDS = 1.2


class Voting(Lesson):
    name = "Voting"
    title = "Twelve views vote"
    source = BRYANT
    pages = (
        Page(
            (
                "Turn the board, or look at it in a mirror, and the right move turns with it. A "
                "network does not know that. It may be wise facing east and foolish facing west.",
                "So the legion asks its one network 12 times: about the board turned six ways, and "
                "about the mirror image of each. Every answer is turned back and counts as a vote.",
                "The views often disagree, but their mistakes point different ways, so the right "
                "move tends to get the most votes. A tie is settled by lot. Bryant calls this "
                "virtual bagging.",
            ),
            "Click the large board to add or remove warbands. See the votes shift.",
        ),
        Page(
            (
                "This team evolved with voting, and relies on it. Each view may know only a part "
                "of the job, since the others make up for it.",
                "Its views do not just vote once each. They rate every move, and the ratings are "
                "summed, which works even better. With voting off, only the plain view decides.",
            ),
            "Switch voting off, and watch the cities. Then switch it on again.",
            "With voting this team loses about 3% of a whole game. Without, it loses about 70%.",
        ),
        Page(
            (
                "Taking a team's votes away is not a fair test. So here is a second team, which "
                "evolved for just as long and never voted.",
                "Bryant claims that the team which evolves with voting ends up better.",
            ),
            "Test his claim on these two teams.",
        ),
    )

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.sandbox = Sandbox(shell, "paper-dvb", [(2, -1), (3, 0), (-3, 0)], self.did_task)
        self.games = Games(shell, 2)
        self._view = LegionView()
        self.switch = VotingSwitch(self._switch_voting)
        self._clock = 0.0

    def turn_to(self, page: int) -> None:
        super().turn_to(page)
        self._clock = 0
        voter = open_built_in("paper")
        self.switch.follow(voter.voting)
        if page == 1:
            self.games.show([("One team, with or without its votes", "", voter)])
        elif page == 2:
            other = open_built_in("paper-none")
            self.games.show([("With voting", "", voter), ("Without voting", "", other)])

    def update(self, seconds: float) -> None:
        if self.page:
            self.games.update(seconds)
        elif self.sandbox.puzzle:
            self._clock += seconds

    def draw_stage(self, ui: Controls, area: FRect) -> None:
        puzzle = self.sandbox.puzzle
        if self.page:
            self.games.draw(ui, area)
        elif puzzle:
            self._draw_board(ui, layout.left(area, area.w * 0.42, theme.GAP), puzzle)
            self._draw_views(ui.canvas, area, puzzle)
        else:
            widgets.waiting(ui, area, COMPILING)

    def draw_controls(self, ui: Controls, area: FRect) -> None:
        if self.page == 1:
            self.switch.draw(ui, [layout.top(area, 38)], enabled=self.games.are_ready)
        elif self.page == 2:
            teams = ("paper", "the team with voting"), ("paper-none", "the team without")
            self.draw_test(
                ui, area, "Test the claim", functools.partial(claims.compare_teams, *teams)
            )

    def _switch_voting(self) -> None:
        self.games.revise(values_of(self.switch.voting))
        self.did_task()

    def _draw_board(self, ui: Controls, area: FRect, puzzle: "Puzzle") -> None:
        decision = puzzle.decision()
        canvas = ui.canvas
        widgets.heading(ui, area, "The real board")
        stage = layout.top(area, area.w / ASPECT, 10)
        self._view.draw(canvas, stage, puzzle, 1, None)
        draw_move(canvas, HexLayout(stage, RADIUS), decision.action)
        self.sandbox.declare(ui, stage)
        widgets.heading(ui, area, "The votes, turned back")
        for action, name in enumerate(_COMPASS):
            row = layout.top(area, 22, 5)
            votes = round(decision.totals[action])
            ink = theme.GOLD if action == decision.action else theme.MUTED
            canvas.text(name, layout.left(row, 96).midleft, theme.STRONG, ink)
            canvas.text(str(votes), layout.right(row, 30).center, theme.STRONG, ink, "center")
            canvas.box(row.inflate(0, -8), theme.PANEL, 3)
            canvas.box(FRect(row.x, row.y + 4, row.w * votes / len(decision.views), 14), ink, 3)

    def _draw_views(self, canvas: Canvas, area: FRect, puzzle: "Puzzle") -> None:
        decision = puzzle.decision()
        canvas.text(
            "WHAT EACH VIEW SEES, AND ITS VOTE",
            layout.top(area, 20, 4).midleft,
            theme.LABEL,
            theme.MUTED,
        )
        rows = [layout.top(area, height) for height in [area.h / 4] * 4]
        cells = [cell for row in rows for cell in layout.columns(row, 3)]
        turn = 1 if canvas.calm else theme.eased(self._clock, 0.4, 0.4 + _TURNING_SECONDS)
        for view, cell, actions, outputs in zip(
            decision.views, cells, decision.actions, decision.outputs, strict=True
        ):
            box = layout.inset(cell, 3)
            vote = (
                decision.action if outputs[decision.action] == outputs.max() else outputs.argmax()
            )
            is_winner = vote == decision.action
            canvas.box(box, theme.PANEL, 8, theme.GOLD if is_winner and turn == 1 else None)
            canvas.text(
                view_name(view), layout.top(box, 22).center, theme.SMALL, theme.MUTED, "center"
            )
            ink = theme.GOLD if is_winner else theme.TEXT
            label = layout.bottom(box, 22)
            stage = layout.fitted(box, ASPECT)
            _draw_view(canvas, stage, puzzle, np.argsort(actions), turn)
            if turn == 1:
                draw_move(canvas, HexLayout(stage, RADIUS), actions.tolist().index(vote), 2.4)
                meaning = "stay" if vote == STAY else f"really {_COMPASS[vote]}"
                canvas.text(meaning, label.center, theme.SMALL, ink, "center", label.w)


def _draw_view(
    canvas: Canvas, area: FRect, puzzle: "Puzzle", sides: np.ndarray, turn: float
) -> None:
    """`sides` says where the view takes each direction, and `turn` how far it has got there."""
    board = HexLayout(area, RADIUS)
    canvas.paste(terrain(area.size, canvas.scale, puzzle.rules, ()), area.topleft)
    things = (("city", puzzle.cities, 1.9), ("warband-token", puzzle.turns[0].barbarians, 0.9))
    for sprite, cells, size in (*things, ("legion-token", [LEGION], 1.1)):
        for cell in cells:
            spot = np.add(cell, turn * np.subtract(turned(cell, sides[:STAY]), cell))
            canvas.sprite(sprite, board.centre(spot.tolist()), board.span * size)
