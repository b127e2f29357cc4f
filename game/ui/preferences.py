"""What the window remembers from one start to the next."""

import contextlib
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, structs

from game.refusal import Refusal
from game.storage import files

_Pixels = Annotated[int, Meta(ge=320, le=16_384)]
TEXT_SIZES = {"small": 0.92, "normal": 1.0, "large": 1.2}


class Preferences(Struct, frozen=True):
    volume: Annotated[float, Meta(ge=0, le=1)] = 1.0
    muted: bool = False
    full_screen: bool = False
    text_size: Literal["small", "normal", "large"] = "normal"
    less_motion: bool = False
    window: tuple[_Pixels, _Pixels] | None = None
    has_seen_lessons: bool = False
    lessons_done: frozenset[str] = frozenset()
    # The last choices. A name that no longer exists counts as none.
    preset: str = ""
    watched: str = ""
    mode: str = ""
    turns: int = 0
    opponent: str = ""
    army: str = ""


class Memory:
    """Only what changed here is written, so two windows do not undo each other's choices."""

    def __init__(self) -> None:
        self._path = files.data_folder() / "preferences.json"
        self._unsaved: dict[str, Any] = {}
        self.now = self._read()

    def set(self, **values: Any) -> None:
        self._unsaved |= {k: value for k, value in values.items() if value != getattr(self.now, k)}
        self.now = structs.replace(self.now, **values)

    def save(self) -> None:
        unsaved = self._unsaved
        self._unsaved = {}
        if unsaved:
            files.write_record(self._path, structs.replace(self._read(), **unsaved))

    def _read(self) -> Preferences:
        """A damaged file must not keep the window shut."""
        with contextlib.suppress(Refusal):
            return files.checked(files.read_fields(self._path), Preferences, self._path)
        return Preferences(muted=(files.data_folder() / "muted").exists())  # as format 1 kept it
