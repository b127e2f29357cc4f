"""Keeping a real-time population in the preview: the run's own, or flat out, a recent copy."""

import math
from typing import TYPE_CHECKING, Any, cast

from pygame import FRect

from game.storage.agents import save_agent
from game.training.config import random_seed
from game.training.runner import Runner
from game.ui import layout, theme
from game.ui.controls import Controls
from game.ui.game_panel import GamePanel
from game.ui.screens.train.preview import TrainPreview
from game.ui.shell import Shell
from game.ui.widgets import basic as widgets

if TYPE_CHECKING:
    from game.training.trainers.realtime import RealtimeTrainer, Resident


class PopulationFeed:
    def __init__(self, shell: Shell, preview: TrainPreview) -> None:
        self._shell, self._preview = shell, preview
        self.runner: Runner | None = None  # while its population is shown
        self._simulation: Any = None
        self._residents: list[Resident] = []

    def forget(self) -> None:
        """Another feed has taken over the preview."""
        self.runner = self._simulation = None

    def pace(self) -> tuple[float, int]:
        """For a runner at watching speed: so many seconds for so many ticks."""
        playback = self._preview.playback
        rate = playback.steps_a_second * playback.speed
        ticks = math.ceil(rate / 60)
        return ticks / rate, ticks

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
            self._residents = trainer.residents()
            preview.panel.view.meet(self._residents)
        preview.panel.subtitle = trainer.news() if live else "a copy, while the real one races on"
        if live:
            lag = self.pace()[1] + 0.5
            moved = playback.time + seconds * playback.steps_a_second * playback.speed
            playback.time = min(max(moved, simulation.tick - lag), simulation.tick)
        else:
            preview.play(seconds)

    def draw_buttons(self, ui: Controls, area: FRect) -> None:
        """For the selected agent. Takes its strip off the bottom of the area."""
        save, cull = layout.columns(layout.bottom(area, theme.ROW, 10), 2, 6)
        tip = "Keep this agent, to watch or to train from"
        widgets.button(ui, save, "Save", tip, "S", self._save, icon="save")
        tip = "Replace this agent with a newborn; at watching speed only"
        culling = self._cull if self._preview.live and self._residents else None
        widgets.button(ui, cull, "Cull", tip, "Delete", culling, icon="bin")

    def _cull(self) -> None:
        if self.runner:
            self.runner.cull(self._residents[self._preview.selected or 0].serial)

    def _save(self) -> None:
        if not (self.runner and (run := self.runner.run) and self._preview.panel):
            return
        brain = self._preview.panel.game.heir(self._preview.selected or 0)
        self._shell.finish_later(lambda: save_agent(run.scored(brain), run.folder.path.name))
