"""What only a raid has: gates on the border, and a par to beat."""

from ai.cancellation import check
from ai.rng import fold_in
from game.agent import Agent
from game.worlds.hexes.grid import Cell, cells_within, length
from game.worlds.legion.position import Position, make_team
from game.worlds.legion.replay import Replay, Turn, replay_of
from game.worlds.legion.settings import Rules

_GATE_DRAWS = -1  # a stream of the game's key that the rules do not use


def gates_of(rules: Rules, cities: list[Cell]) -> list[Cell]:
    """The border's cells. A city there is walled, and no gate."""
    border = (cell for cell in cells_within(rules.radius) if length(*cell) == rules.radius)
    return [cell for cell in border if cell not in cities]


def free_gates(gates: list[Cell], units: list[Cell]) -> list[Cell]:
    taken = set(units)
    return [cell for cell in gates if cell not in taken]


def par(rules: Rules, defender: Agent, key: int) -> Replay:
    """What the warbands take by their own rule, arriving at random on the border."""
    position, team = Position(rules, key), make_team(rules, defender.voting, defender.network)
    cities, legions, turns = position.cities, position.legions, []
    gates, chance = gates_of(rules, cities), fold_in(key, _GATE_DRAWS)
    for turn in range(rules.turns):
        check()
        free = free_gates(gates, position.legions + position.warbands)
        arrival = free[fold_in(chance, turn) % len(free)] if free else None
        if arrival:
            position.enter(arrival)
        pillage = position.play_turn(team, turn)
        turns.append(Turn(arrival, position.legions, position.warbands, pillage))
    return replay_of(rules, cities, legions, turns)
