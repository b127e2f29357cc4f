"""Random clicks, keys and resizes. FUZZ multiplies the amount."""

import os
import random

import platformdirs
import pygame
import pytest

from game.play import honours
from game.play.missions import campaign

TEXTS = ["", "1", "3", "0.5", "-1", "abc", "1,1,1", "é/:", "20"]


@pytest.mark.parametrize("screen", ["learn", "watch", "train", "play", "campaign", "library"])
def test_nothing_breaks_the_window(user, screen, monkeypatch, tmp_path):
    monkeypatch.setattr(platformdirs, "user_downloads_path", lambda: tmp_path / "out")
    monkeypatch.setattr("game.ui.screens.watch._export_apart", lambda stem, sides: stem)
    for mission in campaign() if screen == "campaign" else ():
        honours.record(mission, mission.stars[-1])
    chance, ui, used = random.Random(screen), user.app.ui, set()
    for _ in range(300 * int(os.environ.get("FUZZ", "1"))):
        if user.app.shell.screen == "home" or chance.random() < 0.01:
            user.app.shell.go(screen)
            user.frames()
        control, roll = chance.choice(ui.declared), chance.random()
        area = control.area
        point = area.x + chance.random() * area.w, area.y + chance.random() * area.h
        used.add(control.name)
        if ui.typing:
            user.send(pygame.TEXTINPUT, text=chance.choice(TEXTS))
            user.press("return")
        elif roll < 0.01:
            user.app.window.size = chance.randint(1024, 1500), chance.randint(640, 900)
        elif roll < 0.4 and control.keys:
            key = chance.choice(list(control.keys))
            if key.startswith("("):
                user.press_place(key[1])
            else:
                user.press({"Esc": "escape", "Enter": "return"}.get(key, key.lower()))
        elif roll < 0.5:
            user.drag(point, (chance.uniform(0, 1280), chance.uniform(0, 720)))
        elif roll < 0.55:
            user.mouse(pygame.MOUSEMOTION, point)
            user.send(pygame.MOUSEWHEEL, y=chance.randint(-5, 5))
        else:
            user.click_at(point, chance.choice([1, 1, 1, 3]))
        user.frames(1, chance.choice([0, 0.02, 0.1]))
    assert len(used) > 15
    assert not user.train.training.error
