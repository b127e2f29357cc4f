import time

import pygame

from game.ui.app import App


class User:
    """Works the real window with mouse and key events."""

    def __init__(self):
        self.app = App()
        self.app.shell.go("home")
        self.frames()

    def __getattr__(self, screen):
        return self.app.screens[screen]

    @property
    def message(self):
        return (self.app.shell.message or [""])[0]

    def frames(self, count=1, seconds=1 / 60):
        for _ in range(count):
            self.app.frame(seconds)

    def until(self, condition, seconds=0):
        deadline = time.monotonic() + 200
        while not condition():
            assert time.monotonic() < deadline, self.message
            self.frames(1, seconds)
            time.sleep(0.005)
        self.frames(1, 0)

    def send(self, kind, **details):
        pygame.event.post(pygame.Event(kind, **details))
        self.frames(1, 0)

    def press_place(self, *letters):
        """The keys where a US keyboard has these letters, on a layout that has others there."""
        for letter in letters:
            scancode = getattr(pygame, f"KSCAN_{letter.upper()}")
            self.send(pygame.KEYDOWN, key=pygame.K_SEMICOLON, scancode=scancode, mod=0, unicode=";")

    def press(self, *names, mod=0):
        for name in names:
            key = pygame.key.key_code(name)
            scancode = getattr(pygame, f"KSCAN_{name.upper()}", 0)
            letter = name * (len(name) == 1)
            self.send(pygame.KEYDOWN, key=key, scancode=scancode, mod=mod, unicode=letter)

    def control(self, name):
        found = self.app.ui.find(name)
        assert found, f"no {name} among {[control.name for control in self.app.ui.declared]}"
        return found

    def mouse(self, kind, point, button=1):
        scale = self.app.ui.canvas.scale
        self.send(kind, pos=(point[0] * scale, point[1] * scale), button=button)

    def click_at(self, point, button=1):
        self.mouse(pygame.MOUSEBUTTONDOWN, point, button)
        self.mouse(pygame.MOUSEBUTTONUP, point, button)

    def drag(self, start, end):
        self.mouse(pygame.MOUSEBUTTONDOWN, start)
        self.mouse(pygame.MOUSEMOTION, end)
        self.mouse(pygame.MOUSEBUTTONUP, end)

    def click(self, name, across=0.5):
        area = self.control(name).area
        assert area.h > 0, f"{name} is out of sight"
        self.click_at((area.x + across * area.w, area.centery))

    def choose(self, dropdown, label):
        self.click(dropdown)
        labels = [item.label for item in self.app.ui.menu.items]
        self.press(*["up"] * self.app.ui.menu.index, *["down"] * labels.index(label), "return")

    def open_settings(self):
        """The Train screen's form, with the command line's defaults."""
        self.click("Train")
        self.click("All settings")
        self.click("Default settings")

    def fill(self, **texts):
        for name, text in texts.items():
            self.control(name)
            while not (self.app.ui.typing and self.app.ui.typing.name == name):
                self.press("tab")
            self.send(pygame.TEXTINPUT, text=str(text))
            self.press("return")
