"""How consistent a team is: whether its moves turn with the board."""

from ai.brains import Script
from game.worlds.hexes.grid import ACTIONS, STAY, turned
from game.worlds.legion.match import Match
from game.worlds.legion.position import Position
from game.worlds.legion.replay import units_at
from game.worlds.legion.sensors import VIEWS
from game.worlds.legion.teams import make_network_team


def changed_moves(match: Match) -> float:
    """The share of a game's decisions whose winners differ on one of the 11 turned boards."""
    assert not isinstance(match.brain, Script)
    replay, team = match.replay(), make_network_team(match.rules, match.voting, match.brain)
    position, changed = Position(match.rules, 0), []
    for turn in range(0, replay.length, 1 + replay.length // 25):
        winners: list[list[object]] = []
        for actions in VIEWS.actions:
            cities, legions, warbands = (
                [turned(cell, actions[:STAY]) for cell in kind]
                for kind in (replay.cities, *units_at(replay.legions, replay.turns, turn))
            )
            position.move_cities(cities)
            position.place(legions, warbands)
            winners.append([])
            for legion in range(len(legions)):
                position.decide(team, turn, legion)
                winners[-1].append(tuple(team.totals[actions] == team.totals[:ACTIONS].max()))
        changed += [a != b for view in winners[1:] for a, b in zip(winners[0], view, strict=True)]
    return sum(changed) / len(changed)
