from catalog.models import Game
from crosshoc_site.demo import services as demo
from crosshoc_site.foundation.accounts.models import User
from tests.factories import make_game


def test_a_site_with_games_gets_no_samples_and_no_logins(db):
    make_game()
    assert (demo.prepare(), Game.objects.count(), User.objects.count()) == ([], 1, 0)
