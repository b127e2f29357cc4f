"""Keeping a real-time population in the preview: the run's own, or flat out, a recent copy."""

import functools
import math
from typing import TYPE_CHECKING, Any, cast

from pygame import FRect

from game.training.config import random_seed
from game.training.runner import Runner
from game.ui import layout, theme
from game.ui.controls import Controls
from game.ui.game_panel import GamePanel
from game.ui.screens.train.member_card import draw_actions
from game.ui.screens.train.preview import TrainPreview
from game.ui.shell import Shell
from game.ui.widgets import basic as widgets
from game.ui.widgets.members import lineage_of

if TYPE_CHECKING:
    from ai.population import Individual
    from game.training.trainers.realtime import RealtimeTrainer

_LEAD_SECONDS = 1.5  # that are watched before the first birth


class PopulationFeed:
    def __init__(self, shell: Shell, preview: TrainPreview) -> None:
        self._shell, self._preview = shell, preview
        self.runner: Runner | None = None  # while its population is shown
        self._simulation: Any = None
        self._members: list[Individual] = []

    def forget(self) -> None:
        """Another feed has taken over the preview."""
        self.runner = self._simulation = None

    def pace(self) -> tuple[float, int]:
        """For a runner at watching speed: so many seconds for so many ticks.

        The long wait for the first birth is skipped.
        """
        playback = self._preview.playback
        rate = playback.steps_a_second * playback.speed
        ticks = math.ceil(rate / 60)
        assert self.runner
        assert self.runner.run
        trainer = cast("RealtimeTrainer", self.runner.run.trainer)
        skipped = int(trainer.ticks_to_first_birth() - _LEAD_SECONDS * rate) // 10
        return ticks / rate, max(ticks, skipped)

    def show(self, runner: Runner, live: bool, seconds: float) -> None:
        """Called at each frame."""
        assert runner.run
        trainer = cast("RealtimeTrainer", runner.run.trainer)
        preview, playback = self._preview, self._preview.playback
        simulation: Any = trainer.simulation
        copy_has_ended = playback.ended and not live
        fresh = simulation is not self._simulation or live != preview.live or copy_has_ended
        self.runner, self._simulation, preview.live = runner, simulation, live
        if fresh:
            name = "Population" if len(simulation.brains) > 1 else "Learner"
            game = simulation if live else simulation.copy(random_seed())
            preview.put(GamePanel(self._shell, name, game, None))
        assert preview.panel
        if fresh or simulation.voting != preview.trained_voting:
            preview.follow_voting(simulation.voting)
        if live or fresh:
            self._members = trainer.members(len(simulation.brains))
            preview.panel.view.meet(self._members)
        preview.panel.subtitle = trainer.news() if live else "a copy, while the real one races on"
        if live:
            lag = self.pace()[1] + 0.5
            moved = playback.time + seconds * playback.steps_a_second * playback.speed
            playback.time = min(max(moved, simulation.tick - lag), simulation.tick)
        else:
            preview.play(seconds)

    def draw_member(self, ui: Controls, area: FRect) -> None:
        """For the selected agent. Takes its strip off the bottom of the area."""
        assert self._preview.panel
        body = self._preview.selected or 0
        game = self._preview.panel.game
        member = self._members[body] if self._members else None
        heir = functools.partial(game.heir, body)
        draw_actions(ui, area, self._shell, self.runner, member, heir, lives=self._preview.live)
        if member:
            widgets.note(ui, layout.bottom(area, 40, 2), lineage_of(member).story, theme.TEXT)
