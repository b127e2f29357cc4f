import pytest

from game.play import saves
from game.play.challenge import make_challenge, read_code
from game.play.contest import Contest
from game.play.saves import Order, Save, SaveFile
from game.storage.agents import open_agent


def begin(mode="duel", name="paper", **values):
    contest = Contest(Save.of(make_challenge(mode, name, open_agent(name), 1, values)))
    for legion in contest.idle_units:
        contest.give(legion, Order("network"))
    return contest


def play(contest, file, turns):
    for _ in range(turns):
        contest.end_turn()
        file.write(contest.save)


def test_two_windows_on_one_game_both_keep_their_play():
    first = SaveFile()
    play(contest := begin(turns=4), first, 1)
    second = SaveFile(first.path)
    other = Contest(second.read())
    play(contest, first, 3)
    play(other, second, 1)
    assert SaveFile(first.path).read().result == contest.save.result is not None
    assert len(SaveFile(second.path).read().played) == 2


@pytest.mark.parametrize("kept", [True, False], ids=["now", "format 1"])
def test_undo_after_continue_gives_the_orders_back(kept):
    play(contest := begin(), file := SaveFile(), 3)
    save = SaveFile(file.path).read()
    save.plans = save.plans if kept else []
    continued = Contest(save)
    for each in (contest, continued):
        each.undo()
    assert continued.orders == contest.orders
    assert len(contest.orders) == 5


def test_a_large_game_is_added_to_and_survives_a_torn_line(monkeypatch):
    monkeypatch.setattr(saves, "_LARGE_BYTES", 0)
    play(contest := begin(), file := SaveFile(), 2)
    before = file.path.read_bytes()
    play(contest, file, 3)
    assert file.path.read_bytes().startswith(before)
    assert SaveFile(file.path).read() == contest.save
    contest.undo()
    play(contest, file, 2)
    assert SaveFile(file.path).read() == contest.save
    file.path.write_bytes(file.path.read_bytes()[:-9])
    assert SaveFile(file.path).read().played == contest.save.played[:-1]


@pytest.mark.parametrize("mode", ["duel", "coop", "raid"])
def test_the_preview_is_what_then_happens(mode):
    contest = begin(mode)
    if contest.raid:
        contest.set_gate(contest.gates[0])
    while not contest.save.result:
        preview = contest.preview
        contest.end_turn()
        turn = contest.save.played[-1]
        assert (turn.legions, turn.barbarians) == (
            [*preview.legions.values()],
            [*preview.warbands.values()],
        )


@pytest.mark.parametrize("values", [{"vote": "dvb"}, {"symmetry": "mirror"}, {"radius": 5}, {}])
@pytest.mark.parametrize(
    "chat",
    [
        "{0}{1}",
        "Try this: “{0}{1}”!",
        "> {0}\r\n> {1}",
        "**`{0}\u200b{1}`**",
        "<http://{0}-\n{1}>.",
        "{0}\xad{1}, and good luck",
    ],
)
def test_a_code_survives_a_chat_program(values, chat):
    sent = make_challenge("duel", "paper-gen10", open_agent("paper-gen10"), 4711, values)
    code = sent.named_truly().code.replace("x", "×").replace("-", "\N{EN DASH}")
    received = read_code(chat.format(code[:17], code[17:]))
    assert received.named_truly() == sent.named_truly()
