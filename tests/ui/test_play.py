import json

import pygame
import pytest
from msgspec.structs import replace

from game.play.challenge import make_challenge
from game.play.ladder import records
from game.play.library import replays_folder
from game.play.saves import games_folder, list_saves
from game.storage.agents import open_agent
from game.storage.records import open_file
from game.training.folder import read_state
from game.ui.preferences import Memory
from game.ui.sound import waveform
from game.ui.views.legion.terrain import HexLayout
from game.worlds.hexes.grid import distance, length, neighbours
from tests.makers import random_brain


def begin(user, mode, name="paper", seed=11, **values):
    user.app.shell.go("play", make_challenge(mode, name, open_agent(name), seed, values))
    return table_of(user)


def table_of(user):
    user.until(lambda: user.play.match)
    return user.play.match


def click_cell(user, cell, button=1):
    board = HexLayout(user.control("Board").area, user.play.match.contest.rules.radius)
    user.click_at(board.centre(cell), button)


def finish(user, play_turn):
    match = user.play.match
    while not match.contest.save.result:
        play_turn(match.contest)
        turn = match.contest.turn
        user.press("space")
        assert match.contest.turn == turn + 1, match.refusal
    user.until(lambda: match.settled and not user.app.shell.busy, 0.1)
    replay = open_file(next(replays_folder().iterdir()))
    result = match.contest.save.result
    assert replay.score == match.contest.rules.score(result.pillage)
    assert list_saves()[match.keeper.path].result == result
    return result


def garrison_and_hunt(user):
    def play_turn(contest):
        for _ in contest.idle_units:
            goals = {cell for here, order in contest.orders.items() for cell in (here, order.cell)}
            free = [c for c in contest.cities + contest.now.barbarians if c not in goals]
            click_cell(user, (free or [user.play.match.player.selected])[0], button=3)

    return play_turn


@pytest.mark.parametrize("name", ["paper", "paper-dvb", "scripted"])
def test_a_player_who_always_follows_the_hint_ties(user, name):
    match = begin(user, "duel", name, turns=30 if name == "paper" else 8)

    def follow(contest):
        for cell in contest.own_units:
            while match.player.selected != cell:
                user.press("n")
            user.press("h")
            click_cell(user, match.player.hint)

    assert finish(user, follow).verdict == "tied"
    assert match.contest.save.played == match.contest.rival.turns
    assert match.contest.save.assisted


def test_a_duel_by_mouse_climbs_the_ladder(user, monkeypatch):
    monkeypatch.setattr("game.play.challenge.random_seed", lambda: 11)
    user.click("Play")
    user.click("Duel")
    user.click("Start")
    table_of(user)
    assert finish(user, garrison_and_hunt(user)).verdict == "won"
    user.click("Next opponent")
    assert table_of(user).contest.challenge.title == "Auxiliaries"
    user.press("escape")
    user.until(lambda: not user.app.shell.busy)
    assert [text for _, text in user.app.ui.canvas.written].count("1 won") == 1
    assert list(records(list_saves().values(), "duel", 30)) == ["paper-gen10"]


def test_a_raid_is_played_to_its_end(user):
    match = begin(user, "raid")
    user.press("space")
    assert "border" in match.refusal
    click_cell(user, (0, 0) if (0, 0) not in match.contest.own_units else (1, 0))
    assert "on the border" in match.refusal

    def raid(contest):
        click_cell(user, gate := contest.gates[contest.turn])
        assert contest.now.arrival == gate
        click_cell(user, gate)
        click_cell(user, gate if contest.turn % 2 else contest.cities[0])

    finish(user, raid)
    contest = match.contest
    assert all(length(*turn.arrival) == 8 for turn in contest.save.played + contest.rival.turns)
    held = contest.save.played[1]
    assert held.arrival in held.barbarians or held.arrival in held.legions
    user.click("Replay")
    assert [panel.game.turns for panel in user.watch.panels] == [
        contest.save.played,
        contest.rival.turns,
    ]


def test_coop_with_every_legion_left_to_the_network_equals_the_network_alone(user):
    match = begin(user, "coop", command=2)
    click_cell(user, match.contest.now.legions[4])
    assert match.player.selected == match.contest.now.legions[1]
    user.press("n", "g", "g")
    assert finish(user, id).verdict == "tied"
    assert not match.contest.save.assisted


def test_the_keyboard_alone_plays_by_the_keys_places(user):
    match = begin(user, "duel")
    first, second = match.contest.now.legions[:2]
    side = next(s for s, cell in enumerate(neighbours(first)) if length(*cell) < 7)
    user.press_place(*"dewazx"[side] * 2, "s", "s")
    user.press("space", "space")
    assert match.contest.now.legions[:2] == [neighbours(neighbours(first)[side])[side], second]


