"""What fixes a game between a person and a team, and the code that passes it to a friend."""

import functools
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated

import msgspec
from msgspec import Meta

from ai.settings import Settings
from game.agent import Agent, short_name
from game.options import make_group
from game.play import codes
from game.play.battles import BATTLE, TITLES, Battle, make_battle, read_battle_code
from game.refusal import Refusal, unknown
from game.storage import files
from game.storage.agents import built_in_names, open_built_in
from game.training.config import Seed
from game.worlds.legion.settings import FEAR_STEPS, MAX_LEGIONS, Rules

PLAYED_WORLD = "legion"  # that of Duel, Raid and Co-op
PLAYABLE = {PLAYED_WORLD: "Duel", BATTLE: "Fight"}  # by world: what one does with its teams
TAUGHT_METHOD = "rtneat"  # the one that can learn from a person's games
TAUGHT_SETTINGS = {"population": 24, "turns": 30, "generations": 60, "seconds": 40}
MODES = {"duel": "Duel", "raid": "Raid", "coop": "Co-op"}
LENGTHS = (30, 60, 200)
LADDER = {  # by built-in name, weakest first
    "paper-gen10": "Recruits",
    "paper-gen20": "Auxiliaries",
    "paper-gen100": "Regulars",
    "paper-dvb": "Veterans",
    "paper": "Praetorians",
    "best": "Immortals",
    "imperator": "Imperator",
}
# In a code, these names mean the network that first bore them. Today's go by their fingerprint.
_FIRST_BEARERS = {"best": "best-v1", "imperator": "best-v1"}
_GUIDED_SEED = 3182  # legion 1 starts near the city, and legion 2 beside the first warband
_NUMBERS_IN_CODES = ("radius", "cities", "legions", "fear", "arrivals", "city_pillage")
_CODE = re.compile(
    rf"(({'|'.join(MODES)})(\d{{0,3}})\.(\d{{1,4}})((?:x\d{{1,4}}){{4,6}})?"
    r"(?:m([0-9a-f]{6}))?(?:l(\d{1,4}))?\.(\d{1,16}))"
    r"\.([a-z0-9]{1,40})\.([0-9a-f]{3})"
)


@functools.cache
def ladder_scores(turns: int) -> dict[str, float]:
    """Each rung's test score at one of the `LENGTHS`. They are stored, since look-ahead is slow."""
    stored = files.read_fields(files.ASSETS / "agents" / "ladder.json")
    return {name: stored[name][str(turns)] for name in LADDER}


def team_name(name: str) -> str:
    """What every screen calls the agent of a built-in name, a file or a run folder."""
    return LADDER.get(name) or TITLES.get(name) or short_name(name)


class Share(Settings, frozen=True):
    command: Annotated[
        int, Meta(ge=1, le=MAX_LEGIONS, description="legions that you command in Co-op")
    ] = 2


