"""Map files: those that ship with the program, and the user's own."""

import contextlib
from pathlib import Path

from game.options import options_of
from game.refusal import Refusal
from game.storage import files
from game.worlds.hexes.maps import Map
from game.worlds.legion.settings import Rules

SHIPPED_MAPS = files.ASSETS / "maps"


def maps_folder() -> Path:
    return files.data_folder() / "maps"


def read_map(path: Path) -> Map:
    drawn: Map = options_of(Rules)["map"].read(path)
    return drawn


def save_map(drawn: Map, stem: str) -> Path:
    return files.write_new_record(maps_folder(), stem, drawn, plain=True)


def list_maps() -> dict[Path, Map]:
    """The user's, newest first, and then the shipped ones. The Library shows damaged ones."""
    maps = {}
    own = files.newest_first(maps_folder().glob("*.json"))
    for path in (*own, *sorted(SHIPPED_MAPS.glob("*.json"))):
        with contextlib.suppress(Refusal):
            maps[path] = read_map(path)
    return maps
