"""The learning methods' settings. This file imports no compiler, so `--help` stays quick."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from ai.brains import MAX_HIDDEN

MAX_NEURONS = 1_000_000


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    """A group of settings. Each field is also a flag, a config key and a control in the window."""


class Voting(Settings, frozen=True):
    vote: Annotated[
        Literal["none", "dvb", "cvb"],
        Meta(description="virtual bagging: off, one vote a view (dvb), or summed outputs (cvb)"),
    ] = "cvb"
    symmetry: Annotated[
        Literal["full", "mirror"],
        Meta(description="the views that vote: all of them, or the plain one and its mirror image"),
    ] = "full"

    def __str__(self) -> str:
        if self.vote == "none":
            return "no voting"
        return self.vote.upper() + (", mirror" if self.symmetry == "mirror" else "")


class EspSettings(Settings, frozen=True):
    population: Annotated[
        int, Meta(ge=2, le=100_000, description="neurons in each sub-population")
    ] = 1000
    hidden: Annotated[int, Meta(ge=1, le=MAX_HIDDEN, description="hidden units in the network")] = (
        10
    )
    trials: Annotated[
        int, Meta(ge=1, le=100, description="games that each neuron plays in a generation")
    ] = 3
    mutation_chance: Annotated[
        float, Meta(ge=0, le=1, description="chance that each weight of a child mutates")
    ] = 0.1
    mutation_size: Annotated[
        float, Meta(ge=0, le=10, description="mean size of a mutation (the paper's 1/lambda)")
    ] = 0.2
    initial_spread: Annotated[
        float, Meta(ge=0, le=10, description="standard deviation of the first weights")
    ] = 0.5

    def __post_init__(self) -> None:
        for name, count in (("hidden", self.hidden), ("trials", self.trials)):
            if count * self.population > MAX_NEURONS:
                raise ValueError(f"population times {name} is over {MAX_NEURONS:,}; lower either")
