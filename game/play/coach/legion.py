"""The coach of Duel and Co-op, and of the missions whose arrivals are shown."""

import functools
from collections.abc import Callable, Sequence

import numpy as np
from msgspec import structs

from ai.compiled import Array
from ai.rng import fold_in
from ai.settings import Voting
from game.play.coach.lessons import Lesson, Step, reason
from game.play.contest import Contest
from game.play.orders import HOLD, Moves, moves_between
from game.play.saves import Order, Save
from game.storage.agents import open_built_in
from game.worlds.hexes.futures import clearly_best
from game.worlds.hexes.grid import STAY, Cell, action_between, neighbours
from game.worlds.legion.lookahead import Planner, improve, try_moves
from game.worlds.legion.position import Position, make_team
from game.worlds.legion.replay import Turn, units_at
from game.worlds.legion.search import HORIZON

_ADVISER = "best"
_FUTURES, _FEWEST_FUTURES, _WORK = 16, 3, 1600
_CHECKS = 2  # times as many other futures measure the gain, since those that chose it flatter it
_LEAST_COST = 1

_Units = tuple[list[Cell], list[Cell]]


class LegionCoach:
    """It changes a legion's move only where look-ahead finds a clearly better one."""

    def __init__(self, contest: Contest) -> None:
        self._contest, rules = contest, contest.rules
        self._position = Position(rules, contest.key)
        self._is_exact = contest.shows_arrivals and rules.turns <= HORIZON
        # Compile now, on the thread that opens the game, so that no frame waits for it.
        if self._is_exact:
            self._position.best_line(rules.turns - 1)
        else:
            # The work grows with the square of the legions, and the answer must still come at once.
            futures = min(max(_WORK // rules.legions**2, _FEWEST_FUTURES), _FUTURES)
            planner = make_team(rules, Voting(lookahead=futures), open_built_in(_ADVISER).network)
            assert isinstance(planner, Planner)
            self._planner = planner
            self._position.decide(planner, rules.turns - 1, rules.legions - 1)

    def question(self, turn: int) -> Callable[[], Lesson | None]:
        contest = self._contest
        played = contest.save.played[turn]
        legions, warbands = units_at(contest.legions, contest.save.played, turn)
        moves = zip(legions[: contest.challenge.commanded], played.legions, strict=False)
        made = [action_between(start, end) for start, end in moves]
        return functools.partial(self._judge, turn, (legions, warbands + played.arrivals), made)

    def retry(self, lesson: Lesson) -> Save:
        save, turn = self._contest.save, lesson.turn
        unplanned = len(save.played) - len(save.plans)
        return structs.replace(
            save,
            played=save.played[:turn],
            votings=save.votings[: turn + 1],
            plans=save.plans[: max(turn - unplanned, 0)],
            orders=[
                (start, HOLD if start == end else Order("go", end, turn))
                for _, start, end in lesson.better
            ],
            assisted=save.assisted or not save.mission,  # which can be played again anyway
            result=None,
        )

    def _judge(self, turn: int, units: _Units, made: list[int]) -> Lesson | None:
        self._position.place(*units)
        better, cost = self._search(turn, made) if self._is_exact else self._imagine(turn, made)
        if cost < _LEAST_COST:
            return None
        own, moves = (self._moves(units, actions) for actions in (made, better))
        steps = [
            [Step(legion, *pair) for legion, pair in enumerate(each.legions.items())][: len(made)]
            for each in (own, moves)
        ]
        why = reason(*(_merits(each, self._contest.cities) for each in (own, moves)))
        coming = self._position.coming_after(turn) if self._contest.shows_arrivals else []
        return Lesson(turn, cost, steps[0], steps[1], why, moves.warbands, coming)

    def _search(self, turn: int, made: list[int]) -> tuple[list[int], float]:
        """The person was shown the arrivals, so the coach may know them too."""
        best = self._position.best_line(turn)
        return best.actions[0], self._position.best_line(turn, made).pillage - best.pillage

    def _imagine(self, turn: int, made: list[int]) -> tuple[list[int], float]:
        position, planner, key = self._position, self._planner, self._contest.key
        units, better = (position.legions, position.warbands), []
        for legion, action in enumerate(made):
            position.decide(planner.team, turn, legion)  # which ranks the moves
            better.append(improve(planner, *position.records, key, turn, legion, action))
            position.play_move(legion, better[-1])
        if better == made:
            return made, 0
        costs = np.array([self._outcomes(turn, units, actions) for actions in (made, better)])
        return better, float(np.mean(costs[0] - costs[1])) if clearly_best(costs, 1) else 0

    def _outcomes(self, turn: int, units: _Units, actions: list[int]) -> Array:
        position, last = self._position, len(actions) - 1
        position.place(*units)
        for legion, action in enumerate(actions[:last]):
            position.play_move(legion, action)
        province, game = position.records
        tried = np.array(actions[last:])
        dreams = [fold_in(turn, check) for check in range(_CHECKS)]
        parts = [try_moves(self._planner, province, game, d, turn, last, tried) for d in dreams]
        return np.hstack(parts).ravel()

    def _moves(self, units: _Units, actions: Sequence[int]) -> Moves:
        """In Co-op, the partners are taken to stand still."""
        position = self._position
        position.place(*units)
        filled = [*actions, *[STAY] * (len(units[0]) - len(actions))]
        pillage = sum(position.play_move(legion, action) for legion, action in enumerate(filled))
        after = Turn(None, position.legions, position.warbands, pillage)
        return moves_between(Turn(None, *units, 0), after)


def _merits(moves: Moves, cities: list[Cell]) -> dict[str, int]:
    legions, warbands = set(moves.legions.values()), set(moves.warbands.values())
    within_reach = warbands & {cell for legion in legions for cell in neighbours(legion)}
    exposed = [city for city in cities if city not in legions and warbands & {*neighbours(city)}]
    return {
        "leaves one city fewer in the warbands' hands": -len(warbands.intersection(cities)),
        "slays a warband now": -len(warbands),
        "leaves no warband at the gates of an empty city": not exposed,
        "brings a warband within reach for the next turn": len(within_reach),
        "puts a guard in a city": len(legions.intersection(cities)),
    }
