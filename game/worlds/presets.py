"""Named sets of settings: the Train screen's cards, and `train --preset`."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from game.refusal import unknown

Pace = Literal["slow", "rising", "full"]


class Preset(NamedTuple):
    title: str
    summary: str
    duration: str
    world: str
    method: str
    values: Mapping[str, object]
    pace: Pace  # in the window, where it changes no result
    picture: str
    is_drill: bool = False  # whether the window opens it in the drill yard


_SMALL = {"population": 30, "turns": 60, "validation_games": 30}
PRESETS = {
    "quick": Preset(
        "Evolve legions",
        "A crowd of random teams defends a province. The better ones breed, and within "
        "seconds they learn to guard the cities.",
        "half a minute",
        "legion",
        "esp",
        _SMALL | {"generations": 700},
        "rising",
        "legion",
    ),
    "drill": Preset(
        "Drill legions",
        "You are the coach. Choose what is rewarded and paint the province while they "
        "evolve. Then name your team, and play it.",
        "as long as you like",
        "legion",
        "esp",
        _SMALL | {"generations": 100_000},
        "full",
        "mountain",
        is_drill=True,
    ),
    "adapt": Preset(
        "Robots that adapt",
        "Robots look for the bush that pays, which changes without warning. The worst "
        "are replaced by children of the best.",
        "a few minutes",
        "robots",
        "rtneat-qwalr",
        {"maturity": 2, "epsilon": 0.02, "mutation_size": 0.3, "episodes": 300},
        "slow",
        "bush-0",
    ),
    "bryant": Preset(
        "Bryant's experiment",
        "The legions' paper at its full size: 15 million games, in which one network "
        "votes on 12 views of the board.",
        "about 40 minutes",
        "legion",
        "esp",
        {},
        "full",
        "city",
    ),
    "tucker": Preset(
        "Tucker's experiment",
        "The robots' paper at its own size: 20 robots evolve for 60 episodes, and each "
        "also learns during its life.",
        "watch, or skip to the end",
        "robots",
        "rtneat-qwalr",
        {},
        "slow",
        "bush-2",
    ),
    "strongest": Preset(
        "The strongest learner",
        "This one does not evolve. A single network practises, and is corrected after "
        "every few games by gradient learning.",
        "good in a minute",
        "legion",
        "best",
        {},
        "full",
        "clash",
    ),
    "evolved": Preset(
        "The strongest evolution",
        "Selection and mutation alone, with more sensors than the paper gave. This is how the "
        "team on the Home screen was made.",
        "about 10 minutes",
        "legion",
        "es",
        {},
        "full",
        "standard",
    ),
    "army": Preset(
        "Drill an army",
        "Armies evolve by fighting their own ancestors. Choose what is rewarded, then name your "
        "army, and meet it in Battle.",
        "good in a minute",
        "battle",
        "es",
        {"population": 64, "validation_games": 60, "generations": 100_000},
        "full",
        "battle",
        is_drill=True,
    ),
}


def find_preset(name: object) -> Preset:
    key = str(name).strip().lower()
    if key not in PRESETS:
        raise unknown("preset", key, PRESETS)
    return PRESETS[key]
