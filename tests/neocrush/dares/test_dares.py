from uuid import uuid4

import pytest
from django.test import Client
from pytest_django.asserts import assertContains, assertNotContains

from neocrush.dares import services
from neocrush.matches.models import Match
from neocrush.play.settle import void
from neocrush.ranked.models import PlayerStats, Standing
from tests.factories import Api
from tests.neocrush.clubs.conftest import client_of, told
from tests.neocrush.conftest import GAMES


@pytest.fixture
def dare(new_game, member, wait, monkeypatch):
    """Of three moves in a minute. Any later game would be dealt another board."""
    game = new_game(member, timeLimit=60)
    game.play(3)
    wait(65)
    assertContains(client_of(member).get(f"{game.path}/result"), "Beat my score")
    link = client_of(member).post(f"{game.path}/dare").url
    monkeypatch.setattr("neocrush.matches.services.secrets.token_hex", lambda _: "7a" * 32)
    return services.find(link.rpartition("/")[2])


@pytest.fixture
def attempt(dare, new_game, wait):
    def attempt(user, moves):
        game = new_game(user, mode="dare", challenge=str(dare.pk))
        game.play(moves)
        wait(65)
        return game

    return attempt


def refusal(user, dare_id, status):
    asked = {"gameType": "quick_play", "mode": "dare", "challenge": str(dare_id)}
    return Api(user).post(GAMES, asked, status)


def names_on(dare):
    return [seat.name for seat in services.table_of(dare)]


def test_the_same_moves_give_the_same_score_which_does_not_beat_it(dare, attempt, friend):
    game = attempt(friend, 3)
    game.verify()
    assert (game.game["timeLimit"], game.game["you"]["score"]) == (60, dare.seat.score)
    assertContains(client_of(friend).get(f"{game.path}/result"), "The score stands")
    assert names_on(dare) == ["member", "friend"]


def test_beating_it_tells_the_sender_and_counts_for_nothing_else(dare, attempt, member, friend):
    game = attempt(friend, 6)
    assertContains(client_of(friend).get(f"{game.path}/result"), "You beat member!")
    score = game.game["you"]["score"]
    assert told(member)[-1] == f"friend beat your {dare.seat.score:,}, with {score:,}."
    assert names_on(dare) == ["friend", "member"]
    for counted in (Standing.objects, PlayerStats.objects, friend.unlocks):
        assert not counted.filter(user=friend).exists()
    assert client_of(friend).post(f"{game.path}/dare").status_code == 404


def test_the_page_gets_the_score_as_it_grew(dare, new_game, friend):
    game = new_game(friend, mode="dare", challenge=str(dare.pk))
    ghost = client_of(friend).get(game.path).context["start"]["ghost"]
    assert [seconds for seconds, _ in ghost["curve"]] == [0, 1, 2, 3, 60]
    scores = [game.play(1)["score"] for _ in range(3)]
    assert [score for _, score in ghost["curve"]] == [0, *scores, dare.seat.score]


def test_there_is_one_try_with_no_pause_and_no_hints(dare, new_game, member, friend):
    first, again = (new_game(friend, mode="dare", challenge=str(dare.pk)) for _ in range(2))
    assert first.id == again.id
    for action in ("pause", "hints"):
        first.do(action, status=409)
    first.do("leave")
    assert refusal(friend, dare.pk, 403)["code"] == "already_tried"
    assertContains(client_of(friend).get(dare.get_absolute_url()), "See your result")
    assert names_on(dare) == ["member"]
    refusal(member, dare.pk, 403)
    refusal(friend, uuid4(), 404)
    refusal(friend, "nonsense", 422)


def test_a_visitor_plays_as_a_guest_and_is_not_listed(dare, member, wait):
    phone, before = Client(), told(member)
    assertContains(phone.get(dare.get_absolute_url()), "Take your try")
    page = phone.post(GAMES, {"mode": "dare", "challenge": dare.pk}).url
    wait(3)
    wait(65)
    assertContains(phone.get(f"{page}/result"), "The score stands")
    assert (names_on(dare), told(member)) == (["member"], before)


def test_only_its_player_posts_it_to_a_club(dare, house, member, owner):
    assert house.do(owner, "post_dare", dare.pk) == "Only its player can post a score."
    assertContains(client_of(member).get(dare.get_absolute_url()), "Post to Gem Club")
    house.do(member, "post_dare", dare.pk)
    assert house.feed()[-1] == f"member dares you to beat {dare.seat.score:,}."
    assertContains(client_of(member).get(dare.get_absolute_url()), "Posted to Gem Club")


def test_a_voided_score_cannot_be_played_and_earlier_tries_still_open(dare, attempt, friend, owner):
    game = attempt(friend, 1)
    void(dare.seat.game_id)
    assert Client().get(dare.get_absolute_url()).status_code == 404
    refusal(owner, dare.pk, 404)
    assertNotContains(client_of(friend).get(f"{game.path}/result"), "member scored")


@pytest.mark.parametrize("options", [{"mode": "daily"}, {"mode": "boss"}, {"hints": True}])
def test_a_secret_board_or_a_helped_score_cannot_be_sent(new_game, member, wait, options):
    game = new_game(member, **options)
    game.play(2)
    wait(155)
    assert Match.objects.get().status == "completed"
    assert client_of(member).post(f"{game.path}/dare").status_code == 404
