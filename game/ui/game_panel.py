"""One game on screen: an agent playing, or a replay."""

import functools
import math
from collections.abc import Callable, Hashable, Mapping
from time import perf_counter
from typing import Any

from pygame import FRect

from ai.brains import Script
from game.agent import Agent, Banner
from game.options import revised
from game.play.challenge import team_name
from game.refusal import Refusal, in_words
from game.storage.agents import open_built_in
from game.ui import layout, theme
from game.ui.canvas import Canvas, Point
from game.ui.controls import Action, Control, Controls
from game.ui.shell import Shell
from game.ui.views import view_of
from game.ui.views.foraging.editor import Edit
from game.ui.views.view import Editable
from game.ui.widgets import basic as widgets
from game.ui.widgets.banner import draw_banner, draw_pennants
from game.worlds.registry import find_world

HEADER = 44
COMPILING = "Compiling this part of the game. That is slow only once."
_PLAYING_SECONDS = 0.05  # in a frame; a longer jump along the timeline takes several


def caption(name: str, shown: Any) -> tuple[str, str]:
    """A game's title, and the line under it."""
    if not isinstance(shown, Agent):
        return team_name(name), "replay"
    if isinstance(shown.network, Script):
        kind = "Python file" if shown.network.is_file else "script"
        return team_name(name), kind + (", looks ahead" if shown.voting.lookahead else "")
    method = shown.home.methods.get(shown.method or "")
    parts = [method.title] if method else []
    if shown.can_vote:
        parts.append(_voting_in_words(shown))
    if shown.voting.lookahead:
        parts.append("looks ahead")
    return team_name(name), ", ".join(parts)


def _voting_in_words(agent: Agent) -> str:
    voting = agent.voting
    if voting.vote == "none":
        return "no voting"
    count = "2" if voting.symmetry == "mirror" else agent.home.view_count
    return f"{count} views vote" + (" by count" if voting.vote == "dvb" else "")


def describe(shown: Any) -> str:
    if not isinstance(shown, Agent):
        return "A replay: a game as it was played."
    if isinstance(shown.network, Script):
        return "Written by hand, not learned. It has no network."
    text = f"{origin(shown)}."
    if shown.test_score is not None:
        rules = f", with {shown.conditions}" if shown.conditions else ""
        text += f" Test score {shown.test_score:.2f}{rules}."
    return text


def origin(agent: Agent) -> str:
    """How a champion was made, in its method's own words."""
    method = caption("", agent)[1]
    word = agent.home.step_word(agent.method)
    if agent.trained_for is not None:
        return f"{method}, trained for {agent.trained_for:,} {word}s"
    return method if agent.step is None else f"{method}, found in {word} {agent.step:,}"


def draw_header(
    canvas: Canvas,
    area: FRect,
    title: tuple[str, str],
    facts: list[tuple[str, str]],
    banner: Banner | None = None,
) -> None:
    """A game's name on the left, and its figures on the right."""
    if banner:
        draw_banner(canvas, layout.left(area, 40, 6).center, 42, banner)
    needed = min(canvas.measure(title[0], theme.FIGURE)[0], area.w * 0.62) + 16
    for label, figure in reversed(facts):
        width = max(canvas.measure(label, theme.SMALL)[0], 11.5 * len(figure))
        if area.w - width < max(needed, 150):
            break
        cell = layout.right(area, width, 16)
        canvas.text(figure, (cell.right, cell.y + 12), theme.FIGURE, anchor="midright")
        canvas.text(label, (cell.right, cell.y + 32), theme.SMALL, theme.MUTED, "midright")
    canvas.text(title[0], (area.x, area.y + 12), theme.FIGURE, width=area.w)
    canvas.text(title[1], (area.x, area.y + 32), theme.SMALL, theme.GOLD, width=area.w)


def start_match(agent: Agent, seed: int | None) -> Any:
    from game.training.evaluation import start_match  # slow to import, so not on the main thread

    return start_match(agent, seed)


