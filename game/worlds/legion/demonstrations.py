"""Recorded games as examples to learn from: what each legion sensed, and how it moved."""

from collections.abc import Sequence

import numpy as np

from ai.compiled import Array
from game.worlds.hexes.grid import SENSORS, STAY, neighbours
from game.worlds.legion.position import Position
from game.worlds.legion.replay import Replay, units_at


def examples_of(replays: Sequence[Replay]) -> Array:
    """A row a move: the sensors, then the action. Check each with `check_moves` first."""
    rows = []
    for replay in replays:
        position = Position(replay.rules, 0)
        position.found(replay.cities)
        for number, turn in enumerate(replay.turns):
            legions, warbands = units_at(replay.legions, replay.turns, number)
            arrived = (
                [turn.arrival] if turn.arrival and turn.arrival not in legions + warbands else []
            )
            position.place(legions, warbands + arrived)
            for legion, (start, end) in enumerate(zip(legions, turn.legions, strict=True)):
                action = neighbours(start).index(end) if end in neighbours(start) else STAY
                rows.append([*position.sense(legion), action])
                position.move_legion(legion, action)
    return np.array(rows, np.float32).reshape(-1, SENSORS + 1)
