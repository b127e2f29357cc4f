import json
from pathlib import Path

import numpy as np
import pytest

from game.storage.agents import open_agent
from game.storage.records import open_file
from game.training.config import make_config
from game.training.run import Run
from tests.makers import finish, tiny_config


@pytest.mark.parametrize("offline", [0, 2])
@pytest.mark.parametrize("inheritance", ["darwinian", "lamarckian"])
def test_a_resumed_run_with_edits_equals_an_unbroken_one(tmp_path, inheritance, offline):
    edits = {
        3: lambda run: run.change({"rewards": (0.3, -1, 2)}),
        8: lambda run: run.change({"layout": (50, 50, 0, 20, 70, 2), "vote": "cvb"}),
        11: lambda run: run.cull(run.trainer.evolution.members[4].serial),
        20: lambda run: run.change({"rewards": None}),
        25: lambda run: run.change({"layout": ()}),
    }

    def train(name, resuming):
        values = {"inheritance": inheritance, "rehearsals": 1, "offline_episodes": offline}
        config = tiny_config("robots", "rtneat-qwalr", **values)
        run = Run.start(tmp_path / name, config, 1)
        for beat in range(28):
            edits.get(beat, id)(run)
            run.advance(ticks=13)
            if resuming:
                run.save()
                run.close()
                run = Run.resume(tmp_path / name, 1)
        finish(run)
        return (
            run.progress.champion,
            run.trainer.evolution.brains,
            (tmp_path / name / "history.csv").read_text(),
        )

    whole = train("whole", False)
    assert train("parts", True) == whole
    assert all(word in whole[2] for word in ("rewards=0.3,-1,2", "cull=", "rewards released"))
    assert (whole[0].rules.layout, whole[0].test_score) == ((), 0)


def test_darwinian_agents_start_each_episode_from_birth_and_lamarckian_ones_do_not(tmp_path):
    for inheritance in ("darwinian", "lamarckian"):
        config = tiny_config("fruit", "rtneat-q", inheritance=inheritance)
        simulation = finish(Run.start(tmp_path / inheritance, config, 1)).trainer.simulation
        drift = sum(
            np.abs(np.subtract(simulation.learned(n).links, simulation.brains[n].links)).sum()
            for n in range(12)
        )
        assert (drift > 0.1) == (inheritance == "lamarckian")


@pytest.mark.parametrize("world", ["fruit", "robots"])
def test_offline_episodes_change_newborns_only_and_play_no_games(tmp_path, world):
    def train(offline):
        values = {"offline_episodes": offline, "episodes": 2, "rehearsals": 1}
        config = tiny_config(world, "rtneat-q", **values)
        return finish(Run.start(tmp_path / str(offline), config, 1))

    plain, offline = train(0), train(1)
    assert offline.progress.history[0] == plain.progress.history[0]
    assert offline.progress.training_ticks == plain.progress.training_ticks
    assert "experience" not in plain.trainer.state()
    members = [run.trainer.evolution.members for run in (plain, offline)]
    first_child = len(members[0])
    children = [next(m.brain for m in each if m.serial == first_child) for each in members]
    assert np.abs(np.subtract(children[0].weights, children[1].weights)).max() > 0.01


@pytest.mark.parametrize(
    "damage", [lambda rows: rows[:, 1:], lambda rows: rows * np.nan, lambda rows: rows.astype(int)]
)
def test_damaged_experience_is_refused(tmp_path, damage):
    config = tiny_config("robots", "rtneat-q", offline_episodes=1)
    run = finish(Run.start(tmp_path / "run", config, 1))
    state = run.trainer.state()
    with pytest.raises(ValueError, match="stored experience"):
        run.trainer.restore(state | {"experience": damage(state["experience"])}, run.progress.step)


def test_robots_best_resumes_exactly_across_a_restart(tmp_path):
    config = tiny_config("robots", "best", episodes=9, ticks=300)
    whole = finish(Run.start(tmp_path / "whole", config, 1))
    run = Run.start(tmp_path / "parts", config, 1)
    while not run.finished:
        run.advance(ticks=170)
        run.save()
        run.close()
        run = Run.resume(tmp_path / "parts", 1)
    run.close()
    assert run.progress.history == whole.progress.history
    assert run.progress.champion == whole.progress.champion
    assert run.trainer.simulation.brains == whole.trainer.simulation.brains


