"""Each job through each interface. Run as a program, it times one, once that has compiled."""

import contextlib
import functools
import json
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

from msgspec.structs import replace

from game import api
from game.cli import main
from game.play.challenge import make_challenge
from game.play.library import folder_of
from game.play.saves import Save
from game.storage import files
from game.training.evaluation import start_match

GAMES = 1000


def flags(settings):
    return [word for name, value in settings.items() for word in (f"--{name}", str(value))]


def command(*words):
    with contextlib.redirect_stdout(None), contextlib.redirect_stderr(Path(os.devnull).open("w")):
        assert main([*map(str, words)]) == 0


def out():
    return files.reserve(files.data_folder(), "out", "", Path.mkdir)


@functools.cache
def user():
    from tests.user import User

    return User()


@functools.cache
def replay_file(turns):
    path = files.data_folder() / f"{turns}.json"
    files.write_record(path, start_match(api.load("paper").changed({"turns": turns}), 1).replay())
    return path


def train_by_command(world, method, **settings):
    command("train", world, "--method", method, "--seed", 1, "--workers", 1, *flags(settings))


def train_in_python(world, method, **settings):
    api.train(world, method, out(), workers=1, seed=1, **settings)


def train_in_window(world, method, **settings):
    user().app.shell.go("train")
    train = user().train
    train.is_choosing = False
    train.form.choose(world, method)
    train.form.set(settings | {"seed": 1})
    user().frames()
    user().click("Pace", 0.9)
    user().click("Start")
    wait(lambda: train.training.current and not train.training.runner)


def forage_in_environment(world, method, population=20, episodes=60, **settings):
    import gymnasium

    import game.envs  # noqa: F401

    envs = gymnasium.make_vec("LegionLab/Robots-v0", population, **settings)
    envs.reset(seed=1)
    actions = envs.action_space.sample()
    for _ in range(episodes * 1001):
        envs.step(actions)


def play_by_command(**rules):
    command("evaluate", "paper", "--games", GAMES, "--workers", 1, *flags(rules))


def play_in_python(**rules):
    api.evaluate(api.load("paper"), GAMES, workers=1, **rules)


def play_in_window(**rules):
    user().app.shell.go("watch", [("paper", api.load("paper").changed(rules))], 1)
    watch_the_end()


def play_in_environment(**rules):
    from game.envs import LegionVectorEnv

    envs = LegionVectorEnv(GAMES, **rules)
    envs.reset(seed=1)
    actions = envs.action_space.sample()
    while not envs.step(actions)[3][0]:
        actions = (actions + 2) % 7


def replay_by_command(turns):
    command("render", replay_file(turns), f"{out()}.gif")


def replay_in_window(turns):
    import pygame

    user().send(pygame.DROPFILE, file=str(replay_file(turns)))
    watch_the_end()


def study_by_command(runs):
    command("study", "robots", "--out", out(), "--episodes", 5, "--runs", runs)


def fill_library(entries):
    """A quarter of each kind. One agent in five is as large as `best`."""
    if not (run := files.data_folder() / "run").exists():
        api.train("legion", "esp", run, population=2, generations=20)
    agents = [files.encode(api.load(name)) for name in ("best", *["paper"] * 4)]
    save = Save.of(make_challenge("duel", "paper", api.load("paper"), 1, {}))
    for kind in ("agent", "replay", "game"):
        folder_of(kind).mkdir(exist_ok=True)
    for number in range(entries // 4):
        name = f"{number}.json"
        (folder_of("agent") / name).write_bytes(agents[number % 5])
        (folder_of("game") / name).write_bytes(files.encode(replace(save, seed=number)))
        shutil.copy(replay_file(200), folder_of("replay") / name)
        shutil.copytree(run, folder_of("run") / str(number), dirs_exist_ok=True)


def browse_in_window(entries):
    """Open every screen, and the lists of teams."""
    for screen, teams in (
        ("library", ""),
        ("train", ""),
        ("watch", "Team"),
        ("play", "Other team"),
    ):
        user().app.shell.go(screen)
        user().frames()
        if teams:
            user().click(teams)
            wait(lambda: user().app.ui.menu)
            user().press("escape")
        wait(lambda: not user().app.shell.busy)


def watch_the_end():
    """Jump to the last turns, and draw 60 frames of them."""
    watch = user().watch
    wait(lambda: watch.panels[0].game)
    watch.playback.seek(watch.playback.length - 4)
    user().frames(60)


def wait(condition):
    while not condition():
        began = time.perf_counter()
        user().frames()
        time.sleep(max(began + 1 / 60 - time.perf_counter(), 0))


def seconds_for(job, fixed, small, settings):
    if job is browse_in_window:
        fill_library(**small)
    job(*fixed, **small)
    if job is browse_in_window:
        fill_library(**settings)
    if job in (replay_by_command, replay_in_window):
        replay_file(**settings)
    began = time.perf_counter()
    job(*fixed, **settings)
    return time.perf_counter() - began


if __name__ == "__main__":
    sys.setswitchinterval(0.0005)  # as the window has it
    with tempfile.TemporaryDirectory() as folder:
        os.environ["LEGION_LAB_DATA"] = folder
        print(seconds_for(globals()[sys.argv[1]], *json.loads(sys.argv[2])))
