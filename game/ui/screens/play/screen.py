"""The Play screen: the lobby, or a table."""

import contextlib
import functools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import pygame
from pygame import FRect

from ai.brains import Script
from game.agent import short_name
from game.play.battles import ARMIES, Battle, BattleSave, make_battle
from game.play.challenge import LADDER, MODES, Challenge, make_challenge
from game.play.coach.lessons import Coach
from game.play.saves import Save, SavedGame, SaveFile, list_saves
from game.refusal import Refusal
from game.storage.agents import open_built_in
from game.training.config import random_seed
from game.ui import layout
from game.ui.controls import Action, Controls, Question
from game.ui.game_panel import COMPILING
from game.ui.screens.play.battle.screen import BattleScreen
from game.ui.screens.play.ending import Buttons, Ending
from game.ui.screens.play.keeper import Keeper
from game.ui.screens.play.lobby import Lobby
from game.ui.screens.play.match_screen import MatchScreen
from game.ui.screens.play.race import rival_name
from game.ui.shell import Screen, Shell
from game.ui.widgets import basic as widgets

if TYPE_CHECKING:
    from game.play.contest import Contest
    from game.play.fight import Fight

_MOST_TAUGHT = 50  # Duels, the newest
_TEACHING = (
    "Train a team on your finished Duels? Each newborn team first studies your moves, and then "
    "evolves from there. It takes under a minute, and you will see how often it moves as you did."
)


class _Table(NamedTuple):
    game: Any  # a contest or a fight
    coach: Coach | None


def _game_of(save: SavedGame) -> "Contest | Fight":
    from game.play.contest import Contest  # slow to import, so not on the main thread
    from game.play.fight import Fight

    return Fight(save) if isinstance(save, BattleSave) else Contest(save)


def _table_of(save: SavedGame) -> _Table:
    from game.play.coach.battle import BattleCoach
    from game.play.coach.legion import LegionCoach

    game: Any = _game_of(save)
    if isinstance(save, BattleSave):
        return _Table(game, BattleCoach(game))
    return _Table(game, None if save.mode == "raid" else LegionCoach(game))


def _new_save(game: Challenge | Battle) -> SavedGame:
    from game.play.fairness import made_fair

    return BattleSave.of(game) if isinstance(game, Battle) else Save.of(made_fair(game))


def _replays_of_duels() -> list[Any]:
    """A game that cannot be opened, as against a Python file that was not named, is left out."""
    duels = [save for save in list_saves().values() if save.mode == "duel" and save.result]
    replays = []
    for save in duels[:_MOST_TAUGHT]:
        with contextlib.suppress(Refusal):
            replays.append(_game_of(save).replay())
    return replays


