import io
import time
from unittest import mock

import pygame
import pytest
from PIL import Image, ImageSequence

from game import api
from game.storage import agents
from game.ui import export
from game.ui.canvas import Canvas
from game.ui.keys import name_of


@pytest.mark.parametrize(
    ("key", "place", "typed", "mod", "name"),
    [
        (ord("д"), "L", "д", 0, "L"),  # Russian
        (ord("λ"), "L", "λ", 0, "L"),  # Greek
        (ord(";"), "Q", ";", 0, "Q"),
        (ord("a"), "Q", "a", 0, "A"),  # French
        (ord("&"), "1", "&", 0, "1"),
        (ord(","), "M", "?", pygame.KMOD_SHIFT, "?"),
        (pygame.K_KP_2, "KP_2", "2", pygame.KMOD_NUM, "2"),
        (pygame.K_KP_2, "KP_2", "", 0, "Down"),
        (pygame.K_KP_ENTER, "KP_ENTER", "\r", 0, "Enter"),
        (pygame.K_F1, "F1", "", 0, "?"),
    ],
)
def test_a_key_has_one_name_on_every_layout(user, key, place, typed, mod, name):
    scancode = getattr(pygame, f"KSCAN_{place}")
    event = pygame.Event(pygame.KEYDOWN, key=key, scancode=scancode, unicode=typed, mod=mod)
    assert name_of(event) == name


def test_names_in_other_scripts_are_told_apart():
    def drawn(name):
        canvas = Canvas(pygame.Surface((300, 40)), 1)
        canvas.text(name, (5, 20))
        return pygame.image.tobytes(canvas.surface, "RGB")

    assert len({drawn(name) for name in ("한글", "군단", "名前", "なまえ", "Легион")}) == 5
    assert drawn("é") == drawn("e\u0301")


def test_a_still_screen_rests_until_something_happens(user):
    user.click("Settings")
    user.mouse(pygame.WINDOWLEAVE, (0, 0))
    user.until(lambda: user.app.pace.is_still)
    user.press("escape")
    user.until(lambda: user.home._panel.game)
    user.frames(60)
    assert not user.app.pace.is_still
    assert pygame.display.get_allow_screensaver()


@pytest.mark.parametrize("card", ["Evolve legions", "Robots that adapt"])
def test_a_minimised_window_draws_nothing_and_goes_on_training(user, card):
    user.click("Train")
    user.click(card)
    user.click("Start")
    user.send(pygame.WINDOWMINIMIZED)
    with mock.patch.object(user.app, "_draw") as draw:
        training = user.train.training
        user.until(lambda: training.current and training.current.progress.step > 2, 0.25)
        assert not draw.called
        user.send(pygame.WINDOWRESTORED)
        assert draw.called


def test_a_menu_of_teams_reads_no_file_twice(user):
    path = agents.save_agent(api.load("paper"), "mine")
    user.click("Watch")
    user.until(lambda: not user.app.shell.busy)
    with mock.patch.object(agents, "read_agent"), mock.patch.object(agents, "open_file") as opened:
        user.click("Team")
    assert not opened.called
    time.sleep(0.02)
    agents.files.write_record(path, api.load("paper-none"))
    assert agents.list_agents()[str(path)].voting.vote == "none"


def test_a_gif_shows_exactly_the_frames_that_were_drawn():
    frames = []

    def kept(*details, make=export._in_one_palette):
        for frame in make(*details):
            frames.append(frame.convert("RGB").tobytes())
            yield frame

    with mock.patch.object(export, "_in_one_palette", kept):
        gif = Image.open(io.BytesIO(api.watch("paper", turns=3, width=200).gif))
    assert [each.convert("RGB").tobytes() for each in ImageSequence.Iterator(gif)] == frames
    assert (len(set(frames)) > 5, gif.info["loop"]) == (True, 0)
