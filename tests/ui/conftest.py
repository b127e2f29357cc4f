import pygame
import pytest

from tests.user import User


@pytest.fixture
def user():
    person = User()
    yield person
    person.app.close()
    pygame.event.clear()
