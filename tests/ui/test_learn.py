"""The lessons, each done as its page asks."""

import re

import pytest

from game.ui.screens.learn import claims
from game.ui.screens.learn.sandbox import RADIUS
from game.ui.views.legion.terrain import HexLayout
from game.worlds.hexes.grid import DIRECTIONS


def lesson_of(user, name):
    user.click("Learn")
    user.click(name)
    return user.learn.lesson


def toggle(user, cell):
    sandbox = user.learn.lesson.sandbox
    user.until(lambda: sandbox.puzzle)
    user.click_at(HexLayout(user.control("Sandbox").area, RADIUS).centre(cell))
    user.until(lambda: not user.app.shell.busy)


def texts(user):
    return [text for _, text in user.app.ui.canvas.written]


def test_a_first_start_points_to_the_lessons_until_they_are_opened(user):
    assert any(text.startswith("New here?") for text in texts(user))
    lesson_of(user, "1. Senses")
    user.press("escape")
    assert not any(text.startswith("New here?") for text in texts(user))


@pytest.mark.parametrize("side", [1, 3])
def test_an_adjacent_warband_reads_one_and_is_struck(user, side):
    lesson = lesson_of(user, "1. Senses")
    for cell in (*lesson.sandbox.warbands, DIRECTIONS[side]):
        toggle(user, cell)
    assert (texts(user).count("1.00"), texts(user).count("0.00")) == (1, 5)
    assert lesson.sandbox.puzzle.decision().action == side


def test_every_generation_plays_the_same_province(user):
    lesson, games = lesson_of(user, "2. Evolution"), []
    for across in (0.1, 0.9):
        user.click("Generation", across)
        user.until(lambda: lesson.games.are_ready)
        games.append(lesson.games.panels[0].game.replay())
    assert games[0].cities == games[1].cities
    assert games[0].score > games[1].score


def test_the_views_votes_add_up_and_the_claim_is_played(user):
    lesson = lesson_of(user, "3. Voting")
    toggle(user, (1, 0))
    user.frames(20, 0.1)
    assert texts(user).count("really east") == lesson.sandbox.puzzle.decision().totals[0] > 0
    user.press("right")
    user.until(lambda: lesson.games.are_ready)
    user.press("v")
    assert lesson.games.panels[0].game.voting.vote == "none"
    user.press("right", "t")
    user.until(lambda: lesson.findings)
    voting, plain = map(float, re.findall(r"([\d.]+)%", lesson.findings[2]))
    assert (voting, plain) == pytest.approx((3.4, 5.5), abs=0.5)
    assert user.app.shell.memory.now.lessons_done == {"Voting"}


def test_a_robot_is_replaced_and_networks_grow(user):
    lesson = lesson_of(user, "4. Births")
    user.until(lambda: lesson.members)
    user.click("Robot 5")
    user.frames(1, 0)
    assert any(text.startswith("No. 5 earned") for text in texts(user))
    user.press("right", "f")
    user.until(lambda: any(member.network.units for member in lesson.members), 0.1)


def test_both_robots_meet_the_swapped_rewards(user):
    lesson = lesson_of(user, "5. Adapting")
    user.until(lambda: lesson.games.playback.time > 5, 0.1)
    user.click("Swap the rewards")
    user.frames(3, 0.1)
    assert [panel.game.rules.rewards for panel in lesson.games.panels] == [(-2, 1, 2)] * 2


def test_tuckers_claim_is_tested_on_new_runs(user):
    lesson = lesson_of(user, "5. Adapting")
    user.press("right", "right", "t")
    user.until(lambda: lesson.findings)
    adaptive, fixed = map(float, re.findall(r"0\.\d+", lesson.findings[2]))
    assert (adaptive, fixed) == pytest.approx((0.81, 0.68), abs=0.12)


def test_a_claim_holds_only_beyond_chance():
    low, high = [0.1, 0.2, 0.3], [0.7, 0.8, 0.9]
    assert "holds" in claims.learning_rates_verdict(high, low)
    assert "fails" in claims.learning_rates_verdict(low, high)
    assert "Chance alone" in claims.learning_rates_verdict([0.1, 0.2, 0.4], low)
