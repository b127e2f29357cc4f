"""The size of a rendered game. This file imports no pygame, so `--help` stays quick."""

from typing import Annotated

from msgspec import Meta

from ai.settings import Settings


class Picture(Settings, frozen=True):
    width: Annotated[int, Meta(ge=100, le=2000, description="pixels across each game")] = 560
