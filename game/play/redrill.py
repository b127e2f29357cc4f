"""After a won raid, the defenders drill against that attack."""

from dataclasses import replace

from msgspec import structs

from ai.brains import Network
from game.options import options_of
from game.play.challenge import Challenge
from game.play.contest import Contest
from game.play.orders import moves_between
from game.play.saves import Order, Plan, Save
from game.training.config import RunConfig, groups_of
from game.training.request import requested_config
from game.worlds.hexes.grid import Cell
from game.worlds.legion.replay import Replay, Turn, turn_of

SECONDS = 8
_LONGEST_GAME = 60  # turns, in the drill
_SMALL = {"population": 48, "trials": 2, "validation_games": 30, "mutation_size": 0.3}

_Name = tuple[int, int]  # of a warband: its turn of arrival, and its place among that turn's


def redrill_config(contest: Contest) -> RunConfig:
    """The raid's own province, with gates where the attack came.

    Warbands that are under orders do not flee, so the drill's are bolder by that share.
    """
    save, rules = contest.save, contest.rules
    gates = {cell for turn in save.played for cell in turn.arrivals}.difference(contest.cities)
    ordered = sum(len(plan.orders) for plan in save.plans)
    moves = sum(len(set(turn.barbarians).difference(contest.cities)) for turn in save.played)
    fear = round(rules.fear * max(1 - ordered / max(moves, 1), 0), 2)
    drawn = {"cities": contest.cities, "legions": contest.legions, "gates": sorted(gates)}
    values = {
        "map": drawn | {"radius": rules.radius, "mountains": rules.mountains},
        "fear": fear,
        "turns": min(rules.turns, _LONGEST_GAME),
        "seconds": SECONDS,
        "seed": save.seed,
    }
    defender = structs.replace(save.opponent, drill=None)
    method = requested_config(None, None, {}, defender).method
    known = options_of(*groups_of(defender.world, method))
    values |= {name: value for name, value in _SMALL.items() if name in known}
    return requested_config(None, method, values, defender)


def with_defenders(challenge: Challenge, network: Network) -> Challenge:
    """The same raid, as a game of its own."""
    drilled = structs.replace(
        challenge.opponent, network=network, step=None, trained_for=None, test_score=None
    )
    return replace(challenge, opponent=drilled, mission="", guided=False)


def attack_again(contest: Contest, network: Network) -> Replay:
    """The person's gates and orders, turn by turn, against other defenders."""
    again = Contest(Save.of(with_defenders(contest.challenge, network)))
    names: dict[Cell, _Name] = {}
    for number, (gate, orders) in enumerate(_script_of(contest)):
        again.take_up(Plan([], gate))
        names |= {cell: (number, place) for place, cell in enumerate(again.now.arrivals)}
        given = [(cell, orders[name]) for cell, name in names.items() if name in orders]
        again.take_up(Plan(given, gate))
        names = {end: names[start] for start, end in again.preview.warbands.items()}
        again.end_turn()
    return again.replay()


def _script_of(contest: Contest) -> list[tuple[Cell | None, dict[_Name, Order]]]:
    """By turn: the gate, and the orders by warband. Against others, they will stand elsewhere."""
    save, script = contest.save, []
    unplanned = [Plan([], turn.arrival) for turn in save.played[: contest.length - len(save.plans)]]
    before, names = Turn(None, contest.legions, [], 0), dict[Cell, _Name]()
    for number, (turn, plan) in enumerate(zip(save.played, unplanned + save.plans, strict=True)):
        names |= {cell: (number, place) for place, cell in enumerate(turn.arrivals)}
        script.append((plan.gate, {names[at]: order for at, order in plan.orders if at in names}))
        now = turn_of(turn.arrivals, before.legions, before.barbarians + turn.arrivals, 0)
        names = {end: names[start] for start, end in moves_between(now, turn).warbands.items()}
        before = turn
    return script
