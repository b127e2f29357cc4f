"""The shipped teams in provinces of other sizes, on fresh games."""

from game import api
from game.storage.maps import SHIPPED_MAPS
from tests.benchmarks.tools import header, row

TEAMS = ("scripted", "paper", "evolved", "best")
PROVINCES = [
    {},
    *({"legions": count} for count in (2, 3, 10)),
    *({"radius": radius} for radius in (4, 32)),
    *({"cities": count} for count in (1, 6)),
    {"turns": 30},
    *({"map": SHIPPED_MAPS / f"{name}.json"} for name in ("Crater", "Two passes")),
]


def main():
    header("Province", *TEAMS)
    for rules in PROVINCES:
        label = " ".join(f"{name} {getattr(value, 'stem', value)}" for name, value in rules.items())
        row(label, *(api.evaluate(team, 1000, 2027, **rules).mean for team in TEAMS))
