"""Shortest paths around mountains, compiled. Units are no obstacles, since they move."""

from ai.compiled import outlined
from game.worlds.hexes.grid import SIDES
from game.worlds.legion.board import FREE, TERM_BITS, Game, Province
from game.worlds.legion.settings import FEAR_STEPS

UNREACHED = 1 << 20


@outlined
def flood(province: Province, game: Game, start: int) -> None:
    """Breadth-first search, which fills `game.paths` and `game.flooded`."""
    game.paths[:] = UNREACHED
    game.paths[start] = 0
    game.flooded[0] = start
    done, found = 0, 1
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
    """Each city pulls by 1/distance, in every direction that starts a shortest path to it."""
    for square in province.squares:
        game.city_pull[square, :SIDES] = 0
    for city in game.cities:
        flood(province, game, city)
        for square in province.squares:
            steps = game.paths[square]
            for side in range(SIDES):
                if game.paths[square + province.steps[side]] < steps:
                    game.city_pull[square, side] += (1 << TERM_BITS) // steps * FEAR_STEPS
