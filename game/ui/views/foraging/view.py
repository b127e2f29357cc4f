"""What the two foraging worlds' views share: figures, the timeline and an agent's panel."""

import itertools
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from pygame import FRect

from ai.brains import Script
from game.ui import layout, theme
from game.ui.canvas import Canvas, Point
from game.ui.controls import Controls
from game.ui.theme import Colour
from game.ui.views.view import View
from game.ui.widgets import basic as widgets
from game.ui.widgets.members import member_colour, member_facts, member_name
from game.ui.widgets.network import draw_network
from game.worlds.foraging.replay import RATE, REWARD

if TYPE_CHECKING:
    from ai.population import Individual

_BIRTH_SECONDS = 1.4
_TRACE_POINTS = 120


def born_at(game: Any, agent: int) -> int:
    """The tick up to which a body's record is that of the agent who lived in it before."""
    return int(game.born_at[agent]) if hasattr(game, "born_at") else 0


def reward_colour(share: float) -> Colour:
    """For a reward as a share of the most, from -1 to 1."""
    return theme.mix(theme.HOVER, theme.GOLD if share > 0 else theme.POISON, abs(share) ** 0.8)


def draw_reward(canvas: Canvas, centre: Point, reward: float, most: float) -> None:
    text = f"{reward:+.2g}".replace("-", "−") if abs(reward) > 0.005 else "0"
    tag = FRect(0, 0, 16 + 8 * len(text), 20)
    tag.center = centre[0], centre[1]
    canvas.box(tag, reward_colour(reward / most), 10, theme.NIGHT)
    ink = theme.NIGHT if reward / most > 0.4 else theme.TEXT
    canvas.text(text, tag.center, theme.STRONG, ink, "center")


class ForagingView(View):
    inspects_all = True
    action_names: Sequence[str]
    sensor_groups: Sequence[tuple[str, int]]

    def __init__(self) -> None:
        self.residents: Sequence[Individual] = ()
        self._born_at: dict[int, float] = {}

    def meet(self, residents: Sequence["Individual"]) -> None:
        """Who lives in each body now."""
        for body, (old, new) in enumerate(zip(self.residents, residents, strict=False)):
            if old.serial != new.serial:
                self._born_at[body] = time.perf_counter()
        self.residents = residents

    def colour(self, body: int) -> Colour:
        return member_colour(self.residents[body]) if self.residents else theme.species_colour(0)

    def draw_births(self, canvas: Canvas, places: Sequence[Point], size: float) -> None:
        """The old agent's ghost rises, and a ring spreads from the new one."""
        for body, moment in list(self._born_at.items()):
            age = (time.perf_counter() - moment) / _BIRTH_SECONDS
            (x, y) = places[body]
            if age >= 1:
                del self._born_at[body]
                continue
            if not canvas.calm:
                ring = size * (0.3 + 0.7 * theme.eased(age))
                canvas.circle((x, y), ring, theme.TEXT, 3 * (1 - age))
                canvas.sprite("robot", (x, y - 44 * age), size, theme.MUTED, 1 - age, 90)
            label = FRect(x - 22, y + size / 2, 44, 17).clamp(canvas.visible)
            canvas.box(label, theme.NIGHT, 8)
            canvas.text("born", label.center, theme.LABEL, self.colour(body), "center")

    def facts(self, game: Any, step: int) -> list[tuple[str, str]]:
        rows = game.trace[:, 1 : max(step, 1) + 1]
        rate = rows[:, -1, RATE].mean()
        reward = rows[..., REWARD].mean() if step else 0
        learning = [("learning rate", f"{rate:.2f}")] if rows[:, 0, RATE].any() else []
        return [*learning, ("reward a tick", f"{reward:.2f}")]

    def draw_marks(self, canvas: Canvas, area: FRect, game: Any) -> None:
        _draw_rewards(canvas, area, game, 0, game.tick)

    def draw_inspector(
        self, ui: Controls, area: FRect, game: Any, step: int, selected: int
    ) -> None:
        canvas = ui.canvas
        name = self.agent.title()
        resident = self.residents[selected] if self.residents else None
        title = f"{name} {member_name(resident)}" if resident else f"The {self.agent}"
        canvas.text(title, layout.top(area, 26, 2).midleft, theme.FIGURE)
        if resident:
            widgets.note(ui, area, member_facts(resident, "episode"), self.colour(selected))
        draw_learning(ui, area, game, selected, step)
        if not hasattr(game, "brains") or isinstance(game.brains[0], Script):
            widgets.note(ui, area, "A script or a replay has no network to look inside.")
        else:
            self._draw_brain(ui, area, *game.look_inside(selected))

    def _draw_brain(self, ui: Controls, area: FRect, brain: Any, signals: Any) -> None:
        widgets.note(ui, area, f"{brain.units} hidden units, {len(brain.weights)} links")
        row = layout.bottom(area, 44, 2)
        label = "Q-values" if getattr(brain, "q", None) else "Outputs"
        ui.canvas.text(label, layout.left(row, 62).midleft, theme.LABEL, theme.MUTED)
        remembers = brain.sensors == "memory"
        moves = self.action_names[: brain.outputs - 1 if remembers else brain.outputs]
        whole = remembers or moves == self.action_names
        names = list(moves) if whole else ["left wheel", "right wheel"]
        if remembers:
            names.append("appeal")
        cells = layout.columns(row, brain.outputs, 4)
        outputs = signals[-brain.outputs :]
        for name, cell, value in zip(names, cells, outputs, strict=True):
            on = value == max(outputs[: len(moves)], default=-1) if whole else value > 0.5
            box = layout.top(cell, 25)
            ink = theme.NIGHT if on else theme.TEXT
            ui.canvas.box(box, theme.GOLD if on else theme.RAISED, 4)
            ui.canvas.text(f"{value:.2f}", box.center, theme.LABEL, ink, "center")
            ui.canvas.text(name, cell.center, theme.SMALL, theme.MUTED, "center")
        extra = brain.inputs - sum(count for _, count in self.sensor_groups)
        groups = [*self.sensor_groups, *[("paid", 1)] * extra]
        if remembers:
            groups = [("memory of the option", 5), ("its sensors", 5)][: 1 + bool(moves)]
        draw_network(ui.canvas, area, brain, signals, groups, [cell.centerx for cell in cells])


