from datetime import timedelta

from pytest_django.asserts import assertContains, assertNotContains

from crosshoc_site.foundation.notifications.bell import forget_old, notify
from crosshoc_site.foundation.notifications.models import Notification, Subject
from crosshoc_site.foundation.realtime import presence
from deck.mail import remind_of_endings
from tests.factories import buy, make_game


def test_the_page_lists_ones_own_as_text_and_marks_them_read(member, friend, member_client):
    notify([member.pk], Subject.CLUB, "<b>Hello</b>", "/")
    notify([friend.pk], Subject.CLUB, "Secret", "/")
    first = member_client.get("/notifications")
    assertContains(first, "&lt;b&gt;Hello")
    assertContains(first, ">New<")
    assertNotContains(first, "Secret")
    assertNotContains(member_client.get("/notifications"), ">New<")
    assert not friend.notifications.get().is_read


def test_a_subject_that_is_turned_off_rings_nothing(member, friend, member_client, new_game):
    member_client.post("/notifications", {"turn": "on"})
    new_game(friend, "multiplayer", opponentId=member.pk)
    assert not member.notifications.exists()
    member_client.post("/notifications", {"challenge": "on"})
    new_game(friend, "multiplayer", opponentId=member.pk)
    assert str(member.notifications.get()) == "friend challenges you: Battle."


def test_a_turn_rings_only_for_a_player_who_is_away(new_game, view, wait, member, friend):
    mine = new_game(member, "multiplayer", mode="turns", maxPlayers=2)
    view(mine, friend).do("join")
    with presence.attending(f"playing.{mine.id}", member):
        presence.beat()
        wait(3)
        wait(21)
    assert Notification.objects.values_list("user", "text").get() == (friend.pk, "It is your turn.")


def test_an_ending_lease_rings_once_and_old_news_is_forgotten(member, clock):
    buy(member, make_game("Quest"), months=1)
    clock.shift(timedelta(days=25))
    for _ in range(2):
        remind_of_endings()
    assert member.notifications.get().text == "Your lease of Quest ends on 18 December."
    clock.shift(timedelta(days=61))
    forget_old()
    assert not member.notifications.exists()