class GamePanel:
    """An agent's game is made on another thread, since the first one has to be compiled."""

    def __init__(
        self, shell: Shell, name: str, shown: Any, seed: int | None, slot: Hashable = None
    ) -> None:
        """`shown` is an agent, or a game that is already there. `slot` is as for `Shell.later`."""
        self._slot = slot
        self.stage = FRect()  # where the game was last drawn
        self.failure = ""  # why the game cannot be shown
        self.name, self.shown, self._shell, self.subtitle = name, shown, shell, ""
        self.agent = shown if isinstance(shown, Agent) else None
        self.world = find_world(shown.world)
        self.view = view_of(self.world)
        self._editor = self.view if isinstance(self.view, Editable) else None
        self.game: Any = None if self.agent else shown
        self.inspectable = self.view.inspects_all and not self.agent
        self._is_reviewed = bool(self.world.reviewer) and isinstance(shown, self.world.replay)
        if self.agent:
            start = functools.partial(start_match, shown, seed)
            shell.later(start, self._receive, self._fail, slot=slot)
        elif self._is_reviewed:
            shell.later(self._review, self._receive_review, slot=slot)

    @property
    def has_network(self) -> bool:
        brains = [self.agent.network] if self.agent else getattr(self.game, "brains", [])
        return bool(brains) and not isinstance(brains[0], Script)

    @property
    def can_vote(self) -> bool:
        brain = self.agent.network if self.agent else None
        return self.has_network and self.world.can_vote(brain)

    @property
    def can_count_votes(self) -> bool:
        """Continuous actions can only be averaged."""
        interface = getattr(self.agent and self.agent.network, "interface", None)
        return not (interface and interface.continuous)

    @property
    def is_editable(self) -> bool:
        return self._editor is not None

    @property
    def has_inspector(self) -> bool:
        has_insides = self.has_network or self.view.inspects_all or self._is_reviewed
        return bool(self.view.agent) and has_insides

    @property
    def count(self) -> int:
        """Of the agents in the game."""
        return len(self.view.places(FRect(0, 0, 500, 500), self.game, 0))

    def revise(self, values: Mapping[str, object], step: int) -> None:
        """Play on from a step with other voting, rewards or bushes."""
        if self.agent:
            self.agent = self.shown = self.agent.changed(values)
        if hasattr(self.game, "revise") and not self._is_reviewed:
            played = revised(self.game.rules, self.game.voting, values)
            if played != (self.game.rules, self.game.voting):
                self.game.revise(*played, min(step, self.game.tick))

    def recording(self) -> Callable[[], Any]:
        """A function that gives the whole game as a replay. Any thread may call it."""
        game = self.shown if self._is_reviewed else self.game
        return game.recording() if self.agent else lambda: game

    def prepare(self, time: float) -> float:
        """Play as far as a frame at this time will draw. Returns the time that can be drawn."""
        time = min(time, self.game.length)
        if not hasattr(self.game, "play_to"):
            return time
        try:
            return time if self.failure else self._play_to(time)
        except Refusal as refusal:  # a user's own code plays it
            self._fail(refusal)
            return 0

    def _play_to(self, time: float) -> float:
        game = self.game
        goal = min(int(time) + 1, game.length)
        deadline = perf_counter() + _PLAYING_SECONDS
        stride = 1 + game.length // 1000
        while game.tick + stride < goal:
            if perf_counter() > deadline:
                return game.tick - 1
            game.play_to(game.tick + stride)
        game.play_to(goal)
        return time

    def draw(
        self,
        ui: Controls,
        area: FRect,
        time: float,
        name: str,
        selected: int | None,
        select: Callable[[int | None], None],
        edit: Edit | None,
    ) -> None:
        def click(point: Point) -> None:
            gaps = [math.dist(point, at) for at in self.view.places(stage, self.game, time)]
            select(gaps.index(min(gaps)) if min(gaps) < 36 else None)

        time = self.prepare(time) if self.game else 0
        if self.failure:
            widgets.note(ui, layout.inset(area, min(area.size) / 5), self.failure, theme.EMBER)
            return
        if not self.game:
            widgets.waiting(ui, area, COMPILING)
            return
        stage = layout.fitted(
            FRect(area.x, area.y + HEADER, area.w, area.h - HEADER), self.view.aspect
        )
        self.stage = stage.copy()
        banner = self.agent.banner if self.agent else None
        title, subtitle = caption(self.name, self.shown)
        header = FRect(stage.x, stage.y - HEADER, stage.w, HEADER)
        facts = self.view.facts(self.game, int(time))
        draw_header(ui.canvas, header, (title, self.subtitle or subtitle), facts, banner)
        try:
            self.view.draw(
                ui.canvas, stage, self.game, time, selected if self.inspectable else None
            )
        except Refusal as refusal:  # a user's own code draws it
            self._fail(refusal)
        if banner and self.view.flies_pennants:
            draw_pennants(ui.canvas, self.view.places(stage, self.game, time), stage.w / 26, banner)
        if self.has_inspector:
            ui.add(Control(name, stage, click=click))
        if edit and self._editor:
            for handle in self._editor.handles(stage, self.game, time, edit, click):
                handle.name = f"{name}: {handle.name}"
                ui.add(handle)

    def draw_editor(self, ui: Controls, area: FRect, time: float, edit: Edit) -> None:
        """Takes its strip off the bottom of the area."""
        if self._editor and self.game and not self.failure:
            time = self.prepare(time)
            bar = layout.bottom(area, self._editor.editor_height, 8)
            self._editor.draw_editor(ui, bar.inflate(min(620 - bar.w, 0), 0), self.game, time, edit)

    def draw_inspector(
        self, ui: Controls, area: FRect, time: float, selected: int, close: Action
    ) -> None:
        if not self.inspectable:
            widgets.waiting(ui, area, "Compiling the inspector")
            return
        box = FRect(area.right - 26, area.y, 26, 26)
        widgets.icon_button(ui, box, "close", "Stop looking inside", "Z", close)
        self.view.draw_inspector(ui, area, self.game, int(self.prepare(time)), selected)

    def _fail(self, error: BaseException) -> None:
        self.failure = in_words(error)
        self.inspectable = False

    def _review(self) -> Any:
        reviewer = open_built_in(self.world.reviewer)
        assert not isinstance(reviewer.network, Script)
        game = self.world.review(self.shown, reviewer.voting, reviewer.network)
        self.view.prepare_inspector(game)
        return game

    def _receive_review(self, game: Any) -> None:
        self.game, self.inspectable = game, True

    def _receive(self, game: Any) -> None:
        assert self.agent
        self.game, self.inspectable = game, self.view.inspects_all
        game.revise(self.agent.rules, self.agent.voting, 0)
        self.prepare(0)
        if self.has_inspector and not self.inspectable:
            prepare = functools.partial(self.view.prepare_inspector, game)
            self._shell.later(
                prepare, lambda _: setattr(self, "inspectable", True), slot=self._slot
            )
