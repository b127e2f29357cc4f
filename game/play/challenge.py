"""What fixes a game between a person and a team, and the code that passes it to a friend."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated

import msgspec
from msgspec import Meta

from ai.settings import Settings
from game.agent import Agent, short_name
from game.options import make_group
from game.play import codes
from game.play.battles import BATTLE, TITLES, Battle, make_battle, read_battle_code
from game.refusal import Refusal, unknown
from game.storage.agents import built_in_names, open_built_in
from game.training.config import Seed, random_seed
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
_NAMES = LADDER | {"evolved": "Home Guard"}
# In a code, these names mean the network that first bore them. Today's go by their fingerprint.
_FIRST_BEARERS = {"best": "best-v1", "imperator": "best-v1"}
_GUIDED = {  # by mode: a seed, and the rules
    # Legion 1 starts near the city, and legion 2 beside the first warband.
    "duel": (3182, {"radius": 4, "cities": 1, "legions": 2, "turns": 12}),
    "raid": (3182, {"radius": 4, "cities": 2, "legions": 2, "turns": 10}),
    "coop": (3182, {"radius": 4, "cities": 1, "legions": 3, "turns": 10}),
}
_NUMBERS_IN_CODES = ("radius", "cities", "legions", "fear", "arrivals", "city_pillage")
_CODE = re.compile(
    rf"(({'|'.join(MODES)})(\d{{0,3}})\.(\d{{1,4}})((?:x\d{{1,4}}){{4,6}})?"
    r"(?:m([0-9a-f]{6}))?(?:l(\d{1,4}))?\.(\d{1,16}))"
    r"\.([a-z0-9]{1,40})\.([0-9a-f]{3})"
)


def team_name(name: str) -> str:
    """What every screen calls the agent of a built-in name, a file or a run folder."""
    return _NAMES.get(name) or TITLES.get(name) or short_name(name)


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
    mission: str = ""
    is_drawn: bool = field(default=False, compare=False)  # if so, a fairer seed may take its place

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
        return _NAMES.get(name, name.removesuffix(".json")) + custom

    @property
    def stance(self) -> str:
        return f"{'with' if self.mode == 'coop' else 'against'} {self.title}"

    @property
    def commanded(self) -> int:
        """How many of the legions, from the first, are the person's."""
        return {"duel": self.rules.legions, "raid": 0}.get(self.mode, self.command)

    def named_truly(self) -> "Challenge":
        ladder = () if self.guided or self.mission else LADDER
        return replace(self, name=codes.true_name(self.name, self.opponent, ladder))

    def in_new_province(self) -> "Challenge":
        return replace(self, seed=random_seed(), is_drawn=True)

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
    mode: str, name: str, opponent: Agent, seed: int | None, values: Mapping[str, object]
) -> Challenge:
    """`values` may change the rules, voting and legions to command. With no seed, one is drawn."""
    if "command" in values and mode != "coop":
        raise Refusal("command has no effect outside coop; leave it out")
    rest = {key: value for key, value in values.items() if key != "command"}
    if opponent.world == PLAYED_WORLD:
        opponent = opponent.as_asked({"turns": LENGTHS[0], **rest})
    if isinstance(opponent.rules, Rules):
        values = {"command": min(Share().command, opponent.rules.legions), **values}
    challenge = Challenge(mode, seed or 0, name, opponent, make_group(Share, values).command)
    return challenge.in_new_province() if seed is None else challenge


def guided_challenge(mode: str = "duel") -> Challenge:
    name = next(iter(LADDER))
    seed, rules = _GUIDED[mode]
    return Challenge(mode, seed, name, open_built_in(name).changed(rules), 1, guided=True)


def usual_game(name: str, opponent: Agent) -> Challenge | Battle:
    """A new one, in the first mode in which a team can be played against."""
    if opponent.world == BATTLE:
        return make_battle(name, opponent, random_seed(), {})
    return make_challenge("duel", name, opponent, None, {})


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
