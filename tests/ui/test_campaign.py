import threading

import pytest

from game.play import honours
from game.play.challenge import guided_challenge, make_challenge
from game.play.coach.legion import LegionCoach
from game.play.library import keep_team
from game.play.missions import campaign
from game.play.saves import list_saves
from game.storage.agents import list_kept, open_built_in
from game.worlds.hexes.grid import after, distance
from tests.campaign.test_missions import BY_KEY, SOLUTIONS
from tests.ui.test_play import begin, click_cell, table_of
from tests.user import User


def settle(user):
    coaching = user.play.match.ending.coaching
    user.until(lambda: not coaching or not coaching.turns_left or coaching.failure)
    user.until(lambda: user.play.match.settled and not user.app.shell.busy, 0.1)


def words(user):
    return " ".join(text for _, text in user.app.ui.canvas.written)


def test_the_first_mission_by_mouse_earns_its_stars_and_opens_the_road(user):
    user.click("Play")
    user.click("Campaign")
    user.click("The bounty")
    assert not user.control("Begin").click
    user.click("The first watch")
    user.click("Begin")
    match = table_of(user)
    for actions in SOLUTIONS["first-watch"]:
        for cell, action in zip(match.contest.own_units, actions, strict=True):
            if match.player.selected != cell:
                click_cell(user, cell)
            click_cell(user, after(cell, action), button=3)
        user.click("End turn")
    settle(user)
    assert "no turn with a clearly better move" in words(user)
    user.click("To the map")
    assert (user.campaign.stars, user.campaign.chosen.key) == (3, "bounty")
    assert [user.campaign.is_open(mission) for mission in campaign()[3:5]] == [True, False]

    other = User()
    other.app.shell.go("campaign")
    assert other.campaign.stars == 3
    other.app.close()


def test_the_coach_shows_a_turn_and_retries_it_as_a_game_of_its_own(user):
    user.app.shell.go("play", BY_KEY["two-towns"].game())
    first = table_of(user)
    while not first.contest.threatened:
        user.press("space")
    settle(user)
    assert "It falls!" in words(user)
    user.press("u")
    assert not first.save.assisted
    user.press(*["space"] * 10)
    settle(user)
    assert honours.best_feat(BY_KEY["two-towns"]).stars == 0
    user.click("Lesson 1")
    lesson = first.ending.lesson
    assert f"turn {lesson.turn + 1} of 10" in words(user)
    user.click("Retry from here")
    again = table_of(user)
    assert lesson.coming == again.contest.coming != []
    user.press("space")
    assert again.contest.now.legions == [step.end for step in lesson.better]
    assert [bool(save.result) for save in list_saves().values()].count(True) == len(
        list_saves()
    ) - 1


def test_frames_and_turns_go_on_while_the_coach_thinks(user, monkeypatch):
    may_answer, judge = threading.Event(), LegionCoach._judge

    def slowly(*details):
        may_answer.wait()
        return judge(*details)

    monkeypatch.setattr(LegionCoach, "_judge", slowly)
    match = begin(user, "duel", turns=5)
    user.press("space", "space", "u", "u", "r", *["space"] * 5)
    user.until(lambda: match.settled, 0.1)
    assert "going over your last turns" in words(user)
    may_answer.set()
    settle(user)
    coach = match.ending.coaching.coach
    fresh = [lesson for turn in range(5) if (lesson := coach.question(turn)())]
    assert match.ending.coaching.lessons == sorted(fresh, key=lambda each: -each.cost)[:3] != []


@pytest.mark.parametrize("key", ["sortie", "two-beat-one"])
def test_a_replay_can_be_looked_into(user, key):
    user.app.shell.go("play", BY_KEY[key].game())
    match = table_of(user)
    user.press(*(["space"] * 8 if key == "sortie" else ["f", "y"]))
    user.until(lambda: match.save.result)
    settle(user)
    user.click("Replay")
    user.until(lambda: user.watch.panels[0].inspectable)
    user.press("l")
    assert "1 stays This is a replay" in words(user)


