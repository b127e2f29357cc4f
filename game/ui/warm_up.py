"""Compiling ahead of the user, the likeliest first, in a process that fills the cache on disk.

On a thread it would hold up frames, and numba compiles only one thing at a time in a process.
"""

import contextlib
import os
import tempfile
from pathlib import Path

from game.processes import Processes

_TRAININGS = (
    ("legion", "esp"),
    ("robots", "rtneat-qwalr"),
    ("battle", "es"),
    ("legion", "es"),
    ("legion", "rtneat"),
    ("legion", "best"),
    ("fruit", "rtneat-qwalr"),
    ("battle", "best"),
)
_TINY = {"population": 16, "turns": 2, "batch": 1, "generations": 1, "seed": 0}


def start() -> Processes:
    """Kill it when the window closes. If it fails, the window compiles for itself."""
    process = Processes(1)
    process.submit(compile_all)
    return process


def compile_all() -> None:
    from ai.compiled import cache_folder

    worlds = Path(__file__).parents[1] / "worlds"
    folders = [cache_folder(worlds / name) for name in ("legion", "battle", "foraging")]
    marks = [folder / "warmed-up" for folder in folders if folder]
    if all(mark.exists() for mark in marks):
        return
    first, *others = _TRAININGS
    _train(*first)
    with contextlib.suppress(AttributeError):  # Windows has none
        os.nice(10)  # the user may well be training by now
    _play()
    for training in others:
        _train(*training)
    _look_ahead()
    for mark in marks:
        mark.touch()


def _train(world: str, method: str) -> None:
    from game.options import options_of
    from game.training.config import groups_of, make_config
    from game.training.evaluation import game_keys
    from game.training.run import Run
    from game.ui.views import view_of

    known = options_of(*groups_of(world, method))
    config = make_config(world, method, {name: _TINY[name] for name in _TINY if name in known})
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.closing(Run.start(Path(folder), config, 1)) as run,
    ):
        run.finish()
    champion = run.progress.champion
    view_of(config.home).prepare_inspector(champion.match(0))
    config.home.milestones(config.rules, config.voting, champion.network, game_keys(0, 1))
    for member in run.trainer.members(1):
        member.lineage()


def _play() -> None:
    from game.play.battles import BattleSave, guided_battle
    from game.play.challenge import Challenge, guided_challenge
    from game.play.coach.battle import BattleCoach
    from game.play.coach.legion import LegionCoach
    from game.play.contest import Contest
    from game.play.fairness import is_fair
    from game.play.fight import Fight
    from game.play.missions import campaign
    from game.play.saves import Save

    for challenge in (campaign()[0].game(), guided_challenge()):
        assert isinstance(challenge, Challenge)
        LegionCoach(Contest(Save.of(challenge)))
        is_fair(challenge.rules, 0)
    BattleCoach(Fight(BattleSave.of(guided_battle())))


def _look_ahead() -> None:
    from game.storage.agents import open_built_in

    for name in ("battle:best", "best", "paper"):
        open_built_in(name).changed({"lookahead": 1}).match(0)
