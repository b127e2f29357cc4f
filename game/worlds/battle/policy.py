"""An army as a function of one legion's observation."""

from typing import Any

import msgspec
import numpy as np

from ai.brains import Brain, Script
from ai.compiled import exposed
from ai.settings import Voting
from ai.task import Info
from game.worlds.battle import armies
from game.worlds.battle.armies import Army
from game.worlds.battle.position import Position, ProgramArmy, make_commander
from game.worlds.battle.replay import Board, Replay
from game.worlds.battle.sensors import BARRED, MAX_READING, ONE, SIGHT_AT
from game.worlds.battle.settings import RED, Rules, twin
from game.worlds.hexes.grid import SIDES, STAY, Cell
from game.worlds.hexes.maps import Map, open_cells

_vote, _settle = exposed(armies.vote), exposed(armies.settle)


class BattlePolicy:
    """With an observation of other sensors than its own, it senses `info["board"]` itself."""

    def __init__(self, rules: Rules, voting: Voting, brain: Brain) -> None:
        self._rules, self._voting, self._brain = rules, voting, brain
        self._commander = make_commander(rules, voting, brain)

    def reset(self) -> None:
        if isinstance(self._commander, ProgramArmy):
            self._commander.program.reset()

    def __call__(self, observation: Any, info: Info | None = None) -> int:
        commander, info = self._commander, info or {}
        shape = np.shape(observation)
        if isinstance(commander, ProgramArmy) and shape == commander.senses.order.shape:
            return commander.program(observation, info)
        is_network = not isinstance(self._brain, Script)
        if is_network and isinstance(commander, Army) and shape == commander.order.shape:
            return _act_on(commander, np.asarray(observation, np.float32), info)
        if "board" not in info:
            raise ValueError("this agent needs info['board'], unless it is given its own sensors")
        rules, board = _read(info["board"])
        if (rules.legions, rules.cities, rules.radius) != self._sizes:
            self._commander = make_commander(rules, self._voting, self._brain)
        self._rules = rules
        position = Position(rules, int(info.get("game", 0)))
        position.load(board)
        legion = info["board"]["legion"]
        if legion not in range(rules.legions) or not board.legions[board.side][legion]:
            raise ValueError("info['board'] has no such legion on the map")
        return position.decide(self._commander, int(legion))

    @property
    def _sizes(self) -> tuple[int, int, int]:
        return self._rules.legions, self._rules.cities, self._rules.radius


def _act_on(army: Army, observation: Any, info: Info) -> int:
    if not 0 <= observation.min() <= observation.max() <= MAX_READING:
        raise ValueError(f"a sensor reads from 0 to {MAX_READING}")
    readings = army.network.inputs
    readings[army.order] = np.rint(observation * ONE)
    open_sides = np.flatnonzero(readings[SIGHT_AT[BARRED] :][:SIDES] == 0).tolist()
    _vote(army, sum(1 << action for action in (*open_sides, STAY)))
    return _settle(army, *(int(info.get(name, 0)) for name in ("game", "turn", "side", "legion")))


def _read(listed: Info) -> tuple[Rules, Board]:
    """Raises ValueError unless it is a position."""

    def by_side(ours: Any, theirs: Any) -> tuple[Any, Any]:
        return (ours, theirs) if side == RED else (theirs, ours)

    side = listed["side"]
    owners = {"us": side, "them": 1 - side, None: None}
    fields = {
        "turn": listed["turn"],
        "side": side,
        "legions": by_side(listed["legions"], listed["enemies"]),
        "away": by_side(listed["away"], listed["enemies_away"]),
        "warbands": listed["warbands"],
        "owners": [owners[owner] for owner in listed["owners"]],
        "points": by_side(listed["score"], listed["enemy_score"]),
    }
    board = msgspec.convert(fields, Board)
    drawn = msgspec.convert({name: listed[name] for name in ("radius", "cities", "mountains")}, Map)
    land, count = open_cells(listed["radius"], drawn.mountains), len(board.legions[RED])
    ours = msgspec.convert(listed["camp"], Cell)
    theirs = msgspec.convert(listed.get("enemy_camp", twin(ours)), Cell)
    gates = msgspec.convert(listed.get("gates", ()), tuple[Cell, ...])
    drawn = msgspec.structs.replace(
        drawn, gates=gates, camps=by_side(ours, theirs), legions=land[:count], enemies=land[-count:]
    )
    Replay(map=drawn, names=("", ""), start=board, turns=[[board]])  # which checks it
    return Rules(listed["turns"], drawn), board
