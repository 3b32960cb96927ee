import re
from datetime import timedelta

import pytest
from pytest_django.asserts import assertContains

from catalog import services
from neocrush.ranked.models import PlayerStats
from reviews.services import write_review
from tests import PASSWORD
from tests.factories import buy, make_game

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("db", "clock")]


def test_the_dashboard_is_personal_and_starts_empty(client, member_client):
    assert client.get("/dashboard").url == "/accounts/login/?next=/dashboard"
    assertContains(member_client.get("/dashboard"), "You have no lease running")


def test_it_gathers_leases_ending_soon_wishes_reviews_and_scores(client, member, friend, clock):
    for title, terms in [("Ending", [1]), ("Extended", [1, 1]), ("Long", [12])]:
        game = make_game(title)
        for months in terms:
            buy(member, game, months)
    services.set_wish(member, make_game("Wanted").pk, wished=True)
    write_review(member, game.pk, 9, "My words")
    write_review(friend, game.pk, 2, "Their words")
    PlayerStats.objects.create(user=member, total_games=1, total_score=4321, high_score=4321)
    clock.shift(timedelta(days=25))
    client.force_login(member)
    page = client.get("/dashboard").text
    assert re.findall(r'lease-text">\s*<h3><a [^>]*>(\w+)', page) == ["Ending"]
    assert all(part in page for part in ["5 days left", "wishlist: Wanted", "My words", "4,321"])
    assert "Their words" not in page


def test_a_visitors_wish_is_kept_through_signing_in(client, member):
    game = make_game()
    sign_in = client.post(f"/wishlist/{game.pk}", {"wished": 1}).url
    page = client.post(sign_in, {"login": "member", "password": PASSWORD}, follow=True)
    assertContains(page, "On your wishlist")
    assert member.wishes.get().game == game
