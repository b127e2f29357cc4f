"""Literal boards. Cells are (q, r); east is (1, 0)."""

import numpy as np
import pytest
from msgspec.structs import replace

from ai.brains import Layered, Script
from ai.compiled import exposed
from ai.settings import Voting
from game import api
from game.storage.agents import open_agent
from game.worlds.hexes.grid import ACTION_NAMES
from game.worlds.legion.board import to_squares
from game.worlds.legion.match import Match
from game.worlds.legion.position import make_team
from game.worlds.legion.sensors import READING_OF_SENSOR
from game.worlds.legion.settings import Rules
from game.worlds.legion.turn import decide, play_turn
from tests.makers import position, random_brain

PLAY_TURN = exposed(play_turn)


def always(name):
    biases = [[0.0, float(action == name)] for action in ACTION_NAMES]
    return Layered(39, 1, 7, (0.0,) * 40 + tuple(weight for unit in biases for weight in unit))


def assert_turn(brain, cities, before, after, pillage):
    """`before` and `after` are the legions and the warbands."""
    rules, province, game = position(3, cities, *before)
    team = make_team(rules, Voting("none"), brain)
    taken = PLAY_TURN(province, game, team, 0, 0, 0, rules.legions)
    assert list(game.legions) == list(to_squares(province, after[0]))
    assert list(game.warbands[: game.warband_count[0]]) == list(to_squares(province, after[1]))
    assert taken == pillage


def test_a_legion_removes_the_warband_that_it_marches_onto():
    assert_turn(always("E"), [(1, 0)], ([(0, 0)], [(1, 0)]), ([(1, 0)], []), 0)


def test_the_edge_and_other_legions_stop_a_legion():
    legions = [(3, 0), (2, 0), (-2, 1), (-1, 1)]
    assert_turn(always("E"), [], (legions, []), ([(3, 0), (2, 0), (-2, 1), (0, 1)], []), 0)


def test_a_warband_walks_into_a_city_and_stays():
    legion = [(-3, 0)]
    assert_turn(always("stay"), [(1, 0)], (legion, [(0, 0)]), (legion, [(1, 0)]), 100)
    assert_turn(always("stay"), [(1, 0)], ([(0, 0)], [(1, 0)]), ([(0, 0)], [(1, 0)]), 100)


def test_a_warband_flees_and_takes_its_second_choice_when_the_first_is_blocked():
    assert_turn(always("stay"), [], ([(1, 0)], [(0, 0)]), ([(1, 0)], [(-1, 0)]), 1)
    held = [(-1, 0), (0, 0)]
    assert_turn(always("stay"), [(-1, 0)], ([(0, 3)], held), ([(0, 3)], [(-1, 0), (0, -1)]), 101)


def test_sensors_count_inverse_distances_and_split_a_border_cell():
    rules, province, game = position(3, [(0, 0), (3, 0)], [(0, 0), (-1, 0)], [(2, -1), (2, 0)])
    team = make_team(rules, Voting("none"), random_brain(0))
    exposed(decide)(province, game, team, 0, 0, 0)
    cities, warbands, legions = (team.network.inputs[READING_OF_SENSOR] / 512).reshape(3, 13)
    assert list(cities) == pytest.approx([1, *[0] * 6, 1 / 3, *[0] * 5], abs=1e-3)
    assert list(warbands) == [*[0] * 7, 0.5 + 0.25, 0.25, 0, 0, 0, 0]
    assert list(legions) == [0, 0, 0, 0, 1, *[0] * 8]


def test_the_script_garrisons_an_empty_city_and_hunts_with_the_rest():
    before = ([(-1, 0), (2, 0)], [(3, 0)])
    assert_turn(Script("scripted"), [(-2, 0)], before, ([(-2, 0), (3, 0)], []), 0)


def test_no_warband_arrives_on_a_full_map():
    rules = Rules(radius=1, cities=0, legions=5, turns=4)
    turns = Match(rules, Voting(), Script("idle"), 1).replay().turns
    assert [turn.arrival is None for turn in turns] == [False, False, True, True]


def test_the_most_pillage_is_the_authors():
    assert Rules().most_pillage == 79_203


def test_looking_inside_a_decision_gives_the_move_and_changes_nothing():
    def start():
        return Match(Rules(turns=40), Voting("dvb"), random_brain(2), 3)

    match = start()
    for turn in range(0, 40, 7):
        decision = match.decision(turn, 4)
        assert decision.totals[decision.action] == decision.totals.max()
        assert decision.totals.sum() >= 12
    assert match.replay() == start().replay()


def test_the_level_of_a_plain_teams_outputs_matters_only_to_summed_votes():
    team = open_agent("paper-none")
    weights = np.array(team.network.weights)
    weights[410::11] += 10  # the output units' biases
    raised = replace(team, network=replace(team.network, weights=tuple(weights.tolist())))

    def means(vote):
        return [api.evaluate(each, 10, vote=vote).mean for each in (team, raised)]

    assert [len(set(means(vote))) for vote in ("none", "dvb")] == [1, 1]
    assert means("cvb")[1] > 3 * means("cvb")[0]
