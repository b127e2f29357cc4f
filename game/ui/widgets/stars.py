"""A mission's stars, and the goals that earn them."""

from pygame import FRect

from game.play.missions import MOST_STARS, Mission, campaign
from game.ui import layout, theme
from game.ui.canvas import Canvas, Point
from game.ui.controls import Controls
from game.ui.widgets import basic as widgets


def draw_stars(canvas: Canvas, centre: Point, size: float, earned: int) -> None:
    for star in range(MOST_STARS):
        spot = centre[0] + (star - 1) * size * 1.05, centre[1]
        canvas.sprite("emblems/star", spot, size, theme.GOLD if star < earned else theme.FAINT)


def draw_total(canvas: Canvas, right: Point, earned: int) -> None:
    """Of the whole campaign."""
    text = f"{earned} of {MOST_STARS * len(campaign())}"
    end = canvas.text(text, right, theme.FIGURE, anchor="midright")
    canvas.sprite("emblems/star", (end.x - 18, right[1]), 24, theme.GOLD)


def draw_goals(ui: Controls, area: FRect, mission: Mission, earned: int) -> None:
    for count, goal in enumerate(mission.goals, 1):
        row = layout.top(area, 22, 2)
        draw_stars(ui.canvas, layout.left(row, 52, 10).center, 16, count)
        ui.canvas.text(goal, row.midleft, theme.STRONG, width=row.w)
        if count <= earned:
            ui.canvas.sprite("icons/check", (row.right - 10, row.centery), 18, theme.GOLD)
    layout.top(area, 8)


def draw_aim(ui: Controls, area: FRect, mission: Mission, earned: int) -> None:
    widgets.heading(ui, area, "Your aim")
    widgets.prose(ui, area, mission.aim, theme.GOLD)
    draw_goals(ui, area, mission, earned)