def test_every_mission_opens(user):
    for mission in campaign():
        honours.record(mission, mission.stars[-1])
    for mission in campaign():
        user.app.shell.go("campaign")
        user.frames()
        user.click(mission.title)
        user.click("Begin")
        user.until(lambda: not user.app.shell.busy)
        assert mission.goals[0] in words(user)
        assert user.app.shell.screen == ("drill" if mission.kind == "drill" else "play")


def test_a_drill_is_failed_with_the_plain_dials_and_passed_with_others(user):
    honours.record(campaign()[0], 0)
    user.app.shell.go("campaign")
    user.frames()
    user.press("space", "space")
    user.until(lambda: user.drill.attempts, 0.5)
    assert honours.best_feat(BY_KEY["bounty"]).stars == 0
    user.click("Kills", 0.65)
    user.click("Train")
    user.until(lambda: len(user.drill.attempts) == 2, 0.5)
    user.click("To the map")
    assert user.campaign.stars > 3


def test_the_province_of_the_day_opens_after_the_last_mission_and_keeps_a_best(user):
    user.app.shell.go("campaign")
    assert not user.campaign.is_open(user.campaign.daily)
    for mission in campaign():
        honours.record(mission, mission.stars[-1])
    user.app.shell.go("campaign")
    user.frames()
    user.press("space")
    match = table_of(user)
    user.press(*["space"] * 12)
    settle(user)
    user.click("To the map")
    assert f"Your best: {match.save.result.pillage} lost." in words(user)


@pytest.mark.parametrize("mode", ["raid", "coop"])
def test_raid_and_coop_begin_with_a_guide(user, mode):
    user.app.shell.go("play", guided_challenge(mode))
    table_of(user)
    assert "HOW TO PLAY" in words(user)
    assert ("slain" in words(user)) == (mode == "coop")


def test_the_defenders_drill_against_a_won_raid_and_meet_it_again(user, monkeypatch):
    monkeypatch.setattr("game.play.redrill.SECONDS", 2)
    name = "paper-gen100"
    user.app.shell.go("play", make_challenge("raid", name, open_built_in(name), 4, {}))
    contest = table_of(user).contest
    while not contest.save.result:
        city = contest.cities[contest.turn % 3]
        contest.set_gate(min(contest.gates, key=lambda gate: distance(gate, city)))
        contest.command(contest.now.arrival, city)
        user.press("space")
    settle(user)
    user.click("Let them drill")
    user.until(lambda: user.redrill.is_done, 0.05)
    assert user.redrill.best.pillage < contest.save.result.pillage
    user.click("Attack again")
    again = table_of(user).contest
    assert (again.cities, again.challenge.title) == (contest.cities, "Regulars, drilled")
    assert [team.network for team in list_kept().values()] == [user.redrill.best.network]


@pytest.mark.parametrize(
    ("mode", "name", "above", "below"),
    [
        ("Duel", "paper-none", "Praetorians", "Auxiliaries"),
        ("Battle", "battle:grab", "Iron Cohort", "Farmhands"),
    ],
)
def test_ones_own_team_takes_its_place_on_the_ladder(user, mode, name, above, below):
    keep_team(open_built_in(name), "Mine")
    user.click("Play")
    user.click(mode)
    user.until(lambda: user.app.ui.find("Own team Mine"))
    names = [control.name for control in user.app.ui.declared]
    assert names.index(above) < names.index("Own team Mine") < names.index(below)
    user.click("Own team Mine")
    user.click("Start")
    assert table_of(user).save.name == "Mine"


def test_stars_that_could_not_be_written_are_written_on_leaving(user):
    user.app.shell.go("play", campaign()[0].game())
    table_of(user)
    honours.honours_folder().parent.mkdir(exist_ok=True)
    honours.honours_folder().write_text("in the way")
    user.press("r", *["space"] * 6)
    assert "cannot write" in user.play.match.refusal
    honours.honours_folder().unlink()
    user.press("escape")
    assert (user.campaign.stars, [bool(save.result) for save in list_saves().values()]) == (
        1,
        [True],
    )


def test_a_coach_that_fails_says_so(user, monkeypatch):
    monkeypatch.setattr(LegionCoach, "_judge", lambda *_: 1 / 0)
    begin(user, "duel", turns=1)
    user.press("space")
    settle(user)
    assert "ZeroDivisionError" in user.play.match.ending.coaching.failure
    assert "going over" not in words(user)
