"""The middle of the Train screen: the population, or one agent at play."""

import contextlib
import functools
from typing import TYPE_CHECKING

from msgspec import structs
from pygame import FRect

from ai.brains import Script
from game.agent import Agent, script_agent
from game.options import options_of
from game.refusal import Refusal
from game.ui import layout
from game.ui.controls import Controls
from game.ui.screens.train.champion_feed import ChampionFeed
from game.ui.screens.train.gallery import Gallery
from game.ui.screens.train.member_card import draw_actions, draw_member
from game.ui.screens.train.population_feed import PopulationFeed
from game.ui.screens.train.preview import TrainPreview
from game.ui.screens.train.training import Training
from game.ui.shell import Shell
from game.ui.widgets import basic as widgets
from game.ui.widgets.members import member_name

if TYPE_CHECKING:
    from ai.population import Individual

_TABS = {True: "Population", False: "Champion"}


class Stage:
    def __init__(self, shell: Shell, training: Training) -> None:
        self._shell, self._training = shell, training
        self.preview = TrainPreview(training.change)
        self.gallery = Gallery(shell)
        self._champions = ChampionFeed(shell, self.preview)
        self.population = PopulationFeed(shell, self.preview)
        self.wants_population = True
        self.member: Individual | None = None  # that is enlarged
        self._edited: tuple[Agent, object, Agent] | None = None
        self._world_preview: tuple[object, Agent | None] = (None, None)

    @property
    def shows_gallery(self) -> bool:
        training = self._training
        is_free = self.wants_population and not self.member and training.scrubber.step is None
        return is_free and bool(training.members)

    def reset(self, *, population: bool) -> None:
        """Another run begins."""
        self.wants_population, self.member, self.preview.selected = population, None, None
        self.gallery.clear()

    def update(self, seconds: float, *, is_slow: bool, is_painting: bool) -> None:
        training = self._training
        runner, current = training.runner, training.current
        picked = training.scrubber.picked(current.progress) if current else None
        if picked or not current:
            self.member = None
        if runner and runner.run and training.form.entry.is_realtime and not picked:
            self._champions.forget()
            self.population.show(runner, is_slow, seconds)
            return
        self.population.forget()
        if not current:
            self._champions.show(self._previewed(), 0)
        elif self.shows_gallery:
            self._update_gallery(seconds, is_slow)
        elif self.member:
            agent = structs.replace(current.progress.champion, network=self.member.network)
            agent = structs.replace(agent, step=None, validation_score=None, test_score=None)
            self._champions.show(agent, seconds, member_name(self.member, self.gallery.kind))
        elif picked:
            title = f"Champion of {current.progress.step_word} {picked.step:,}"
            self._champions.show(picked, seconds, title)
        else:
            champion = self._as_edited(current.progress.champion)
            self._champions.show(champion, seconds, still=is_painting)

    def draw(self, ui: Controls, area: FRect, *, in_full: bool, is_painting: bool) -> None:
        training = self._training
        if self.shows_gallery:
            self.gallery.draw(ui, area, self._select)
        else:
            may_edit = not training.runner or bool(training.runner.run)
            started = bool(training.current or training.runner)
            advice = "" if started else "Press Start. The best so far will play here."
            if is_painting:
                advice = "Click or drag on the board to paint. A right click erases."
            self.preview.draw(ui, area, advice, may_edit=may_edit, in_full=in_full)

    def draw_tabs(self, ui: Controls, bar: FRect) -> None:
        """Takes its space off the right end of the bar."""
        if self._training.members:
            box = layout.right(bar, 200, 8)
            tip = "Watch a dozen members, or the best one so far"
            is_population = self.shows_gallery or bool(self.member)
            widgets.choice(ui, box, "Shown", tip, "G", _TABS, is_population, self.show)

    def draw_details(self, ui: Controls, area: FRect) -> bool:
        """Of the agent or member that is selected. Returns whether there is one."""
        training, member = self._training, self.member
        if self.preview.selected is not None and not self.shows_gallery:
            if self.population.runner:
                self.population.draw_member(ui, area)
            self.preview.draw_inspector(ui, area)
            return True
        if member:
            lives = any(other.serial == member.serial for other in training.members)
            close = functools.partial(self.show, True)
            actions = self._shell, training.runner, member, lambda: member.network
            draw_actions(ui, area, *actions, lives=lives, done=close)
            draw_member(ui, area, member, self.gallery.kind, training.form.home.game, close)
        return member is not None

    def show(self, population: bool) -> None:
        self.wants_population, self.member = population, None
        self._training.scrubber.step = None

    def _select(self, member: "Individual") -> None:
        self.member, self.preview.selected = member, None
        self._champions.keep_seed(self.gallery.seed)

    def _update_gallery(self, seconds: float, is_slow: bool) -> None:
        training = self._training
        assert training.current
        progress, runner = training.current.progress, training.runner
        # At the slow pace a new game waits for the new generation, so that its members still live.
        is_stale = self.gallery.has_ended and self.gallery.shows(training.members)
        is_stepping = bool(runner and not runner.paused)
        if not (is_slow and is_stale and is_stepping):
            self.gallery.update(progress.config, training.members, progress.step, seconds)

    def _as_edited(self, champion: Agent) -> Agent:
        """In the world that the settings describe, which its run may not have taken up yet."""
        form = self._training.form
        old_champion, values, _ = self._edited or (None, None, None)
        if not self._edited or champion is not old_champion or form.values is not values:
            rules = {
                k: v for k, v in form.live_values().items() if k in options_of(type(champion.rules))
            }
            self._edited = (
                champion,
                form.values,
                champion.changed(rules) if form.checked() else champion,
            )
        return self._edited[2]

    def _previewed(self) -> Agent | None:
        """Before a run, the world that the settings describe."""
        form = self._training.form
        settings = (form.world, dict(form.values))
        if self._world_preview[0] != settings:
            self._world_preview = (settings, self._world_preview[1])
            with contextlib.suppress(Refusal):
                script = script_agent(form.home, Script(form.home.scripts[0]))
                self._world_preview = (settings, structs.replace(script, rules=form.config().rules))
        return self._world_preview[1]
