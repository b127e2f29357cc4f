"""A tournament's ranking, from the outcomes of its bouts."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ai.compiled import Array
from game.studies.statistics import Estimate, elo
from game.tournaments.league import League

MEAN_RATING = 1500
_RESAMPLES = 200
_WORST_PILLAGE = 100


class Standing(NamedTuple):
    place: int  # among the entrants
    rank: int
    score: float
    games: Array  # its score in each; in Battle, by opponent and game, with NaN against itself
    rating: Estimate | None
    forfeited: int
    problem: str
    replays: dict[str, tuple[float, Path]]  # of the "best" and the "worst" game, with its figure


def standings(league: League) -> list[Standing]:
    """Best first. Every bout must have been played."""
    count, is_battle = len(league.entrants), league.world.has_opponents
    sign = -1 if league.world.lower_is_better else 1
    games = np.full((count, count if is_battle else 1, len(league.keys) * (1 + is_battle)), np.nan)
    reasons = [Counter[str]() for _ in range(count)]
    kept: list[list[tuple[float, Path]]] = [[] for _ in range(count)]
    for group in league.groups:
        bout = league.bout(group)
        outcome = league.outcome(bout)
        assert outcome
        figures = np.array(outcome.figures, float)
        played = figures[~np.isnan(figures)]
        for name, pick in (("highest", np.max), ("lowest", np.min)) if len(played) else ():
            for place, side in zip(group, (1, -1), strict=False):
                kept[place].append((side * float(pick(played)) + 0, league.path_of(bout, name)))
        for game, (loser, reason) in outcome.forfeits.items():
            reasons[group[loser]][reason] += 1
            figures[game] = (1 if loser else -1) if is_battle else forfeit_score(league)
        if is_battle:
            games[group] = (np.sign(figures) + 1) / 2
            games[group[::-1]] = 1 - games[group]
        else:
            games[group] = figures

    scores = np.nanmean(games, axis=(1, 2))
    merits = np.round(sign * scores, 12)
    ratings = _ratings(games) if is_battle else [None] * count
    found = []
    for place in np.argsort(-merits, kind="stable").tolist():
        ranked = sorted(kept[place], key=lambda pair: sign * pair[0])
        found.append(
            Standing(
                place=place,
                rank=1 + int(np.sum(merits > merits[place])),
                score=float(scores[place]),
                games=games[place] if is_battle else games[place, 0],
                rating=ratings[place],
                forfeited=reasons[place].total(),
                problem="; ".join(reason for reason, _ in reasons[place].most_common(2)),
                replays={"best": ranked[-1], "worst": ranked[0]} if ranked else {},
            )
        )
    return found


def forfeit_score(league: League) -> float:
    """The worst that a game allows."""
    return _WORST_PILLAGE if league.world.lower_is_better else -league.rules.MOST_REWARD


def _ratings(games: Array) -> list[Estimate]:
    """The intervals are from a bootstrap over the maps, which all pairs share."""
    by_map = np.nan_to_num(games).reshape(*games.shape[:2], -1, 2).sum(axis=3)
    maps = by_map.shape[2]
    draws = np.random.default_rng(0).multinomial(maps, [1 / maps] * maps, _RESAMPLES)
    lows, highs = np.percentile([elo(by_map @ counts) for counts in draws], [2.5, 97.5], axis=0)
    rows = MEAN_RATING + np.transpose([elo(by_map.sum(axis=2)), lows, highs])
    return [Estimate(*row) for row in rows.tolist()]