@dataclass(frozen=True)
class Challenge:
    mode: str
    seed: int
    name: str  # of the opponent
    opponent: Agent  # under the rules of this game
    command: int = Share().command
    guided: bool = False

    def __post_init__(self) -> None:
        if self.mode not in MODES:
            raise unknown("mode", self.mode, MODES)
        if self.opponent.world != PLAYED_WORLD:
            raise Refusal(f"{self.name} lives in {self.opponent.world}; choose a team of legion")
        if self.guided and not self.rules.cities:
            raise Refusal("a guided game needs a city")
        if self.mode == "coop" and self.command > self.rules.legions:
            raise Refusal(f"you cannot command {self.command} of {self.rules.legions} legions")

    @property
    def rules(self) -> Rules:
        assert isinstance(self.opponent.rules, Rules)
        return self.opponent.rules

    @property
    def title(self) -> str:
        name, custom, _ = self.name.partition(codes.CUSTOM)
        return LADDER.get(name, name.removesuffix(".json")) + custom

    @property
    def stance(self) -> str:
        return f"{'with' if self.mode == 'coop' else 'against'} {self.title}"

    @property
    def commanded(self) -> int:
        """How many of the legions, from the first, are the person's."""
        return {"duel": self.rules.legions, "raid": 0}.get(self.mode, self.command)

    def named_truly(self) -> "Challenge":
        return replace(
            self, name=codes.true_name(self.name, self.opponent, () if self.guided else LADDER)
        )

    @property
    def code(self) -> str:
        """A shipped team goes by its name, and any other by a fingerprint."""
        codes.refuse_program(self.opponent, self.seed)
        rules = self.rules
        mark = codes.fingerprint(self.opponent)
        shipped = self.name in built_in_names() and self.name not in _FIRST_BEARERS
        shipped = shipped and codes.fingerprint(open_built_in(self.name)) == mark
        numbers = [rules.radius, rules.cities, rules.legions, round(rules.fear * FEAR_STEPS)]
        if (rules.arrivals, rules.city_pillage) != (Rules().arrivals, Rules().city_pillage):
            numbers += [rules.arrivals, rules.city_pillage]
        extras = "".join(f"x{number}" for number in numbers)
        if rules == Rules(turns=rules.turns):
            extras = ""
        if rules.map:
            extras += f"m{rules.map}"
        if futures := self.opponent.voting.lookahead:
            extras += f"l{futures}"
        mode = f"coop{self.command}" if self.mode == "coop" else self.mode
        text = f"{mode}.{rules.turns}{extras}.{self.seed}.{self.name if shipped else mark}"
        return f"{text}.{codes.check_of(text)}"


def make_challenge(
    mode: str, name: str, opponent: Agent, seed: int, values: Mapping[str, object]
) -> Challenge:
    """`values` may change the rules and voting, and the legions to command."""
    if "command" in values and mode != "coop":
        raise Refusal("command has no effect outside coop; leave it out")
    rest = {key: value for key, value in values.items() if key != "command"}
    if opponent.world == PLAYED_WORLD:
        opponent = opponent.as_asked({"turns": LENGTHS[0], **rest})
    if isinstance(opponent.rules, Rules):
        values = {"command": min(Share().command, opponent.rules.legions), **values}
    return Challenge(mode, seed, name, opponent, make_group(Share, values).command)


def guided_challenge() -> Challenge:
    name = next(iter(LADDER))
    opponent = open_built_in(name).changed({"radius": 4, "cities": 1, "legions": 2, "turns": 12})
    return Challenge("duel", _GUIDED_SEED, name, opponent, guided=True)


def usual_game(name: str, opponent: Agent, seed: int) -> Challenge | Battle:
    """The first mode in which a team can be played against."""
    if opponent.world == BATTLE:
        return make_battle(name, opponent, seed, {})
    return make_challenge("duel", name, opponent, seed, {})


def read_code(typed: str) -> Challenge | Battle:
    if f"{BATTLE}." in codes.cleaned(typed):
        return read_battle_code(typed)
    parts = _CODE.search(codes.cleaned(typed))
    if parts:
        start, mode, command, turns, extras, drawn, futures, seed, mark, check = parts.groups()
        mark = {name.replace("-", ""): name for name in built_in_names()}.get(mark, mark)
    if not parts or check != codes.check_of(f"{start}.{mark}"):
        raise codes.mistyped(typed)
    values: dict[str, object] = {**msgspec.structs.asdict(Rules()), "turns": turns}
    if extras:
        numbers = dict(zip(_NUMBERS_IN_CODES, map(int, extras.split("x")[1:]), strict=False))
        values |= numbers | {"fear": numbers["fear"] / FEAR_STEPS}
    if drawn:
        values["map"] = codes.map_of(drawn)
    values["lookahead"] = futures or 0
    if command:
        values["command"] = command
    if mark in built_in_names():
        name = _FIRST_BEARERS.get(mark, mark)
        agent = open_built_in(name)
    else:
        name, agent = codes.team_of(mark, PLAYED_WORLD, bool(futures))
    return make_challenge(mode, name, agent, make_group(Seed, {"seed": seed}).seed or 0, values)
