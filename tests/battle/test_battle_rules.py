"""Battle's rules: on literal boards, and beside the plain oracle."""

import copy
import itertools
import random

import numpy as np
import pytest
from msgspec.structs import astuple, replace

from ai.brains import Graph, Script
from ai.settings import Voting
from game import api
from game.options import make_group
from game.play.threats import possible_routs
from game.refusal import Refusal
from game.training.evaluation import game_keys
from game.worlds.battle.position import Position, make_commander, make_senses
from game.worlds.battle.settings import BLUE, KINDS_SENSED, RED, Rules
from game.worlds.hexes.maps import Map
from tests import oracle
from tests.battle.oracle import Battle, around

EAST, WEST, STAY = 0, 3, 6
CRAMPED = Map(1, ((0, 0),), ((-1, 0), (-1, 1)), camps=((-1, 0), (1, 0)))
LOPSIDED = Map(
    radius=3,
    cities=((0, 0), (-2, 3), (3, -1)),
    legions=((-3, 0), (-2, 3), (-2, 0)),
    enemies=((3, 0), (2, 0), (1, -3)),
    gates=((0, 3), (0, -3), (-3, 2)),
    mountains=((1, 0), (0, 1), (-1, -1)),
)


def set_up(red, blue, cities=((0, 3),), **changes):
    position = Position(Rules(map=Map(3, cities, red, enemies=blue)), 1)
    position.load(replace(position.board(), turn=1, **changes))
    return position


def test_two_beat_one_and_one_does_not():
    position = set_up(((0, 0), (0, 2)), ((1, 0), (3, 0)))
    position.move(0, EAST)
    assert position.board().legions == (((0, 0), (0, 2)), ((1, 0), (3, 0)))
    position.move(1, 1)
    position.move(0, EAST)
    assert position.board().legions == (((1, 0), (1, 1)), (None, (3, 0)))


def test_a_routed_legion_misses_two_turns_and_returns_at_its_camp():
    position = set_up(((0, 0), (1, 1)), ((1, 0), (0, -3)))
    position.move(0, EAST)
    seen = []
    for _ in range(5):
        position.end_turn()
        if position.side == BLUE:
            seen.append((position.board().away[BLUE][0], position.board().legions[BLUE][0]))
    assert seen[:2] == [(2, None), (1, None)]
    assert seen[2][0] == 0
    assert oracle.distance(seen[2][1], (3, 0)) == ((3, 0) in position.board().warbands)


def test_a_city_pays_until_a_warband_enters_it_and_a_slain_warband_pays_one():
    cities = ((0, 0), (-3, 3))
    position = set_up(((-1, 0),), ((3, 0),), cities, warbands=((-2, 2),), owners=(None, RED))
    position.move(0, EAST)
    assert position.board().owners == (RED, RED)
    position.end_turn()
    position.end_turn()
    board = position.board()
    assert (board.warbands, board.owners, board.points) == (((-3, 3),), (RED, None), (1, 0))
    position.load(replace(board, legions=(((-2, 3),), ((3, 0),))))
    position.move(0, WEST)
    assert (position.board().owners, position.board().points) == ((RED, RED), (2, 0))


def test_only_three_move_in_reds_first_turn():
    position = Position(Rules(), 1)
    counts = []
    for _ in range(3):
        counts.append(len(position.in_order()))
        position.end_turn()
    assert counts == [3, 5, 5]


def test_random_maps_look_the_same_from_both_sides_and_keep_their_distances():
    maps = {Position(Rules(), key).map for key in game_keys(1, 200)}
    assert len(maps) == 200
    for drawn in maps:
        assert (len(drawn.cities), len(drawn.mountains), drawn.cities[0]) == (5, 8, (0, 0))
        for cells in (drawn.cities, drawn.mountains):
            assert {(-q, -r) for q, r in cells} == set(cells)
            assert min(oracle.distance(a, b) for a in cells for b in drawn.camps) >= 3
        assert min(itertools.starmap(oracle.distance, itertools.combinations(drawn.cities, 2))) >= 3
        assert len(Battle(drawn, 1, 0).paths[0, 0]) == 91 - 8


@pytest.mark.parametrize(("drawn", "games"), [(None, 1000), (CRAMPED, 30), (LOPSIDED, 60)])
def test_the_compiled_game_agrees_with_the_oracle_move_for_move(drawn, games):
    rules, chance = Rules(map=drawn), random.Random(1)
    grabber, routs = make_commander(rules, Voting("none"), Script("grab")), 0
    for number, key in enumerate(game_keys(2, games)):
        position = Position(rules, key)
        plain = Battle(position.map, rules.turns, key)
        while not position.is_over:
            for legion in chance.sample(range(rules.legions), position.movers):
                action = chance.randrange(7)
                if number % 10 == 0 and plain.legions[plain.side][legion]:
                    allowed = [each for each in range(7) if plain.may(legion, each)]
                    assert position.allowed(legion) == [*allowed, STAY]
                    action = position.decide(grabber, legion)
                position.move(legion, action)
                plain.move(legion, action)
            routs += plain.away[1 - plain.side].count(3)
            position.end_turn()
            plain.end_turn()
            assert astuple(position.board()) == plain.state()
    assert routs > games / 4


