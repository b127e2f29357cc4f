"""A tournament's report.html and results.csv."""

import base64
import re
from collections.abc import Callable, Sequence
from html import escape
from typing import Any
from urllib.parse import quote

import numpy as np

from game.storage import files
from game.storage.records import open_file
from game.studies import figures
from game.studies.page import Html, Page
from game.studies.statistics import mean_and_margin
from game.tournaments.league import League
from game.tournaments.standings import MEAN_RATING, Standing, forfeit_score

Painter = Callable[[str, Any], bytes]  # of a title and a replay: its end, as a PNG
_COLUMNS = ("agent", "rank", "score", "problem", "forfeited", "rating")
_PAIRED = (
    "After ± comes half the width of a 95% interval. The gaps are paired: they compare two "
    "entrants game by game, so the luck of the draw cancels. A gap that is smaller than its ± may "
    "be chance."
)
_RATED = (
    "A score is the share of the wins, where a draw is a half. Ratings are Elo ratings, with a "
    f"mean of {MEAN_RATING}. Their 95% intervals come from resampling the maps."
)


def write_report(league: League, table: Sequence[Standing], source: str, paint: Painter) -> None:
    """`source` says where the games came from."""
    world, limits = league.world, league.limits
    names = [league.entrants[each.place].name for each in table]
    conditions = ", ".join(world.conditions(league.rules))
    games = f"{len(league.keys):,} {world.game}s of {source}"
    played = f"Each pair played the same {games}, from both sides."
    if not world.has_opponents:
        better = "Lower" if world.lower_is_better else "Higher"
        played = f"All played the same {games}. {better} is better."
    page = Page(league.out, f"A tournament of {world.title}", played)
    if conditions:
        page.say(f"The rules had {conditions}.")
    page.write_results(
        _COLUMNS,
        (
            (name, e.rank, e.score, e.problem, e.forfeited, e.rating and round(e.rating.value))
            for name, e in zip(names, table, strict=True)
        ),
    )
    page.head("Ranking")
    if world.has_opponents:
        _add_ratings(page, names, table)
    else:
        _add_scores(page, names, table, world.lower_is_better)
    if any(each.forfeited for each in table):
        loss = "is lost" if world.has_opponents else f"scores {forfeit_score(league):g}"
        page.head("Forfeited games")
        page.say(
            f"A Python file has {limits.seconds:g} seconds for each game, and "
            f"{limits.megabytes:,} MB of memory. A game in which it fails {loss}. "
            "If the computer was too busy, give the command again with more --seconds."
        )
        rows = [(n, e.forfeited, e.problem) for n, e in zip(names, table, strict=True) if e.problem]
        page.table(["Entrant", "Games", "Reason"], rows)
    if not world.has_opponents:
        scores = {name: each.games.tolist() for name, each in zip(names, table, strict=True)}
        page.head("Spread over games")
        page.figure("spread", figures.box_plot(scores, world.score_name, world.logarithmic))
    _add_replays(page, league, table, paint)
    page.write()


def _add_scores(page: Page, names: list[str], table: Sequence[Standing], is_cost: bool) -> None:
    def gap(each: Standing, other: Standing) -> str:
        behind = each.games - other.games if is_cost else other.games - each.games
        return "" if each is other else mean_and_margin(behind)

    page.say(_PAIRED)
    rows = [
        (each.rank, name, mean_and_margin(each.games), gap(each, table[0]), gap(each, above))
        for name, each, above in zip(names, table, [table[0], *table], strict=False)
    ]
    page.table(["Rank", "Entrant", "Score", "Behind the first", "Behind the one above"], rows)


def _add_ratings(page: Page, names: list[str], table: Sequence[Standing]) -> None:
    page.say(_RATED)
    rows = [
        (each.rank, name, f"{each.score:.1%}", "{:.0f} ({:.0f} to {:.0f})".format(*each.rating))
        for name, each in zip(names, table, strict=True)
        if each.rating
    ]
    page.table(["Rank", "Entrant", "Score", "Rating"], rows)
    page.head("Who beat whom")
    page.say("Each row has an entrant's share of the wins against the one of each number.")
    shares = [[each.games[other.place].mean() for other in table] for each in table]
    page.table(
        ["Entrant", *map(str, range(1, len(table) + 1))],
        (
            [f"{number}. {name}", *map(_shaded, row)]
            for number, (name, row) in enumerate(zip(names, shares, strict=True), 1)
        ),
    )


def _shaded(share: float) -> Html:
    if np.isnan(share):
        return Html("")
    colour = f"rgb({'0 114 178' if share > 0.5 else '230 159 0'} / {abs(share - 0.5):.2f})"
    return Html(f'<div style="background: {colour}; padding: 0 0.3rem">{share:.0%}</div>')


def _add_replays(page: Page, league: League, table: Sequence[Standing], paint: Painter) -> None:
    page.head("Best and worst games")
    page.say(
        "Each picture is a game's end, and links to its replay. To watch one, drop its file on "
        "the Legion Lab window, or give it to the command watch."
    )
    cards, stems = [], _file_stems([entrant.name for entrant in league.entrants])
    for each in table:
        name = league.entrants[each.place].name
        for kind, (figure, path) in each.replays.items():
            file = f"replays/{stems[each.place]}-{kind}.json"
            page.write_file(file, files.read_bytes(path, 10**9))
            picture = base64.b64encode(paint(name, open_file(path))).decode()
            result = f"lead {figure:+g}" if league.world.has_opponents else f"{figure:.3f}"
            cards.append(
                f'<figure><a href="{quote(file)}"><img alt="The end of the game" '
                f'src="data:image/png;base64,{picture}"></a><figcaption>{escape(name)}<br>'
                f"Its {kind} game: {result}<br><small>{file}</small></figcaption></figure>"
            )
    page.add(Html(f'<div class="games">{"".join(cards)}</div>'))


def _file_stems(names: Sequence[str]) -> list[str]:
    """From the name alone where that is enough, so that a new entrant renames no other's files."""
    stems = [re.sub(r"\W+", "-", name.lower()).strip("-")[:40] for name in names]
    return [
        stem if stems.count(stem) == 1 else f"{stem}.{place}" for place, stem in enumerate(stems, 1)
    ]
