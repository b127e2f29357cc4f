"""A game stepped one legion at a time, with actions from outside."""

from ai.compiled import Array, kernel
from ai.network import SIGNAL_BITS
from game.legion.board import Game, Province
from game.legion.grid import SENSORS
from game.legion.rules import arrive, move_legion, rank_directions, step_warbands
from game.legion.sensors import READING_OF_SENSOR, sense


@kernel
def observe(province: Province, game: Game, readings: Array, sensors: Array, legion: int) -> None:
    sense(province, game, legion, readings)
    for sensor in range(SENSORS):
        sensors[sensor] = readings[READING_OF_SENSOR[sensor]] / (1 << SIGNAL_BITS)


@kernel
def step(
    province: Province,
    game: Game,
    readings: Array,
    sensors: Array,
    key: int,
    turn: int,
    legion: int,
    action: int,
) -> int:
    """One move, and after the last legion's the rest of the turn. Then the next legion senses.

    Returns the pillage, if the turn ended.
    """
    move_legion(province, game, legion, action)
    pillage, following = 0, (legion + 1) % len(game.legions)
    if not following:
        rank_directions(province, game)
        pillage = step_warbands(province, game)
        if turn + 1 < province.turns:
            arrive(province, game, key, turn + 1)
    observe(province, game, readings, sensors, following)
    return pillage
