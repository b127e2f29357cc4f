"""A game as a moving picture, for a notebook."""

import base64
import os
from dataclasses import dataclass
from pathlib import Path

from game.storage.files import replacing


@dataclass(frozen=True, repr=False)
class Animation:
    gif: bytes
    score: float

    def __repr__(self) -> str:
        return f"<Animation of a game that scored {self.score:.3f}>"

    def _repr_html_(self) -> str:
        data = base64.b64encode(self.gif).decode()
        return f'<img alt="A game" src="data:image/gif;base64,{data}">'

    def save(self, path: str | os.PathLike[str]) -> None:
        with replacing(Path(path).expanduser()) as file:
            file.write(self.gif)
