from urllib.parse import parse_qs, urlsplit
from uuid import uuid4

import pytest
from pytest_django.asserts import assertContains, assertNotContains

from neocrush.matches.models import Match

pytestmark = pytest.mark.django_db


def test_practice_from_the_page_counts_down_first(member_client):
    response = member_client.post("/neo-crush/games", {"mode": "practice", "seconds": 60})
    game = Match.objects.get()
    assert response.url == f"/neo-crush/games/{game.pk}"
    assert (game.status, game.time_limit, game.starts_at) == ("waiting", 60, game.due_at)


def test_a_visitor_signs_in_and_finds_their_choices_kept(client):
    response = client.post("/neo-crush/games", {"mode": "battle", "seconds": 180, "players": 6})
    back = parse_qs(urlsplit(response.url).query)["next"][0]
    assertContains(client.get(back), 'value="6" checked')
    assert not Match.objects.exists()


def test_a_wrong_choice_is_explained(member_client):
    response = member_client.post(
        "/neo-crush/games", {"mode": "battle", "players": 99}, follow=True
    )
    assertContains(response, "Players: Ensure this value is less than or equal to 8")


def test_a_private_rooms_link_invites_but_shows_nothing(new_game, friend, member_client):
    url = f"/neo-crush/games/{new_game(friend, 'multiplayer', private=True).id}"
    assertContains(member_client.get(url), "You are invited")
    assertNotContains(member_client.get(url), '"friend"')
    assertContains(member_client.post(f"{url}/join", follow=True), '"name": "friend"')


def test_the_page_never_holds_the_seed_of_a_running_game(solo, member_client):
    assertNotContains(member_client.get(f"/neo-crush/games/{solo.id}"), Match.objects.get().seed)


def test_a_missing_game_is_a_404(member_client):
    assert member_client.get(f"/neo-crush/games/{uuid4()}").status_code == 404
    assert member_client.post(f"/neo-crush/games/{uuid4()}/join").status_code == 404


def test_the_home_page_shows_results_and_the_way_back_to_a_game(
    new_game, member, wait, member_client
):
    score = new_game(member).play(2)["score"]
    wait(130)
    running = new_game(member)
    response = member_client.get("/neo-crush?timeframe=daily")
    assertContains(response, f'<span class="points">{score}</span>', count=2)
    assertContains(response, running.id)
