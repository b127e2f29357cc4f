"""Seeded damage to every kind of file, and random use of the window. FUZZ multiplies the amount."""

import contextlib
import io
import json
import os
import random
import zipfile
from pathlib import Path

import numpy as np
import pygame
import pytest

from game.agent import Agent
from game.play import honours
from game.play.battles import BattleSave, make_battle
from game.play.challenge import make_challenge, read_code
from game.play.contest import Contest
from game.play.fight import Fight
from game.play.library import open_any
from game.play.missions import campaign, mission_of
from game.play.saves import Save
from game.refusal import Refusal
from game.storage import files
from game.storage.agents import open_agent
from game.storage.toml import read_toml
from game.studies.plan import built_in_studies, open_study
from game.tournaments.bouts import Outcome
from game.tournaments.entrants import read_entrants
from game.tournaments.league import League
from game.tournaments.limits import Limits
from game.tournaments.standings import standings
from game.training.config import make_config
from game.training.evaluation import evaluate, game_keys, start_match
from game.training.run import Run
from game.ui.canvas import Canvas
from game.ui.preferences import Memory
from game.ui.screens.play.battle.marks import Marks
from game.ui.views import view_of
from game.worlds.registry import find_world
from tests.makers import EVERY_METHOD, tiny_config

FUZZ = int(os.environ.get("FUZZ", "1"))
ODD = [
    None,
    True,
    -1,
    0,
    1,
    3,
    7,
    99,
    2**31,
    -(2**63),
    10**30,
    0.5,
    1e308,
    float("nan"),
    "",
    "cvb",
    "\ud800",
    [],
    {},
    [[0, 0]],
]


def damaged_value(value, chance):
    if not isinstance(value, dict | list) or not value or chance.random() < 0.05:
        return chance.choice(ODD)
    value = value.copy()
    key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if chance.random() < 0.08:
        del value[key]
    else:
        value[key] = damaged_value(value[key], chance)
    return value


def damaged_bytes(data, chance):
    start = chance.randrange(len(data))
    filler = chance.choice([b"", b"9", b"-", b"99999", b"0", b'"', b"\xff", b"[", b"e9", b"."])
    return data[:start] + filler + data[start + chance.choice([0, 1, 1, 3, 10**9]) :]


def damaged_json(data, chance):
    if chance.random() < 0.2:
        return damaged_bytes(data, chance)
    return json.dumps(damaged_value(json.loads(data), chance)).encode()


def survives(read, count):
    """Each try must work or be refused, and some must do each."""
    worked = []
    for seed in range(count * FUZZ):
        with contextlib.suppress(Refusal):
            read(random.Random(seed))
            worked.append(seed)
    assert 0 < len(worked) < count * FUZZ


def a_saved_game(mode):
    contest = Contest(Save.of(make_challenge(mode, "idle", open_agent("idle"), 1, {"turns": 4})))
    if contest.raid:
        contest.set_gate(contest.gates[0])
    contest.command(contest.own_units[0], (0, 0))
    contest.end_turn()
    return contest.save


def a_saved_battle():
    fight = Fight(BattleSave.of(make_battle("grab", open_agent("battle:grab"), 1, {"turns": 4})))
    fight.command(0, (0, 0))
    fight.end_turn()
    fight.end_turn(fight.think())
    fight.command(0, fight.destinations(0)[0])
    return fight.save


def use(opened):
    if isinstance(opened, Agent):
        evaluate(opened, game_keys(1, 1))
    elif isinstance(opened, Save):
        contest = Contest(opened)
        contest.attention()
        contest.end_turn()
    elif isinstance(opened, BattleSave):
        fight = Fight(opened)
        Marks(fight, next(iter(fight.ready), None))
        fight.end_turn(None if fight.is_persons_turn else fight.think())
    else:
        canvas, view = Canvas(pygame.Surface((120, 110)), 0.25), view_of(find_world(opened.world))
        view.draw(canvas, canvas.area, opened, opened.length - 0.5, None)
        view.draw_marks(canvas, canvas.area, opened)
        view.facts(opened, opened.length)


def short(name):
    values = {"legion": {"turns": 3}, "robots": {"ticks": 5}, "fruit": {"table_ticks": 2}}
    values["battle"] = {"turns": 3, "versus": open_agent("battle:sit").as_opponent("sit")}
    return open_agent(name).changed(values[open_agent(name).world])


SAMPLES = {
    **{
        name: lambda name=name: short(name)
        for name in ("paper", "robots:rtneat-qwalr", "fruit:best", "battle:grab")
    },
    **{
        f"{name} replay": lambda name=name: start_match(short(name), 1).replay()
        for name in ("idle", "robots:best", "fruit:best", "battle:grab")
    },
    **{mode: lambda mode=mode: a_saved_game(mode) for mode in ("duel", "raid")},
    "battle": a_saved_battle,
}


@pytest.mark.parametrize("name", SAMPLES)
def test_damaged_agents_replays_and_games(name):
    data, path = files.encode(SAMPLES[name]()), Path("file.json")

    def read(chance):
        path.write_bytes(damaged_json(data, chance))
        use(open_any(path))

    survives(read, 150)


