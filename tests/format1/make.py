"""How the files in this folder were made. It runs at commit c098fde only, from that checkout."""

import json
import shutil
import sys
from pathlib import Path

from game.training.agents import open_agent

from game import files
from game.cli import main
from game.play.challenge import make_challenge
from game.play.contest import Contest
from game.play.saves import Order, Save
from game.training.evaluation import evaluate, game_keys, start_match
from game.training.run import Run
from tests.makers import tiny_recipe

RUNS = {
    "legion-esp": {"population": 4, "hidden": 3},
    "legion-rtneat": {"population": 4},
    "legion-best": {"generations": 3},
    "robots-best": {"population": 4},
    "robots-rtneat": {"population": 4},
    "robots-rtneat-qwalr": {"population": 4, "inheritance": "lamarckian", "rehearsals": 1},
    "robots-q": {},
    "fruit-best": {"population": 4},
    "fruit-rtneat-q": {"population": 4, "symmetry": "mirror"},
    "fruit-qwalr": {},
}
STUDY = """world = "fruit"
runs = 2
methods = ["rtneat"]
settings = { episodes = 2, population = 2, table_ticks = 5 }
arms = [{ method = "q", same_work_as = "rtneat" }]
"""


def stop_in_the_middle_of_a_step(name, values, folder):
    examples = []
    if name == "legion-rtneat":
        examples = [start_match(open_agent("scripted").changed({"turns": 3}), 1).replay()]
    run = Run.start(folder, tiny_recipe(*name.split("-", 1), **values), 1, None, examples)
    run.advance()
    if name == "robots-rtneat-qwalr":
        run.change({"rewards": (0.5, -1, 2)})
    run.advance()
    calls = iter(range(1))
    run.advance(lambda: next(calls, None) is not None, 7)
    run.save()
    facts = {"step": run.progress.step, "games": run.progress.games}
    facts["scores"] = evaluate(run.progress.champion, game_keys(7, 3)).scores.tolist()
    run.close()
    shutil.copytree(folder, folder.with_name("ended"))
    ended = Run.resume(folder.with_name("ended"), 1)
    ended.finish()
    facts["population_scores"] = [row.population_score for row in ended.progress.history]
    ended.close()
    shutil.rmtree(ended.folder.path)
    return facts


def play(mode, opponent, turns):
    values = {"turns": 4, "radius": 4}
    contest = Contest(Save.of(make_challenge(mode, opponent, open_agent(opponent), 3, values)))
    if contest.raid:
        contest.set_gate(contest.gates[0])
    for unit in contest.idle_units:
        contest.give(unit, Order("network"))
    for _ in range(turns):
        contest.end_turn()
    return contest


def make(out):
    facts = {"runs": {}, "replays": {}, "games": {}, "codes": {}}
    for name, values in RUNS.items():
        facts["runs"][name] = stop_in_the_middle_of_a_step(name, values, out / "runs" / name)
    for name, values in {
        "paper": {"turns": 5},
        "robots:best": {"ticks": 20},
        "fruit:best": {"table_ticks": 4},
    }.items():
        agent = open_agent(name).changed(values)
        replay = start_match(agent, 1).replay()
        files.write_record(out / "replays" / f"{agent.world}.json", replay)
        facts["replays"][agent.world] = replay.score
    for name, turns in (("duel", 2), ("raid", 2), ("coop", 2), ("duel-ended", 4)):
        mode = name.partition("-")[0]
        opponent = "paper" if name == "duel" else "scripted"
        files.write_record(out / "games" / f"{name}.json", play(mode, opponent, turns).save)
        facts["games"][name] = play(mode, opponent, 4).save.result
    for name, values in (
        ("paper-gen10", {}),
        ("paper", {"vote": "dvb"}),
        ("best", {"radius": 5}),
        ("runs/legion-esp", {}),
        ("runs/legion-rtneat", {}),
    ):
        agent = open_agent(str(out / name) if "/" in name else name)
        challenge = make_challenge("coop", name, agent, 4711, values).named_truly()
        facts["codes"][challenge.code] = start_match(challenge.opponent, 4711).replay().score
    (out / "study.toml").write_text(STUDY)
    main(["study", str(out / "study.toml"), "--out", str(out / "study"), "--runs", "1"])
    (out / "study/report.html").unlink()
    (out / "facts.json").write_text(json.dumps(facts, indent=1) + "\n")
    for lock in out.rglob(".lock"):
        lock.unlink()


if __name__ == "__main__":
    make(Path(sys.argv[1]))
