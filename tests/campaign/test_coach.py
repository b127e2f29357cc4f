import itertools

import pytest

from game.play.battles import make_battle
from game.play.challenge import make_challenge, read_code
from game.play.coach.accounts import battle_accounts, legion_accounts
from game.play.coach.battle import BattleCoach
from game.play.coach.legion import LegionCoach
from game.play.coach.lessons import Step, costliest
from game.play.contest import Contest
from game.play.fairness import is_fair, made_fair
from game.play.fight import Fight
from game.play.missions import campaign
from game.play.redrill import attack_again, redrill_config
from game.play.saves import Save
from game.storage.agents import open_built_in
from game.worlds.hexes.grid import ACTIONS
from game.worlds.legion.position import Position
from game.worlds.legion.settings import Rules
from tests.campaign import players


def duel(seed=1, mode="duel", name="paper", **values):
    return make_challenge(mode, name, open_built_in(name), seed, values)


def lessons_of(coach, save):
    return [coach.question(turn)() for turn in range(len(save.played))]


@pytest.mark.parametrize("key", range(4))
@pytest.mark.parametrize(("legions", "turns"), [(1, 4), (2, 2)])
def test_the_search_finds_what_trying_everything_finds(key, legions, turns):
    rules = Rules(radius=2, cities=2, legions=legions, turns=turns, city_pillage=7, arrivals=2)
    position = Position(rules, key)

    def play(actions):
        position.restart(key)
        total = 0
        for move, action in enumerate(actions):
            if move % legions == 0:
                position.arrive(move // legions)
            total += position.play_move(move % legions, action)
        return total

    least = min(map(play, itertools.product(range(ACTIONS), repeat=legions * turns)))
    position.restart(key)
    position.arrive(0)
    line = position.best_line(0)
    assert line.pillage == least == play(itertools.chain(*line.actions))


def test_in_a_mission_the_lessons_add_up_to_all_that_was_missed():
    mission = next(each for each in campaign() if each.key == "sortie")
    contest = players.hold_by(mission.game(), [[6]] * 8)
    position = Position(contest.rules, contest.key)
    position.arrive(0)
    missed = contest.save.result.pillage - position.best_line(0).pillage
    lessons = lessons_of(LegionCoach(contest), contest.save)
    assert sum(lesson.cost for lesson in lessons if lesson) == missed > 0


def test_the_coach_sends_a_legion_into_the_city_that_was_about_to_fall():
    drawn = {"radius": 4, "cities": [[0, 0]], "legions": [[-1, 0]], "gates": [[1, 0]]}
    contest = players.hold_by(duel(map=drawn, turns=6), [[3]] * 3 + [[6]] * 3)
    coach = LegionCoach(contest)
    lesson = costliest(lessons_of(coach, contest.save))[0]
    assert lesson.cost > 100
    assert lesson.made[0].end != lesson.better[0].end
    assert "one city fewer" in coach.question(0)().why
    assert coach.question(0)().better == [Step(0, (-1, 0), (0, 0))]
    again = Contest(coach.retry(lesson))
    assert (again.turn, again.save.assisted) == (lesson.turn, True)
    assert again.preview.legions == {step.start: step.end for step in lesson.better}
    assert contest.save.result


def test_the_battle_coach_judges_only_the_persons_turns_and_its_move_can_be_made():
    battle = make_battle("grab", open_built_in("battle:grab"), 3, {"turns": 8, "side": "blue"})
    fight = players.fight_by(battle, lambda _: [])
    coach = BattleCoach(fight)
    lessons = lessons_of(coach, fight.save)
    assert not any(lessons[::2])
    for lesson in costliest(lessons):
        again = Fight(coach.retry(lesson))
        assert all(again.own_cells[step.legion] == step.end for step in lesson.better)
    assert len(costliest(lessons)) == 3


def test_the_accounts_add_up_to_the_results():
    contest = players.hold_by(duel(turns=20), [[6] * 5] * 20)
    sacks, fields, kills = legion_accounts(
        contest.save.played, contest.rival.turns, contest.cities, raid=False
    )
    totals = [sum(pair) for pair in zip(sacks.figures, fields.figures, strict=True)]
    assert totals == list(contest.save.result[1:3])
    assert (kills.figures[0], fields.figures[0] + sacks.figures[0] / 100) == (0, 20 * 21 / 2)

    battle = make_battle("grab", open_built_in("battle:grab"), 3, {})
    fight = players.fight_by(battle, players.as_army("battle:best"))
    cities, kills, routs = battle_accounts(fight.boards, 0)
    assert cities.figures[0] + kills.figures[0] == fight.save.result.points
    assert routs.figures[0] > routs.figures[1]


def guard_with(warbands):
    drawn = {"radius": 4, "cities": [[0, 0]], "legions": [[0, 0]], "gates": warbands}
    contest = Contest(Save.of(duel(map=drawn, arrivals=len(warbands))))
    contest.guard((0, 0))
    return contest


def test_a_guard_slays_a_lone_warband_and_returns():
    contest = guard_with([[1, 0], [4, 0]])
    contest.end_turn()
    assert contest.now.legions == [(1, 0)]
    assert (1, 0) not in contest.save.played[0].barbarians
    contest.end_turn()
    assert contest.now.legions == [(0, 0)]
    assert contest.orders[0, 0].kind == "guard"


def test_a_guard_stays_in_while_a_second_warband_could_enter():
    assert guard_with([[1, 0], [-1, 0]]).preview.legions == {(0, 0): (0, 0)}


@pytest.mark.parametrize("seed", range(5))
def test_a_guarded_city_never_falls(seed):
    drawn = {"radius": 3, "cities": [[0, 0]], "legions": [[0, 0]]}
    contest = Contest(Save.of(duel(seed, map=drawn, turns=15)))
    contest.guard((0, 0))
    while not contest.save.result:
        contest.end_turn()
    assert all((0, 0) not in turn.barbarians for turn in contest.save.played)


def test_the_arrivals_that_a_mission_shows_are_the_real_ones():
    contest = Contest(Save.of(next(each for each in campaign() if each.key == "edge").game()))
    while len(shown := contest.coming) == 2:
        contest.end_turn()
        assert contest.now.arrivals == shown[0]
        units = {*contest.preview.legions.values(), *contest.preview.warbands.values()}
        assert (contest.coming[0] == shown[1]) == units.isdisjoint(shown[1])
    assert contest.turn == contest.length - 2


def test_a_city_beside_the_gate_and_far_from_the_legions_is_unfair():
    def rules(legion):
        drawn = {"radius": 5, "cities": [[3, 0]], "legions": [legion], "gates": [[5, 0]]}
        return duel(map=drawn).rules

    assert is_fair(rules([1, 0]), 0)
    assert not is_fair(rules([0, 0]), 0)


def test_drawn_games_are_fair_and_given_seeds_and_codes_stay():
    unfair = next(seed for seed in range(100) if not is_fair(Rules(turns=30), seed))
    assert made_fair(duel(unfair)).seed == made_fair(read_code(duel(unfair).code)).seed == unfair
    assert all(is_fair(Rules(turns=30), made_fair(duel(None)).seed) for _ in range(20))


def test_an_attack_that_is_played_again_on_the_same_defenders_goes_as_before():
    game = duel(4, "raid", "paper-gen100", radius=4, turns=12, arrivals=2)
    probe = Contest(Save.of(game))
    for turn in range(12):
        probe.set_gate(probe.gates[turn])
        probe.command(probe.now.arrivals[-1], probe.cities[turn % 3])
        probe.end_turn()
    assert attack_again(probe, game.opponent.network).turns == probe.save.played
    assert attack_again(probe, open_built_in("paper").network).turns != probe.save.played
    drill = redrill_config(probe).rules
    assert set(drill.gates) == {cell for turn in probe.save.played for cell in turn.arrivals}
    assert drill.fear < game.rules.fear
