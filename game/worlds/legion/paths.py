"""Shortest paths around mountains, compiled. Units are no obstacles, since they move."""

from ai.compiled import outlined
from game.worlds.hexes.grid import SIDES
from game.worlds.hexes.sights import TERM_BITS
from game.worlds.legion.board import FREE, Game, Province
from game.worlds.legion.settings import FEAR_STEPS

UNREACHED = 1 << 20


@outlined
def flood(province: Province, game: Game, start: int) -> None:
    """Breadth-first search, which fills `game.paths` and `game.flooded`."""
    game.flooded[0] = start
    _spread(province, game, 1)


@outlined
def _spread(province: Province, game: Game, found: int) -> None:
    """From all of the first `found` squares of `game.flooded` at once."""
    game.paths[:] = UNREACHED
    for start in game.flooded[:found]:
        game.paths[start] = 0
    done = 0
    while done < found:
        here = game.flooded[done]
        done += 1
        for side in range(SIDES):
            there = here + province.steps[side]
            if province.empty[there] == FREE and game.paths[there] == UNREACHED:
                game.paths[there] = game.paths[here] + 1
                game.flooded[found] = there
                found += 1


@outlined
def pull_along_paths(province: Province, game: Game) -> None:
    """Each city pulls by 1/distance, in every direction that starts a shortest path to it.

    Only directions that bring the nearest city closer keep their pull. Otherwise a warband could
    step to and fro for ever between two ways around a ridge.
    """
    for square in province.squares:
        game.city_pull[square, :SIDES] = 0
    for city in game.cities:
        flood(province, game, city)
        for square in province.squares:
            steps = game.paths[square]
            for side in range(SIDES):
                if game.paths[square + province.steps[side]] < steps:
                    game.city_pull[square, side] += (1 << TERM_BITS) // steps * FEAR_STEPS
    for index, city in enumerate(game.cities):
        game.flooded[index] = city
    _spread(province, game, len(game.cities))
    for square in province.squares:
        for side in range(SIDES):
            if game.paths[square + province.steps[side]] >= game.paths[square]:
                game.city_pull[square, side] = 0
