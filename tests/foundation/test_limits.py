from dataclasses import replace

import pytest
from django.test import Client
from pytest_django.asserts import assertContains

from crosshoc_site.foundation.web import limits
from tests.factories import Api, make_game

pytestmark = pytest.mark.usefixtures("db", "clock")


@pytest.fixture
def two(monkeypatch):
    return lambda name: monkeypatch.setattr(limits, name, replace(getattr(limits, name), count=2))


def test_every_way_to_search_shares_one_limit(two, client, member_client, clock):
    two("SEARCHES")
    client.get("/?q=a"), client.get("/search/suggestions?q=b")
    assertContains(client.get("/?q=c"), "too many searches", status_code=429)
    assert Api().get("/games?q=c", 429)["code"] == "too_many"
    for other in (Client(REMOTE_ADDR="192.0.2.1"), member_client):
        assert other.get("/?q=c").status_code == 200
    assert client.get("/?sort=name").status_code == 200
    clock.shift(60)
    assert client.get("/?q=d").status_code == 200


def test_a_review_past_the_limit_keeps_its_words(two, api, member_client):
    two("REVIEWS")
    game = make_game()
    api.post(f"/games/{game.pk}/reviews", {"rating": 5}, 201)
    api.post(f"/games/{game.pk}/reviews", {"rating": 6})
    page = member_client.post(f"/reviews/write/{game.pk}", {"rating": 7, "comment": "My words"})
    for text in ("too many reviews", "My words"):
        assertContains(page, text, status_code=422)
    assert page["Retry-After"] == "600"


def test_new_games_count_for_each_player_and_guests_for_each_address(two, api, friend):
    two("NEW_GAMES"), two("NEW_GUESTS")
    for status in (201, 201, 429):
        api.post("/neo-crush/games", {"gameType": "quick_play"}, status)
    Api(friend).post("/neo-crush/games", {"gameType": "quick_play"}, 201)
    led_to = [Client().post("/neo-crush/games", {"mode": "practice"}).url for _ in range(3)]
    assert ["/games/" in url for url in led_to] == [True, True, False]


def test_feedback_is_limited(two, client):
    two("FEEDBACK")
    pages = [client.post("/feedback", {"topic": "idea", "message": "Hm"}) for _ in range(3)]
    assert [page.status_code for page in pages] == [302, 302, 429]
    assert pages[2]["Retry-After"] == "600"
    for text in ("too many messages", "Hm"):
        assertContains(pages[2], text, status_code=429)


def test_limits_hold_while_redis_is_down(two, settings, client, closed_port):
    two("SEARCHES")
    nowhere = f"redis://127.0.0.1:{closed_port}"
    shared = {
        "BACKEND": "crosshoc_site.foundation.web.shared_cache.SharedCache",
        "LOCATION": nowhere,
    }
    settings.CACHES = settings.CACHES | {"default": settings.CACHES["default"] | shared}
    assert [client.get(f"/?q={n}").status_code for n in range(3)] == [200, 200, 429]
    for status in [401] * 5 + [429]:
        Api().post("/auth/login", {"username": "nobody", "password": "wrong"}, status)


@pytest.mark.parametrize(
    "body",
    [b"[" * 100_000, b'{"a":' * 300 + b"1" + b"}" * 300, b'{"password": NaN}', b"1" * 3_000_000],
    ids=["unclosed", "deep", "NaN", "long"],
)
def test_json_past_its_limits_is_refused(visitor_api, body):
    assert "fields" not in visitor_api.post("/auth/login", body, 422)
