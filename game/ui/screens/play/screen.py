"""The Play screen: the lobby, or a table."""

import dataclasses
import functools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pygame
from pygame import FRect

from game.agent import short_name
from game.play.battles import ARMIES, Battle, BattleSave, make_battle
from game.play.challenge import LADDER, MODES, Challenge, make_challenge
from game.play.saves import Save, SavedGame, SaveFile, list_saves
from game.refusal import Refusal
from game.storage.agents import open_built_in
from game.training.config import random_seed
from game.ui import layout
from game.ui.controls import Controls, Question
from game.ui.game_panel import COMPILING
from game.ui.screens.play.battle.screen import BattleScreen
from game.ui.screens.play.ending import Buttons, rival_name
from game.ui.screens.play.lobby import Lobby
from game.ui.screens.play.match_screen import MatchScreen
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


def _game_of(save: SavedGame) -> "Contest | Fight":
    from game.play.contest import Contest  # slow to import, so not on the main thread
    from game.play.fight import Fight

    return Fight(save) if isinstance(save, BattleSave) else Contest(save)


def _replays_of_duels() -> list[Any]:
    duels = [save for save in list_saves().values() if save.mode == "duel" and save.result]
    return [_game_of(save).replay() for save in duels[:_MOST_TAUGHT]]


class Play(Screen):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.lobby = Lobby(shell, self.begin, self.resume)
        self.sounds = shell.sounds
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
            self.match.keep()

    def release(self, path: Path) -> None:
        match = self.match
        if match and (match.path == path or match.save.name == short_name(str(path))):
            self._to_lobby()

    def renamed(self, old: Path, new: Path) -> None:
        self.lobby.renamed(old, new)

    def begin(self, game: Challenge | Battle) -> None:
        game = game.named_truly()
        save = BattleSave.of(game) if isinstance(game, Battle) else Save.of(game)
        self._open(SaveFile(), lambda: save)

    def resume(self, path: Path) -> None:
        """The file is read again, since another window may have played on."""
        if not (self.match and self.match.path == path):
            file = SaveFile(path)
            self._open(file, file.read)

    def _open(self, file: SaveFile, read: Callable[[], SavedGame]) -> None:
        def receive(game: Any) -> None:
            if self._opening is not file:
                return
            self._opening = None
            if isinstance(game.save, BattleSave):
                self.match = BattleScreen(self.shell, game, file)
            else:
                self.match = MatchScreen(self.shell, game, file, self.sounds)

        self._to_lobby()
        self._opening = file
        self.shell.later(
            lambda: _game_of(read()), receive, lambda _: setattr(self, "_opening", None)
        )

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
        tools = functools.partial(self._draw_tools, ui)
        title = MODES.get(match.save.mode, "Battle")
        area = self.draw_frame(ui, title, match.save.challenge.stance, back, tools)
        if isinstance(match, BattleScreen):
            match.draw(ui, area, self._battle_endings(match.fight))
        else:
            match.draw(ui, area, self._endings(ui, match))

    def _draw_tools(self, ui: Controls, bar: FRect) -> None:
        box = layout.right(bar, 130)
        tip = "Copy the code with which a friend plays this same game"
        widgets.button(ui, box, "Copy code", tip, "C", self._copy_code, icon="copy")

    def _battle_endings(self, fight: "Fight") -> Buttons:
        battle, result, names = fight.battle, fight.save.result, list(ARMIES)
        won = bool(result and result.verdict == "won") and battle.side != "both"
        climbs = battle.guided or (won and battle.name in names[:-1])

        def go_on() -> None:
            if climbs:
                name = names[0 if battle.guided else names.index(battle.name) + 1]
                turns = self.lobby.battles.turns if battle.guided else battle.rules.turns
                values = {"side": battle.side, "turns": turns}
                self.lobby.battles.choose(name, army := open_built_in(name))
                self.begin(make_battle(name, army, random_seed(), values))
            else:
                self.begin(dataclasses.replace(battle, seed=random_seed()))

        def watch() -> None:
            self.shell.go("watch", [(fight.name_of(0), fight.replay())])

        return {
            "Next opponent" if climbs else "New game": ("play", "Fight on a new map", "N", go_on),
            "Rematch": ("again", "Fight this same battle again", "R", lambda: self.begin(battle)),
            "Replay": ("eye", "Watch this battle again", "W", watch),
        }

    def _endings(self, ui: Controls, match: MatchScreen) -> Buttons:
        contest, challenge = match.contest, match.contest.challenge
        names = list(LADDER)
        won = contest.save.result and contest.save.result.verdict == "won"
        climbs = bool(won) and challenge.name in names[:-1] and not challenge.guided

        def go_on() -> None:
            name = names[names.index(challenge.name) + climbs] if challenge.name in names else ""
            values: dict[str, object] = {"turns": challenge.rules.turns}
            if challenge.mode == "coop":
                values["command"] = challenge.command
            if climbs or challenge.guided:
                values = {} if challenge.guided else values
                self.begin(
                    make_challenge(challenge.mode, name, open_built_in(name), random_seed(), values)
                )
            else:
                self.begin(dataclasses.replace(challenge, seed=random_seed()))

        def watch() -> None:
            rival = contest.rival.replay() if challenge.mode == "duel" else contest.rival
            self.shell.go("watch", [("You", contest.replay()), (rival_name(contest), rival)])

        def teach() -> None:
            self.shell.later(
                _replays_of_duels, lambda replays: self.shell.go("train", None, replays)
            )

        def ask() -> None:
            ui.question = Question(_TEACHING, "Train it", teach, "Not now", is_safe=True)

        buttons: dict[str, Any] = {
            "Next opponent" if climbs else "New game": (
                "play",
                "Play in a new province",
                "N",
                go_on,
            ),
            "Rematch": ("again", "Play this same game again", "R", lambda: self.begin(challenge)),
            "Replay": ("eye", "Watch both sides again", "W", watch),
        }
        if challenge.mode == "duel":
            tip = "Evolve a team that learns from the moves of your Duels"
            buttons["Train a team on my play"] = ("curve", tip, "T", ask)
        return buttons

    def _copy_code(self) -> None:
        assert self.match
        code = self.match.save.challenge.code
        try:
            pygame.scrap.put_text(code)
        except pygame.error as error:
            raise Refusal(f"The clipboard is busy. The code is {code}") from error
        self.shell.tell(f"Copied {code}")

    def _leave(self, ui: Controls) -> None:
        try:
            self._to_lobby()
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