def test_robots_best_learns_from_the_papers_budget(tmp_path):
    configs = [make_config("robots", "best", {"seed": s, "games": 1500}) for s in range(8)]
    runs = [finish(Run.start(tmp_path / str(config.seed), config, 1)) for config in configs]
    assert np.mean([run.progress.champion.test_score for run in runs]) > 0.93


def test_a_lone_learners_champion_is_itself_as_it_ended(tmp_path):
    run = finish(Run.start(tmp_path / "run", tiny_config("fruit", "q"), 1))
    assert run.progress.champion.network == run.trainer.simulation.learned(0)
    assert run.progress.champion.network != run.trainer.simulation.brains[0]


def test_the_papers_ordering_on_fruit(tmp_path):
    def mean(method):
        configs = [
            make_config("fruit", method, {"seed": s, "schedule": "fresh", "episodes": 20})
            for s in range(3)
        ]
        runs = [finish(Run.start(tmp_path / f"{method}{r.seed}", r, 1)) for r in configs]
        return np.mean([run.progress.champion.test_score for run in runs])

    assert mean("qwalr") > mean("q")
    assert mean("rtneat-qwalr") > mean("rtneat-q") > mean("rtneat")


@pytest.mark.parametrize("world", ["fruit", "robots"])
def test_the_commands_work_in_both_worlds(command, world):
    flags = ["--seed", 4, "--episodes", 3, "--population", 5]
    result = command("train", world, "--method", "rtneat-qwalr", *flags, "--out", "run")
    length = open_agent("run").rules.length
    assert result["ticks"] == result["games"] * length >= 3 * 5 * length
    scored = command("evaluate", "run", "--replay", "life.json")
    assert scored["mean"] == result["test_score"]
    replay = open_file(Path("life.json"))
    assert np.mean([tick.reward for tick in replay.ticks]) == replay.score == scored["scores"][0]
    command("render", "life.json", "life.png", json=False)
    assert Path("life.png").stat().st_size > 10_000
    child = command("train", world, "--method", "rtneat-q", "--from", "run", *flags)
    assert open_agent(child["champion"]).rules == open_agent("run").rules


def test_a_fruit_champion_keeps_its_runs_tables(command):
    command("train", "fruit", "--method", "q", "--seed", 77, "--episodes", 1, "--out", "run")
    assert json.loads(Path("run/champion.json").read_text())["rules"]["cycle_seed"] == 77


def test_lists_read_as_people_type_them(command):
    typed = ["-2,1,2", "-2, 1, 2", "[-2.0 1 2]", "−2;1;2"]
    means = {command("evaluate", "robots:scripted", f"--rewards={text}")["mean"] for text in typed}
    assert means == {command("evaluate", "robots:scripted", "--rewards", "-2,1,2")["mean"]}


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("fruit --vote cvb", "no symmetry"),
        ("fruit --method q --capriciousness 0.5", "'capriciousness'"),
        ("fruit --method rtneat --from fruit:rtneat-q --reward-sensor on", "other inputs"),
        ("robots --bushes 50", "50 bushes of each type"),
        ("robots --rewards 1,2", "rewards must be 3 numbers"),
        ("robots --rewards 1,2,3", "from -2 to 2"),
        ("robots --changes 700,400", "rising order"),
        ("robots --layout 10,10,5", "type of 0, 1 or 2"),
        ("robots --population 2000 --ticks 100000", "population times"),
        ("robots --method rtneat-q --ticks 100000 --offline-episodes 1", "over 1,000,000"),
        ("robots --method rtneat --offline-episodes 1", "'offline_episodes'"),
        ("legion --method rtneat --from paper", "another kind"),
        ("legion --method best --vote none", "trains with CVB only"),
        ("legion --method best --hidden 10", "multiple of 4"),
        ("legion --method esp --from best", "another kind"),
    ],
)
def test_impossible_settings_are_refused_by_name(refused, words, named):
    assert named in refused("train", *words.split())
