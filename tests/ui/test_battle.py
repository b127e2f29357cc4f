import json
import threading

import pygame
import pytest

from game import api
from game.play.battles import ARMIES, BattleSave, make_battle
from game.play.challenge import read_code
from game.play.fight import Fight
from game.play.library import open_any, replays_folder
from game.play.saves import SaveFile, list_saves
from game.refusal import Refusal
from game.storage.agents import list_agents, open_agent
from game.training.evaluation import start_match
from game.ui.views.legion.terrain import HexLayout
from game.worlds.hexes.grid import distance
from game.worlds.hexes.maps import Map

LOWEST = next(iter(ARMIES))


def begin(user, name=LOWEST, seed=3, **values):
    user.app.shell.go("play", make_battle(name, open_agent(name), seed, values))
    return own_turn(user)


def own_turn(user):
    user.until(lambda: user.play.match)
    match = user.play.match
    user.until(lambda: match.settled and (match.fight.is_persons_turn or match.fight.is_over), 1)
    return match


def end_turn(user):
    user.press("space")
    if "again to pass" in user.play.match.refusal:
        user.press("space")


def click_cell(user, cell):
    radius = user.play.match.fight.rules.radius
    user.click_at(HexLayout(user.control("Board").area, radius).centre(cell))


def shown(user):
    return " ".join(text for _, text in user.app.ui.canvas.written)


def test_the_first_battle_teaches_a_rout_and_leads_to_the_ladder(user):
    user.click("Play")
    user.click("Learn to play")
    match = own_turn(user)
    assert "Step legion 2 next to the marked enemy" in shown(user)
    click_cell(user, (-2, 1))
    click_cell(user, (-1, 0))
    own_turn(user)
    assert "Routed!" in shown(user)
    assert match.fight.board.away[1] == (3, 0, 0)
    while not match.fight.is_over:
        end_turn(user)
        own_turn(user)
    user.click("Next opponent")
    user.until(lambda: user.play.match and user.play.match is not match)
    assert user.play.match.save.name == LOWEST


def test_moves_come_in_any_order_and_are_taken_back_freely(user):
    match = begin(user)
    start = match.fight.board
    for cell in [(-5, 1), (-4, 1), (-5, 0), (-5, 1), (-3, 0), (-2, 0)]:
        click_cell(user, cell)
    assert [legion for legion, _ in match.save.moves] == [3, 4, 0]
    click_cell(user, (-4, 0))
    assert "only 3 legions" in match.refusal
    click_cell(user, (-4, 1))  # the move behind it needed its cell
    assert [legion for legion, _ in match.save.moves] == [0]
    user.press("u")
    assert (match.fight.board, match.save.assisted) == (start, False)


def test_a_march_goes_on_by_itself_and_survives_leaving(user):
    match = begin(user, "battle:idle")
    goal = (0, 0)
    click_cell(user, goal)
    end_turn(user)
    own_turn(user)
    assert distance(match.fight.board.legions[0][0], goal) == 2
    user.press("escape")
    user.until(lambda: user.app.ui.find("Continue"))
    user.click("Continue")
    resumed = own_turn(user)
    assert resumed.fight.boards == match.fight.boards
    for _ in range(3):
        end_turn(user)
        own_turn(user)
    assert (resumed.fight.board.owners[0], resumed.fight.marches) == (0, {})


def test_a_whole_game_by_keys_is_kept_with_its_replay_and_its_record(user):
    match = begin(user, turns=24, side="blue")
    while not match.fight.is_over:
        user.press_place("a", "s")
        end_turn(user)
        own_turn(user)
    user.until(lambda: not user.app.shell.busy)
    result = match.save.result
    assert (result.verdict, list_saves()[match.keeper.path].result) == ("lost", result)
    replay = open_any(next(replays_folder().iterdir()))
    assert replay.turns[-1][-1].points == (result.enemy_points, result.points)
    user.click("Replay")
    assert user.app.shell.screen == "watch"
    user.press("escape", "p", "escape")
    user.until(lambda: "1 lost" in shown(user))


def test_following_every_hint_wins_but_does_not_count(user):
    match = begin(user, turns=10)
    while not match.fight.is_over:
        while match.selected is not None:
            user.press("h", "h")
        end_turn(user)
        own_turn(user)
    assert (match.save.result.verdict, match.save.assisted) == ("won", True)


def test_a_danger_is_shown_before_and_after_the_move(user):
    drawn = Map(3, ((0, 3),), ((-1, 0), (-3, 0)), enemies=((1, 0), (2, -1)))
    match = begin(user, "battle:grab", map=drawn)
    assert [cell for cell, is_risky in match.marks.destinations.items() if is_risky] == [(0, 0)]
    click_cell(user, (0, 0))
    own_turn(user)
    assert "could rout legion 1" in shown(user)


