"""What has happened in a battle since a person last ended their turn, in words."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from game.worlds.battle.replay import Board
from game.worlds.hexes.grid import Cell


class Recap(NamedTuple):
    sentences: list[str]
    fallen: list[Cell]  # where the side's legions were routed


def recap_of(boards: Sequence[Board], side: int) -> Recap:
    """`boards` run from the end of the side's last turn to the start of this one."""
    routed, fallen, returned, taken, sacked = [], [], [], 0, 0
    slain = 0
    for before, after in itertools.pairwise(boards):
        cells = zip(before.legions[side], after.legions[side], strict=True)
        for number, (start, end) in enumerate(cells, 1):
            if start and not end:
                routed.append(number)
                fallen.append(start)
            elif end and not start:
                returned.append(number)
        slain += before.side != side and len(after.warbands) < len(before.warbands)
        for old, new in zip(before.owners, after.owners, strict=True):
            taken += new == 1 - side != old
            sacked += old == side and new is None
    sentences = []
    if routed:
        sentences.append(f"The enemy routed {legions_in_words(routed)}.")
    if taken:
        sentences.append(f"The enemy took {_cities(taken)}.")
    if slain:
        sentences.append(f"The enemy slew {'a warband' if slain == 1 else f'{slain} warbands'}.")
    if sacked:
        sentences.append(f"You lost {_cities(sacked)} to warbands.")
    if returned:
        verb = "is" if len(returned) == 1 else "are"
        sentences.append(f"{legions_in_words(returned).capitalize()} {verb} back.")
    return Recap(sentences, fallen)


def legions_in_words(numbers: Sequence[int]) -> str:
    *others, last = sorted(numbers)
    return f"legions {', '.join(map(str, others))} and {last}" if others else f"legion {last}"


def _cities(count: int) -> str:
    return "a city" if count == 1 else f"{count} cities"
