"""How strong each team and army is, and how a person has fared against it."""

import bisect
import functools
from collections import Counter
from collections.abc import Iterable

from game.agent import Agent
from game.options import values_of
from game.play.battles import ARMIES, BattleSave
from game.play.challenge import LADDER
from game.play.saves import SavedGame
from game.storage import files
from game.storage.agents import open_built_in
from game.worlds.battle import settings as battle
from game.worlds.legion.settings import Rules

_RATINGS = range(0, 4000)
_LEAST_SHARE = 0.004  # a quarter of a game in 62, so that losing all gives a rating too


@functools.cache
def ladder_scores(turns: int) -> dict[str, float]:
    """Each rung's test score at one of the `LENGTHS`. They are stored, since look-ahead is slow."""
    stored = files.read_fields(files.ASSETS / "agents" / "ladder.json")
    return {name: stored[name][str(turns)] for name in LADDER}


def ladder_pillage(turns: int) -> dict[str, float]:
    """What each rung loses in a test game, on average."""
    return {name: Rules(turns=turns).pillage(score) for name, score in ladder_scores(turns).items()}


def mean_pillage(agent: Agent, turns: int) -> float:
    """In the ladder's own games, whatever the team was drilled in."""
    from game.training.evaluation import test_score  # slow to import

    rules = Rules(turns=turns)
    return rules.pillage(test_score(agent.changed(values_of(rules) | {"map": None})))


@functools.cache
def ratings() -> dict[str, int]:
    """Elo ratings of the ladder's armies, from games between all of them."""
    stored = files.read_fields(files.ASSETS / "agents" / "ratings.json")
    return {name: stored[name] for name in ARMIES}


def shares_of(army: Agent) -> dict[str, float]:
    """Of the wins on random maps, against each rung that does not look ahead."""
    from game.training.evaluation import test_score  # slow to import

    usual = army.changed(values_of(battle.Rules()) | {"map": None})
    rungs = {name: open_built_in(name) for name in ARMIES}
    return {
        name: test_score(usual.against(name, rung))
        for name, rung in rungs.items()
        if not rung.voting.lookahead
    }


def rating_of(army: Agent) -> int:
    """The Elo rating at which its wins against the rungs are those to be expected."""
    shares = shares_of(army)

    def expected(rating: int) -> float:
        return sum(1 / (1 + 10 ** ((ratings()[name] - rating) / 400)) for name in shares)

    total = min(max(sum(shares.values()), _LEAST_SHARE), len(shares) - _LEAST_SHARE)
    return bisect.bisect(_RATINGS, total, key=expected)


def records(saves: Iterable[SavedGame], mode: str, turns: int) -> dict[str, Counter[str]]:
    """By opponent: how the games ended that a person played alone, and without help."""
    found: dict[str, Counter[str]] = {}
    for save in saves:
        is_shared = isinstance(save, BattleSave) and save.side == "both"
        counts = not (save.assisted or save.guided or save.mission or is_shared)
        if counts and save.result and (save.mode, save.opponent.rules.turns) == (mode, turns):
            found.setdefault(save.name, Counter())[save.result.verdict] += 1
    return found


def in_words(record: Counter[str]) -> str:
    return ", ".join(f"{record[word]} {word}" for word in ("won", "tied", "lost") if record[word])
