"""What a Python file may use in a tournament."""

from typing import Annotated

from msgspec import Meta

from ai.settings import Settings


class Limits(Settings, frozen=True):
    seconds: Annotated[
        float, Meta(ge=0.1, le=3600, description="time that a Python file has for each game")
    ] = 10.0
    megabytes: Annotated[
        int, Meta(ge=50, le=100_000, description="memory that a Python file may add")
    ] = 1000
