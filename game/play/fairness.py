"""Drawing provinces in which no city falls before a legion can reach it."""

from dataclasses import replace

from ai.brains import Script
from ai.cancellation import check
from ai.settings import Voting
from game.play.challenge import Challenge
from game.training.evaluation import game_keys
from game.worlds.hexes.maps import steps_to
from game.worlds.legion.position import Position, make_team
from game.worlds.legion.settings import Rules

_MOST_DRAWS = 100  # some maps and rules have no fair game at all
_MOST_MOVES = 50_000  # in all of them, so that the largest game still opens at once


def made_fair(challenge: Challenge) -> Challenge:
    """With the next fair seed, unless its own was given. A raider chooses where to arrive."""
    if not challenge.is_drawn or challenge.mode == "raid":
        return challenge
    rules = challenge.rules
    moves = rules.legions * min(rules.turns, 2 * rules.radius) + rules.cities * rules.cells
    seeds = range(challenge.seed, challenge.seed + min(_MOST_MOVES // moves, _MOST_DRAWS))
    seed = next((seed for seed in seeds if is_fair(rules, seed)), challenge.seed)
    return replace(challenge, seed=seed, is_drawn=False)


def is_fair(rules: Rules, seed: int) -> bool:
    """The script marches a legion straight to each city, and each must stand until that arrives.

    Where legions are too few for that, a city must stand until the nearest one could be there.
    """
    check()
    position = Position(rules, int(game_keys(seed, 1)[0]))
    script = make_team(rules, Voting(), Script("scripted"))
    waiting = dict.fromkeys(position.cities, rules.turns)  # by city: the turn up to which
    if rules.legions < rules.cities:
        for city in waiting:
            steps = steps_to(city, set(rules.land))
            waiting[city] = min(steps[legion] for legion in position.legions)
    for turn in range(min(rules.turns, 4 * rules.radius)):
        position.arrive(turn)
        position.play_turn(script, turn)
        if waiting.keys() & set(position.warbands):
            return False
        guarded = set(position.legions)
        waiting = {
            city: until
            for city, until in waiting.items()
            if city not in guarded and until > turn + 1
        }
        if not waiting:
            break
    return True