@pytest.mark.parametrize(
    ("world", "method"),
    [
        pair
        for pair in EVERY_METHOD
        if pair[0] != "fruit" and pair[1] not in ("q", "qwalr", "rtneat-q")
    ],
)
def test_damaged_checkpoints(world, method):
    run = Run.start(Path("run"), tiny_config(world, method), 1)
    run.advance(ticks=9)
    run.save()
    run.close()
    with zipfile.ZipFile("run/checkpoint.npz") as archive:
        members = {name: archive.read(name) for name in archive.namelist()}

    def damaged_member(name, chance):
        if name.endswith(".json"):
            return damaged_json(members[name], chance)
        if name.endswith(".msgpack"):
            return members[name][: chance.randrange(len(members[name]))]
        array, file = np.load(io.BytesIO(members[name])), io.BytesIO()
        if name == "evolution.npy":
            array = np.frombuffer(damaged_json(array.tobytes(), chance), np.uint8)
        elif array.size and chance.random() < 0.7:
            odd = np.array(chance.choice([-1, 7, 1e9, -1e15, np.nan]))
            with np.errstate(invalid="ignore"):
                array.flat[chance.randrange(array.size)] = odd.astype(array.dtype)
        else:
            array = chance.choice([array[1:], array[None], array.T, array.astype(str), np.array(1)])
        np.save(file, array)
        return file.getvalue()

    def read(chance):
        name = chance.choice([*members, "progress.json"])
        with zipfile.ZipFile("run/checkpoint.npz", "w") as archive:
            for other in members:
                archive.writestr(
                    other, damaged_member(name, chance) if other == name else members[other]
                )
        run = Run.resume(Path("run"), 1)
        calls = iter(range(30))
        try:
            run.advance(lambda: next(calls, None) is not None)
            run.progress.summary()
        finally:
            run.close()

    survives(read, 25)


def test_damaged_configs_studies_and_codes():
    config = (
        b'vote = "cvb"\nrewards = [-2, 1, 2]\npopulation = 1_0\nalpha = 5e-1\nlayout = "5,5,1"\n'
    )
    study, path = built_in_studies()["bagging"].read_bytes(), Path("file.toml")
    code = make_challenge("coop", "idle", open_agent("idle"), 5, {"radius": 3}).code.encode()

    def read_settings(chance):
        path.write_bytes(damaged_bytes(config, chance))
        make_config("robots", "rtneat-q", read_toml(path))

    def read_study(chance):
        path.write_bytes(damaged_bytes(study, chance))
        open_study("file.toml")

    survives(read_settings, 300)
    survives(read_study, 150)
    survives(lambda chance: read_code(damaged_bytes(code, chance).decode("latin-1")), 300)


MAPS = {
    "legion": {"radius": 3, "cities": [[0, 0]], "gates": [[3, 0]], "mountains": [[1, 0], [1, 1]]},
    "battle": {"radius": 3, "cities": [[0, 0]], "camps": [[-3, 0], [3, 0]], "legions": [[-2, 0]]},
}


@pytest.mark.parametrize(("world", "name"), [("legion", "scripted"), ("battle", "battle:grab")])
def test_damaged_maps(world, name):
    data, path = json.dumps(MAPS[world]).encode(), Path("map.json")

    def read(chance):
        path.write_bytes(damaged_json(data, chance))
        start_match(open_agent(name).changed({"map": path, "turns": 3}), 1).replay()

    survives(read, 200)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_map_from_notepad_or_powershell_reads_like_a_clean_one(encoding):
    text = json.dumps(MAPS["legion"], indent=2)
    Path("clean.json").write_text(text)
    Path("saved.json").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert open_any(Path("saved.json")) == open_any(Path("clean.json"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-8"])
def test_a_python_file_from_notepad_plays_like_a_clean_one(encoding):
    text = "# caf\u00e9\r\ndef act(observation, info):\r\n\treturn 6\r\n"
    Path("my team.py").write_bytes(text.encode(encoding))
    agents = [open_agent(name).changed({"turns": 3}) for name in ("my team.py", "idle")]
    assert len({evaluate(agent, game_keys(1, 1)).mean for agent in agents}) == 1


def test_damaged_codes_of_battles():
    code = make_battle("battle:grab", open_agent("battle:grab"), 5, {}).code.encode()
    survives(lambda chance: read_code(damaged_bytes(code, chance).decode("latin-1")), 300)


@pytest.mark.parametrize("place", [0, 2])
def test_damaged_games_of_missions(place):
    game, path = campaign()[place].game(), Path("file.json")
    data = files.encode(BattleSave.of(game) if place else Save.of(game))

    def read(chance):
        path.write_bytes(damaged_json(data, chance))
        mission_of(save := open_any(path))
        use(save)

    survives(read, 100)


def test_damaged_stars_settings_and_bouts_count_as_missing():
    mission, memory = campaign()[0], Memory()
    honours.record(mission, 8)
    memory.set(window=(1100, 700), lessons_done=frozenset("a"))
    memory.save()
    world, entrants = find_world("battle"), read_entrants(["battle:sit", "battle:grab"])
    league = League(Path("out"), world, world.rules(3), [1], Limits(), entrants)
    bout = league.bout((0, 1))
    files.write_record(league.path_of(bout), Outcome([3, None], {1: (0, "it failed")}))
    paths = [*files.data_folder().rglob("*.json"), league.path_of(bout)]
    sound, found = {path: path.read_bytes() for path in paths}, set()
    for seed in range(200 * FUZZ):
        for path, data in sound.items():
            path.write_bytes(damaged_json(data, random.Random(seed)))
        feat, outcome = honours.best_feat(mission), league.outcome(bout)
        assert Memory().now.text_size in ("small", "normal", "large")
        assert not outcome or sum(each.score for each in standings(league)) == 1
        found.add((feat is None, outcome is None))
    assert {(True, True), (False, False)} <= found


def test_a_long_replay_reads_as_a_short_one_does(monkeypatch):
    replay, path = start_match(short("paper"), 1).replay(), Path("long.json")
    files.write_record(path, replay)
    monkeypatch.setattr(files, "MAX_SHORT_BYTES", 10)
    assert open_any(path) == replay
    data = path.read_bytes()

    def read(chance):
        path.write_bytes(damaged_json(data, chance))
        use(open_any(path))

    survives(read, 150)
