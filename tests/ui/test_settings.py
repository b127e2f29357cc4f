"""Settings, what the window remembers, text fields and the glossary."""

import time

import pygame

from game.storage.files import data_folder
from game.ui.preferences import Memory, Preferences
from tests.user import User


def test_settings_the_windows_size_and_the_last_choices_are_remembered():
    user = User()
    user.click("Settings")
    user.click("Volume", 0.65)
    user.click("Text size", 0.9)
    user.click("Motion", 0.9)
    user.press("escape", "t", "3", "escape")
    user.app.window.size = 1100, 660
    user.app.close()
    again = User()
    chosen, canvas = again.app.shell.memory.now, again.app.ui.canvas
    assert (chosen.volume, chosen.preset, again.app.window.size) == (0.7, "adapt", (1100, 660))
    assert (canvas.text_size > 1, canvas.calm) == (True, True)
    again.app.close()


def test_two_windows_keep_each_others_choices():
    one, other = Memory(), Memory()
    one.set(volume=0.2)
    other.set(preset="drill")
    one.save()
    other.save()
    assert Memory().now == Preferences(volume=0.2, preset="drill")


def test_format_1s_mute_holds_and_a_damaged_file_gives_the_defaults():
    data_folder().mkdir()
    (data_folder() / "muted").write_text('{"format": 1}')
    (data_folder() / "preferences.json").write_text('{"format": 2, "volume": 99}')
    memory = Memory()
    assert memory.now == Preferences(muted=True)
    memory.set(muted=False)
    memory.save()
    assert not Memory().now.muted


def test_a_text_field_has_a_caret_and_a_selection(user):
    def write(text):
        user.send(pygame.TEXTINPUT, text=text)

    user.click("Watch")
    user.click("Seed")
    typing = user.app.ui.typing
    write("12456")
    user.press("left", "left", "left")
    write("3")
    user.press("delete", "home")
    user.press("right", "right", mod=pygame.KMOD_SHIFT)
    write("9")
    assert typing.text == "9356"
    area = user.control("Seed").area
    user.drag((area.right - 2, area.centery), (area.x + 18, area.centery))
    assert typing.text[typing.selection] == "356"
    user.press("backspace", "return")
    assert user.watch.seed == 9


def test_a_term_is_explained_where_it_is_pointed_at(user):
    user.click("Train")
    area = next(area for area, text in user.app.ui.canvas.written if text == "Method: rtNEAT+QwALR")
    user.mouse(pygame.MOUSEMOTION, area.center)
    user.app.ui.mouse_moved_at = time.perf_counter() - 1
    user.app.ui.clicked_at = 0
    user.frames()
    assert any(text.startswith("QwALR is Q-learning") for _, text in user.app.ui.canvas.written)
