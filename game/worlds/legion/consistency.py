"""How consistent a team is: whether its moves turn with the board."""

from collections.abc import Sequence

from msgspec.structs import replace

from ai.compiled import Array
from game.worlds.hexes.grid import ACTIONS, STAY, Cell, cells_within, turned
from game.worlds.hexes.maps import Map
from game.worlds.legion.match import Match
from game.worlds.legion.position import Position
from game.worlds.legion.replay import Replay, units_at
from game.worlds.legion.sensors import VIEWS
from game.worlds.legion.teams import make_network_team


def changed_moves(match: Match) -> float:
    """The share of a game's decisions whose winners differ on one of the 11 turned boards."""
    replay = match.replay()
    plain, *others = (_winners(match, replay, actions) for actions in VIEWS.actions)
    changed = [a != b for view in others for a, b in zip(plain, view, strict=True)]
    return sum(changed) / len(changed)


def _winners(match: Match, replay: Replay, actions: Array) -> list[tuple[bool, ...]]:
    """For some of a game's decisions, as one view has the board: which actions lead the vote."""

    def seen(cells: Sequence[Cell]) -> tuple[Cell, ...]:
        return tuple(turned(cell, actions[:STAY]) for cell in cells)

    closed = set(cells_within(match.rules.radius)).difference(match.rules.land)
    rules = replace(match.rules, map=Map(mountains=seen(sorted(closed))))
    team, position = make_network_team(rules, match.voting, match.network), Position(rules, 0)
    position.move_cities(seen(replay.cities))
    winners = []
    for turn in range(0, replay.length, 1 + replay.length // 25):
        position.place(*map(seen, units_at(replay.legions, replay.turns, turn)))
        for legion in range(rules.legions):
            position.decide(team, turn, legion)
            winners.append(tuple(team.totals[actions] == team.totals[:ACTIONS].max()))
    return winners
