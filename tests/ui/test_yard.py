"""The Train screen as a newcomer meets it: cards, the population, the drill yard, and keeping."""

import platformdirs
import pygame
import pytest

from game import api
from game.play.saves import list_saves
from game.storage.agents import list_agents, list_runs
from game.storage.maps import maps_folder, read_map
from game.training.folder import read_progress
from game.ui.views.legion.terrain import HexLayout
from game.worlds.legion.settings import Rules


def start(user, card):
    user.click("Train")
    user.click(card)
    user.click("Start")
    user.until(lambda: user.train.training.current)
    return user.train.training


def stop(user):
    user.click("Stop")
    user.until(lambda: not user.train.training.runner)


def test_the_first_card_shows_its_bad_start_and_then_evolves(user):
    training, gallery = start(user, "Evolve legions"), user.train.stage.gallery
    user.until(lambda: gallery.tiles)
    assert (len(gallery.tiles), gallery.step, training.current.progress.step) == (12, 0, 0)
    assert len({tuple(tile.game.cities) for tile in gallery.tiles}) == 1
    user.until(lambda: gallery.step > 0, 0.1)
    user.press("escape")
    assert any(text.startswith("Training: generation") for _, text in user.app.ui.canvas.written)


def test_a_member_is_enlarged_culled_and_bred_from(user):
    training, stage = start(user, "Evolve legions"), user.train.stage
    user.click("Pace", 0.1)
    for button in ("Cull", "Breed"):
        user.until(lambda: user.app.ui.find("Member 3"))
        user.click("Member 3")
        user.until(lambda: stage.preview.panel and stage.preview.panel.name == "Team 3")
        assert stage.preview.panel.game.cities == stage.gallery.tiles[2].game.cities
        user.click(button)
    stop(user)
    changes = training.current.progress.changes
    assert [change.values for change in changes] == [{"cull": 2}, {"breed": 2}]


@pytest.mark.parametrize("world", ["Legion II", "CartPole-v1"])
def test_under_rtneat_a_child_is_seen_to_take_a_members_place(user, world):
    user.open_settings()
    user.choose("World", world)
    user.choose("Method", "rtNEAT")
    user.click("Start")
    gallery = user.train.stage.gallery
    user.until(lambda: any(tile.dead for tile in gallery.tiles), 0.02)
    tile = next(tile for tile in gallery.tiles if tile.dead)
    assert tile.member.serial > tile.dead.member.serial
    assert "is a child of No." in tile.member.lineage().story


def test_the_wait_for_the_first_robot_birth_is_skipped(user):
    training = start(user, "Tucker's experiment")
    trainer, population = training.runner.run.trainer, user.train.stage.population
    user.until(lambda: population.runner and trainer.ticks_to_first_birth() < 200, 1 / 60)
    user.press("space")
    assert population.pace()[1] < 12
    assert trainer.evolution.births == 20


def test_the_scrubber_and_a_milestone_play_earlier_champions(user):
    training, preview = start(user, "Evolve legions"), user.train.stage.preview
    user.click("Pace", 0.9)
    user.until(lambda: training.current.progress.step > 60 and training.scrubber.milestones)
    stop(user)
    user.click("Earlier champions", 0.01)
    user.until(lambda: preview.panel.name == "Champion of generation 0")
    user.until(lambda: not user.app.shell.busy)
    name, step = next(iter(training.scrubber.milestones.items()))
    user.click(name)
    user.until(lambda: preview.panel.agent.step == step)
    assert (
        preview.panel.agent.network
        == training.scrubber.champions.at(step, preview.panel.agent.rules)[1]
    )


def test_another_card_saves_and_stops_the_run_before(user):
    training = start(user, "Drill legions")
    user.click("New run")
    user.click("Robots that adapt")
    user.click("Start")
    user.until(lambda: training.current and training.current.progress.config.world == "robots")
    assert [read_progress(run).config.world for run in list_runs()] == ["robots", "legion"]


def test_a_drill_is_painted_kept_shared_played_and_repeated(user, command, monkeypatch, tmp_path):
    monkeypatch.setattr(platformdirs, "user_downloads_path", lambda: tmp_path / "out")
    training = start(user, "Drill legions")
    user.click("Hunter")
    user.click("Marching", 0.2)
    user.click("Yard", 0.9)
    user.until(lambda: user.app.ui.find("Province") and user.train.stage.preview.panel.agent.method)
    board = HexLayout(user.control("Province").area, 8)
    user.drag(board.centre((0, 0)), board.centre((1, 0)))
    user.click("Gate")
    user.click_at(board.centre((-8, 0)))
    user.click("Warbands a turn: more")
    user.click("Save the map")
    drawn = read_map(maps_folder() / "My province.json")
    assert (drawn.mountains, drawn.gates) == (((0, 0), (1, 0)), ((-8, 0),))
    user.until(lambda: user.train.stage.preview.panel.game.rules.arrivals == 2)
    step = training.current.progress.step
    user.until(lambda: training.current.progress.step > step + 2)
    stop(user)

    user.click("Name and keep")
    user.fill(Name="Wolves")
    user.click("azure")
    user.until(lambda: user.keep.trial)
    pillage = Rules(turns=30).pillage(api.evaluate("best", turns=30).mean)
    assert ("Immortals", f"{pillage:.0f}") in user.keep.trial.ladder
    user.click("Share")
    user.until(lambda: "Wolves.json" in user.message)
    team = api.load(tmp_path / "out/Wolves.json")
    assert (team.banner.colour, team.rules.map) == ("azure", drawn)
    assert team in list_agents().values()
    user.click("Duel it")
    user.until(lambda: user.play.match)
    user.press("space")
    assert [save.challenge.title for save in list_saves().values()] == ["Wolves"]

    command("train", "--repeat", list_runs()[0], "--out", "again")
    assert api.load("again").network == team.network


def test_watch_and_play_take_a_map_and_one_can_be_dropped(user, tmp_path):
    (tmp_path / "Islet.json").write_text('{"radius": 3, "mountains": [[0, 0]]}')
    user.send(pygame.DROPFILE, file=str(tmp_path / "Islet.json"))
    assert user.library.entries[0][:2] == ("map", "Islet")
    user.press("escape", "w")
    user.choose("Map", "Islet")
    user.choose("Team", "Recruits")
    assert user.watch.panels[0].agent.rules.mountains == ((0, 0),)
    user.press("escape", "p")
    user.click("Raid")
    user.choose("Map", "Two passes")
    user.click("Start")
    user.until(lambda: user.play.match)
    assert user.play.match.contest.gates == [(-4, -4), (-8, 0), (-8, 4)]


def test_settings_that_do_not_fit_close_the_yard_and_not_the_window(user):
    user.open_settings()
    user.fill(radius=1, cities=20)
    user.click("Drill yard")
    assert any("do not fit together" in text for _, text in user.app.ui.canvas.written)


def test_the_librarys_map_is_the_one_that_is_played(user):
    user.click("Play")
    user.choose("Map", "Two passes")
    user.press("escape", "l", "k", "k", "k")
    user.until(lambda: user.control("Play against").click)
    user.click("Play against")
    user.click("Start")
    user.until(lambda: user.play.match)
    assert user.play.match.contest.rules.map == user.library.entries[0].open()
