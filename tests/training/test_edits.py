"""Changes to a living run: each is kept with its moment, and the run can be repeated."""

import shutil

import numpy as np
import pytest

from ai.esp import Esp
from ai.population import FIRST_PARENT, MUTATED, SECOND_PARENT
from ai.settings import EspSettings
from game import api
from game.training.archive import Archive
from game.training.folder import read_champions, read_progress, read_state
from game.training.progress import Change
from game.training.repeat import repeat
from game.training.run import Run
from tests.makers import ROOT, finish, random_brain, tiny_config

DRAWN = {"radius": 4, "cities": [[1, 1]], "mountains": [[0, 0], [0, 1]]}
LEGION_EDITS = [{"fitness_kills": 1}, {"map": DRAWN}, {"vote": "dvb"}, {"arrivals": 2}]
EDITS = {
    ("legion", "esp"): LEGION_EDITS,
    ("legion", "rtneat"): LEGION_EDITS,
    ("legion", "best"): LEGION_EDITS[:2],
    ("robots", "rtneat-qwalr"): [{"rewards": (1, 2, -2)}, {"rewards": (2, 1, -2)}, {"vote": "cvb"}],
    ("robots", "best"): [{"layout": (20, 20, 0, 70, 70, 1)}, {"layout": None}],
    ("fruit", "qwalr"): [{"rewards": (1, 0, -1) * 3}],
}


def edited_run(path, world, method, ancestor=None):
    """Edits fall in the middle of steps, where a user's would."""
    steps = {"generations": 2 if method == "best" and world == "legion" else 9}
    run = Run.start(path, tiny_config(world, method, **steps), 1, ancestor)
    for edit in EDITS[world, method]:
        for _ in range(3):
            run.advance(ticks=13)
        run.change(edit)
    if run.trainer.is_editable:
        run.advance(ticks=5)
        run.cull(run.trainer.members(3)[2].serial)
        chosen = run.trainer.members(3)[1]
        for _ in range(4):
            run.advance(ticks=11)
        run.breed_from(chosen.network, chosen.serial)
    return finish(run)


def assert_same_run(one, other):
    first, second = read_progress(one), read_progress(other)
    assert (first.champion, first.history) == (second.champion, second.history)
    assert first.changes == second.changes
    states = read_state(one), read_state(other)
    assert all(np.array_equal(array, states[1][name]) for name, array in states[0].items())


@pytest.mark.parametrize(("world", "method"), EDITS)
def test_an_edited_run_is_repeated_exactly(command, tmp_path, world, method):
    changes = edited_run(tmp_path / "first", world, method).progress.changes
    assert any(change.moment > 0 for change in changes)
    command("train", "--repeat", "first", "--out", "again", "--workers", 2)
    assert_same_run(tmp_path / "first", tmp_path / "again")


def test_a_repeat_has_its_ancestor_and_can_be_stopped_and_resumed(command, tmp_path):
    edited_run(tmp_path / "first", "legion", "esp", api.load("paper").network)
    run = repeat(tmp_path / "first", tmp_path / "again", 1)
    while len(run.progress.changes) < 2:
        run.advance()
    run.save()
    run.close()
    command("train", "--resume", "again")
    assert_same_run(tmp_path / "first", tmp_path / "again")


def test_what_cannot_be_repeated_is_refused(refused, tmp_path):
    finish(Run.start(tmp_path / "run", tiny_config("legion", "esp"), 1))
    assert "give only --out" in refused("train", "--repeat", "run", "--seed", 3)
    old = next(path.parent for path in (ROOT / "tests/format1").rglob("checkpoint.npz"))
    assert "did not keep how it began" in refused("train", "--repeat", shutil.copytree(old, "old"))


def test_the_champion_of_every_step_is_kept(tmp_path):
    run, champions = Run.start(tmp_path, tiny_config("legion", "esp", generations=15), 1), {}
    while not run.finished:
        run.advance()
        champions[run.progress.step] = run.progress.champion.network
    archive, rules = read_champions(finish(run).folder.path), run.progress.config.rules
    assert len(archive.steps) > 2
    assert {step: archive.at(step, rules)[1] for step in champions} == champions


def test_a_full_archive_thins_out_and_keeps_both_ends(monkeypatch):
    monkeypatch.setattr("game.training.archive.MAX_BYTES", 23_000)
    archive = Archive()
    for step in (0, 1, 10, 11, 100, 101, 102, 1000):
        archive.add(step, random_brain(step))
    assert archive.steps == [0, 1, 11, 102, 1000]


def test_an_esp_lineage_tells_which_weights_mutated():
    esp = Esp(EspSettings(population=6, trials=1), [20, 30], 3)
    before = esp.pool.copy()
    esp.tell(np.arange(6.0))
    for index, weights in enumerate(esp.networks(0, 6)):
        sources, is_inherited = esp.lineage_of(index)().sources, (before == weights).any(axis=0)
        assert np.array_equal(sources != MUTATED, is_inherited)
        assert {FIRST_PARENT, SECOND_PARENT} <= set(sources)


@pytest.mark.parametrize("method", ["esp", "rtneat"])
def test_culling_removes_a_member_and_breeding_spreads_one(tmp_path, method):
    unchanging = {"mutation_size": 0.01} | ({"add_node": 0} if method == "rtneat" else {})
    run = Run.start(tmp_path, tiny_config("legion", method, **unchanging), 1)

    def near(member):
        """How many of the population's weights are about that member's."""
        own, *weights = (
            [weight for _, _, weight in sorted(each.network.links)[:100]]
            for each in (member, *run.trainer.members(12))
        )
        return np.isclose(weights, own, atol=0.03).mean() * 12

    culled, chosen = run.trainer.members(2)
    run.cull(culled.serial)
    assert culled.network not in [member.network for member in run.trainer.members(12)]
    before = near(chosen)
    run.breed_from(chosen.network, chosen.serial)
    assert near(chosen) > before + 1
    assert [change.label for change in finish(run).progress.changes] == [
        "one culled",
        "one bred from",
    ]


def test_breeding_from_two_networks_in_one_generation_keeps_both():
    esp = Esp(EspSettings(population=40, trials=1, mutation_chance=0), [5], 3)
    for serial, weight in enumerate((7, 9)):
        esp.breed_from(np.full(5, weight, np.float32), serial)
    assert {7, 9} <= set(esp.pool[:, 0])


@pytest.mark.parametrize("values", [{"cull": "x"}, {"cities": ["a"]}, {"breed": 1}, {"wind": 1}])
def test_a_damaged_change_is_refused(refused, tmp_path, values):
    run = Run.start(tmp_path / "run", tiny_config("legion", "esp"), 1)
    run.progress.planned.append(Change(1, values, None, 0))
    run.save()
    run.close()
    assert "damaged" in refused("train", "--resume", "run")
