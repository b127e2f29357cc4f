"""Whole battles between two armies, compiled."""

from ai.compiled import Array, kernel
from ai.mlp import set_weights
from game.worlds.battle.armies import Army, choose
from game.worlds.battle.board import ROUND, SIDE, Field, Game
from game.worlds.battle.settings import RED
from game.worlds.battle.start import copy, lay_out, muster
from game.worlds.battle.turn import end_turn, move, movers
from game.worlds.hexes.sights import NOWHERE


@kernel
def play_turn(field: Field, game: Game, army: Army, key: int, first: int) -> None:
    """The legions from `first` on move by number, and the turn ends."""
    for legion in range(first, movers(game)):
        if game.legions[game.clock[SIDE], legion] != NOWHERE:
            move(field, game, legion, choose(army, field, game, legion, key))
    end_turn(field, game, key)


@kernel
def play_maps(
    field: Field, game: Game, army: Army, rival: Army, weights: Array, keys: Array, tallies: Array
) -> None:
    """Two games on each key's map, one from each side.

    `weights` has a row for each key, or none if the army keeps its own. `tallies` is
    [key, the army's side, the army and then its rival, count].
    """
    for index, key in enumerate(keys):
        if len(weights):
            set_weights(army.network, weights[index])
        if index == 0 or key != keys[index - 1]:
            lay_out(field, game, key)
        for side in range(RED, 2):
            muster(field, game, key)
            while game.clock[ROUND] < field.turns:
                play_turn(field, game, army if game.clock[SIDE] == side else rival, key, 0)
            copy(game.tally[side], tallies[index, side, 0])
            copy(game.tally[1 - side], tallies[index, side, 1])
