from functools import partial

import pytest

from tests.factories import make_game
from tests.guards.forms import edit_form
from tests.neocrush.clubs.conftest import client_of
from tests.races.test_races import together

pytestmark = pytest.mark.both_databases


def saved_at_once(user, page, action, name, **others):
    clients = [client_of(user) for _ in range(4)]
    old = edit_form(clients[0].get(page)) | others
    posts = [partial(each.post, action, old | {name: f"n{n}"}) for n, each in enumerate(clients)]
    return sum(answer.status_code in (302, 303) for answer in together(*posts))


def test_of_several_saves_from_one_page_only_one_goes_through(staff):
    game = make_game()
    page = f"/admin/catalog/game/{game.pk}/change/"
    assert saved_at_once(staff, page, page, "tagline") == 1
    review = game.get_absolute_url(), f"/reviews/write/{game.pk}"
    assert saved_at_once(staff, *review, "comment", rating="5") == 1
    assert saved_at_once(staff, "/accounts/profile/", "/accounts/profile/", "username") == 1
