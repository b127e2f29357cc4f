"""A game stepped one legion at a time, with actions from outside."""

from ai.compiled import Array, kernel, unstacked
from ai.mlp import SIGNAL_BITS
from game.worlds.hexes.grid import SENSORS
from game.worlds.legion.board import Game, Province
from game.worlds.legion.rules import arrive, move_legion, rank_directions, set_up, step_warbands
from game.worlds.legion.sensors import READING_OF_SENSOR, sense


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


@kernel
def begin_all(
    province: Province, games: Game, readings: Array, sensors: Array, keys: Array
) -> None:
    """In a stack of games: set each up, and let its first legion sense."""
    for index, key in enumerate(keys):
        game = unstacked(games, index)
        set_up(province, game, key)
        arrive(province, game, key, 0)
        observe(province, game, readings, sensors[index], 0)


@kernel
def step_all(
    province: Province,
    games: Game,
    readings: Array,
    sensors: Array,
    keys: Array,
    turn: int,
    legion: int,
    actions: Array,
    pillage: Array,
) -> None:
    for index, key in enumerate(keys):
        game, seen, action = unstacked(games, index), sensors[index], actions[index]
        pillage[index] = step(province, game, readings, seen, key, turn, legion, action)
