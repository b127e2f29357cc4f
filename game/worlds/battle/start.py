"""Laying out a battle, compiled."""

from ai.compiled import Array, inlined, kernel, outlined
from ai.rng import fold_in, randint
from game.worlds.battle.board import (
    BLOCKED,
    FAR,
    FREE,
    MAP_DRAWS,
    NO_CITY,
    NOBODY,
    Field,
    Game,
)
from game.worlds.battle.turn import begin_turn
from game.worlds.hexes.grid import SIDES


@kernel
def lay_out(field: Field, game: Game, key: int) -> None:
    """The map of a key. Its mountains are drawn again until they cut nothing off."""
    stream = fold_in(key, MAP_DRAWS)
    copy(field.city_choices[randint(stream, 0, len(field.city_choices))], game.cities)
    game.city_at[:] = NO_CITY
    for city, square in enumerate(game.cities):
        game.city_at[square] = city
    open_squares, attempt = len(field.squares) - 2 * field.mountain_pairs, 1
    _raise_mountains(field, game, fold_in(stream, attempt))
    while _flood(field, game, field.camps[0], len(game.cities)) < open_squares:
        attempt += 1
        _raise_mountains(field, game, fold_in(stream, attempt))
    _flood(field, game, field.camps[1], len(game.cities) + 1)
    for city, square in enumerate(game.cities):
        _flood(field, game, square, city)


@kernel
def muster(field: Field, game: Game, key: int) -> None:
    """The armies take their places on a map that is laid out, and Red's first turn begins."""
    copy(game.ground, game.occupant)
    game.clock[:] = 0
    game.away[:] = 0
    game.tally[:] = 0
    game.owners[:] = NOBODY
    for side in range(2):
        for legion, square in enumerate(field.starts[side]):
            game.legions[side, legion] = square
            game.occupant[square] = side
            if game.city_at[square] != NO_CITY:
                game.owners[game.city_at[square]] = side
    begin_turn(field, game, key)


@inlined
def copy(source: Array, target: Array) -> None:
    for index in range(source.size):
        target.flat[index] = source.flat[index]


@outlined
def _raise_mountains(field: Field, game: Game, key: int) -> None:
    copy(field.empty, game.ground)
    raised = draws = 0
    while raised < field.mountain_pairs:
        square = field.mountain_sites[randint(key, draws, len(field.mountain_sites))]
        draws += 1
        if game.ground[square] == FREE and game.city_at[square] == NO_CITY:
            game.ground[square] = game.ground[field.twins - square] = BLOCKED
            raised += 1


@outlined
def _flood(field: Field, game: Game, start: int, row: int) -> int:
    """Breadth-first search, which fills a row of the paths. Returns how many squares it reached."""
    paths, done, found = game.paths[row], 0, 1
    paths[:] = FAR
    paths[start] = 0
    game.queue[0] = start
    while done < found:
        here = game.queue[done]
        done += 1
        for side in range(SIDES):
            there = here + field.steps[side]
            if paths[there] == FAR and game.ground[there] == FREE:
                paths[there] = paths[here] + 1
                game.queue[found] = there
                found += 1
    return found