def test_two_people_take_turns_and_the_enemy_can_be_skipped(user):
    match = begin(user, side="both")
    end_turn(user)
    own_turn(user)
    assert (match.fight.side, "Blue to move" in shown(user)) == (1, True)
    user.press("escape")
    match = begin(user)
    end_turn(user)
    user.until(lambda: match.fight.board.turn == 1)
    assert not match.settled
    user.press("space")
    assert (match.settled, match.fight.board.turn) == (True, 1)


@pytest.mark.parametrize("name", ["battle:evolved", "battle:imperator", "battle:sit"])
def test_a_code_gives_the_same_battle(name):
    battle = make_battle(name, open_agent(name), 77, {"side": "blue", "turns": 9})
    assert read_code(f" '{battle.code.upper()}' ") == battle
    with pytest.raises(Refusal, match="has a mistake"):
        read_code(battle.code.replace("77", "78", 1))


def test_the_enemy_plays_as_it_does_in_evaluate():
    army = api.load("battle:evolved")
    fight = Fight(BattleSave.of(make_battle("army", army, 5, {"side": "blue"})))
    while not fight.is_over:
        fight.end_turn(None if fight.is_persons_turn else fight.think())
    match = start_match(army.against("idle", api.load("battle:idle")), 5)
    assert fight.replay().turns == match.replay().turns


@pytest.mark.parametrize("moves", [[[0, 0], [0, 0]], [[1, 0]], [[7, 0]], [[0, 6]]])
def test_a_saved_game_with_a_move_against_the_rules_is_refused(moves):
    file = SaveFile()
    file.write(BattleSave.of(make_battle(LOWEST, open_agent(LOWEST), 1, {})))
    file.path.write_text(json.dumps(json.loads(file.path.read_text()) | {"played": [moves]}))
    with pytest.raises(Refusal, match="damaged"):
        Fight(file.read())


def test_watch_sets_two_armies_against_each_other(user):
    user.click("Watch")
    user.press("w")
    user.choose("Rival", "Militia")
    user.until(lambda: user.watch.panels[0].inspectable)
    assert len(user.watch.panels) == 1
    assert user.watch.panels[0].game.names[1] == "battle:militia"
    user.press(*"l" * 6)
    assert "Blue legion 1" in shown(user)


def test_an_army_is_drilled_on_a_painted_map_kept_and_fought(user):
    user.click("Train")
    user.click("Drill an army")
    user.click("Start")
    training = user.train.training
    user.until(lambda: training.current and user.train.stage.preview.panel)
    user.choose("Opponent", "Sitters")
    user.click("Brawler")
    user.press("t")
    board = HexLayout(user.control("Province").area, 5)
    for kind in (pygame.BUTTON_RIGHT, pygame.BUTTON_LEFT):
        user.click_at(board.centre((1, 0)), kind)
    user.until(
        lambda: (drawn := training.current.progress.config.rules.map) and (1, 0) in drawn.mountains
    )
    config = training.current.progress.config
    assert (-1, 0) in config.rules.map.mountains
    assert (config.rules.versus.name, config.reward.fitness_routs) == ("battle:sit", 1)
    user.click("Stop")
    user.until(lambda: not training.runner)
    user.click("Name and keep")
    user.until(lambda: user.keep.trial)
    user.click("Fight it")
    match = own_turn(user)
    assert match.save.name == "First Legion"
    assert match.fight.rules.map == config.rules.map
    assert any(agent.banner and agent.drill for agent in list_agents().values())


def test_a_stray_press_costs_no_turn_and_the_enemys_deeds_are_told(user):
    drawn = Map(3, ((0, 3), (1, 1)), ((0, 0), (-3, 0)), enemies=((1, 0), (1, -1)))
    match = begin(user, "battle:grab", map=drawn)
    user.press("space")
    assert (match.save.played, "again to pass" in shown(user)) == ([], True)
    user.press("space")
    own_turn(user)
    assert "The enemy routed legion 1." in shown(user)
    assert "back in round 4" in user.control("Red legion 1").tip
    for _ in range(2):
        assert not match.fight.own_cells[0]
        end_turn(user)
        own_turn(user)
    assert (match.fight.board.turn + 1, "Legion 1 is back." in shown(user)) == (4, True)


def test_leaving_while_the_enemy_thinks_leaves_the_saved_game_alone(user, monkeypatch):
    match, may_answer, think = begin(user), threading.Event(), Fight.think
    monkeypatch.setattr(Fight, "think", lambda fight: may_answer.wait() and think(fight))
    end_turn(user)
    user.press("escape")
    saved = match.keeper.path.read_bytes()
    may_answer.set()
    user.until(lambda: not user.app.shell.busy)
    assert (match.keeper.path.read_bytes(), len(list_saves())) == (saved, 1)


def test_finish_plays_the_rest_without_orders(user):
    match = begin(user)
    user.press("f", "y")
    user.until(lambda: "Defeat" in shown(user))
    assert match.save.played[::2] == [[]] * 24
