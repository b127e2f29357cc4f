"""What a key is called, whatever the keyboard's layout."""

import string

import pygame

_NAMES = {"return": "Enter", "enter": "Enter", "escape": "Esc"}
_BY_PLACE = {
    getattr(pygame, f"KSCAN_{sign}"): sign for sign in string.ascii_uppercase + string.digits
}
_KEYPAD = {  # its digit, and what it means without Num Lock
    getattr(pygame, f"K_KP_{digit}"): (str(digit), name)
    for digit, name in enumerate(
        ("Insert", "End", "Down", "Page Down", "Left", "5", "Right", "Home", "Up", "Page Up")
    )
}
_SYNONYMS = {"F1": "?"}


def name_of(event: pygame.Event) -> str:
    """A Latin letter is itself, wherever it lies. Another alphabet's goes by its key's place.

    So do the digits, for which a French keyboard needs Shift.
    """
    if event.unicode == "?":
        return "?"
    if event.key in _KEYPAD:
        digit, meaning = _KEYPAD[event.key]
        return digit if event.mod & pygame.KMOD_NUM or event.unicode == digit else meaning
    if event.key == pygame.K_KP_PERIOD and not event.mod & pygame.KMOD_NUM and not event.unicode:
        return "Delete"
    name = pygame.key.name(event.key)
    place = _BY_PLACE.get(event.scancode, "")
    is_latin = len(name) == 1 and name in string.ascii_letters
    # On a Greek keyboard the key of Q has a semicolon, and on a French one the key of M a comma.
    is_foreign = not name.isascii() or not name or (name, place) == (";", "Q")
    if place and not is_latin and (is_foreign or place.isdigit()):
        return place
    name = _NAMES.get(name, name.title())
    return _SYNONYMS.get(name, name)
