"""The screens say what is so, and stay open whatever fails behind them."""

import multiprocessing

import pytest

from game.play.challenge import make_challenge
from game.play.ladder import records
from game.play.saves import Order, list_saves
from game.storage.agents import open_agent, runs_folder, save_agent
from game.storage.files import data_folder
from game.ui.game_panel import describe
from game.ui.views.foraging import view


def settle(user):
    user.until(lambda: not user.app.shell.busy)


def watch(user, name, **rules):
    user.app.shell.go("watch", [(name, open_agent(name).changed(rules))], 1)
    user.until(lambda: user.watch.panels[0].game)


def test_home_shows_a_team_that_evolved(user):
    assert user.home._panel.agent.method == "es"


def test_a_champion_is_described_in_its_methods_words():
    assert "trained for 100 generations" in describe(open_agent("paper-gen100"))
    assert "450 rounds" in describe(open_agent("best"))
    assert "tables that repeat" in describe(open_agent("fruit:rtneat"))


def test_side_by_side_neither_has_seen_the_tables(user):
    watch(user, "fruit:rtneat")
    user.choose("Rival", "fruit:rtneat-q")
    assert [panel.agent.rules.schedule for panel in user.watch.panels] == ["fresh"] * 2
    user.choose("Rival", "Nobody")
    assert user.watch.panels[0].agent.rules.schedule == "cycle"


def test_a_rung_is_beaten_only_at_the_length_that_was_played(user):
    user.app.shell.go("play", make_challenge("duel", "best", open_agent("best"), 1, {"turns": 2}))
    user.until(lambda: user.play.match)
    user.press("space", "space")
    (save,) = list_saves().values()
    save.result = save.result._replace(verdict="won")
    assert records([save], "duel", 30) == {}
    assert records([save], "duel", 2) == {"best": {"won": 1}}


def test_a_renamed_team_has_its_new_name_everywhere(user):
    save_agent(open_agent("paper").changed({"vote": "dvb"}), "old")
    user.app.shell.go("library")
    user.frames()
    user.until(lambda: user.control("Play against").click)
    user.click("Play against")
    user.click("Start")
    user.until(lambda: user.play.match)
    user.play.match.contest.give(user.play.match.player.selected, Order("hold"))
    user.press("space")
    user.app.shell.go("library")
    user.frames()
    user.press("k")
    user.fill(Name="Ninth")
    assert [save.challenge.title for save in list_saves().values()] == ["Ninth"]
    user.app.shell.go("play")
    user.frames()
    user.click("Start")
    user.until(lambda: user.play.match)
    assert user.play.match.contest.challenge.title == "Ninth"


def test_a_newborns_charts_begin_at_its_birth(user):
    watch(user, "robots:rtneat-qwalr")
    simulation = user.watch.panels[0].game
    simulation.live_to(450)
    simulation.adopt(0, simulation.brains[0])
    simulation.live_to(900)
    means, share = view._means(simulation, 0, view.REWARD, 900)
    assert min(means) * share * simulation.length == pytest.approx(450)


def test_two_quick_gifs_are_two_files(user):
    watch(user, "idle", turns=2)
    user.press("g", "g")
    settle(user)
    assert {path.name for path in data_folder().glob("pictures/*")} == {"idle-1.gif", "idle-2.gif"}


def test_the_window_outlives_a_killed_gif_process_and_any_background_error(user):
    watch(user, "idle")
    user.press("g")
    user.until(multiprocessing.active_children)
    multiprocessing.active_children()[0].kill()
    user.until(lambda: "The GIF was not drawn" in user.message)
    user.app.shell.later(lambda: 1 / 0)
    user.until(lambda: "ZeroDivisionError" in user.message)


def test_a_jump_along_a_long_game_is_spread_over_frames(user, monkeypatch):
    watch(user, "idle")
    game = user.watch.panels[0].game
    with monkeypatch.context() as patch:
        patch.setattr("game.ui.game_panel._PLAYING_SECONDS", -1)
        user.press("end")
        assert len(game.turns) < 10
    user.until(lambda: len(game.turns) == 200)


def test_a_run_that_is_still_compiling_is_not_listed_as_damaged(user):
    (runs_folder() / "legion-best-1").mkdir(parents=True)
    user.app.shell.go("library")
    assert all(entry.shipped for entry in user.library.entries)
