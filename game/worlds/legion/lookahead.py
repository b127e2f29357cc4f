"""Look-ahead: before it moves, a legion tries its likeliest moves in imagined futures.

The team itself plays each future out, and the arrivals in it are invented. This is a rollout
policy (Tesauro and Galperin, 1996). All moves meet the same futures, so luck cancels between them.
"""

from typing import NamedTuple

import numpy as np

from ai.cancellation import check
from ai.compiled import Array, inlined, kernel, outlined
from ai.rng import fold_in
from game.worlds.hexes.futures import clearly_best
from game.worlds.hexes.grid import ACTIONS, STAY
from game.worlds.legion.board import LEGION, OFF_MAP, Game, Province, make_game
from game.worlds.legion.settings import Rules
from game.worlds.legion.start import IMAGINED_DRAWS
from game.worlds.legion.teams import GivenAction, Team
from game.worlds.legion.turn import decide, play_turn
from game.worlds.legion.warbands import arrive

HORIZON = 8  # turns
BREADTH = 4  # moves that a network tries; a script, which ranks none, tries all
LEFTOVER = 4  # the turns for which a warband that outlives a future is taken to pillage on
MARGIN = 1.5  # standard errors, by which another move must do better
_LEGIONS_AT_ONCE = 100  # times the futures of one call, which cannot be cancelled


class Planner(NamedTuple):
    """A team that looks ahead. A `Position` asks it for each move, as it does a Python file."""

    team: Team
    imaginer: Team  # its twin, so that imagining leaves the team's own memory alone
    scratch: Game
    outcomes: Array  # [action, future]: the pillage
    costs: Array  # by action, at the last move: the mean outcome, or NaN if it was not tried


def make_planner(rules: Rules, team: Team, imaginer: Team, futures: int) -> Planner:
    outcomes, costs = np.zeros((ACTIONS, futures)), np.zeros(ACTIONS)
    return Planner(team, imaginer, make_game(rules), outcomes, costs)


def improve(
    planner: Planner, province: Province, game: Game, key: int, turn: int, legion: int, usual: int
) -> int:
    """The team's `usual` action, unless another does better by more than the margin."""
    totals = getattr(planner.team, "totals", None)
    ranked = range(ACTIONS) if totals is None else np.argsort(-totals[:ACTIONS], kind="stable")
    targets = game.occupant[game.legions[legion] + province.steps].tolist()
    blocked = {action for action in range(STAY) if targets[action] in (LEGION, OFF_MAP)}
    distinct = list(dict.fromkeys(STAY if a in blocked else int(a) for a in (usual, *ranked)))
    tried = np.array(distinct if totals is None else distinct[:BREADTH])

    dream = fold_in(fold_in(fold_in(key, IMAGINED_DRAWS), turn), legion)
    outcomes = try_moves(planner, province, game, dream, turn, legion, tried)
    planner.costs[:] = np.nan
    planner.costs[tried] = outcomes.mean(axis=1)
    return int(tried[clearly_best(outcomes, MARGIN)])


def try_moves(
    planner: Planner,
    province: Province,
    game: Game,
    dream: int,
    turn: int,
    legion: int,
    tried: Array,
) -> Array:
    """[action that is tried, future]: the pillage. `dream` fixes the futures."""
    fixed = {name: getattr(game, name) for name in ("cities", "is_city", "city_sight", "city_pull")}
    records = province, game, planner.scratch._replace(**fixed), planner.imaginer
    is_script = not hasattr(planner.team, "totals")
    futures, stride = planner.outcomes.shape[1], -(-_LEGIONS_AT_ONCE // len(game.legions))
    for first in range(0, futures, stride):
        check()
        some = first, min(first + stride, futures)
        _imagine(*records, dream, turn, legion, is_script, tried, some, planner.outcomes)
    return planner.outcomes[: len(tried)].copy()


@kernel
def _imagine(
    province: Province,
    game: Game,
    imagined: Game,
    team: Team,
    key: int,
    turn: int,
    legion: int,
    is_script: bool,
    actions: Array,
    futures: tuple[int, int],
    outcomes: Array,
) -> None:
    """`key` fixes the futures. Nothing here can reach the real game's key."""
    count, end = len(game.legions), min(turn + HORIZON, province.turns)
    for future in range(futures[0], futures[1]):
        own_key = fold_in(key, future)
        for index, action in enumerate(actions):
            _copy_position(game, imagined)
            if is_script:
                decide(province, imagined, team, own_key, turn, 0)  # where it plans the turn
            given = GivenAction(action)
            pillage = play_turn(province, imagined, given, own_key, turn, legion, legion + 1)
            for now in range(turn + (legion + 1 == count), end):
                if now > turn:
                    arrive(province, imagined, own_key, now)
                first = legion + 1 if now == turn else 0
                pillage += play_turn(province, imagined, team, own_key, now, first, count)
            left = min(LEFTOVER, province.turns - end)
            outcomes[index, future] = pillage + left * imagined.warband_count[0]


@outlined
def _copy_position(game: Game, imagined: Game) -> None:
    _copy(game.occupant, imagined.occupant, len(game.occupant))
    _copy(game.legions, imagined.legions, len(game.legions))
    _copy(game.warbands, imagined.warbands, game.warband_count[0])
    imagined.warband_count[0] = game.warband_count[0]
    imagined.watching[:] = False
    imagined.formation[0] += 1


@inlined
def _copy(source: Array, target: Array, count: int) -> None:
    for index in range(count):
        target[index] = source[index]
