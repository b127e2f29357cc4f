"""Recorded games as examples to learn from: what each legion sensed, and how it moved."""

from collections.abc import Sequence

import numpy as np

from ai.compiled import Array
from game.worlds.hexes.grid import SENSORS, STAY, neighbours
from game.worlds.legion.position import Position
from game.worlds.legion.replay import Replay, units_at
from game.worlds.legion.sensor_sets import make_sensors


def examples_of(replays: Sequence[Replay]) -> Array:
    """A row a move: the sensors, then the action. Check each with `check_moves` first."""
    rows = []
    for replay in replays:
        position = Position(replay.rules, 0)
        sensors = make_sensors(replay.rules, "paper")
        position.move_cities(replay.cities)
        for number, turn in enumerate(replay.turns):
            legions, warbands = units_at(replay.legions, replay.turns, number)
            position.place(legions, warbands + turn.arrivals)
            for legion, (start, end) in enumerate(zip(legions, turn.legions, strict=True)):
                action = neighbours(start).index(end) if end in neighbours(start) else STAY
                rows.append([*position.observe(sensors, legion), action])
                position.play_move(legion, action)
    return np.array(rows, np.float32).reshape(-1, SENSORS + 1)
