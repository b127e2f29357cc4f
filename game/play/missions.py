"""The campaign's missions: what each asks, and how many stars a result earns."""

import functools
from dataclasses import replace
from datetime import date
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from game.play.battles import Battle, make_battle
from game.play.challenge import Challenge, make_challenge, team_name
from game.play.saves import Result, SavedGame
from game.storage import files
from game.storage.agents import open_built_in
from game.storage.toml import read_toml

KINDS = {"hold": "Hold", "drill": "Drill", "battle": "Battle", "raid": "Raid"}
MOST_STARS = 3
ASSISTED_STARS = 2  # the most that a hint leaves
_DAILY = "day-"
_DAILY_RULES = {"radius": 4, "cities": 2, "legions": 3, "turns": 12, "city_pillage": 10}
_SEEDS_A_DAY = 1000  # so that the search for a fair province never reaches the next day's


class Measure(NamedTuple):
    aim: str  # which the first star's figure completes
    goal: str  # the same, in a few words
    figure: str
    lower_is_better: bool = False


MEASURES = {
    "pillage": Measure(
        "Do better than the {rival}, who lose {beaten:g} to pillage here.",
        "Lose {:g} or less",
        "{:g} lost",
        lower_is_better=True,
    ),
    "loot": Measure("Take {star:g} in pillage from the {rival}.", "Take {:g}", "{:g} taken"),
    "lead": Measure("Beat the {rival} by {star:g} or more.", "Win by {:g}", "{:+g} points"),
    "mean pillage": Measure(
        "Train a team that loses no more than {star:g} a game.",
        "Lose {:g} or less a game",
        "{:.1f} lost a game",
        lower_is_better=True,
    ),
    "silver": Measure(
        "Train a team that earns {star:g} silver a game.", "Earn {:g}", "{:.1f} silver"
    ),
    "reward": Measure(
        "Train robots that earn {star:g} a tick.", "Earn {:g} a tick", "{:.2f} a tick"
    ),
    "wins": Measure(
        "Train an army that wins {star:g}% of its battles against the {rival}.",
        "Win {:g}%",
        "{:.1f}% won",
    ),
}


class Dial(Struct, frozen=True, forbid_unknown_fields=True):
    """A setting that a drill leaves to the person. With no choices, it is a slider from -1 to 1."""

    setting: str
    name: str
    tip: str
    choices: dict[str, Any] = {}  # by label


class Mission(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    key: str  # its file's name, without the number
    kind: Literal["hold", "drill", "battle", "raid"]
    title: str
    story: str
    advice: str  # the idea that it teaches
    place: tuple[int, int]  # a column and a row of the frontier
    opens_at: int  # stars
    measure: str
    stars: tuple[float, ...]  # the figure that each needs
    seed: int
    opponent: str = ""  # a built-in name
    settings: dict[str, Any]  # the rules, and in a drill, the plain preset
    exam: dict[str, Any] = {}  # rules of a drill's exam that differ from those of its training
    dials: tuple[Dial, ...] = ()

    @property
    def aim(self) -> str:
        rival = team_name(self.opponent)
        if not self.stars:
            return f"Do better than the {rival}, and then beat your own best."
        first = self.stars[0]
        return MEASURES[self.measure].aim.format(rival=rival, star=first, beaten=first + 1)

    @property
    def goals(self) -> list[str]:
        return [MEASURES[self.measure].goal.format(figure) for figure in self.stars]

    def in_words(self, figure: float) -> str:
        return MEASURES[self.measure].figure.format(figure)

    def reaches(self, figure: float, goal: float) -> bool:
        return figure <= goal if MEASURES[self.measure].lower_is_better else figure >= goal

    def stars_for(self, figure: float, *, assisted: bool = False) -> int:
        earned = sum(self.reaches(figure, goal) for goal in self.stars)
        return min(earned, ASSISTED_STARS) if assisted else earned

    def game(self) -> Challenge | Battle:
        """Of any kind but a drill."""
        name, agent = self.opponent, open_built_in(self.opponent)
        if self.kind == "battle":
            return replace(make_battle(name, agent, self.seed, self.settings), mission=self.key)
        mode = "raid" if self.kind == "raid" else "duel"
        challenge = make_challenge(mode, name, agent, self.seed, self.settings)
        return replace(challenge, mission=self.key, is_drawn=self.key.startswith(_DAILY))


@functools.cache
def campaign() -> tuple[Mission, ...]:
    """In the order of the road."""
    paths = sorted((files.ASSETS / "missions").glob("*.toml"))
    return tuple(
        files.checked(read_toml(path) | {"key": path.stem.partition("-")[2]}, Mission, path)
        for path in paths
    )


def province_of(day: date) -> Mission:
    """The same for everyone, on any machine."""
    return Mission(
        key=f"{_DAILY}{day}",
        kind="hold",
        title="The province of the day",
        story=f"A new province each day. This is the one of {day.day} {day:%B %Y}.",
        advice="Everyone gets the same province and the same arrivals. Only your best is kept.",
        place=(0, 0),
        opens_at=0,
        measure="pillage",
        stars=(),
        seed=day.toordinal() * _SEEDS_A_DAY,
        opponent="evolved",
        settings=_DAILY_RULES,
    )


def mission_of(save: SavedGame) -> Mission | None:
    """None too for a game that only bears a mission's name, as after that has been redesigned."""
    mission = _named(save.mission)
    if not mission or mission.kind == "drill":
        return None
    game = mission.game()
    is_drawn = isinstance(game, Challenge) and game.is_drawn
    is_same = is_drawn or (game.seed, game.rules) == (save.seed, save.opponent.rules)
    return mission if is_same else None


def figure_of(save: SavedGame) -> int:
    """Of a game that is over."""
    result = save.result
    assert result
    return result.pillage if isinstance(result, Result) else result.points - result.enemy_points


def _named(key: str) -> Mission | None:
    try:
        return province_of(date.fromisoformat(key.removeprefix(_DAILY)))
    except ValueError:
        return next((mission for mission in campaign() if mission.key == key), None)
