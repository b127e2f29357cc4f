import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ai.brains import Graph
from ai.compiled import exposed
from ai.settings import Voting
from game.storage.agents import open_agent
from game.training.evaluation import game_keys
from game.worlds.hexes.maps import Map
from game.worlds.legion.match import Match
from game.worlds.legion.position import make_team
from game.worlds.legion.settings import Rules
from game.worlds.legion.turn import decide
from tests import oracle
from tests.makers import position, random_brain, scores

DECIDE = exposed(decide)
VOTINGS = [Voting("none"), Voting("dvb"), Voting("cvb"), Voting("cvb", "mirror")]
MAPS = [
    Rules(radius=1, cities=1, legions=2, turns=15),
    Rules(radius=2, cities=0, legions=1, turns=30),
    Rules(radius=3, cities=5, legions=9, turns=12, fear=2.5),
    Rules(turns=25),
    Rules(radius=20, cities=2, legions=3, turns=12, fear=0),
]
RIDGE = ((0, -4), (0, -3), (0, -2), (0, -1), (0, 0), (0, 1), (0, 2), (2, 1))
DRAWN = {
    "arrivals": Rules(radius=2, turns=9, arrivals=3, city_pillage=7),
    "mountains": Rules(radius=4, turns=30, map=Map(mountains=RIDGE)),
    "gates": Rules(radius=4, turns=20, arrivals=4, map=Map(gates=((-4, 0), (-4, 4)))),
    "everything": Rules(
        turns=30, arrivals=2, map=Map(4, ((3, -1), (2, 2)), ((1, 0), (3, -1)), ((-4, 1),), RIDGE)
    ),
}


def assert_same_game(rules, voting, brain, seed):
    keys = game_keys(seed, 1)
    match, plain = Match(rules, voting, brain, keys[0]), oracle.Game(rules, keys[0])
    assert (match.cities, match.legions) == (plain.cities, plain.legions)
    replay = match.replay()
    for number, turn in enumerate(replay.turns):
        played = turn.arrivals, turn.legions, turn.barbarians, turn.pillage
        assert played == plain.play_turn(number, brain, voting), f"turn {number}"
    assert scores(rules, voting, brain, keys)[0] == replay.score


@pytest.mark.parametrize("voting", VOTINGS, ids=str)
@pytest.mark.parametrize("rules", MAPS, ids=lambda rules: f"radius {rules.radius}")
def test_random_teams_play_as_in_the_oracle(rules, voting):
    for seed in range(2):
        assert_same_game(rules, voting, random_brain(seed), seed)


@pytest.mark.parametrize("name", DRAWN)
def test_maps_play_as_in_the_oracle(name):
    for seed, brain in enumerate((random_brain(0), open_agent("paper").network)):
        assert_same_game(DRAWN[name], Voting(), brain, seed)


@pytest.mark.parametrize(("hidden", "spread"), [(1, 1), (7, 0), (33, 1), (100, 200)])
def test_any_network_plays_as_in_the_oracle(hidden, spread):
    for voting in VOTINGS:
        assert_same_game(Rules(radius=4, turns=8), voting, random_brain(3, hidden, spread), 3)


def test_a_whole_crowded_game_plays_as_in_the_oracle():
    assert_same_game(Rules(), Voting("none"), random_brain(1), 1)


@pytest.mark.parametrize("seed", range(4))
def test_teams_that_stop_and_go_play_as_in_the_oracle(seed):
    rules, brain = Rules(radius=4, legions=3, turns=70), random_brain(seed, spread=0.5)
    assert_same_game(rules, Voting("dvb"), brain, seed)
    keys = game_keys(seed, 3)
    forward, backward = (scores(rules, Voting("dvb"), brain, k) for k in (keys, keys[::-1].copy()))
    assert list(forward) == list(backward)[::-1]


def test_the_shipped_team_plays_as_in_the_oracle():
    paper = open_agent("paper")
    assert_same_game(paper.rules, paper.voting, paper.network, None)


def turned_totals(brain, voting, cities, legions, warbands):
    """For each transform of the board, every legion's vote totals, turned back."""
    results = []
    for view in range(12):
        cells = [
            [oracle.transform(cell, view) for cell in kind] for kind in (cities, legions, warbands)
        ]
        rules, province, game = position(8, *cells)
        team, totals = make_team(rules, voting, brain), []
        for legion in range(len(legions)):
            DECIDE(province, game, team, 0, 0, legion)
            totals.append([team.totals[oracle.transform_action(a, view)] for a in range(7)])
        results.append(totals)
    return results


@pytest.mark.parametrize("vote", ["dvb", "cvb"])
@settings(max_examples=25)
@given(seed=st.integers(0, 10**6), turn=st.integers(1, 200), spread=st.sampled_from([0, 0.5, 5]))
def test_voting_is_perfectly_symmetric(vote, seed, turn, spread):
    brain = random_brain(seed, spread=spread)
    match = Match(Rules(), Voting(vote), brain, seed)
    match.play_to(turn)
    last = match.turns[-1]
    plain, *others = turned_totals(brain, Voting(vote), match.cities, last.legions, last.barbarians)
    assert others == [plain] * 11


@pytest.mark.parametrize(("vote", "symmetric"), [("cvb", True), ("dvb", True), ("none", False)])
@pytest.mark.parametrize("name", ["paper", "best"])
def test_a_trained_team_is_symmetric_only_while_it_votes(name, vote, symmetric):
    brain = open_agent(name).network
    replay = Match(Rules(), Voting(), brain, 7).replay()
    results = [
        turned_totals(brain, Voting(vote), replay.cities, turn.legions, turn.barbarians)
        for turn in replay.turns[::40]
    ]
    assert all(others == [plain] * 11 for plain, *others in results) == symmetric


@pytest.mark.parametrize(("vote", "symmetric"), [("cvb", True), ("dvb", True), ("none", False)])
def test_a_graph_votes_like_the_same_layered_network_and_as_symmetrically(vote, symmetric):
    layered = random_brain(4)
    graph, match = Graph(39, 10, 7, layered.links), Match(Rules(), Voting(), layered, 7)
    match.play_to(30)
    board = match.cities, match.turns[-1].legions, match.turns[-1].barbarians
    plain, *others = turned_totals(graph, Voting(vote), *board)
    assert (others == [plain] * 11) == symmetric
    if vote == "cvb":
        exact = turned_totals(layered, Voting(vote), *board)[0]
        assert np.array(plain) / 2**16 == pytest.approx(np.array(exact) / 2**16, abs=0.05)