def draw_learning(ui: Controls, area: FRect, game: Any, agent: int, step: int) -> None:
    """Its rewards and its learning rate so far. Takes their strips off the bottom of the area."""
    if game.trace[agent, 1, RATE]:
        plot = layout.bottom(area, 74, 8)
        widgets.heading(ui, plot, f"Learning rate {game.trace[agent, max(step, 1), RATE]:.2f}")
        _draw_rates(ui.canvas, plot, game, agent, step)
    plot = layout.bottom(area, 74, 10)
    widgets.heading(ui, plot, "Reward")
    ui.canvas.box(plot, theme.NIGHT, 4)
    _draw_rewards(ui.canvas, plot.inflate(0, -6), game, agent, step)


def _means(game: Any, agent: int, column: int, step: int) -> tuple[dict[int, float], float]:
    """Of equal stretches of an agent's episode so far, by number; and a stretch's share."""
    stride = -(-game.length // _TRACE_POINTS)
    values = game.trace[agent, 1 : 1 + step // stride * stride, column]
    means = values.reshape(-1, stride).mean(axis=1).tolist()
    first = -(-born_at(game, agent) // stride)
    return dict(list(enumerate(means))[first:]), stride / game.length


def _draw_rewards(canvas: Canvas, area: FRect, game: Any, agent: int, step: int) -> None:
    means, share = _means(game, agent, REWARD, step)
    for index, reward in means.items():
        mean = min(max(reward / game.rules.MOST_REWARD, -1), 1)
        top, height = area.centery - max(mean, 0) * area.h / 2, abs(mean) * area.h / 2
        bar = FRect(area.x + index * share * area.w, top, share * area.w, height)
        canvas.surface.fill(theme.GOLD if mean > 0 else theme.POISON, canvas.pixels(bar))
    _mark_changes(canvas, area, game)


def _mark_changes(canvas: Canvas, area: FRect, game: Any) -> None:
    """Where the rewards change, by the world's schedule or by the user's hand."""
    for before, scene in itertools.pairwise(game.scenes):
        if scene.rewards != before.rewards and scene.tick < game.length:
            x = area.x + area.w * scene.tick / game.length
            canvas.box(FRect(x, area.y, 1, area.h), theme.MUTED, 0)


def _draw_rates(canvas: Canvas, area: FRect, game: Any, agent: int, step: int) -> None:
    canvas.box(area, theme.NIGHT, 4)
    means, share = _means(game, agent, RATE, step)
    height = (area.h - 6) / max([0.5, *means.values()])
    points = [
        (area.x + (index + 0.5) * share * area.w, area.bottom - 3 - mean * height)
        for index, mean in means.items()
    ]
    _mark_changes(canvas, area, game)
    canvas.line(points, theme.SKY, 1.5)