def turned(position, view):
    def turn(cells):
        return tuple(cell and oracle.transform(cell, view) for cell in cells)

    drawn, board = position.map, position.board()
    names = "cities", "legions", "enemies", "mountains", "camps"
    other = Position(Rules(map=replace(drawn, **{n: turn(getattr(drawn, n)) for n in names})), 0)
    other.load(
        replace(board, legions=tuple(map(turn, board.legions)), warbands=turn(board.warbands))
    )
    return other


def as_graph(network):
    sizes = network.inputs, network.units, network.outputs
    return Graph(*sizes, network.links, activation=network.activation, sensors=network.sensors)


@pytest.mark.parametrize("vote", ["cvb", "dvb"])
@pytest.mark.parametrize(("name", "shaped"), [("best", None), ("evolved", as_graph)])
def test_voting_is_exactly_symmetric(name, shaped, vote):
    agent = api.load(f"battle:{name}")
    army = make_commander(
        agent.rules, Voting(vote), shaped(agent.network) if shaped else agent.network
    )
    position, chance = Position(agent.rules, 3), random.Random(1)
    while not position.is_over:
        view = chance.randrange(1, 12)
        other = turned(position, view)
        for legion in position.in_order():
            position.decide(army, legion)
            totals = army.totals[:7].tolist()
            other.decide(army, legion)
            assert [army.totals[oracle.transform_action(a, view)] for a in range(7)] == totals
        list(position.play_turn(army))
        position.end_turn()


def test_what_each_step_would_meet_is_sensed():
    cities = ((0, 1), (-3, 0))
    red, blue = ((0, 0), (1, -1), (3, -3)), ((1, 0), (2, 1), (-3, 3))
    position = set_up(red, blue, cities, warbands=((-1, 0),))
    sensed = dict(
        zip(KINDS_SENSED, position.observe(make_senses("near"), 0).reshape(-1, 7), strict=True)
    )
    expected = {  # east, and on against the clock; then staying
        "it is not allowed": [0, 1, 0, 0, 0, 0, 0],
        "it routs an enemy": [1, 0, 0, 0, 0, 0, 0],
        "it slays a warband": [0, 0, 0, 1, 0, 0, 0],
        "it takes a city": [0, 0, 0, 0, 0, 1, 0],
        "two enemies could rout it there": [0, 0, 0, 0, 0, 1, 0],
        "it lets a friend rout an enemy": [0, 1, 0, 0, 0, 1, 1],
        "it leads to the nearest city to take": [0, 0, 0, 0, 0, 1, 0.5],
        "friends yet to move": [
            0,
            pytest.approx(4 / 3, abs=0.01),
            0,
            0,
            0,
            0,
            pytest.approx(23 / 24, abs=0.01),
        ],
    }
    assert {kind: sensed[kind].tolist() for kind in expected} == expected


def routable(plain, left):
    """By trying every order of every move that ends beside an enemy."""
    found = set()
    for legion, action in itertools.product(left, range(6)):
        enemies = set(plain.legions[BLUE])
        target = oracle.step(plain.legions[RED][legion], action)
        if plain.may(legion, action) and enemies.intersection([target, *around(target)]):
            after = copy.copy(plain)
            after.legions, after.away = copy.deepcopy((plain.legions, plain.away))
            after.move(legion, action)
            found |= enemies.intersection([target]) | routable(after, left - {legion})
    return found


def test_the_threats_that_are_shown_are_all_that_any_order_of_moves_allows():
    chance, count = random.Random(1), 0
    cells = [cell for cell in itertools.product(range(-2, 3), repeat=2) if abs(sum(cell)) <= 2]
    for _ in range(150):
        units = chance.sample(cells, 10)
        red, blue, mountains = units[:3], units[3:7], units[7:]
        drawn = Map(cities=(), legions=red, enemies=blue, camps=(red[0], blue[0]))
        plain = Battle(replace(drawn, radius=2), 1, 0)
        plain.land -= set(mountains)
        expected = routable(plain, {0, 1, 2})
        assert possible_routs(set(red), set(), set(blue), plain.land).keys() == expected
        count += len(expected)
    assert count > 150


def test_look_ahead_never_sees_where_warbands_will_arrive():
    rules, foreseen = Rules(turns=3), 0
    planner = make_commander(rules, Voting("none", lookahead=1), Script("idle"))
    for key in game_keys(1, 100):
        position = Position(rules, key)
        position.decide(planner, 0)
        imagined = planner.scratch.warbands[0]
        while not position.is_over:
            position.end_turn()
        foreseen += np.isin(imagined, position.game.warbands[:2])
    assert foreseen < 20  # by chance, about 8


@pytest.mark.parametrize(
    ("drawn", "cause"),
    [
        ({"radius": 11}, "at most 10"),
        ({"mountains": [[0, 0]]}, "list its cities"),
        ({"legions": []}, "legions is empty"),
        ({"cities": []}, "from 1 to 16"),
        ({"legions": [[0, 0]]}, "both armies start on"),
        ({"legions": [[1, 0]], "enemies": [[2, 0], [3, 0]]}, "equally many"),
        ({"mountains": [[5, 0]]}, "is on a mountain"),
        ({"camps": [[9, 0], [0, 0]]}, "camp at .9, 0. is off the board"),
    ],
)
def test_a_map_that_cannot_be_fought_on_is_refused_with_the_cause(drawn, cause):
    with pytest.raises(Refusal, match=cause):
        make_group(Rules, {"map": drawn})
