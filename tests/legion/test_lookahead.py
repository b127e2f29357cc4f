"""Look-ahead, beside a plain version of it."""

import copy
import statistics
from pathlib import Path

import numpy as np
import pytest

from game import api
from game.play.challenge import make_challenge, read_code
from game.training.evaluation import game_keys
from game.worlds.hexes.grid import distance
from game.worlds.legion.position import Position, make_team
from tests import oracle

SMALL = {"radius": 3, "cities": 2, "legions": 2, "turns": 14}


def imagined_cost(game, agent, turn, legion, action, future):
    """The oracle plays the future. Its key comes from a stream that no real arrival uses."""
    dream = copy.deepcopy(game)
    dream.key = oracle.draw(
        oracle.draw(oracle.draw(oracle.draw(game.key, 4), turn), legion), future
    )
    dream.move(legion, action)
    pillage = dream.finish_turn(turn, agent.network, agent.voting, legion + 1)
    end = min(turn + 8, agent.rules.turns)
    pillage += sum(
        dream.play_turn(t, agent.network, agent.voting)[-1] for t in range(turn + 1, end)
    )
    return pillage + min(4, agent.rules.turns - end) * len(dream.warbands)


@pytest.mark.parametrize(("turn", "legion"), [(2, 0), (3, 1), (11, 0)])
def test_each_moves_cost_is_that_of_the_oracles_invented_futures(turn, legion):
    agent, key = api.load("paper").changed(SMALL | {"lookahead": 3}), game_keys(1, 1)[0]
    match, game = agent.match(key), oracle.Game(agent.rules, key)
    decision = match.decision(turn, legion)
    before, now = match.turns[turn - 1], match.turns[turn]
    game.legions = now.legions[:legion] + before.legions[legion:]
    game.warbands = [cell for cell in before.barbarians + now.arrivals if cell not in game.legions]
    tried = np.flatnonzero(np.isfinite(decision.costs))
    assert 2 <= len(tried) <= 4
    for action in tried:
        costs = [imagined_cost(game, agent, turn, legion, action, future) for future in range(3)]
        assert decision.costs[action] == pytest.approx(statistics.mean(costs))
    assert oracle.step(before.legions[legion], decision.move) == now.legions[legion]


def test_it_never_sees_the_real_future():
    """In a game of two turns, the warband that it last imagined is the one still to arrive."""
    agent = api.load("idle").changed({"turns": 2, "legions": 1, "lookahead": 1})
    team, foreseen = make_team(agent.rules, agent.voting, agent.network), 0
    for key in game_keys(1, 200).tolist():
        position = Position(agent.rules, key)
        position.arrive(0)
        position.decide(team, 0, 0)
        imagined = Position(agent.rules, key, team.scratch).warbands[-1]
        position.play_turn(team, 0)
        foreseen += distance(position.arrive(1)[0], imagined) <= 1  # it has taken one step
    assert foreseen < 20  # by chance, about 6


@pytest.mark.parametrize("name", ["idle", "scripted", "paper-gen20"])
def test_any_team_gains_by_it(name):
    plain, careful = (api.evaluate(name, 6, 1, turns=30, lookahead=n).mean for n in (0, 4))
    assert careful < 0.9 * plain


def test_it_scores_the_same_everywhere(command):
    flags = ["--turns", 8, "--lookahead", 2, "--seed", 3, "--games", 3]
    one, two = (command("evaluate", "paper", *flags, "--workers", n)["scores"] for n in (1, 2))
    agent = api.load("paper").changed({"turns": 8, "lookahead": 2})
    assert one == two == [agent.match(key).replay().score for key in game_keys(3, 3)]


def test_where_it_cannot_be_done_it_is_refused(refused):
    Path("east.py").write_text("def act(observation, info):\n    return 0\n")
    assert "not training" in refused("train", "legion", "--lookahead", 4)
    assert "cannot look ahead" in refused("evaluate", "robots:best", "--lookahead", 4)
    assert "imagined games" in refused("evaluate", "east.py", "--lookahead", 4)


@pytest.mark.parametrize(("name", "values"), [("imperator", {}), ("paper", {"lookahead": 3})])
def test_a_code_keeps_it(name, values):
    challenge = make_challenge("duel", name, api.load(name), 7, values)
    assert read_code(challenge.code).opponent.voting == challenge.opponent.voting