class Play(Screen):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.lobby = Lobby(shell, self.begin, self.resume)
        self.match: MatchScreen | BattleScreen | None = None
        self._opening: SaveFile | None = None

    def enter(self, game: Any = None) -> None:
        """With a challenge, a saved game's path, or an opponent's name and agent."""
        if isinstance(game, Challenge | Battle):
            self.begin(game)
        elif isinstance(game, Path):
            self.resume(game)
        elif game:
            self._to_lobby()
            self.lobby.meet(*game)
        elif not self.match:
            self._to_lobby()

    def update(self, seconds: float) -> None:
        if self.match:
            self.match.update(seconds)

    def close(self) -> None:
        if self.match:
            self.match.keeper.keep()

    def release(self, path: Path) -> None:
        match = self.match
        if match and (match.keeper.path == path or match.save.name == short_name(str(path))):
            self._to_lobby()

    def renamed(self, old: Path, new: Path) -> None:
        self.lobby.renamed(old, new)

    def begin(self, game: Challenge | Battle) -> None:
        self._open(SaveFile(), functools.partial(_new_save, game.named_truly()))

    def resume(self, path: Path) -> None:
        """The file is read again, since another window may have played on."""
        if not (self.match and self.match.keeper.path == path):
            file = SaveFile(path)
            self._open(file, file.read)

    def _open(self, file: SaveFile, read: Callable[[], SavedGame]) -> None:
        def receive(table: _Table) -> None:
            if self._opening is not file:
                return
            self._opening, save = None, table.game.save
            ending = Ending(self.shell, save, table.coach, self._retry)
            screen = BattleScreen if isinstance(save, BattleSave) else MatchScreen
            self.match = screen(self.shell, table.game, Keeper(self.shell, file, save), ending)

        self._to_lobby()
        self._opening = file
        self.shell.later(
            lambda: _table_of(read()), receive, lambda _: setattr(self, "_opening", None)
        )

    def _retry(self, save: SavedGame) -> None:
        self._open(SaveFile(), lambda: save)

    def draw(self, ui: Controls) -> None:
        if not self.match:
            area = self.draw_frame(ui, "Play")
            if self._opening:
                widgets.waiting(ui, area, COMPILING)
            else:
                self.lobby.draw(ui, area)
            return
        match = self.match
        back = ("Leave", lambda: self._leave(ui))
        if mission := match.ending.mission:
            area = self.draw_frame(ui, mission.title, mission.story, back)
        else:
            tools = functools.partial(self._draw_tools, ui)
            title = MODES.get(match.save.mode, "Battle")
            area = self.draw_frame(ui, title, match.save.challenge.stance, back, tools)
        match.draw(ui, area, self._endings(ui, match) if match.save.result else {})

    def _draw_tools(self, ui: Controls, bar: FRect) -> None:
        box = layout.right(bar, 130)
        tip = "Copy the code with which a friend plays this same game"
        widgets.button(ui, box, "Copy code", tip, "C", self._copy_code, icon="copy")

    def _endings(self, ui: Controls, match: MatchScreen | BattleScreen) -> Buttons:
        game, is_won = (
            match.save.challenge,
            match.save.result and match.save.result.verdict == "won",
        )
        again = functools.partial(self.begin, game)
        buttons: dict[str, tuple[str, str, str, Action]]
        if match.ending.mission:
            leave = functools.partial(self._leave, ui)
            buttons = {
                "To the map": ("flag", "Choose the next mission", "N", leave),
                "Try again": ("again", "Play this mission from its start", "R", again),
            }
            if not match.ending.stars:
                buttons = dict(reversed(buttons.items()))
        else:
            name, go_on = self._next_game(game, bool(is_won))
            buttons = {
                name: ("play", "Play in a new province", "N", go_on),
                "Rematch": ("again", "Play this same game again", "R", again),
            }
        watch = functools.partial(self._watch, match)
        buttons["Replay"] = ("eye", "Watch it again, and look inside any legion", "W", watch)
        if match.save.mode == "duel" and not match.save.mission:
            tip = "Evolve a team that learns from the moves of your Duels"
            buttons["Train a team on my play"] = (
                "curve",
                tip,
                "T",
                functools.partial(self._offer, ui),
            )
        can_learn = not isinstance(match.save.opponent.network, Script)
        if isinstance(match, MatchScreen) and match.contest.raid and is_won and can_learn:
            tip = "The defenders train against your attack for some seconds, and meet it again"
            drill = functools.partial(self.shell.go, "redrill", match.contest)
            buttons["Let them drill"] = ("curve", tip, "T", drill)
        return buttons

    def _next_game(self, game: Challenge | Battle, is_won: bool) -> tuple[str, Callable[[], None]]:
        """A win leads up the ladder, and a guided game to its foot."""
        names = list(ARMIES if isinstance(game, Battle) else LADDER)
        is_shared = isinstance(game, Battle) and game.side == "both"
        if not game.guided and (not is_won or is_shared or game.name not in names[:-1]):
            return "New game", lambda: self.begin(game.in_new_province())
        name = names[0 if game.guided else names.index(game.name) + 1]
        return "Next opponent", functools.partial(self._climb, game, name)

    def _climb(self, game: Challenge | Battle, name: str) -> None:
        values: dict[str, object] = {} if game.guided else {"turns": game.rules.turns}
        agent = open_built_in(name)
        if isinstance(game, Battle):
            self.lobby.battles.choose(name, agent)
            values = {"turns": self.lobby.battles.turns, "side": game.side} | values
            self.begin(make_battle(name, agent, random_seed(), values))
            return
        if game.mode == "coop" and not game.guided:
            values["command"] = game.command
        self.begin(make_challenge(game.mode, name, agent, None, values))

    def _watch(self, match: MatchScreen | BattleScreen) -> None:
        if isinstance(match, BattleScreen):
            self.shell.go("watch", [(match.fight.name_of(0), match.fight.replay())])
            return
        contest = match.contest
        rival = contest.rival.replay() if contest.save.mode == "duel" else contest.rival
        self.shell.go("watch", [("You", contest.replay()), (rival_name(contest), rival)])

    def _offer(self, ui: Controls) -> None:
        def train(replays: list[Any]) -> None:
            if self.shell.screen == "play" and self.match is match:  # or the person has moved on
                self.shell.go("train", None, replays)

        def teach() -> None:
            self.shell.tell("Reading your Duels…")
            self.shell.later(_replays_of_duels, train, slot=self)

        match = self.match
        ui.question = Question(_TEACHING, "Train it", teach, "Not now", is_safe=True)

    def _copy_code(self) -> None:
        assert self.match
        code = self.match.save.challenge.code
        try:
            pygame.scrap.put_text(code)
        except pygame.error as error:
            raise Refusal(f"The clipboard is busy. The code is {code}") from error
        self.shell.tell(f"Copied {code}")

    def _leave(self, ui: Controls) -> None:
        mission = self.match and self.match.ending.mission
        try:
            self._to_lobby()
            if mission:
                self.shell.go("campaign", mission)
        except Refusal as refusal:
            ui.question = Question(f"The game is not saved: {refusal}", "Leave anyway", self._drop)

    def _to_lobby(self) -> None:
        self.close()
        self._drop()
        self.lobby.refresh()

    def _drop(self) -> None:
        if isinstance(self.match, BattleScreen):
            self.match.is_left = True
        self.match = self._opening = None
