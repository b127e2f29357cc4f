"""What fixes a battle that a person fights, its code, and its saved game."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta, Struct

from ai.settings import Settings, Voting
from game.agent import Agent
from game.options import make_group
from game.play import codes
from game.refusal import Refusal
from game.storage.agents import open_built_in
from game.training.config import MAX_SEED, Seed, random_seed
from game.worlds.battle.settings import BLUE, MAX_LEGIONS, MAX_TURNS, RED, SIDE_NAMES, Rules
from game.worlds.hexes.grid import Cell
from game.worlds.hexes.maps import Map

BATTLE = "battle"
ARMIES = {  # by built-in name, weakest first
    "battle:farmhands": "Farmhands",
    "battle:militia": "Militia",
    "battle:cohort": "Iron Cohort",
    "battle:evolved": "Old Guard",
    "battle:best": "Invincibles",
    "battle:imperator": "Caesar",
}
TITLES = ARMIES | {
    "battle:grab": "Grabbers",
    "battle:sit": "Sitters",
    "battle:march": "Marchers",
    "battle:spread": "Spreaders",
    "battle:idle": "Idlers",
}
ADVISER = "battle:best"  # gives the hints
_SIDES = {"red": (RED,), "blue": (BLUE,), "both": (RED, BLUE)}
_CODE = re.compile(
    r"(battle\.(red|blue|both)(\d{1,3})(?:m([0-9a-f]{6}))?(?:l(\d{1,4}))?\.(\d{1,16})"
    r"\.([0-9a-f]{8}))\.([0-9a-f]{3})"
)
# A stray enemy stands beside legion 1, and legion 2 can join them.
_GUIDED_MAP = Map(
    radius=4,
    cities=((0, 0), (-1, 3), (1, -3)),
    legions=((-2, 0), (-3, 2), (-3, 0)),
    enemies=((-1, 0), (3, -2), (3, 0)),
    mountains=((-1, -2), (1, 2)),
)
_GUIDED_ROUNDS = 8

Sides = Literal["red", "blue", "both"]
Legion = Annotated[int, Meta(ge=0, lt=MAX_LEGIONS)]
Move = tuple[Legion, Annotated[int, Meta(ge=0, le=6)]]  # a legion, and its action
Moves = Annotated[list[Move], Meta(max_length=MAX_LEGIONS)]


class Seat(Settings, frozen=True):
    side: Annotated[Sides, Meta(description="your army in Battle; both is for two people")] = "red"


@dataclass(frozen=True)
class Battle:
    seed: int
    name: str  # of the opponent
    opponent: Agent  # under the rules of this game
    side: Sides = "red"
    guided: bool = False
    mission: str = ""

    def __post_init__(self) -> None:
        if self.opponent.world != BATTLE:
            raise Refusal(f"{self.name} lives in {self.opponent.world}; choose an army of battle")

    @property
    def rules(self) -> Rules:
        assert isinstance(self.opponent.rules, Rules)
        return self.opponent.rules

    @property
    def sides(self) -> tuple[int, ...]:
        """Those that people command."""
        return _SIDES[self.side]

    @property
    def title(self) -> str:
        name, custom, _ = self.name.partition(codes.CUSTOM)
        return TITLES.get(name, name) + custom

    @property
    def stance(self) -> str:
        return "for two people" if self.side == "both" else f"against {self.title}"

    def named_truly(self) -> "Battle":
        ladder = () if self.mission else ARMIES
        return replace(self, name=codes.true_name(self.name, self.opponent, ladder))

    def in_new_province(self) -> "Battle":
        return replace(self, seed=random_seed())

    @property
    def code(self) -> str:
        codes.refuse_program(self.opponent, self.seed)
        if self.guided:
            raise Refusal("The first battle needs no code. Everyone has it under Learn to play.")
        extras = f"m{self.rules.map}" if self.rules.map else ""
        if futures := self.opponent.voting.lookahead:
            extras += f"l{futures}"
        game = f"{BATTLE}.{self.side}{self.rules.turns}{extras}.{self.seed}"
        text = f"{game}.{codes.fingerprint(self.opponent)}"
        return f"{text}.{codes.check_of(text)}"


def make_battle(name: str, opponent: Agent, seed: int, values: Mapping[str, object]) -> Battle:
    """`values` may change the rules, the opponent's voting, and the side."""
    side = make_group(Seat, values).side
    if opponent.world == BATTLE:
        rest = {key: value for key, value in values.items() if key != "side"}
        opponent = opponent.as_asked(rest).changed({"versus": None})
    return Battle(seed, name, opponent, side)


def guided_battle() -> Battle:
    name = "battle:grab"
    opponent = open_built_in(name).changed({"map": _GUIDED_MAP, "turns": _GUIDED_ROUNDS})
    return Battle(0, name, opponent, guided=True)


def read_battle_code(typed: str) -> Battle:
    parts = _CODE.search(codes.cleaned(typed))
    if not parts or parts[8] != codes.check_of(parts[1]):
        raise codes.mistyped(typed)
    _, side, turns, drawn, futures, seed, mark, _ = parts.groups()
    name, agent = codes.team_of(mark, BATTLE, bool(futures))
    values = {"side": side, "turns": turns, "lookahead": futures or 0}
    values["map"] = drawn and codes.map_of(drawn)
    return make_battle(name, agent, make_group(Seed, {"seed": seed}).seed or 0, values)


class Outcome(NamedTuple):
    """For the person, or between two people, for Red."""

    verdict: Literal["won", "tied", "lost"]
    points: int
    enemy_points: int


class BattleSave(Struct, kw_only=True, forbid_unknown_fields=True):
    mode: Literal["battle"] = "battle"
    seed: Annotated[int, Meta(ge=0, le=MAX_SEED)]
    name: str
    opponent: Any
    side: Sides
    guided: bool = False
    mission: str = ""
    played: Annotated[list[Moves], Meta(max_length=2 * MAX_TURNS)] = []  # by turn, of both sides
    moves: Moves = []  # of the turn under way
    marches: list[tuple[Literal[0, 1], Legion, Cell]] = []  # a side, a legion and its goal
    voting: Voting  # the opponent's, from now on
    assisted: bool = False
    result: Outcome | None = None

    @classmethod
    def of(cls, battle: Battle) -> "BattleSave":
        return cls(**vars(battle), voting=battle.opponent.voting)

    @property
    def challenge(self) -> Battle:
        return Battle(self.seed, self.name, self.opponent, self.side, self.guided, self.mission)

    def check(self) -> None:
        """Raises Refusal unless its parts fit together. Its moves are checked as it is played."""
        turns = 2 * self.challenge.rules.turns
        self.opponent.home.check_lookahead(self.voting, self.opponent.network)
        if len(self.played) > turns or (self.result is None) == (len(self.played) == turns):
            raise Refusal("its result does not fit its turns")

    def __str__(self) -> str:
        standing = f"round {len(self.played) // 2 + 1} of {self.opponent.rules.turns}"
        if self.result:
            verdict, own, enemy = self.result
            whom = f"{SIDE_NAMES[RED]} " if self.side == "both" else ""
            standing = f"{whom}{verdict}, {own} to {enemy}" + (
                ", assisted" if self.assisted else ""
            )
        return f"{'Mission' if self.mission else 'Battle'} {self.challenge.stance}: {standing}"
