"""Keeping a game on disk as it is played, with its stars and its replay once it is over."""

from collections.abc import Callable
from pathlib import Path

from game.play import honours
from game.play.library import replays_folder
from game.play.missions import figure_of, mission_of
from game.play.saves import SavedGame, SaveFile
from game.storage.files import write_new_record
from game.ui.shell import Shell


class Keeper:
    """After a failed write, the next call of `keep` tries again."""

    def __init__(self, shell: Shell, file: SaveFile, save: SavedGame) -> None:
        self._shell, self._file, self._save = shell, file, save
        self.has_changes = False
        self._mission = mission_of(save)

    @property
    def path(self) -> Path | None:
        return self._file.path

    def keep(self) -> None:
        """The stars come first, so that no kill leaves a finished mission without them."""
        save = self._save
        if not self.has_changes:
            return
        if self._mission and save.result:
            honours.record(self._mission, figure_of(save), assisted=save.assisted)
        if self._file.write(save):
            self._shell.tell("Another window has played on in this game, so yours is a copy.")
        self.has_changes = False

    def keep_turn(self, replay: Callable[[], object]) -> None:
        self.has_changes = True
        self.keep()
        if self._save.result:
            assert self.path
            stem = f"{self.path.stem}-replay"
            self._shell.later(lambda: write_new_record(replays_folder(), stem, replay()))
