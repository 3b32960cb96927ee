import pytest

from tests.factories import make_game, stock


@pytest.fixture
def game():
    stock(made := make_game("Moss", platforms=["PC", "Switch"]), "KEY-ONE", "KEY-TWO")
    return made
