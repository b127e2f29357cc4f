"""What only a raid has: gates on the border, and a par to beat."""

import functools

from ai.cancellation import check
from ai.rng import fold_in
from game.agent import Agent
from game.worlds.hexes.grid import Cell, distance, length
from game.worlds.legion.position import Position, make_team
from game.worlds.legion.replay import Replay, replay_of, turn_of
from game.worlds.legion.settings import Rules

_GATE_DRAWS = -1  # a stream of the game's key that the rules do not use


def gates_of(rules: Rules, cities: list[Cell]) -> list[Cell]:
    """The map's gates, or else the cells of its border. A city there is walled, and no gate."""
    rim = max(length(*cell) for cell in rules.land)
    gates = rules.gates or [cell for cell in rules.land if length(*cell) == rim]
    return [cell for cell in gates if cell not in cities]


def free_gates(gates: list[Cell], units: list[Cell]) -> list[Cell]:
    taken = set(units)
    return [cell for cell in gates if cell not in taken]


def arrivals_at(gate: Cell, gates: list[Cell], units: list[Cell], rules: Rules) -> list[Cell]:
    """A turn's warbands take the free gates that are nearest to the chosen one.

    A map's gates are few, so there the others crowd in on the nearest free cells.
    """
    by_distance = functools.partial(sorted, key=lambda cell: distance(cell, gate))
    arrivals = by_distance(free_gates(gates, units))[: rules.arrivals]
    if rules.gates and len(arrivals) < rules.arrivals:
        arrivals += by_distance(free_gates(list(rules.land), units + arrivals))
    return arrivals[: rules.arrivals]


def gate_word(rules: Rules) -> str:
    return "a gate" if rules.gates else "a cell on the border"


def par(rules: Rules, defender: Agent, key: int) -> Replay:
    """What the warbands take by their own rule, arriving at random on the border."""
    position = Position(rules, key)
    team = make_team(rules, defender.voting, defender.network)
    cities = position.cities
    legions = position.legions
    turns = []
    gates = gates_of(rules, cities)
    chance = fold_in(key, _GATE_DRAWS)
    for turn in range(rules.turns):
        check()
        units = position.legions + position.warbands
        choices = free_gates(gates, units) or gates
        gate = choices[fold_in(chance, turn) % len(choices)] if choices else None
        arrivals = arrivals_at(gate, gates, units, rules) if gate else []
        for arrival in arrivals:
            position.enter(arrival)
        pillage = position.play_turn(team, turn)
        turns.append(turn_of(arrivals, position.legions, position.warbands, pillage))
    return replay_of(rules, cities, legions, turns)
