from pathlib import Path

import pygame
import pytest
from PIL import Image

from game.play.challenge import make_challenge
from game.play.contest import Contest
from game.play.missions import campaign
from game.play.saves import Save
from game.storage.agents import open_agent
from game.storage.files import data_folder
from game.storage.records import open_file


@pytest.fixture
def watch(user):
    user.click("Watch")
    user.fill(Seed=7)
    user.until(lambda: user.watch.panels[0].inspectable)
    return user.watch


def test_the_window_plays_the_game_that_evaluate_scores(user, watch, command):
    user.press("end", "r")
    user.until(lambda: "Saved" in user.message)
    saved = open_file(next((data_folder() / "replays").iterdir()))
    assert saved.score == command("evaluate", "best", "--seed", 7, "--games", 1)["mean"]
    assert watch.playback.ended


def test_v_acts_on_the_next_move(user, watch):
    user.frames(15, 0.1)
    game, turn = watch.panels[0].game, watch.playback.next_step
    played = game.turns[:turn]
    user.press("v")
    user.frames(10, 0.1)
    assert game.turns[:turn] == played
    assert [voting.vote for voting in game.votings[turn - 1 : turn + 1]] == ["cvb", "none"]
    user.press("k")
    assert game.voting.vote == "dvb"


def test_time_can_be_paused_stepped_and_scrubbed(user, watch):
    user.press("space", "right", "right", "right", "left")
    user.frames(10, 0.1)
    assert watch.playback.time == 2
    user.click("Timeline")
    assert watch.playback.time == 100
    user.press("up", "space")
    user.frames(10, 0.1)
    assert watch.playback.time == pytest.approx(106)


def test_a_click_on_a_legion_opens_its_votes(user, watch):
    panel = watch.panels[0]
    user.click_at(panel.view.places(user.control("Game 1").area, panel.game, 0)[3])
    assert watch.selected == (0, 3)
    assert user.control("Votes")


def test_two_teams_play_one_game(user, watch):
    user.choose("Rival", "scripted")
    user.until(lambda: all(panel.game for panel in watch.panels))
    first, second = (panel.game.replay() for panel in watch.panels)
    assert first.cities == second.cities
    assert first.turns != second.turns
    user.choose("Rival", "Itself, voting the other way")
    assert [panel.agent.voting.vote for panel in watch.panels] == ["cvb", "none"]


def test_g_saves_a_gif(user):
    user.app.shell.go("watch", [("short", open_agent("paper").changed({"turns": 3}))])
    user.until(lambda: user.watch.panels[0].game)
    user.press("g")
    user.until(lambda: "Saved" in user.message)
    with Image.open(data_folder() / "pictures/short-1.gif") as gif:
        assert gif.n_frames > 3


def test_a_dropped_file_opens_or_is_refused(user, command):
    command("evaluate", "idle", "--turns", 5, "--replay", "game.json")
    Path("notes.txt").write_text("milk")
    user.send(pygame.DROPFILE, file="notes.txt")
    assert (user.app.shell.screen, "notes.txt" in user.message) == ("home", True)
    user.send(pygame.DROPFILE, file="game.json")
    assert (user.app.shell.screen, user.watch.playback.length) == ("watch", 5)


@pytest.mark.parametrize("size", [(1024, 640), (1920, 1080)])
def test_every_control_has_a_tip_and_a_key_and_fits_the_window(user, size):
    user.app.window.size = size
    raid = make_challenge("raid", "paper", open_agent("paper"), 1, {"turns": 2})
    raided = Contest(Save.of(raid))
    while not raided.save.result:
        raided.set_gate(raided.gates[0])
        raided.end_turn()
    details = {"keep": [open_agent("paper")], "drill": [campaign()[1]], "redrill": [raided]}
    for screen in user.app.screens:
        user.app.shell.go(screen, *details.get(screen, []))
        user.until(lambda: not user.app.shell.busy)
        controls = user.app.ui.declared
        for control in controls:
            assert not control.activate or control.tip, control.name
        keys = [key for control in controls for key in control.keys]
        assert len(keys) == len(set(keys)), screen
        assert all(control.area.w > 20 for control in controls if control.keys and control.click)
        user.press("?")
        assert user.app.shell.keys_shown
        user.press("escape")
        assert (user.app.shell.keys_shown, user.app.shell.screen) == (False, screen)


def test_look_ahead_is_switched_on_in_the_middle_of_a_game_and_shows_its_costs(user):
    user.app.shell.go("watch", [("paper", open_agent("paper"))], 1)
    panel = user.watch.panels[0]
    user.until(lambda: panel.inspectable and user.watch.playback.time > 3, 0.1)
    user.press("space", "a", "l")
    user.until(lambda: panel.agent.voting.lookahead)
    user.press("right", "right")
    user.frames(10, 0.1)
    assert (panel.game.votings[0].lookahead, panel.game.votings[-1].lookahead) == (0, 12)
    costs = panel.game.decision(int(user.watch.playback.time), 0).costs
    shown = {text for _, text in user.app.ui.canvas.written}
    assert {f"{cost:.1f}" for cost in costs if cost >= 0} <= shown
