"""Standing orders: what they do in a turn, and what is left of them after it.

Orders are kept by the cell of their unit, and move with it.
"""

from collections.abc import Mapping
from typing import NamedTuple

from game.play.saves import Order, Plan
from game.worlds.hexes.grid import STAY, Cell, neighbours
from game.worlds.legion.position import Position
from game.worlds.legion.replay import Turn
from game.worlds.legion.scripted import ScriptedTeam
from game.worlds.legion.teams import Team

HOLD, NETWORK = Order("hold"), Order("network")


class Moves(NamedTuple):
    """Of one turn: where each unit that survives it ends, by where it began."""

    legions: dict[Cell, Cell]
    warbands: dict[Cell, Cell]
    pillage: int


def move_legions(position: Position, orders: list[Order], team: Team, turn: int) -> int:
    """The first legions carry out these orders. Once all have, the result is the turn's pillage."""
    if isinstance(script := getattr(team, "team", team), ScriptedTeam):
        position.decide(script, turn, 0)  # it plans for all when its first legion is asked
    pillage = 0
    for legion, (here, (kind, goal, _)) in enumerate(zip(position.legions, orders, strict=False)):
        action = STAY
        if kind == "network":
            action = position.decide(team, turn, legion)
        elif kind == "guard" and goal and (prey := _safe_prey(position.warbands, here, goal)):
            action = neighbours(here).index(prey)
        elif goal in neighbours(here):
            action = neighbours(here).index(goal)
        elif goal and goal != here:
            action = position.march(legion, goal)
        pillage = position.play_move(legion, action)
    return pillage


def _safe_prey(warbands: list[Cell], here: Cell, post: Cell) -> Cell | None:
    """The one warband at a post's gates. With a second there, that would walk in behind."""
    near = set(warbands).intersection([post, *neighbours(post)])
    prey = near.pop() if len(near) == 1 else None
    return prey if prey in neighbours(here) else None


def warband_choices(orders: Mapping[Cell, Order], position: Position) -> dict[Cell, list[Cell]]:
    """Each ordered warband's first and second choice of cell."""
    choices = {}
    for here, (_, goal, _) in orders.items():
        choices[here] = [here, here]
        if goal:
            choices[here] = position.by_distance(neighbours(here), goal)[:2]
    return choices


def moves_between(before: Turn, after: Turn) -> Moves:
    """`before` has the turn's arrival among its warbands."""
    survivors = [cell for cell in before.barbarians if cell not in after.legions]
    return Moves(
        dict(zip(before.legions, after.legions, strict=True)),
        dict(zip(survivors, after.barbarians, strict=True)),
        after.pillage,
    )


def carried_over(
    orders: Mapping[Cell, Order], moves: Moves, garrisons: list[Cell]
) -> list[tuple[Cell, Order]]:
    """The next turn's orders. A unit that completes one on a cell of `garrisons` stays there."""
    ends = moves.legions | moves.warbands
    kept = []
    for start, order in orders.items():
        if (here := ends.get(start)) is None:
            continue
        if order.kind == "hunt" and order.cell in moves.warbands:
            kept.append((here, order._replace(cell=moves.warbands[order.cell])))
        elif order.kind == "guard" or (order.kind != "hunt" and order.cell != here):
            kept.append((here, order))
        elif here in garrisons:
            kept.append((here, HOLD))
    held = {cell for cell, order in kept if order.kind == "hold"}
    return [(cell, order) for cell, order in kept if order.cell not in held]


def carried_back(plan: Plan, moves: Moves) -> Plan:
    """For a turn whose orders were not kept: the later ones, moved back with their units."""
    starts = {end: start for start, end in (moves.legions | moves.warbands).items()}
    orders = []
    for cell, order in plan.orders:
        if cell in starts and order.kind != "hunt":
            orders.append((starts[cell], order))
        elif cell in starts and order.cell in starts:
            orders.append((starts[cell], order._replace(cell=starts[order.cell])))
    return Plan(orders, plan.gate)