def test_running_on_stops_when_something_needs_attention(user):
    match = begin(user, "duel")
    garrison_and_hunt(user)(match.contest)
    user.press("return")
    user.until(lambda: not match.running, 0.1)
    assert 1 < match.contest.turn < 30
    assert match.contest.attention()


def test_illegal_orders_are_refused_with_the_reason(user):
    match = begin(user, "duel")
    first = match.player.selected
    user.click("Hold")
    click_cell(user, first, button=3)
    assert "Another legion" in match.refusal
    click_cell(user, (8, 1))
    assert "outside the province" in match.refusal
    assert list(match.contest.orders) == [first]


@pytest.mark.parametrize("key", ["u", "h", "v"])
def test_help_marks_the_game_as_assisted(user, key):
    match = begin(user, "duel")
    before = match.contest.now
    user.press("space")
    assert not match.contest.save.assisted
    user.press(key)
    assert match.contest.save.assisted
    assert (match.contest.now == before) == (key == "u")
    assert (match.contest.rival.votings[-1].vote == "none") == (key == "v")


def test_a_game_survives_closing_the_window_and_a_damaged_neighbour(user):
    match = begin(user, "duel")
    user.press("space", "v", "space", "b")
    user.app.shell.close()
    damaged = json.loads(match.keeper.path.read_text())
    damaged["played"][0]["legions"][0] = [99, 99]
    (games_folder().parent / "bad.json").write_text(json.dumps(damaged))
    (games_folder() / "torn.json").write_text("{")
    user.app.close()
    user.__init__()
    user.send(pygame.DROPFILE, file=str(games_folder() / "torn.json"))
    assert "torn.json is damaged" in user.message
    user.click("Play")
    user.until(lambda: user.app.ui.find("Continue"))
    user.click("Continue")
    again = table_of(user).contest
    assert (again.save, again.rival.turns) == (match.contest.save, match.contest.rival.turns)
    user.send(pygame.DROPFILE, file=str(games_folder().parent / "bad.json"))
    user.until(lambda: "off the map" in user.message)


def test_a_code_gives_a_friend_the_same_game(user, refused):
    challenge = begin(user, "coop", command=3, radius=5).contest.challenge
    user.press("escape")
    user.fill(Code=challenge.code.replace("11", "12"))
    assert "mistake" in user.message
    user.fill(Code=f" {challenge.code.upper()} ")
    assert table_of(user).contest.challenge == challenge
    stranger = make_challenge(
        "duel", "mine", replace(open_agent("paper"), network=random_brain(1)), 1, {}
    )
    assert "ask for its file" in refused("play", stranger.code)
    assert "did you mean 'duel'" in refused("play", "dual")
    assert "lives in robots" in refused("play", "duel", "--opponent", "robots:scripted")


def test_the_guided_game_is_won_by_doing_as_it_says(user):
    user.click("Play")
    user.click("Duel")
    user.click("Learn to play")
    table_of(user)
    assert finish(user, garrison_and_hunt(user)).verdict == "won"


def test_sounds_are_short_and_muting_is_kept(user):
    begin(user, "duel")
    user.press("m")
    assert Memory().now.muted
    assert 0 < len(waveform("won")) < 44_100


def test_one_button_trains_a_team_on_the_duel(user):
    begin(user, "duel", turns=6)
    finish(user, garrison_and_hunt(user))
    user.click("Train a team on my play")
    assert not user.train.training.runner
    user.click("Train it")
    user.until(lambda: user.train.training.agreement)
    assert "moves as you did in" in user.train.training.agreement
    user.press("x")
    user.until(lambda: not user.train.training.runner)
    assert len(read_state(user.train.training.current.path)["examples"]) == 6 * 5


def test_a_march_to_a_cell_that_another_legion_then_holds_is_called_off(user):
    contest = begin(user, "duel").contest
    city = contest.cities[0]
    near, far = sorted(contest.own_units, key=lambda cell: distance(cell, city))[::4]
    contest.command(far, city)
    contest.command(near, city)
    user.press(*["space"] * max(distance(near, city), 1))
    assert [(cell, order.kind) for cell, order in contest.orders.items()] == [(city, "hold")]


def test_only_the_real_team_counts_for_the_ladder(user):
    assert begin(user, "duel", "best").contest.challenge.title == "Immortals"
    assert begin(user, "duel", "best", legions=1).contest.challenge.title == "Immortals (custom)"


def test_a_game_that_cannot_be_saved_can_still_be_left(user):
    begin(user, "duel")
    games_folder().parent.mkdir()
    games_folder().write_text("in the way")
    user.press("b", "escape", "n")
    assert user.play.match
    user.press("escape", "y")
    assert not user.play.match
