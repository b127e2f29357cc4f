"""After a won raid: the defenders drill against that attack, in view, and meet it again."""

import functools
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from msgspec import structs
from pygame import FRect

from ai.brains import Brain, Network, Script
from game.agent import Banner
from game.refusal import in_words
from game.storage import files
from game.storage.agents import saved_agents_folder
from game.training.runner import Runner, run_class
from game.ui import layout, theme
from game.ui.controls import Controls
from game.ui.game_panel import COMPILING, HEADER, draw_header
from game.ui.shell import Screen
from game.ui.views.legion.view import LegionView
from game.ui.widgets import basic as widgets
from game.ui.widgets.playback import Playback
from game.worlds.legion.replay import Replay

if TYPE_CHECKING:
    from game.play.contest import Contest

_SPEED = 2


class Defence(NamedTuple):
    network: Brain
    replay: Replay  # of the person's attack on it

    @property
    def pillage(self) -> int:
        return sum(turn.pillage for turn in self.replay.turns)


class Redrill(Screen):
    """Each new champion of the drill meets the recorded attack, and the best of them is shown."""

    runner: Runner | None = None

    def enter(self, contest: "Contest") -> None:
        from game.play.redrill import redrill_config  # it was imported with the contest

        self.close()
        self._contest, self._view = contest, LegionView()
        network = contest.save.opponent.network
        self.before = self.best = Defence(network, contest.replay())
        self._tried, self._is_trying = network, False
        self._playback = Playback(self._view.steps_a_second, _SPEED)
        self._playback.restart(contest.length)
        config = redrill_config(contest)
        self.runner = Runner(lambda: run_class().start(None, config, 1, network))

    @property
    def is_done(self) -> bool:
        return self.runner is None and not self._is_trying

    def update(self, seconds: float) -> None:
        self._playback.update(seconds)
        if self._playback.ended:
            self._playback.seek(0)
        runner = self.runner
        if not runner or self._is_trying:
            return
        is_over = not runner.alive
        champion = runner.run.progress.champion.network if runner.run else self._tried
        if champion is not self._tried and not isinstance(champion, Script):
            self._try(champion)
        elif is_over:
            self.runner = None
            if runner.error:
                self.shell.warn(in_words(runner.error))

    def close(self) -> None:
        if self.runner:
            self.runner.stop()
        self.runner = None

    def draw(self, ui: Controls) -> None:
        title = self._contest.challenge.title
        area = self.draw_frame(ui, "The defenders drill", title, ("Back", self._leave))
        self._draw_bar(ui, widgets.panel(ui, layout.bottom(area, 72, theme.GAP)))
        left, right = layout.columns(area, 2, 2 * theme.GAP)
        self._draw_board(ui, left, ("Your raid", "as you played it"), self.before)
        self._draw_board(ui, right, ("The same raid", "against the drilled defenders"), self.best)

    def _draw_board(self, ui: Controls, area: FRect, title: tuple[str, str], side: Defence) -> None:
        layout.top(area, HEADER)
        stage = layout.fitted(area, self._view.aspect)
        header = FRect(stage.x, stage.y - HEADER, stage.w, HEADER)
        draw_header(ui.canvas, header, title, [("taken in all", f"{side.pillage:,}")])
        self._view.draw(ui.canvas, stage, side.replay, self._playback.time, None)

    def _draw_bar(self, ui: Controls, bar: FRect) -> None:
        has_learned = self.is_done and self.best is not self.before
        attack = self._attack if has_learned else None
        tip = "Raid the same province again. The drilled defenders join your teams"
        box = layout.right(bar, 160, 20)
        widgets.button(ui, box, "Attack again", tip, "Space", attack, icon="play", primary=True)
        run = self.runner and self.runner.run
        if run:
            widgets.meter(ui, layout.bottom(bar, 6, 4), run.progress.fraction_done)
            text = (
                f"They are drilling where your warbands came. Games so far: {run.progress.games:,}"
            )
        elif not self.is_done:
            text = COMPILING if self.runner else "The last of them meet your attack."
        elif has_learned:
            text = (
                f"Your gates and orders took {self.before.pillage:,}. Played again, they now "
                f"take {self.best.pillage:,}. Can you find another way in?"
            )
        else:
            text = "In that time they found no better answer to your attack."
        ui.canvas.text(text, bar.midleft, theme.READING, width=bar.w)

    def _try(self, network: Network) -> None:
        from game.play.redrill import attack_again

        def receive(replay: Replay) -> None:
            if contest is self._contest:
                self._is_trying = False
                self.best = min(self.best, Defence(network, replay), key=lambda each: each.pillage)

        contest = self._contest
        self._tried, self._is_trying = network, True
        self.shell.later(
            functools.partial(attack_again, contest, network),
            receive,
            lambda _: setattr(self, "_is_trying", False),
            slot=self,
        )

    def _attack(self) -> None:
        from game.play.redrill import with_defenders

        assert not isinstance(self.best.network, Script)
        raid = with_defenders(self._contest.challenge, self.best.network)
        team = structs.replace(
            raid.opponent, banner=raid.opponent.banner or Banner("azure", "tower")
        )
        stem = f"{raid.title.partition(', drilled')[0][:60]}, drilled"
        path = files.write_new_record(saved_agents_folder(), stem, team, plain=True)
        self.shell.go("play", replace(raid, name=str(path), opponent=team))

    def _leave(self) -> None:
        self.close()
        self.shell.go("play")
